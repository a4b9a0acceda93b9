import { checkFunction, checkInteger, checkOptions, InputError } from "../internal/errors.js";
import { checkedOperator } from "../internal/identity.js";
import { limits } from "../internal/limits.js";
import type { Breeding, Candidate } from "./breeding.js";
import { scored } from "./fitness.js";
import { nextState } from "./progress.js";
import { createRandom, type Random, type RandomState, restoreRandom } from "./random/random.js";
import { generationalReplacement, type Replacement } from "./replacement.js";
import {
  POPULATION_OPTIONS,
  type PopulationOptions,
  type PopulationSearch,
  populationSearchBase,
} from "./strategy.js";
import type { Individual, PopulationState } from "./types.js";

/** Options of {@link askAndTell}. */
export interface AskAndTellOptions<Genotype> extends PopulationOptions<Genotype> {
  /** Members of the first population. Default 100. */
  readonly populationSize?: number;
  /** Makes the children, usually by {@link selectAndVary}. */
  readonly breed: Breeding<Genotype>;
  /** Chooses the survivors. Default: generational, with one elite if there are several members. */
  readonly replace?: Replacement<Genotype>;
}

/** Options of {@link geneticAlgorithm}. */
export interface GeneticOptions<Genotype> extends AskAndTellOptions<Genotype> {
  /** The same genotype must always get the same fitness, since unchanged children keep theirs. */
  readonly fitness: (genotype: Genotype) => number;
}

/** A generation that waits for its fitness. Like a state, it is plain data. */
export interface Brood<Genotype> {
  /** What to score. */
  readonly genotypes: readonly Genotype[];
  /** All the children, those whose fitness is known included. */
  readonly children: readonly Candidate<Genotype>[];
  /** The state that bred them, if they are not the first population. */
  readonly previous?: PopulationState<Genotype>;
  readonly random: RandomState;
}

/** A genetic algorithm whose caller computes the fitness, whenever and wherever it likes. */
export interface AskAndTell<Genotype>
  extends Omit<PopulationSearch<Genotype>, "start" | "step" | "isDone"> {
  /** Whether the best fitness has reached `target`. */
  isDone?(state: PopulationState<Genotype>): boolean;
  /** Breeds from a state. Without one, creates the first population from `random` or the seed. */
  ask(state?: PopulationState<Genotype>, random?: Random): Brood<Genotype>;
  /** The next state, given the fitness of each of the brood's `genotypes`, in their order. */
  tell(brood: Brood<Genotype>, fitness: ArrayLike<number>): PopulationState<Genotype>;
}

function askAndTellOptionNames() {
  return [...POPULATION_OPTIONS, "populationSize", "breed", "replace"] as const;
}

function isScored<Genotype>(child: Candidate<Genotype>): child is Individual<Genotype> {
  return child.fitness !== undefined;
}

/**
 * The two halves of a {@link geneticAlgorithm}'s step, for fitness that is asynchronous or computed
 * elsewhere. The states are the same.
 *
 * @example
 * const brood = search.ask(state);
 * state = search.tell(brood, await Promise.all(brood.genotypes.map(scoreRemotely)));
 */
export function askAndTell<Genotype>(options: AskAndTellOptions<Genotype>): AskAndTell<Genotype> {
  checkOptions("askAndTell", options, askAndTellOptionNames());
  const { goal, populationSize = 100, seed } = options;
  const create = checkedOperator("create", options.create);
  const breed = checkedOperator("breed", options.breed);
  checkInteger("populationSize", populationSize, 1, limits.population);
  const elites = populationSize > 1 ? 1 : 0;
  const replace = checkedOperator(
    "replace",
    options.replace ?? generationalReplacement({ elites }),
  );
  return {
    ...populationSearchBase(options),
    ask(previous, random = previous ? restoreRandom(previous.random) : createRandom(seed)) {
      const children: readonly Candidate<Genotype>[] = previous
        ? breed(previous.population, { goal, random, generation: previous.generation + 1 })
        : Array.from({ length: populationSize }, (_, index) => ({
            genotype: create(random, index),
          }));
      const genotypes: Genotype[] = [];
      for (const child of children) if (!isScored(child)) genotypes.push(child.genotype);
      return { genotypes, children, previous, random: random.state() };
    },
    tell(brood, fitness) {
      const { previous, genotypes } = brood;
      if (fitness.length !== genotypes.length) {
        throw new InputError(
          `tell needs a fitness for each of the ${genotypes.length} genotypes, but got ${fitness.length}`,
        );
      }
      let told = 0;
      const children = brood.children.map((child) =>
        isScored(child) ? child : scored(child.genotype, fitness[told++]),
      );
      const random = restoreRandom(brood.random);
      const generation = previous ? previous.generation + 1 : 0;
      const population = previous
        ? replace(previous.population, children, { goal, random, generation })
        : children;
      if (population.length === 0) throw new InputError("replace must keep at least one member");
      // The best is sought among the children, since a replacement may drop any of them.
      const seen = children.length > 0 ? children : population;
      const step = { population: seen, evaluations: told, random: random.state() };
      return { ...nextState(goal, previous, step), population };
    },
  };
}

/**
 * The genetic algorithm (Holland, 1975): breed children, score them, and choose the survivors.
 * Breeding and replacement are values, so each variant is a choice of the two.
 *
 * @example
 * const search = geneticAlgorithm({
 *   goal: "maximize",
 *   create: randomBits(100),
 *   breed: selectAndVary({ crossover: uniformBitCrossover(), mutate: bitFlipMutation() }),
 *   fitness: countOnes,
 *   generations: 200,
 * });
 * const { genotype, fitness } = runSearch(search);
 */
export function geneticAlgorithm<Genotype>(
  options: GeneticOptions<Genotype>,
): PopulationSearch<Genotype> {
  checkOptions("geneticAlgorithm", options, [...askAndTellOptionNames(), "fitness"]);
  const { fitness, ...breeding } = options;
  checkFunction("fitness", fitness);
  const { ask, tell, ...base } = askAndTell(breeding);
  function complete(brood: Brood<Genotype>): PopulationState<Genotype> {
    const scores = brood.genotypes.map((genotype) => fitness(genotype));
    return tell(brood, scores);
  }
  return {
    ...base,
    start: (random) => complete(ask(undefined, random)),
    step: (state) => complete(ask(state)),
  };
}
