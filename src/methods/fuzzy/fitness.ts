// The GA for one rule, and its fitness: a function of the rule's fuzzy confusion matrix.

import {
  type Confusion,
  checkSameLength,
  detectionRate,
  falsePositiveRate,
  precision,
  rate,
} from "../../detector/metrics/confusion.js";
import { selectAndVary } from "../../evolution/breeding.js";
import { geneticAlgorithm } from "../../evolution/genetic.js";
import type { Random } from "../../evolution/random/random.js";
import type { PopulationSearch } from "../../evolution/strategy.js";
import type { Crossover, Selection } from "../../evolution/types.js";
import type { TrainingRows } from "../../fitting/training-rows.js";
import { checkOptions, checkRange } from "../../internal/errors.js";
import { identified } from "../../internal/identity.js";
import {
  activeGenes,
  type FuzzyChromosome,
  type FuzzyVocabulary,
  fuzzyMutation,
  fuzzyVocabulary,
} from "./chromosome.js";
import { bindRule, ruleFirer } from "./inference.js";
import type { FuzzyCondition, FuzzyVariable } from "./rules.js";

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
  const fire = ruleFirer(rowCount);
  return {
    rows,
    variables,
    vocabulary: fuzzyVocabulary(variables),
    truths(conditions) {
      const truths = new Float64Array(rowCount);
      fire(bindRule(conditions, features), 1, columns, rowCount, truths);
      return truths;
    },
  };
}

/** A rule's worth, higher being better. `length` is the share of its genes that it uses. */
export type FuzzyFitness = (confusion: Confusion, length: number) => number;

/**
 * The confusion matrix in which a row counts as flagged by its truth, and as passed by the rest
 * (Hassan, 2013, "Fitness function"; reconstructed). Targets, 1 or 0, mark the rule's own class.
 *
 * @example
 * fuzzyConfusion([1, 0], [0.75, 0.5]); // TP 0.75, FN 0.25, FP 0.5, TN 0.5
 */
export function fuzzyConfusion(
  targets: ArrayLike<number>,
  truths: ArrayLike<number>,
  weights?: ArrayLike<number>,
): Confusion {
  checkSameLength(targets, truths);
  let [truePositives, falsePositives, trueNegatives, falseNegatives] = [0, 0, 0, 0];
  for (let row = 0; row < targets.length; row++) {
    const weight = weights ? weights[row] : 1;
    const flagged = weight * truths[row];
    if (targets[row] > 0) {
      truePositives += flagged;
      falseNegatives += weight - flagged;
    } else {
      falsePositives += flagged;
      trueNegatives += weight - flagged;
    }
  }
  return { truePositives, falsePositives, trueNegatives, falseNegatives };
}

/** The weights of a fitness function's parts. */
type Weights<Name extends string> = { readonly [Part in Name]?: number };

function withDefaults<Name extends string>(
  subject: string,
  weights: Weights<Name>,
  defaults: Record<Name, number>,
): Record<Name, number> {
  const names = Object.keys(defaults) as Name[];
  checkOptions(subject, weights, names);
  const filled = { ...defaults };
  for (const name of names) {
    filled[name] = weights[name] ?? defaults[name];
    checkRange(name, filled[name], 0, 1e6);
  }
  return filled;
}

/**
 * The paper's fitness, with its weights as defaults: 0.2·sensitivity + 0.5·specificity +
 * 0.3·(1 − length). Those score a one-gene rule that never fires above a perfect rule of eight.
 */
export function weightedRuleFitness(
  weights: Weights<"sensitivity" | "specificity" | "brevity"> = {},
): FuzzyFitness {
  const { sensitivity, specificity, brevity } = withDefaults("weightedRuleFitness", weights, {
    sensitivity: 0.2,
    specificity: 0.5,
    brevity: 0.3,
  });
  return identified<FuzzyFitness>(
    `weightedRuleFitness(${sensitivity}, ${specificity}, ${brevity})`,
    (confusion, length) =>
      sensitivity * detectionRate(confusion) +
      specificity * (1 - falsePositiveRate(confusion)) +
      brevity * (1 - length),
  );
}

/**
 * The fitness of Gong et al. (2005): 0.2·support + 0.8·confidence by default. Support is the share
 * of all rows that the rule gets right, and confidence the share of those that it covers.
 */
export function supportConfidenceFitness(
  weights: Weights<"support" | "confidence"> = {},
): FuzzyFitness {
  const { support, confidence } = withDefaults("supportConfidenceFitness", weights, {
    support: 0.2,
    confidence: 0.8,
  });
  return identified<FuzzyFitness>(
    `supportConfidenceFitness(${support}, ${confidence})`,
    (counts) => {
      const { truePositives, falsePositives, trueNegatives, falseNegatives } = counts;
      const rows = truePositives + falsePositives + trueNegatives + falseNegatives;
      return support * rate(truePositives, rows) + confidence * precision(counts);
    },
  );
}

/**
 * (TP − FP) / (TP + FN), less `brevity` (default 0.01) for a rule of full length. When covering,
 * this is the share of the loss within the rule's reach that it removes.
 */
export function netGainFitness(weights: Weights<"brevity"> = {}): FuzzyFitness {
  const { brevity } = withDefaults("netGainFitness", weights, { brevity: 0.01 });
  return identified<FuzzyFitness>(
    `netGainFitness(${brevity})`,
    ({ truePositives, falsePositives, falseNegatives }, length) =>
      rate(truePositives - falsePositives, truePositives + falseNegatives) - brevity * length,
  );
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
export function ruleSearch(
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
