// A pattern spends events out of what is left of the activity.
import type { CheckedProblem, PatternMatrix } from "./problem.js";

/** Whether enough of every type is left for a pattern. */
export function fits(matrix: PatternMatrix, pattern: number, left: Float64Array): boolean {
  const { starts, types, needs } = matrix;
  for (let entry = starts[pattern]; entry < starts[pattern + 1]; entry++) {
    if (needs[entry] > left[types[entry]]) return false;
  }
  return true;
}

/** Takes a pattern's events out of `left`, which goes below 0 where it does not fit. */
export function spend(matrix: PatternMatrix, pattern: number, left: Float64Array): void {
  const { starts, types, needs } = matrix;
  for (let entry = starts[pattern]; entry < starts[pattern + 1]; entry++) {
    left[types[entry]] -= needs[entry];
  }
}

/** The patterns that the activity can explain, each on its own. */
export function possiblePatterns(problem: CheckedProblem): number[] {
  return [...problem.patternKeys.keys()].filter((pattern) =>
    fits(problem, pattern, problem.activity),
  );
}
