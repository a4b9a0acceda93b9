import type { RowSet } from "../../fitting/row-sets.js";
import { type Condition, isNegated, isThreshold } from "./formula.js";

/** The word for the 32 values from `first`. Predictions spend their time here, so it is unrolled. */
function wordAbove(values: Float64Array, first: number, threshold: number): number {
  let word = 0;
  for (let bit = 0; bit < 32; bit += 4) {
    const row = first + bit;
    const low = +(values[row] > threshold) | (+(values[row + 1] > threshold) << 1);
    const high = +(values[row + 2] > threshold) | (+(values[row + 3] > threshold) << 1);
    word |= (low | (high << 2)) << bit;
  }
  return word;
}

/**
 * Tests conditions on one feature's values. Traffic comes in bursts and many features are nearly
 * always 0, so where a word's 32 rows have one value, one test serves them all.
 */
export class ColumnMarker {
  private values: Float64Array = new Float64Array(0);
  private count = 0;
  private readonly isUniform: Uint8Array;

  constructor(capacity: number) {
    this.isUniform = new Uint8Array((capacity + 31) >> 5);
  }

  /** Turns to the first `count` of these values. */
  read(values: Float64Array, count: number): this {
    this.values = values;
    this.count = count;
    for (let first = 0; first < count; first += 32) {
      const end = Math.min(first + 32, count);
      const value = values[first];
      let row = first + 1;
      while (row < end && values[row] === value) row++;
      this.isUniform[first >> 5] = +(row === end);
    }
    return this;
  }

  /** Writes the set of the rows that pass a condition, but for words where `sofar` is `decided`. */
  mark(condition: Condition, target: RowSet, sofar?: RowSet, decided?: number): RowSet {
    const { values, count, isUniform } = this;
    const { value } = condition;
    const byThreshold = isThreshold(condition);
    const flip = isNegated(condition) ? -1 : 0;
    for (let first = 0; first < count; first += 32) {
      if (sofar !== undefined && sofar[first >> 5] === decided) continue;
      let word = 0;
      if (isUniform[first >> 5]) {
        if (byThreshold ? values[first] > value : values[first] === value) word = -1;
      } else if (byThreshold && first + 32 <= count) {
        word = wordAbove(values, first, value);
      } else {
        for (let row = Math.min(first + 32, count) - 1; row >= first; row--) {
          word = (word << 1) | +(byThreshold ? values[row] > value : values[row] === value);
        }
      }
      target[first >> 5] = word ^ flip;
    }
    return target;
  }
}
