// Where to cut a numeric column: at many quantiles for bins, or at the few places where classes change.
import type { Random } from "../evolution/random/random.js";
import { roundestBetween } from "../internal/rounding.js";
import { countBelow, gather, sumOf } from "../internal/vectors.js";
import { drawRows } from "./sampling.js";
import type { WeightedRows } from "./training-rows.js";
import { temperedWeights } from "./weights.js";

/** A round threshold that is at least `low` and below `high`, either of which may be infinite. */
export function thresholdBetween(low: number, high: number): number {
  if (high === Infinity)
    return low === -Infinity ? 0 : roundestBetween(low, low + Math.abs(low) + 1);
  return roundestBetween(low === -Infinity ? high - Math.abs(high) - 1 : low, high);
}

/**
 * Up to `most` round thresholds that part the values, in ascending order; NaN is ignored. They lie
 * between quantiles in which a repeated value counts as the root of its repeats, since traffic
 * columns are often nearly all 0. A value that would fill four bins of equal size gets one to itself.
 */
export function quantileThresholds(values: Float64Array, most: number): number[] {
  const distinct = values.slice().sort();
  const masses = new Float64Array(distinct.length);
  let count = 0;
  for (let start = 0, end = 0; start < distinct.length; start = end) {
    const value = distinct[start];
    if (Number.isNaN(value)) break;
    while (end < distinct.length && distinct[end] === value) end++;
    distinct[count] = value;
    masses[count++] = Math.sqrt(end - start);
  }
  // A common value costs up to three thresholds: its own, and those of its two neighbours.
  const common = Math.sqrt((4 * values.length) / most);
  const spare = most - 3 * masses.subarray(0, count).filter((mass) => mass >= common).length;
  const spacing = sumOf(masses) / spare;
  const thresholds: number[] = [];
  let [quantile, passed] = [distinct[0], masses[0]];
  for (let index = 1; index < count && thresholds.length < most; index++) {
    const before = Math.floor(passed / spacing);
    passed += masses[index];
    const nearby = Math.max(
      masses[index - 1],
      masses[index],
      masses[Math.min(index + 1, count - 1)],
    );
    if (count > most + 1 && nearby < common && Math.floor(passed / spacing) === before) continue;
    thresholds.push(thresholdBetween(quantile, distinct[index]));
    quantile = distinct[index];
  }
  return thresholds;
}

/** Thresholds just outside the range of each label's values, where the other label's go further. */
function rangeThresholds(values: Float64Array, labels: Uint8Array): number[] {
  const least = Float64Array.of(Infinity, Infinity);
  const greatest = Float64Array.of(-Infinity, -Infinity);
  for (let row = 0; row < values.length; row++) {
    if (values[row] < least[labels[row]]) least[labels[row]] = values[row];
    if (values[row] > greatest[labels[row]]) greatest[labels[row]] = values[row];
  }
  const [low, high] = [Math.max(...least), Math.min(...greatest)];
  let [below, above] = [NaN, NaN];
  for (let row = 0; row < values.length; row++) {
    if (values[row] < low && !(values[row] <= below)) below = values[row];
    if (values[row] > high && !(values[row] >= above)) above = values[row];
  }
  return [
    ...(below < low && low < Infinity ? [thresholdBetween(below, low)] : []),
    ...(high < above && high > -Infinity ? [thresholdBetween(high, above)] : []),
  ];
}

const TYPICAL_ROWS = 8192;

/** The rows to choose bins by. Classes count by the roots of their sizes, so rare ones are resolved. */
export function typicalRows(
  rows: WeightedRows,
  random: Random,
  importance = temperedWeights(rows, { attacks: 0.5, labels: 0.5 }),
): Int32Array {
  return drawRows(importance, TYPICAL_ROWS, random).rows;
}

/**
 * The thresholds of a column's bins: quantiles of the `typical` rows, and the ends of each label's
 * range in all rows, so that a column which separates the labels still does so once it is binned.
 */
export function chooseThresholds(
  values: Float64Array,
  labels: Uint8Array,
  typical: Int32Array,
  most: number,
): number[] {
  const sample = gather(values, typical, new Float64Array(typical.length));
  const thresholds = [...quantileThresholds(sample, most - 2), ...rangeThresholds(values, labels)];
  return [...new Set(thresholds)].sort((a, b) => a - b);
}

/** A column's training rows, sorted by value. There is at least one. */
export interface SortedColumn {
  readonly values: Float64Array;
  readonly classes: Int32Array;
  readonly classCount: number;
  readonly weights: Float64Array;
}

/** Sorts rows by their values, none of which may be NaN. */
export function sortColumn(
  unsorted: Float64Array,
  classes: ArrayLike<number>,
  weights: Float64Array,
): SortedColumn {
  const { length } = unsorted;
  const values = unsorted.slice().sort();
  // Sorting numbers and then looking each row up is far quicker than sorting with a comparator.
  const order = new Int32Array(length);
  const ties = new Int32Array(length);
  for (let row = 0; row < length; row++) {
    const first = countBelow(values, unsorted[row]);
    order[first + ties[first]++] = row;
  }
  const sorted = gather(classes, order, new Int32Array(length));
  return {
    values,
    classes: sorted,
    classCount: sorted.reduce((most, next) => Math.max(most, next)) + 1,
    weights: gather(weights, order, new Float64Array(length)),
  };
}

/** A cut of a sorted column before row `at`, and the weighted impurity that it removes. */
export interface Cut {
  readonly at: number;
  readonly gain: number;
}

/** The rows from `start` to before `end`, with their best cut. */
interface Interval extends Cut {
  readonly start: number;
  readonly end: number;
}

function xLogX(weight: number): number {
  return weight > 0 ? weight * Math.log(weight) : 0;
}

/** The impurity of rows whose classes weigh wₖ, and W in all, is `of(W, Σ term(wₖ))`. */
interface Impurity {
  term(weight: number): number;
  of(total: number, terms: number): number;
}

/** W log W − Σ wₖ log wₖ. */
const entropy: Impurity = { term: xLogX, of: (total, terms) => xLogX(total) - terms };

/** W − Σ wₖ² / W. */
const gini: Impurity = {
  term: (weight) => weight * weight,
  of: (total, terms) => total - terms / total,
};

/**
 * The impurity of the first 0, 1, 2, … of `count` rows, read from row `first` in steps of ±1. It is
 * worked out only where the value changes, since no cut falls elsewhere.
 */
function runningImpurity(
  column: SortedColumn,
  impurity: Impurity,
  first: number,
  count: number,
  step: number,
) {
  const { values, classes, weights } = column;
  const running = new Float64Array(count + 1);
  const totals = new Float64Array(column.classCount);
  const terms = new Float64Array(totals.length);
  let [total, sum] = [0, 0];
  for (let read = 1, row = first; read <= count; read++, row += step) {
    const own = classes[row];
    total += weights[row];
    totals[own] += weights[row];
    const endsValue = read === count || values[row + step] !== values[row];
    if (!endsValue && classes[row + step] === own) continue;
    const term = impurity.term(totals[own]);
    sum += term - terms[own];
    terms[own] = term;
    if (endsValue) running[read] = impurity.of(total, sum);
  }
  return running;
}

function bestCut(column: SortedColumn, impurity: Impurity, start: number, end: number): Interval {
  const below = runningImpurity(column, impurity, start, end - start, 1);
  const above = runningImpurity(column, impurity, end - 1, end - start, -1);
  let best = { start, end, at: start, gain: -Infinity };
  for (let at = start + 1; at < end; at++) {
    if (column.values[at] === column.values[at - 1]) continue;
    const gain = below[end - start] - below[at - start] - above[end - at];
    if (gain > best.gain) best = { start, end, at, gain };
  }
  return best;
}

/** The most that a cut at the median may be off a half. Further, and one value fills the middle. */
const UNEVEN = 0.05;

/** The cut at a column's median, and the share that lies below it. */
interface Median {
  readonly at: number;
  readonly share: number;
}

/**
 * A column's best cut or, if that is no better than chance, its median. A column that says nothing
 * alone may matter beside another, as in an exclusive or, and its best cut is then an accident near
 * one end. The bar is the Bayesian information criterion for the cut's place and its effect.
 */
function firstCut(column: SortedColumn, impurity: Impurity, median: Median): Interval {
  const count = column.values.length;
  const best = bestCut(column, impurity, 0, count);
  const chiSquared = (2 * best.gain * count) / sumOf(column.weights);
  const isChance = chiSquared <= 2 * Math.log(count);
  return isChance && Math.abs(median.share - 0.5) <= UNEVEN ? { ...best, at: median.at } : best;
}

/** Up to `most` cuts, in ascending order: those of a decision tree that is grown best split first. */
function treeCuts(column: SortedColumn, most: number, impurity: Impurity, median: Median): Cut[] {
  const cuts: Cut[] = [];
  const open = [firstCut(column, impurity, median)];
  while (cuts.length < most) {
    const best = open.reduce((a, b) => (b.gain > a.gain ? b : a));
    const { start, at, end, gain } = best;
    if (gain === -Infinity) break;
    if (cuts.push({ at, gain }) === most) break;
    open.splice(
      open.indexOf(best),
      1,
      bestCut(column, impurity, start, at),
      bestCut(column, impurity, at, end),
    );
  }
  return cuts.sort((a, b) => a.at - b.at);
}

/** A decision tree's cuts of one column, by entropy. */
export function entropyCuts(column: SortedColumn, most: number): Cut[] {
  const { values } = column;
  const at = values.indexOf(values[values.length >> 1]);
  return treeCuts(column, most, entropy, { at, share: at / values.length });
}

/** The same by Gini impurity and the weighted median. Genes in CGP's checkpoints point at these cuts. */
export function giniCuts(column: SortedColumn, most: number): Cut[] {
  const { values, weights } = column;
  const total = sumOf(weights);
  let [at, below] = [0, 0];
  while (at < values.length && (below < total / 2 || values[at] === values[at - 1]))
    below += weights[at++];
  return treeCuts(column, most, gini, { at, share: below / total });
}
