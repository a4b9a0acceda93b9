// What one event of each type is worth, from the knapsack's Lagrangian relaxation.
import type { CheckedProblem } from "./problem.js";
import { spend } from "./spending.js";

const STEPS = 400;

/** What a pattern's events cost at these prices. */
function costOf({ starts, types, needs }: CheckedProblem, pattern: number, prices: Float64Array) {
  let cost = 0;
  for (let entry = starts[pattern]; entry < starts[pattern + 1]; entry++) {
    cost += needs[entry] * prices[types[entry]];
  }
  return cost;
}

/**
 * Prices at which the patterns worth their cost use up just about the activity. They approach the
 * duals of the linear programme: an overspent type gets dearer, and one with some left cheaper.
 */
function eventPrices(problem: CheckedProblem, patterns: readonly number[]): Float64Array {
  const { activity, risks } = problem;
  const totalRisk = patterns.reduce((total, pattern) => total + risks[pattern], 0);
  const prices = activity.map((count) => totalRisk / activity.length / Math.max(count, 1));
  for (let step = 0; step < STEPS; step++) {
    const left = activity.slice();
    for (const pattern of patterns) {
      if (risks[pattern] > costOf(problem, pattern, prices)) spend(problem, pattern, left);
    }
    // Steps are factors that shrink towards 1, so that the scale of risks and counts is no matter.
    const pace = 0.5 * (1 - step / STEPS) ** 3;
    left.forEach((count, type) => {
      const demand = Math.min(-count / Math.max(activity[type], 1), 1);
      prices[type] *= 1 + pace * demand;
    });
  }
  return prices;
}

/** Possible patterns, with the most risk for the cost of their events first (Pirkul, 1987). */
export function byEfficiency(problem: CheckedProblem, patterns: readonly number[]): number[] {
  const prices = eventPrices(problem, patterns);
  const efficiency = problem.risks.map(
    (risk, pattern) => risk / costOf(problem, pattern, prices) || 0,
  );
  return [...patterns].sort((a, b) => efficiency[b] - efficiency[a] || a - b);
}
