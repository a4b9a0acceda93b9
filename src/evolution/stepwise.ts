import { checkOptions } from "../internal/errors.js";
import { checkGoal } from "./fitness.js";
import { progressAfter } from "./progress.js";
import { createRandom, type Random, type RandomState, restoreRandom } from "./random/random.js";
import type { Goal, Search, SearchState } from "./types.js";

/** The state of a {@link stepwiseSearch}: the method's own fields, the counts and the random stream. */
export type StepwiseState<Fields> = Fields & SearchState & { readonly random: RandomState };

/** What one step reached: the method's own fields, as plain data, and how good they are. */
export type StepOutcome<Fields> = Fields & {
  readonly fitness: number;
  /** How many candidates this step scored. Default 1. */
  readonly evaluations?: number;
};

/** Options of {@link stepwiseSearch}. */
export interface StepwiseOptions<Fields, Result> {
  readonly goal: Goal;
  /** The most steps. */
  readonly generations: number;
  /** The first state. */
  start(random: Random): StepOutcome<Fields>;
  /** Leaves `state` as it was. `state.generation` is 0 in the first step. */
  step(state: StepwiseState<Fields>, random: Random): StepOutcome<Fields>;
  /** Whether it has ended before `generations`. */
  isDone?(state: StepwiseState<Fields>): boolean;
  /** The result so far. */
  finish(state: StepwiseState<Fields>): Result;
}

/**
 * Makes a search of any method that improves a model one step at a time, such as boosting or gradient
 * descent. It keeps the counts and the random stream, so the method reports progress, stops and
 * resumes as evolution does.
 *
 * @example
 * const search = stepwiseSearch<{ x: number }, number>({
 *   goal: "minimize",
 *   generations: 20,
 *   start: () => ({ x: 8, fitness: 64 }),
 *   step: ({ x }) => ({ x: x / 2, fitness: (x / 2) ** 2 }),
 *   finish: ({ x }) => x,
 * });
 */
export function stepwiseSearch<Fields extends object, Result>(
  options: StepwiseOptions<Fields, Result>,
): Search<StepwiseState<Fields>, Result> {
  checkOptions("stepwiseSearch", options, [
    "goal",
    "generations",
    "start",
    "step",
    "isDone",
    "finish",
  ]);
  const { goal, generations, start, step, isDone, finish } = options;
  checkGoal(goal);

  function stateOf(outcome: StepOutcome<Fields>, random: Random, previous?: SearchState) {
    const { fitness, evaluations = 1, ...fields } = outcome;
    const progress = progressAfter(goal, previous, fitness, evaluations);
    return { ...(fields as Fields), ...progress, random: random.state() };
  }

  return {
    goal,
    generations,
    start: (random = createRandom()) => stateOf(start(random), random),
    step(state) {
      const random = restoreRandom(state.random);
      return stateOf(step(state, random), random, state);
    },
    isDone: (state) => isDone?.(state) === true,
    finish,
  };
}
