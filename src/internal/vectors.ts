// Plain loops over arrays of numbers. Sums run from first to last, which fixes how they round.
import { mixWord } from "./digest.js";

/** Fills `target` with `source` at the given rows. */
export function gather<Target extends { [index: number]: number }>(
  source: ArrayLike<number>,
  rows: ArrayLike<number>,
  target: Target,
): Target {
  for (let index = 0; index < rows.length; index++) target[index] = source[rows[index]];
  return target;
}

/** The sum of some numbers. */
export function sumOf(values: ArrayLike<number>): number {
  let sum = 0;
  for (let index = 0; index < values.length; index++) sum += values[index];
  return sum;
}

/** The sum of the products of the first `count` pairs. */
export function dot(a: Float64Array, b: Float64Array, count = a.length): number {
  let sum = 0;
  for (let index = 0; index < count; index++) sum += a[index] * b[index];
  return sum;
}

/** The least of `values` from index `from` up to `to`. */
export function leastOf(values: Float64Array, from = 0, to = values.length): number {
  let least = values[from];
  for (let at = from + 1; at < to; at++) if (values[at] < least) least = values[at];
  return least;
}

/** The least and the greatest of some numbers, or 0 and 0 if there are none. */
export function extremesOf(values: Float64Array): [least: number, most: number] {
  let least = values[0] ?? 0;
  let most = least;
  for (let index = 1; index < values.length; index++) {
    if (values[index] < least) least = values[index];
    if (values[index] > most) most = values[index];
  }
  return [least, most];
}

/**
 * A fixed stratified sample of the indices below `length`: one from each of `count` equal stretches,
 * at a hashed offset, since a constant stride would miss whatever repeats with its period.
 * They ascend, and repeat only if `count` is the greater.
 */
export function spacedIndices(length: number, count: number): Int32Array {
  return new Int32Array(count).map((_, place) => {
    const start = Math.floor((place * length) / count);
    const size = Math.floor(((place + 1) * length) / count) - start;
    const hash = mixWord(mixWord(mixWord(0, place + 1), 0), 0) >>> 0;
    return start + Math.floor((size * hash) / 2 ** 32);
  });
}

/** The values at {@link spacedIndices}. */
export function spacedValues(values: Float64Array, count: number): Float64Array {
  return gather(values, spacedIndices(values.length, count), new Float64Array(count));
}

/** How many ascending numbers are below `value`, by a binary search with no branch to mispredict. */
export function countBelow(sorted: Float64Array, value: number): number {
  let low = 0;
  for (let size = sorted.length; size > 0; size >>= 1) {
    const half = (size + 1) >> 1;
    low += half & -(sorted[low + half - 1] < value);
  }
  return low;
}
