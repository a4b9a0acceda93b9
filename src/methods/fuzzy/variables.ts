// The words that rules are made of, fitted to training rows.

import type { TrainingRows } from "../../fitting/training-rows.js";
import { checkInteger } from "../../internal/errors.js";
import { countBelow, gather } from "../../internal/vectors.js";
import {
  entropyPartition,
  type FuzzyPartition,
  MAX_TERMS,
  type SortedColumn,
} from "./partitions.js";
import type { FuzzyVariable, NumericTerm } from "./rules.js";
import type { FuzzyEdge } from "./sets.js";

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

/** A counting sort on each value's place, which is several times quicker than a comparator. */
function sortColumn({ classes, weights }: TrainingRows, unsorted: Float64Array): SortedColumn {
  const values = unsorted.slice().sort();
  const placed = new Int32Array(values.length);
  const order = new Int32Array(values.length);
  for (let row = 0; row < values.length; row++) {
    const first = countBelow(values, unsorted[row]);
    order[first + placed[first]++] = row;
  }
  return {
    values,
    classes: gather(classes, order, new Int32Array(order.length)),
    weights: gather(weights, order, new Float64Array(order.length)),
  };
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
  { partition = entropyPartition(), openTerms = true }: FuzzyVariableOptions = {},
): FuzzyVariable[] {
  return rows.features.map((feature, index) => ({
    feature,
    terms:
      feature.kind === "numeric"
        ? termsOf(partition(sortColumn(rows, rows.columns[index])), openTerms)
        : [],
  }));
}
