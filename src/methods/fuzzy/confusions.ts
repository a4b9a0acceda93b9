// Exact fuzzy confusion matrices, for a search that asks for very many. A converged population
// repeats itself, so counts are remembered. Its rules are short, and rows that agree on a rule's few
// features are one row to it, so they are merged.

import { groupRows } from "../../data/table/groups.js";
import { type Confusion, rate } from "../../detector/metrics/confusion.js";
import { cachedFitness } from "../../evolution/cache.js";
import { classTotals } from "../../fitting/totals.js";
import type { TrainingRows } from "../../fitting/training-rows.js";
import { gather } from "../../internal/vectors.js";
import { fuzzyConfusion } from "./fitness.js";
import { decodeFuzzyChromosome, type FuzzyChromosome, ruleKey } from "./genotype.js";
import type { FuzzyProblem } from "./problem.js";
import { bindRule, strengthRaiser } from "./truth.js";

/** The most rows that all merged tables could have between them. */
const MERGED_ROWS = 8_000_000;

/** How many confusion matrices are remembered, at the least. */
const MEMO_COUNTS = 100_000;

type Rows = Pick<TrainingRows, "columns" | "classes" | "weights">;

/** The rows merged on some of their columns. The others are left empty. */
function mergedOn({ columns, classes, weights }: Rows, kept: readonly number[]): Rows {
  const keys = [classes, ...kept.map((column) => columns[column])];
  const { groupOf, firstRows } = groupRows(keys, classes.length);
  const merged = new Float64Array(firstRows.length);
  for (let row = 0; row < groupOf.length; row++) merged[groupOf[row]] += weights[row];
  const empty = new Float64Array(0);
  return {
    columns: columns.map((values, column) =>
      kept.includes(column) ? gather(values, firstRows, new Float64Array(merged.length)) : empty,
    ),
    classes: gather(classes, firstRows, new Int32Array(merged.length)),
    weights: merged,
  };
}

/**
 * The most columns for which every choice can have its table. This depends on the data's shape and
 * not on what has been asked, since the order of a sum decides its last bit.
 */
function widestMerge({ columns, rowCount }: TrainingRows): number {
  let [width, choices, tables] = [0, 1, 0];
  for (; width < columns.length; width++) {
    choices = (choices * (columns.length - width)) / (width + 1);
    tables += choices;
    if (tables * (rowCount + columns.length) > MERGED_ROWS) break;
  }
  return width;
}

/** Makes a function that gives a rule's confusion matrix as a rule for each of `categories`. */
export function ruleConfusions(
  { rows, vocabulary }: FuzzyProblem,
  categories: readonly number[],
): (chromosome: FuzzyChromosome) => Confusion[] {
  const widest = widestMerge(rows);
  const tables = new Map<string, Rows>();
  const raise = strengthRaiser(rows.rowCount);
  const truths = new Float64Array(rows.rowCount);
  const totals = classTotals(rows);
  const targets = categories.map((category) => totals.map((_, at) => +(at === category)));

  function rowsFor(read: readonly number[]): Rows {
    const kept = [...new Set(read)].sort((a, b) => a - b);
    if (kept.length > widest) return rows;
    const table = tables.get(`${kept}`) ?? mergedOn(rows, kept);
    tables.set(`${kept}`, table);
    return table;
  }

  function count(chromosome: FuzzyChromosome): Confusion[] {
    const rule = bindRule(decodeFuzzyChromosome(vocabulary, chromosome), rows.features);
    const { columns, classes, weights } = rowsFor(rule.flat().map(({ column }) => column));
    raise(rule, 1, columns, classes.length, truths.fill(0, 0, classes.length));
    const flagged = new Float64Array(rows.classNames.length);
    for (let row = 0; row < classes.length; row++) {
      flagged[classes[row]] += weights[row] * truths[row];
    }
    // Each class now counts as one row, with its mean truth.
    const means = flagged.map((amount, at) => rate(amount, totals[at]));
    return targets.map((own) => fuzzyConfusion(own, means, totals));
  }
  return cachedFitness(count, { key: ruleKey, size: Math.ceil(MEMO_COUNTS / categories.length) });
}
