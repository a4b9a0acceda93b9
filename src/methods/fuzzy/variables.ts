// Linguistic variables: each numeric column is partitioned into terms such as `low` and `high`.

import { usualRange } from "../../data/encoding/fit-features.js";
import { entropyCuts, type SortedColumn, sortColumn } from "../../fitting/cuts.js";
import type { TrainingRows } from "../../fitting/training-rows.js";
import { checkInteger, checkOptions } from "../../internal/errors.js";
import { identified } from "../../internal/identity.js";
import { toDigits } from "../../internal/rounding.js";
import type { FuzzyVariable, NumericTerm } from "./rules.js";
import type { FuzzyEdge } from "./sets.js";

/** As many terms as there are names for. */
const MAX_TERMS = 7;

/**
 * Finds the edges, from left to right, over which one term hands over to the next. Terms are
 * triangles where these edges touch, and trapezoids where they do not.
 */
export type FuzzyPartition = (column: SortedColumn) => FuzzyEdge[];

function edgesBetween(peaks: readonly number[]): FuzzyEdge[] {
  const distinct = [...new Set(peaks)];
  return distinct.slice(1).map((peak, index) => [distinct[index], peak]);
}

/** Triangles evenly spaced over the range, without its outliers, as in Gomez and Dasgupta (2002). */
export function evenPartition(terms = 5): FuzzyPartition {
  checkInteger("terms", terms, 2, MAX_TERMS);
  return identified<FuzzyPartition>(`evenPartition(${terms})`, ({ values }) => {
    const [least, most] = usualRange(values);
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
 * Trapezoids that cross where the classes change: each cut has the greatest information gain
 * (Fayyad and Irani, 1993). An edge is centred on its cut, and reaches the nearer neighbouring median.
 */
export function entropyPartition(terms = 5): FuzzyPartition {
  checkInteger("terms", terms, 2, MAX_TERMS);
  return identified<FuzzyPartition>(`entropyPartition(${terms})`, (column) => {
    const { values } = column;
    const cuts = entropyCuts(column, terms - 1).map(({ at }) => at);
    const bounds = [0, ...cuts, values.length];
    const medians = bounds.slice(1).map((end, index) => values[(bounds[index] + end) >> 1]);
    return cuts.map((start, index) => {
      const [last, next] = [values[start - 1], values[start]];
      const [left, right] = [medians[index], medians[index + 1]];
      const reach = Math.min(last - left, right - next);
      return roundEdge(Math.max(last - reach, left), Math.min(next + reach, right));
    });
  });
}

/** Options of {@link fitFuzzyVariables}. */
export interface FuzzyVariableOptions {
  /** How a numeric column is divided. Default `entropyPartition(5)`. */
  readonly partition?: FuzzyPartition;
  /** Whether each inner term also comes as `at least medium` and `at most medium`. Default true. */
  readonly openTerms?: boolean;
}

function termNames(count: number): string[] {
  const low = ["low", "very low", "lowest"].slice(0, count >> 1).reverse();
  const high = ["high", "very high", "highest"].slice(0, count >> 1);
  return [...low, ...(count % 2 === 1 ? ["medium"] : []), ...high];
}

function termsOf(edges: readonly FuzzyEdge[], openTerms: boolean): NumericTerm[] {
  checkInteger("A partition's number of edges", edges.length, 0, MAX_TERMS - 1);
  const terms = termNames(edges.length + 1).map(
    (name, index): NumericTerm => ({
      name,
      ...(index > 0 && { rise: edges[index - 1] }),
      ...(index < edges.length && { fall: edges[index] }),
    }),
  );
  const open = (openTerms ? terms.slice(1, -1) : []).flatMap(({ name, rise, fall }) => [
    { name: `at least ${name}`, rise },
    { name: `at most ${name}`, fall },
  ]);
  return [...terms, ...open];
}

/**
 * Gives each numeric feature its terms. Five are called `very low`, `low`, `medium`, `high` and
 * `very high`; a column with fewer values gets fewer.
 *
 * @example
 * fitFuzzyVariables(trainingRows(data), { partition: quantilePartition(3) });
 */
export function fitFuzzyVariables(
  rows: TrainingRows,
  options: FuzzyVariableOptions = {},
): FuzzyVariable[] {
  checkOptions("fitFuzzyVariables", options, ["partition", "openTerms"]);
  const { partition = entropyPartition(), openTerms = true } = options;
  return rows.features.map((feature, index) => ({
    feature,
    terms:
      feature.kind === "numeric"
        ? termsOf(partition(sortColumn(rows.columns[index], rows.classes, rows.weights)), openTerms)
        : [],
  }));
}
