// Sets of rows as bits, so that one instruction joins two conditions on 32 rows.
import { lowestOne } from "../evolution/chromosomes/bits.js";

/** Row r is bit r % 32 of word ⌊r / 32⌋. Bits past the last row mean nothing. */
export type RowSet = Int32Array;

/** An empty set, with room for that many rows. */
export function createRowSet(rowCount: number): RowSet {
  return new Int32Array((rowCount + 31) >> 5);
}

/** Writes the members below `count` to the front of `target`, and returns that part of it. */
export function listRows(set: RowSet, count: number, target: Int32Array): Int32Array {
  let length = 0;
  for (let first = 0; first < count; first += 32) {
    let word = set[first >> 5];
    if (count - first < 32) word &= ~(-1 << (count - first));
    for (; word !== 0; word &= word - 1) target[length++] = first + lowestOne(word);
  }
  return target.subarray(0, length);
}
