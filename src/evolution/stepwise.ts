import { progressAfter } from "./progress.js";
import { createRandom, type Random, type RandomState, restoreRandom } from "./random/random.js";
import type { Search, SearchState } from "./types.js";

/** The state of a learner's training. Its fitness is a loss on training rows. */
export interface LearnerState<Fit> extends SearchState {
  /** What has been fitted so far. */
  readonly fit: Fit;
  readonly random: RandomState;
}

/** A model that is improved a step at a time. */
export interface Fitting<Fit, Result> {
  readonly steps: number;
  first(random: Random): Fit;
  /** Leaves `fit` as it was. `step` counts from 0. */
  next(fit: Fit, random: Random, step: number): Fit;
  loss(fit: Fit): number;
  isDone?(fit: Fit): boolean;
  finish(fit: Fit): Result;
}

/** A fitting as a search, so that it reports progress, stops and resumes as evolution does. */
export function learnerSearch<Fit, Result>(
  fitting: Fitting<Fit, Result>,
): Search<LearnerState<Fit>, Result> {
  function stateOf(fit: Fit, random: Random, previous?: SearchState): LearnerState<Fit> {
    const progress = progressAfter("minimize", previous, fitting.loss(fit), 1);
    return { ...progress, fit, random: random.state() };
  }
  return {
    goal: "minimize",
    generations: fitting.steps,
    start: (random = createRandom()) => stateOf(fitting.first(random), random),
    step(state) {
      const random = restoreRandom(state.random);
      return stateOf(fitting.next(state.fit, random, state.generation), random, state);
    },
    isDone: (state) => fitting.isDone?.(state.fit) === true,
    finish: (state) => fitting.finish(state.fit),
  };
}
