import { checkFunction, checkInteger, checkOptions, checkRange } from "../internal/errors.js";
import { checkedOperator } from "../internal/identity.js";
import { limits } from "../internal/limits.js";
import { bestFirst, checkGoal, isBetter, scored } from "./fitness.js";
import { nextState } from "./progress.js";
import { createRandom, type Random, restoreRandom, type Seed } from "./random/random.js";
import type { Goal, Individual, Mutation, PopulationState, Search } from "./types.js";

/** What a fitness function may use to do less work for a child. */
export interface FitnessHint<Genotype> {
  readonly parent: Individual<Genotype>;
  /** A child worse than this cannot survive. Once that is certain, return any value worse than it. */
  readonly bound: number;
}

/** What every search over a population needs. */
export interface PopulationOptions<Genotype> {
  readonly goal: Goal;
  /** Makes member `index` of the first population. */
  readonly create: (random: Random, index: number) => Genotype;
  readonly generations: number;
  /** Ends the search once the best fitness is this good. */
  readonly target?: number;
  readonly seed?: Seed;
}

/** The names of the {@link PopulationOptions}. */
export const POPULATION_OPTIONS = ["goal", "create", "generations", "target", "seed"] as const;

/** Options of {@link evolutionStrategy}. */
export interface StrategyOptions<Genotype> extends PopulationOptions<Genotype> {
  readonly mutate: Mutation<Genotype>;
  /** Scores a genotype. A child comes with a hint, which may be ignored. */
  readonly fitness: (genotype: Genotype, hint?: FitnessHint<Genotype>) => number;
  /** μ. Default 1. */
  readonly parents?: number;
  /** λ. Default 4. */
  readonly children?: number;
}

/** A search over one population, whose result is the best individual ever seen. */
export type PopulationSearch<Genotype> = Search<PopulationState<Genotype>, Individual<Genotype>>;

/** The parts of a {@link PopulationSearch} that do not depend on how it breeds. */
export function populationSearchBase<Genotype>(
  options: PopulationOptions<Genotype>,
): Omit<PopulationSearch<Genotype>, "start" | "step"> {
  const { goal, generations, target } = options;
  checkGoal(goal);
  if (generations !== Infinity) checkInteger("generations", generations, 0);
  if (target !== undefined) checkRange("target", target, -Infinity);
  return {
    goal,
    generations,
    isDone: (state) => target !== undefined && !isBetter(goal, target, state.bestFitness),
    finish: (state) => state.best,
  };
}

/**
 * The (μ+λ) evolution strategy: each generation, λ mutated children compete with their μ parents.
 * A child wins a tie, which lets the search drift across plateaus (Miller, 2011).
 *
 * @example
 * const search = evolutionStrategy({ goal: "minimize", create, mutate, fitness, generations: 500 });
 * const { genotype } = runSearch(search);
 */
export function evolutionStrategy<Genotype>(
  options: StrategyOptions<Genotype>,
): PopulationSearch<Genotype> {
  checkOptions("evolutionStrategy", options, [
    ...POPULATION_OPTIONS,
    "mutate",
    "fitness",
    "parents",
    "children",
  ]);
  const { goal, parents = 1, children = 4, seed } = options;
  const create = checkedOperator("create", options.create);
  const mutate = checkedOperator("mutate", options.mutate);
  const fitness = checkFunction("fitness", options.fitness);
  checkInteger("parents", parents, 1, limits.population);
  checkInteger("children", children, 1, limits.population);
  return {
    ...populationSearchBase(options),
    start(random = createRandom(seed)) {
      const population = Array.from({ length: parents }, (_, index) => create(random, index))
        .map((genotype) => scored(genotype, fitness(genotype)))
        .sort(bestFirst(goal));
      return nextState(goal, undefined, {
        population,
        evaluations: parents,
        random: random.state(),
      });
    },
    step(state) {
      const random = restoreRandom(state.random);
      // Kept best first, so that the last is the one to beat.
      const population = [...state.population];
      for (let child = 0; child < children; child++) {
        const parent = parents === 1 ? state.population[0] : random.pick(state.population);
        const genotype = mutate(parent.genotype, random);
        const bound = population[parents - 1].fitness;
        const rival = scored(genotype, fitness(genotype, { parent, bound }));
        let place = parents;
        while (place > 0 && !isBetter(goal, population[place - 1].fitness, rival.fitness)) place--;
        if (place < parents) population.copyWithin(place + 1, place)[place] = rival;
      }
      return nextState(goal, state, { population, evaluations: children, random: random.state() });
    },
  };
}
