// NSGA-II (Deb, Pratap, Agarwal and Meyarivan, 2002). One deviation: members with equal objectives
// count once for crowding, and the copies come last in their front.

import {
  checkFunction,
  checkInteger,
  checkOptions,
  InputError,
  showValue,
} from "../internal/errors.js";
import { checkedOperator } from "../internal/identity.js";
import { limits } from "../internal/limits.js";
import type { Breeding, Candidate } from "./breeding.js";
import { checkGoal } from "./fitness.js";
import { comparePoints, crowdingDistances, paretoFronts } from "./pareto.js";
import { createRandom, type Random, type RandomState, restoreRandom } from "./random/random.js";
import { fittest } from "./replacement.js";
import type { PopulationOptions } from "./strategy.js";
import type { Goal, Individual, Search, SearchState } from "./types.js";

/** A genotype with its value for each objective. */
export interface ParetoSolution<Genotype> {
  readonly genotype: Genotype;
  readonly objectives: readonly number[];
}

/**
 * The state of {@link nsga2}. `bestFitness` is the population's best value of the first objective,
 * and `improvedAt` is the last generation in which the front gained a point.
 */
export interface ParetoState<Genotype> extends SearchState {
  /** `fitness` is the front's number, from 0, plus up to ½ for being crowded. Lower is better. */
  readonly population: readonly (ParetoSolution<Genotype> & Individual<Genotype>)[];
  readonly random: RandomState;
}

/** Options of {@link nsga2}. */
export interface Nsga2Options<Genotype>
  extends Omit<PopulationOptions<Genotype>, "goal" | "target"> {
  /** One for each objective. */
  readonly goals: readonly Goal[];
  /** A number for each goal. NaN is the worst. */
  readonly objectives: (genotype: Genotype) => readonly number[];
  /** Makes the children, usually by `selectAndVary`, whose default selection is NSGA-II's own. */
  readonly breed: Breeding<Genotype>;
  /** Default 100. */
  readonly populationSize?: number;
}

function costsOf({ objectives }: ParetoSolution<unknown>, goals: readonly Goal[]): number[] {
  return objectives.map((value, index) => {
    if (Number.isNaN(value)) return Infinity;
    return goals[index] === "minimize" ? value : -value;
  });
}

/** The members of a sorted front whose point differs from the one before. */
function distinctOf(front: readonly number[], points: readonly number[][]): number[] {
  return front.filter(
    (member, place) => place === 0 || comparePoints(points[member], points[front[place - 1]]) !== 0,
  );
}

/** Folds front and crowding into one fitness, so that any selection or breeding can use them. */
function rank<Genotype>(solutions: readonly ParetoSolution<Genotype>[], goals: readonly Goal[]) {
  const points = solutions.map((solution) => costsOf(solution, goals));
  const fitness = points.map(() => 0);
  paretoFronts(points).forEach((front, number) => {
    for (const member of front) fitness[member] = number + 0.5;
    const distinct = distinctOf(front, points);
    crowdingDistances(distinct.map((member) => points[member])).forEach((room, place) => {
      fitness[distinct[place]] = number + 1 / (3 + room);
    });
  });
  return solutions.map(({ genotype, objectives }, member) => ({
    genotype,
    objectives,
    fitness: fitness[member],
  }));
}

function frontOf<Genotype>(
  population: ParetoState<Genotype>["population"],
  goals: readonly Goal[],
): ParetoSolution<Genotype>[] {
  const points = population.map((member) => costsOf(member, goals));
  return distinctOf(paretoFronts(points)[0], points).map((member) => ({
    genotype: population[member].genotype,
    objectives: population[member].objectives,
  }));
}

/**
 * Searches for the best trade-offs between several objectives. The result is the last population's
 * Pareto front, with one solution for each point, from the best first objective to the worst.
 *
 * @example
 * const goals = ["maximize", "minimize"] as const;
 * const front = runSearch(nsga2({ goals, objectives, create, breed, generations: 100 }));
 */
export function nsga2<Genotype>(
  options: Nsga2Options<Genotype>,
): Search<ParetoState<Genotype>, ParetoSolution<Genotype>[]> {
  checkOptions("nsga2", options, [
    "goals",
    "objectives",
    "create",
    "breed",
    "generations",
    "populationSize",
    "seed",
  ]);
  const { goals, generations, populationSize = 100, seed } = options;
  const create = checkedOperator("create", options.create);
  const breed = checkedOperator("breed", options.breed);
  checkFunction("objectives", options.objectives);
  checkInteger("The number of goals", goals?.length, 1);
  goals.forEach(checkGoal);
  checkInteger("populationSize", populationSize, 1, limits.population);
  if (generations !== Infinity) checkInteger("generations", generations, 0);

  function solve({ genotype }: Candidate<Genotype>): ParetoSolution<Genotype> {
    const values = options.objectives(genotype);
    const objectives = Array.from(values ?? []);
    if (objectives.length === goals.length && objectives.every((x) => typeof x === "number")) {
      return { genotype, objectives };
    }
    throw new InputError(
      `objectives must return ${goals.length} numbers, one for each goal, but returned ${showValue(values)}`,
    );
  }

  function advance(
    previous: ParetoState<Genotype> | undefined,
    children: readonly Candidate<Genotype>[],
    random: Random,
  ): ParetoState<Genotype> {
    // An unchanged child is its parent, which competes already. Children go first, to win ties.
    const newcomers = children.filter(({ fitness }) => fitness === undefined).map(solve);
    const ranked = rank([...newcomers, ...(previous?.population ?? [])], goals);
    const population = fittest(ranked, populationSize, "minimize");
    const known = new Set(previous?.population.map(({ objectives }) => String(objectives)));
    const front = population.filter(({ fitness }) => fitness < 1);
    const hasGained = front.some(({ objectives }) => !known.has(String(objectives)));
    const generation = previous ? previous.generation + 1 : 0;
    const firsts = population.map(({ objectives }) => ({ fitness: objectives[0] }));
    return {
      generation,
      evaluations: (previous?.evaluations ?? 0) + newcomers.length,
      bestFitness: fittest(firsts, 1, goals[0])[0].fitness,
      improvedAt: previous && !hasGained ? previous.improvedAt : generation,
      population,
      random: random.state(),
    };
  }

  return {
    goal: goals[0],
    generations,
    start(random = createRandom(seed)) {
      const founders = Array.from({ length: populationSize }, (_, index) => ({
        genotype: create(random, index),
      }));
      return advance(undefined, founders, random);
    },
    step(state) {
      const random = restoreRandom(state.random);
      const context = { goal: "minimize", random, generation: state.generation + 1 } as const;
      return advance(state, breed(state.population, context), random);
    },
    finish: (state) => frontOf(state.population, goals),
  };
}
