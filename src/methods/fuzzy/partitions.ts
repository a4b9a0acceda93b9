// Ways to divide a numeric column among terms.

import { prefersMedian } from "../../fitting/median-cut.js";
import { checkInteger } from "../../internal/errors.js";
import { identified } from "../../internal/identity.js";
import { toDigits } from "../../internal/rounding.js";
import type { FuzzyEdge } from "./sets.js";

/** As many terms as there are names for. */
export const MAX_TERMS = 7;

/** A column's training rows, sorted by value. There is at least one. */
export interface SortedColumn {
  readonly values: Float64Array;
  readonly classes: Int32Array;
  readonly weights: Float64Array;
}

/**
 * Finds the stretches, from left to right, over which one term hands over to the next. Terms are
 * triangles where these edges touch, and trapezoids where they do not.
 */
export type FuzzyPartition = (column: SortedColumn) => FuzzyEdge[];

function edgesBetween(peaks: readonly number[]): FuzzyEdge[] {
  const distinct = [...new Set(peaks)];
  return distinct.slice(1).map((peak, index) => [distinct[index], peak]);
}

/** Triangles evenly spaced from the least value to the greatest, as in Gomez and Dasgupta (2002). */
export function evenPartition(terms = 5): FuzzyPartition {
  checkInteger("terms", terms, 2, MAX_TERMS);
  return identified<FuzzyPartition>(`evenPartition(${terms})`, ({ values }) => {
    const [least, most] = [values[0], values[values.length - 1]];
    const peak = (term: number) => least + (most - least) * (term / (terms - 1));
    return edgesBetween([...Array.from({ length: terms - 1 }, (_, term) => peak(term)), most]);
  });
}

/**
 * Triangles that peak at quantiles, so that a heavy tail does not take all but one of them. A value
 * that fills much of the column, as 0 often does, gets one term and leaves the rest to the others.
 */
export function quantilePartition(terms = 5): FuzzyPartition {
  checkInteger("terms", terms, 2, MAX_TERMS);
  return identified<FuzzyPartition>(`quantilePartition(${terms})`, ({ values }) => {
    const distinct = [...new Set(values)];
    if (distinct.length <= terms) return edgesBetween(distinct);
    const peaks: number[] = [];
    for (let start = 0; peaks.length < terms && start < values.length; ) {
      const share = Math.floor((values.length - start) / (terms - peaks.length));
      const peak = values[start + (share >> 1)];
      peaks.push(peak);
      start = Math.max(start + share, values.lastIndexOf(peak) + 1);
    }
    return edgesBetween(peaks);
  });
}

/** Rows `start` to `end`, and the row before which they are best cut. */
interface Stretch {
  readonly start: number;
  readonly end: number;
  readonly cut: number;
  readonly gain: number;
}

function timesLog(weight: number): number {
  return weight > 0 ? weight * Math.log(weight) : 0;
}

/** The weighted entropy of the classes in the first 0, 1, 2, … of `count` rows, read in `step`s. */
function runningEntropy(column: SortedColumn, first: number, count: number, step: number) {
  const { values, classes, weights } = column;
  const entropy = new Float64Array(count + 1);
  const totals = new Float64Array(classes.reduce((most, next) => Math.max(most, next)) + 1);
  const parts = new Float64Array(totals.length);
  let total = 0;
  let sum = 0;
  for (let read = 1, row = first; read <= count; read++, row += step) {
    const own = classes[row];
    total += weights[row];
    totals[own] += weights[row];
    const endsValue = read === count || values[row + step] !== values[row];
    if (!endsValue && classes[row + step] === own) continue;
    const part = timesLog(totals[own]);
    sum += part - parts[own];
    parts[own] = part;
    if (endsValue) entropy[read] = timesLog(total) - sum;
  }
  return entropy;
}

function stretchOf(column: SortedColumn, start: number, end: number): Stretch {
  const below = runningEntropy(column, start, end - start, 1);
  const above = runningEntropy(column, end - 1, end - start, -1);
  let best: Stretch = { start, end, cut: start, gain: -Infinity };
  for (let cut = start + 1; cut < end; cut++) {
    if (column.values[cut] === column.values[cut - 1]) continue;
    const gain = below[end - start] - below[cut - start] - above[end - cut];
    if (gain > best.gain) best = { start, end, cut, gain };
  }
  return best;
}

/** The whole column, with its best cut or, if that is no better than chance, its median. */
function firstStretch(column: SortedColumn): Stretch {
  const { values, weights } = column;
  const count = values.length;
  const whole = stretchOf(column, 0, count);
  const cut = values.indexOf(values[count >> 1]);
  const chiSquared = (2 * whole.gain * count) / weights.reduce((total, weight) => total + weight);
  return prefersMedian(cut / count, chiSquared, count) ? { ...whole, cut } : whole;
}

/** An edge with its ends moved inwards, by under a tenth of its width, to numbers that read well. */
function roundEdge(start: number, end: number): FuzzyEdge {
  const unit = 10 ** Math.floor(Math.log10((end - start) / 10));
  const round = (units: number, unrounded: number) => {
    const rounded = toDigits(units * unit, 15) + 0;
    return rounded >= start && rounded <= end ? rounded : unrounded;
  };
  return [round(Math.ceil(start / unit - 1e-6), start), round(Math.floor(end / unit + 1e-6), end)];
}

/**
 * Trapezoids that cross where the classes change: each cut is the one that removes most entropy, as
 * in a decision tree. An edge is centred on its cut, and reaches the nearer neighbouring median.
 */
export function entropyPartition(terms = 5): FuzzyPartition {
  checkInteger("terms", terms, 2, MAX_TERMS);
  return identified<FuzzyPartition>(`entropyPartition(${terms})`, (column) => {
    const { values } = column;
    const stretches = [firstStretch(column)];
    while (stretches.length < terms) {
      const best = stretches.reduce((a, b) => (b.gain > a.gain ? b : a));
      if (best.gain === -Infinity) break;
      const halves = [
        stretchOf(column, best.start, best.cut),
        stretchOf(column, best.cut, best.end),
      ];
      stretches.splice(stretches.indexOf(best), 1, ...halves);
    }
    const medians = stretches.map(({ start, end }) => values[(start + end) >> 1]);
    return stretches.slice(1).map(({ start }, index) => {
      const [last, next] = [values[start - 1], values[start]];
      const [left, right] = [medians[index], medians[index + 1]];
      const reach = Math.min(last - left, right - next);
      return roundEdge(Math.max(last - reach, left), Math.min(next + reach, right));
    });
  });
}
