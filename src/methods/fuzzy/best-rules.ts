// The paper's way to a rule base ("Experiments"): evolve a population, and keep its best rules.
// A population is fit for one class only, so each class has its own.

import { bestFirst } from "../../evolution/fitness.js";
import { jointProgress } from "../../evolution/progress.js";
import { createRandom } from "../../evolution/random/random.js";
import type { PopulationState, Search, SearchState } from "../../evolution/types.js";
import { sumOf } from "../../internal/vectors.js";
import { ruleConfusions } from "./confusions.js";
import {
  decodeFuzzyChromosome,
  type FuzzyChromosome,
  randomFuzzyChromosome,
  ruleKey,
} from "./genotype.js";
import { type FuzzyProblem, fuzzyRuleSearch, type RuleSearchSettings } from "./problem.js";
import type { FuzzyRule } from "./rules.js";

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
    fuzzyRuleSearch(vocabulary, settings, create, (chromosome) => confusions(chromosome)[index]),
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
