// What both ways to evolve a rule base share: the rows, the words and the GA for one rule.

import type { Confusion } from "../../detector/metrics/confusion.js";
import { selectAndVary } from "../../evolution/breeding.js";
import { geneticAlgorithm } from "../../evolution/genetic.js";
import type { Random } from "../../evolution/random/random.js";
import type { PopulationSearch } from "../../evolution/strategy.js";
import type { Crossover, Selection } from "../../evolution/types.js";
import type { TrainingRows } from "../../fitting/training-rows.js";
import type { FuzzyFitness } from "./fitness.js";
import {
  activeGenes,
  type FuzzyChromosome,
  type FuzzyVocabulary,
  fuzzyVocabulary,
} from "./genotype.js";
import { fuzzyMutation } from "./operators.js";
import type { FuzzyCondition, FuzzyVariable } from "./rules.js";
import { bindRule, strengthRaiser } from "./truth.js";

/** Training rows, and the words in which rules speak of them. */
export interface FuzzyProblem {
  readonly rows: TrainingRows;
  readonly variables: readonly FuzzyVariable[];
  readonly vocabulary: FuzzyVocabulary;
  /** Each row's truth under a rule. */
  truths(conditions: readonly FuzzyCondition[]): Float64Array;
}

/** Joins rows to the variables that were fitted on them. */
export function fuzzyProblem(
  rows: TrainingRows,
  variables: readonly FuzzyVariable[],
): FuzzyProblem {
  const { features, columns, rowCount } = rows;
  const raise = strengthRaiser(rowCount);
  return {
    rows,
    variables,
    vocabulary: fuzzyVocabulary(variables),
    truths(conditions) {
      const truths = new Float64Array(rowCount);
      raise(bindRule(conditions, features), 1, columns, rowCount, truths);
      return truths;
    },
  };
}

/** How the GA for one rule is set. */
export interface RuleSearchSettings {
  readonly genes: number;
  readonly populationSize: number;
  readonly select: Selection;
  readonly crossover: Crossover<FuzzyChromosome>;
  readonly crossoverRate: number;
  readonly mutationRate: number;
  readonly fitness: FuzzyFitness;
}

/** The GA that evolves one rule, given how to create chromosomes and how to count their hits. */
export function fuzzyRuleSearch(
  vocabulary: FuzzyVocabulary,
  settings: RuleSearchSettings & { readonly generations: number },
  create: (random: Random, index: number) => FuzzyChromosome,
  confusionOf: (chromosome: FuzzyChromosome) => Confusion,
): PopulationSearch<FuzzyChromosome> {
  const { select, crossover, crossoverRate, mutationRate, fitness, genes } = settings;
  const mutate = fuzzyMutation(vocabulary, { perGene: mutationRate });
  return geneticAlgorithm({
    goal: "maximize",
    generations: settings.generations,
    populationSize: settings.populationSize,
    create,
    breed: selectAndVary({ select, crossover, crossoverRate, mutate }),
    fitness: (chromosome) =>
      fitness(confusionOf(chromosome), activeGenes(chromosome).length / genes),
  });
}
