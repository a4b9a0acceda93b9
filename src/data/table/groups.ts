import { mixWord } from "../../internal/digest.js";

/** Rows sorted into groups of identical ones, numbered in order of first appearance. */
export interface RowGroups {
  /** Each row's group. */
  readonly groupOf: Int32Array;
  /** Each group's first row. */
  readonly firstRows: Int32Array;
}

/** An array's bits as 32-bit words, without a copy. */
export function wordsOf(array: Float64Array | Int32Array): Int32Array {
  return new Int32Array(array.buffer, array.byteOffset, array.byteLength / 4);
}

function hashRows(wide: Int32Array[], narrow: Int32Array[], rowCount: number): Int32Array {
  const hashes = new Int32Array(rowCount);
  for (const words of wide) {
    for (let row = 0; row < rowCount; row++) {
      hashes[row] = mixWord(mixWord(hashes[row], words[2 * row + 1]), words[2 * row]);
    }
  }
  for (const words of narrow) {
    for (let row = 0; row < rowCount; row++) hashes[row] = mixWord(hashes[row], words[row]);
  }
  return hashes;
}

function sameRow(wide: Float64Array[], narrow: Int32Array[], a: number, b: number): boolean {
  for (let index = 0; index < wide.length; index++) {
    const values = wide[index];
    if (values[a] !== values[b] && !Object.is(values[a], values[b])) return false;
  }
  for (let index = 0; index < narrow.length; index++) {
    if (narrow[index][a] !== narrow[index][b]) return false;
  }
  return true;
}

/** Finds the rows that are identical in all of `columns`, in linear time. */
export function groupRows(
  columns: readonly (Float64Array | Int32Array)[],
  rowCount: number,
): RowGroups {
  const wide = columns.filter((column): column is Float64Array => column.BYTES_PER_ELEMENT === 8);
  const narrow = columns.filter((column): column is Int32Array => column.BYTES_PER_ELEMENT === 4);
  const hashes = hashRows(wide.map(wordsOf), narrow, rowCount);
  // Open addressing, at most half full. A slot holds a group's first row.
  const mask = 2 ** Math.ceil(Math.log2(2 * rowCount + 2)) - 1;
  const slots = new Int32Array(mask + 1).fill(-1);
  const groupOf = new Int32Array(rowCount);
  const firstRows = new Int32Array(rowCount);
  let groups = 0;
  for (let row = 0; row < rowCount; row++) {
    let slot = mixWord(hashes[row], 0) & mask;
    let twin = slots[slot];
    while (twin >= 0 && !(hashes[twin] === hashes[row] && sameRow(wide, narrow, twin, row))) {
      slot = (slot + 1) & mask;
      twin = slots[slot];
    }
    if (twin >= 0) {
      groupOf[row] = groupOf[twin];
    } else {
      slots[slot] = firstRows[groups] = row;
      groupOf[row] = groups++;
    }
  }
  return { groupOf, firstRows: firstRows.slice(0, groups) };
}
