// Sets of rows as bits, so that one instruction joins two conditions on 32 rows.
import { countWordOnes, lowestOne } from "../evolution/chromosomes/bits.js";

/** Row r is bit r % 32 of word ⌊r / 32⌋. Bits past the last row mean nothing. */
export type RowSet = Int32Array;

/** An empty set, with room for that many rows. */
export function createRowSet(rowCount: number): RowSet {
  return new Int32Array((rowCount + 31) >> 5);
}

/** The 32 rows from `first`, without those from `end` on. */
export function rowsAt(set: RowSet, first: number, end: number): number {
  return end - first < 32 ? set[first >> 5] & ~(-1 << (end - first)) : set[first >> 5];
}

/** Writes the members below `count` to the front of `target`, and returns that part of it. */
export function listRows(set: RowSet, count: number, target: Int32Array): Int32Array {
  let length = 0;
  for (let first = 0; first < count; first += 32) {
    let word = rowsAt(set, first, count);
    for (; word !== 0; word &= word - 1) target[length++] = first + lowestOne(word);
  }
  return target.subarray(0, length);
}

/** Whether a row is in a set. */
export function hasRow(set: RowSet, row: number): boolean {
  return ((set[row >> 5] >>> row) & 1) === 1;
}

/** How many members a set has from row `start`, a multiple of 32, to before row `end`. */
export function countRows(set: RowSet, end: number, start = 0): number {
  let count = 0;
  for (let first = start; first < end; first += 32) count += countWordOnes(rowsAt(set, first, end));
  return count;
}

/** Takes the `unwanted` rows out of a set, and returns it. */
export function removeRows(rows: RowSet, unwanted: RowSet): RowSet {
  for (let index = 0; index < rows.length; index++) rows[index] &= ~unwanted[index];
  return rows;
}

/** Keeps only the `wanted` rows of a set, and returns it. */
export function keepRows(rows: RowSet, wanted: RowSet): RowSet {
  for (let index = 0; index < rows.length; index++) rows[index] &= wanted[index];
  return rows;
}
