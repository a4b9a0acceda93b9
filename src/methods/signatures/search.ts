// The search: a genetic algorithm whose population is the best set of each size.
import { selectAndVary } from "../../evolution/breeding.js";
import { isBetter } from "../../evolution/fitness.js";
import { geneticAlgorithm } from "../../evolution/genetic.js";
import type { Replacement } from "../../evolution/replacement.js";
import { tournamentSelection } from "../../evolution/selection.js";
import type { PopulationSearch } from "../../evolution/strategy.js";
import type { Crossover, Individual, Mutation } from "../../evolution/types.js";
import { InputError } from "../../internal/errors.js";
import { signatureFitness } from "./fitness.js";
import { isValidSignatureSet, type SignatureSet, signatureSetSize } from "./genotype.js";
import { growRuleMutation, ruleCrossover, signatureMutation } from "./operators.js";
import type { SignatureProblem } from "./problem.js";

/** The parts of the search that can be replaced. Each needs the training rows, so is a function of the problem. */
export interface SignatureSearchOptions {
  /** Each has eight children. Default: from 100 to 500, more where rows are few, or until it stagnates. */
  readonly generations?: number;
  /** Default `signatureMutation`. */
  readonly mutate?: (problem: SignatureProblem) => Mutation<SignatureSet>;
  /** Default `ruleCrossover`. */
  readonly crossover?: (problem: SignatureProblem) => Crossover<SignatureSet>;
  /** What to minimise, as a cost for each row. Default `signatureFitness`. */
  readonly fitness?: (problem: SignatureProblem) => (set: SignatureSet) => number;
}

/**
 * Keeps the fittest set of each size, as MAP-Elites keeps one for each cell (Mouret and Clune, 2015).
 * Sets of different sizes never compete, so one search holds the whole front. A child wins a tie.
 */
export function bestOfEachSize(): Replacement<SignatureSet> {
  return (parents, children, { goal }) => {
    const bySize = new Map<number, Individual<SignatureSet>>();
    for (const member of [...parents, ...children]) {
      const size = signatureSetSize(member.genotype);
      const holder = bySize.get(size);
      if (!holder || !isBetter(goal, holder.fitness, member.fitness)) bySize.set(size, member);
    }
    return [...bySize].sort(([a], [b]) => a - b).map(([, member]) => member);
  };
}

const CHILDREN = 8;

/**
 * Strong selection and much crossover improve the largest sets fastest, but tie all sets to the same
 * first rules. So a search that can afford it first explores with weak selection, for this share of
 * the generations that it has beyond the fewest.
 */
const EXPLORING_SHARE = 0.7;
const FEWEST_GENERATIONS = 100;

/** Generations × rows that a search of up to 48 conditions spends by default. */
const WORK = 4_000_000;

/** By default a search ends after this many generations with no gain, for each condition of its best set. */
const PATIENCE = 6;

/** A generation's time grows with the rows, so a search on few rows can afford more of them. */
function usualGenerations({ coverage, totalConditions }: SignatureProblem): number {
  const affordable = Math.min(Math.max(WORK / coverage.rows.rowCount, FEWEST_GENERATIONS), 500);
  return Math.round(affordable * Math.max(totalConditions / 48, 1));
}

/** The search on a problem. */
export function signatureSearch(
  problem: SignatureProblem,
  options: SignatureSearchOptions,
): PopulationSearch<SignatureSet> {
  const {
    mutate = signatureMutation,
    crossover = ruleCrossover,
    fitness = signatureFitness,
  } = options;
  const variation = { mutate: mutate(problem), crossover: crossover(problem), children: CHILDREN };
  const costOf = fitness(problem);
  /** A user's operator may break the bounds, or name a bin that no rule could state. */
  function checkedCostOf(set: SignatureSet): number {
    if (Array.isArray(set) && isValidSignatureSet(set, problem)) return costOf(set);
    throw new InputError(
      `"mutate" or "crossover" gave a set that fails isValidSignatureSet: ${JSON.stringify(set)}`,
    );
  }
  const breeding = (size: number, crossoverRate: number) =>
    selectAndVary({
      ...variation,
      select: tournamentSelection({ size, independent: true }),
      crossoverRate,
    });
  const [explore, exploit] = [breeding(2, 0.15), breeding(5, 0.6)];
  const exploring = EXPLORING_SHARE * (usualGenerations(problem) - FEWEST_GENERATIONS);
  const growRule = growRuleMutation(problem);
  const search = geneticAlgorithm<SignatureSet>({
    goal: "minimize",
    populationSize: CHILDREN,
    create(random, index) {
      let set: SignatureSet = [];
      for (let grown = 0; grown <= index; grown++) set = growRule(set, random);
      return set;
    },
    breed: (population, context) =>
      (context.generation <= exploring ? explore : exploit)(population, context),
    replace: bestOfEachSize(),
    fitness: options.mutate || options.crossover ? checkedCostOf : costOf,
    generations: options.generations ?? usualGenerations(problem),
  });
  if (options.generations !== undefined) return search;
  return {
    ...search,
    isDone: ({ generation, improvedAt, best }) =>
      generation - improvedAt >=
      PATIENCE * (signatureSetSize(best.genotype) + problem.maxConditions),
  };
}
