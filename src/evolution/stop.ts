import { checkInteger, checkRange } from "../internal/errors.js";
import { isBetter } from "./fitness.js";
import type { Goal, SearchState } from "./types.js";

/** Says whether to end a search at this state. Any function of this shape will do. */
export type StopRule<State extends SearchState = SearchState> = (
  state: State,
  goal: Goal,
) => boolean;

/** Stops once the search has taken this many steps in all, resumed ones included. */
export function afterGenerations(generations: number): StopRule {
  checkInteger("generations", generations, 0);
  return (state) => state.generation >= generations;
}

/** Stops once the best fitness is as good as `target`. */
export function atTarget(target: number): StopRule {
  checkRange("target", target, -Infinity);
  return (state, goal) => !isBetter(goal, target, state.bestFitness);
}

/** Stops once this many steps have brought no improvement. */
export function afterStagnation(generations: number): StopRule {
  checkInteger("generations", generations, 1);
  return (state) => state.generation - state.improvedAt >= generations;
}
