// The paper's way to a rule base ("Experiments"): evolve a population on all rows, and keep its best
// rules. A population is fit for one class only, so each class has its own.

import { groupRows } from "../../data/table/groups.js";
import { type Confusion, rate } from "../../detector/metrics/confusion.js";
import { cachedFitness } from "../../evolution/cache.js";
import { bestFirst } from "../../evolution/fitness.js";
import { jointProgress } from "../../evolution/progress.js";
import { createRandom } from "../../evolution/random/random.js";
import type { PopulationState, Search, SearchState } from "../../evolution/types.js";
import type { TrainingRows } from "../../fitting/training-rows.js";
import { classTotals } from "../../fitting/weights.js";
import { gather, sumOf } from "../../internal/vectors.js";
import {
  decodeFuzzyChromosome,
  type FuzzyChromosome,
  randomFuzzyChromosome,
  ruleKey,
} from "./chromosome.js";
import {
  type FuzzyProblem,
  fuzzyConfusion,
  type RuleSearchSettings,
  ruleSearch,
} from "./fitness.js";
import { bindRule, ruleFirer } from "./inference.js";
import type { FuzzyRule } from "./rules.js";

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

/**
 * Gives a rule's exact confusion matrix for each of `categories`. A converged population repeats
 * itself, so results are cached. Its rules are short, so rows are merged on the few columns they read.
 */
export function ruleConfusions(
  { rows, vocabulary }: FuzzyProblem,
  categories: readonly number[],
): (chromosome: FuzzyChromosome) => Confusion[] {
  const widest = widestMerge(rows);
  const tables = new Map<string, Rows>();
  const fire = ruleFirer(rows.rowCount);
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
    fire(rule, 1, columns, classes.length, truths.fill(0, 0, classes.length));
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

/** The state of {@link bestRulesSearch}. Its fitness is the mean of each class's best. */
interface BestRulesState extends SearchState {
  readonly populations: readonly PopulationState<FuzzyChromosome>[];
}

/** How {@link bestRulesSearch} is set. */
interface BestRulesSettings extends RuleSearchSettings {
  /** How many rules to keep, over all classes. */
  readonly rules: number;
  readonly generations: number;
  /** The classes, as indices into the rows' class names. The first `rules` of them get rules. */
  readonly categories: readonly number[];
}

function stateOf(populations: readonly PopulationState<FuzzyChromosome>[]): BestRulesState {
  const mean = sumOf(populations.map(({ bestFitness }) => bestFitness)) / populations.length;
  return { ...jointProgress(populations, mean), populations };
}

/** A population's different rules, the best first. */
function rankedRules({ best, population }: PopulationState<FuzzyChromosome>): FuzzyChromosome[] {
  const byKey = new Map<string, FuzzyChromosome>();
  for (const { genotype } of [best, ...population].sort(bestFirst("maximize"))) {
    const key = ruleKey(genotype);
    if (!byKey.has(key)) byKey.set(key, genotype);
  }
  return [...byKey.values()];
}

/** Evolves a population for each class. The classes then take turns to give their best rule. */
export function bestRulesSearch(
  problem: FuzzyProblem,
  settings: BestRulesSettings,
): Search<BestRulesState, FuzzyRule[]> {
  const { rows, vocabulary } = problem;
  const { generations } = settings;
  const categories = settings.categories.slice(0, settings.rules);
  const create = randomFuzzyChromosome(vocabulary, settings.genes);
  const confusions = ruleConfusions(problem, categories);
  const searches = categories.map((_, index) =>
    ruleSearch(vocabulary, settings, create, (chromosome) => confusions(chromosome)[index]),
  );
  return {
    goal: "maximize",
    generations,
    start: (random = createRandom()) =>
      stateOf(searches.map((search, index) => search.start(random.fork(index)))),
    step: ({ populations }) =>
      stateOf(searches.map((search, index) => search.step(populations[index]))),
    finish: ({ populations }) =>
      populations
        .flatMap((population, index) =>
          rankedRules(population).map((chromosome, rank) => ({ chromosome, rank, index })),
        )
        .sort((a, b) => a.rank - b.rank)
        .slice(0, settings.rules)
        .map(({ chromosome, index }) => ({
          conditions: decodeFuzzyChromosome(vocabulary, chromosome),
          category: rows.classNames[categories[index]],
          weight: 1,
        })),
  };
}
