import { roundestBetween } from "../internal/rounding.js";

/**
 * Up to `most` round thresholds that part the values, in ascending order. They lie between
 * quantiles, in which a repeated value counts as the root of its repeats: traffic columns are often
 * nearly all 0, and the rest must not go without.
 */
export function chooseThresholds(values: Float64Array, most: number): number[] {
  const distinct: number[] = [];
  const repeats: number[] = [];
  for (const value of values.slice().sort()) {
    if (value === distinct.at(-1)) repeats[repeats.length - 1]++;
    else repeats[distinct.push(value) - 1] = 1;
  }
  const spacing = repeats.reduce((total, count) => total + Math.sqrt(count), 0) / most;
  let passed = 0;
  const quantiles = distinct.filter((_, index) => {
    const before = Math.floor(passed / spacing);
    passed += Math.sqrt(repeats[index]);
    return distinct.length <= most || index === 0 || Math.floor(passed / spacing) > before;
  });
  return quantiles.slice(1).map((high, index) => roundestBetween(quantiles[index], high));
}
