import { checkInteger, checkOptions, checkRange } from "../internal/errors.js";
import { checkedOperator } from "../internal/identity.js";
import { isBetter } from "./fitness.js";
import type { Goal, Search, SearchState } from "./types.js";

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

/** How to run a search. None of this changes the states that it passes through. */
export interface RunOptions<State extends SearchState> {
  /** Ends the search early, as soon as any rule says so. */
  readonly stop?: StopRule<State> | readonly StopRule<State>[];
  /** Sees every state, the first and the last included. */
  readonly onState?: (state: State) => void;
  /** A state to continue from. */
  readonly from?: State;
}

/** The part of an `AbortSignal` that a search reads. */
export interface Abortable {
  /** When it aborts, the search ends and gives its best result so far. */
  readonly signal?: { readonly aborted: boolean };
}

/** How to run a search without blocking. */
export interface AsyncOptions<State extends SearchState> extends Abortable {
  /** Takes each step in place of the search, for instance on workers. It must give the same state. */
  readonly step?: (state: State) => Promise<State>;
}

// Both are in every runtime that the library supports, but in none of the language's own typings.
declare function setTimeout(callback: () => void): unknown;
declare const performance: { now(): number };

const SLICE_MILLISECONDS = 20;

/** Whether a search has used its generations or ended by itself. */
export function hasEnded<State extends SearchState>(
  search: Pick<Search<State, unknown>, "generations" | "isDone">,
  state: State,
): boolean {
  return state.generation >= search.generations || search.isDone?.(state) === true;
}

const RUN_OPTIONS = ["stop", "onState", "from"] as const;

/** Makes the test of whether a run ends at a state. */
function stopTest<State extends SearchState>(
  search: Search<State, unknown>,
  { stop = [] }: RunOptions<State>,
): (state: State) => boolean {
  const rules = [stop].flat().map((rule) => checkedOperator("stop", rule));
  return (state) => hasEnded(search, state) || rules.some((rule) => rule(state, search.goal));
}

/**
 * The states of a search, one at a time. Each is computed when it is asked for.
 *
 * @example
 * for (const state of searchStates(search)) if (state.bestFitness < 0.01) break;
 */
export function* searchStates<State extends SearchState>(
  search: Search<State, unknown>,
  options: RunOptions<State> = {},
): Generator<State, void> {
  checkOptions("A run of a search", options, RUN_OPTIONS);
  const isLast = stopTest(search, options);
  for (let state = options.from ?? search.start(); ; state = search.step(state)) {
    options.onState?.(state);
    yield state;
    if (isLast(state)) return;
  }
}

/** Runs a search to its end, and returns its last state. */
export function finalState<State extends SearchState>(
  search: Search<State, unknown>,
  options?: RunOptions<State>,
): State {
  let last: State | undefined;
  for (last of searchStates(search, options));
  return last as State;
}

/** Runs a search to its end, and returns its result. */
export function runSearch<State extends SearchState, Result>(
  search: Search<State, Result>,
  options?: RunOptions<State>,
): Result {
  return search.finish(finalState(search, options));
}

/** Like {@link runSearch}, with the same result, but lets the event loop run about every 20 ms. */
export async function runSearchAsync<State extends SearchState, Result>(
  search: Search<State, Result>,
  options: RunOptions<State> & AsyncOptions<State> = {},
): Promise<Result> {
  checkOptions("runSearchAsync", options, [...RUN_OPTIONS, "signal", "step"]);
  const { onState, from, signal, step } = options;
  const isLast = stopTest(search, options);
  let sliceStart = performance.now();
  let state = from ?? search.start();
  for (;;) {
    onState?.(state);
    if (performance.now() - sliceStart >= SLICE_MILLISECONDS) {
      await new Promise<void>((resume) => setTimeout(resume));
      sliceStart = performance.now();
    }
    if (signal?.aborted || isLast(state)) return search.finish(state);
    state = step ? await step(state) : search.step(state);
  }
}
