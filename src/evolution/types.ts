import type { Random, RandomState } from "./random/random.js";

/** Whether lower or higher fitness is better. It is always stated. */
export type Goal = "minimize" | "maximize";

/** A genotype with its fitness. */
export interface Individual<Genotype> {
  readonly genotype: Genotype;
  readonly fitness: number;
}

/** Returns a changed copy of a genotype, or the genotype itself if nothing changed. */
export type Mutation<Genotype> = (parent: Genotype, random: Random) => Genotype;

/** Returns two children, and leaves the parents as they were. */
export type Crossover<Genotype> = (
  mother: Genotype,
  father: Genotype,
  random: Random,
) => readonly [Genotype, Genotype];

/** Chooses `count` members of a population, with repeats, and returns their indices. */
export type Selection = (
  fitness: ArrayLike<number>,
  count: number,
  goal: Goal,
  random: Random,
) => number[];

/** What every search's state has. States are plain data and are never changed. */
export interface SearchState {
  /** How many steps have been taken. */
  readonly generation: number;
  /** How many genotypes have been scored. */
  readonly evaluations: number;
  /** The best fitness so far. */
  readonly bestFitness: number;
  /** The generation in which `bestFitness` last improved. */
  readonly improvedAt: number;
}

/** The state of a search over one population. */
export interface PopulationState<Genotype> extends SearchState {
  readonly population: readonly Individual<Genotype>[];
  /** The best individual ever seen, which may have left the population. */
  readonly best: Individual<Genotype>;
  readonly random: RandomState;
}

/** A search as a sequence of states. The next state depends on the last one alone. */
export interface Search<State extends SearchState, Result> {
  readonly goal: Goal;
  /** The most steps that it will take. */
  readonly generations: number;
  /** The first state, drawn from the search's own seed unless a stream is given. */
  start(random?: Random): State;
  /** The next state. It leaves this one as it was. */
  step(state: State): State;
  /** Whether it has ended before `generations`, for instance with a perfect result. */
  isDone?(state: State): boolean;
  /** The best result so far. Any state will do. */
  finish(state: State): Result;
}
