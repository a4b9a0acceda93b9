// The loss of a rule base: a cost-sensitive squared hinge loss.
//
// A verdict costs c or more just when the strongest rule of a class that costs c or more (`wrong`)
// beats the strongest rule of a cheaper class (`right`). So each step Δc in a row's costs is one
// binary problem, and one term of
//
//   loss = Σ weight · Δc · max(0, MARGIN − (right − wrong))²

import type { TrainingRows } from "../../fitting/training-rows.js";
import { sumOf } from "../../internal/vectors.js";

/** The lead in strength from which a right verdict has no loss. */
export const MARGIN = 0.3;

/** The terms of the loss. */
export interface LossTerms {
  readonly rows: Int32Array;
  /** weight · Δc, scaled so that a base without rules has a loss of 1. */
  readonly weights: Float64Array;
  /** For each term, 1 if a rule for this class is on the right side, and −1 if on the wrong one. */
  signs(category: number): Int8Array;
}

/** For each term, the strength of the strongest rule on each side. */
export interface Strengths {
  readonly right: Float64Array;
  readonly wrong: Float64Array;
}

/** A rule with its truth on each training row. */
export interface EvaluatedRule {
  readonly category: number;
  readonly weight: number;
  readonly truths: Float64Array;
}

/** Lists the terms of some rows, given `costs[actual][predicted]`. */
export function lossTerms(
  { classes, weights }: TrainingRows,
  costs: readonly (readonly number[])[],
): LossTerms {
  const levels = costs.map((row) => [...new Set(row)].sort((a, b) => a - b));
  const count = classes.reduce((total, actual) => total + levels[actual].length - 1, 0);
  const rows = new Int32Array(count);
  const wrongFrom = new Float64Array(count);
  const unscaled = new Float64Array(count);
  let term = 0;
  classes.forEach((actual, row) => {
    for (let level = 1; level < levels[actual].length; level++, term++) {
      rows[term] = row;
      wrongFrom[term] = levels[actual][level];
      unscaled[term] = weights[row] * (wrongFrom[term] - levels[actual][level - 1]);
    }
  });
  const emptyLoss = sumOf(unscaled) * MARGIN ** 2;
  const signs: Int8Array[] = [];
  return {
    rows,
    weights: unscaled.map((weight) => weight / emptyLoss),
    signs(category) {
      signs[category] ??= new Int8Array(count).map((_, at) =>
        costs[classes[rows[at]]][category] < wrongFrom[at] ? 1 : -1,
      );
      return signs[category];
    },
  };
}

/** The strengths under some rules, together with those that gave `base`. */
export function strengthsOf(
  { rows, signs }: LossTerms,
  rules: readonly EvaluatedRule[],
  base?: Strengths,
): Strengths {
  const right = base?.right.slice() ?? new Float64Array(rows.length);
  const wrong = base?.wrong.slice() ?? new Float64Array(rows.length);
  for (const { category, truths, weight } of rules) {
    const sign = signs(category);
    for (let term = 0; term < rows.length; term++) {
      const strength = weight * truths[rows[term]];
      if (strength === 0) continue;
      const side = sign[term] > 0 ? right : wrong;
      if (strength > side[term]) side[term] = strength;
    }
  }
  return { right, wrong };
}

/** max(0, margin − lead). */
export function hinge(lead: number, margin = MARGIN): number {
  return lead < margin ? margin - lead : 0;
}

/** Each term's part of the loss. */
export function termLosses({ weights }: LossTerms, { right, wrong }: Strengths): Float64Array {
  const losses = new Float64Array(weights.length);
  for (let term = 0; term < losses.length; term++) {
    const slack = hinge(right[term] - wrong[term]);
    losses[term] = weights[term] * slack * slack;
  }
  return losses;
}

/** By how much one more rule lowers the loss, at each of some ascending `ruleWeights`. */
export function gainsByWeight(
  { rows, weights, signs }: LossTerms,
  { right, wrong }: Strengths,
  { category, truths }: EvaluatedRule,
  ruleWeights: Float64Array,
  margin = MARGIN,
): Float64Array {
  const sign = signs(category);
  const gains = new Float64Array(ruleWeights.length);
  for (let term = 0; term < rows.length; term++) {
    const truth = truths[rows[term]];
    if (truth === 0) continue;
    const isRight = sign[term] > 0;
    const before = hinge(right[term] - wrong[term], margin);
    // From the greatest weight down, until the rule is no longer the strongest of its side.
    for (let step = ruleWeights.length - 1; step >= 0; step--) {
      const strength = ruleWeights[step] * truth;
      const after = hinge(isRight ? strength - wrong[term] : right[term] - strength, margin);
      if (isRight ? after >= before : after <= before) break;
      gains[step] += weights[term] * (before * before - after * after);
    }
  }
  return gains;
}
