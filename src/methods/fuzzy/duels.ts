// The loss of a rule base. A verdict costs more than some level just when the strongest rule of the
// dearer classes beats the strongest of the cheaper ones. So each row has one such duel for each step
// in its costs, and pays that step times the square of what the cheap side lacks of a clear win.

import type { TrainingRows } from "../../fitting/training-rows.js";
import { sumOf } from "../../internal/vectors.js";

/** The lead in strength at which a duel is clearly won, and costs nothing. */
export const CLEAR_LEAD = 0.3;

/** The duels of some rows. */
export interface Duels {
  readonly rows: Int32Array;
  /** Each duel's share of the loss, for a shortfall of 1. */
  readonly stakes: Float64Array;
  /** For each duel, 1 if a rule for this class is on its cheap side, and −1 if on the dear one. */
  sides(category: number): Int8Array;
}

/** The strongest rule on each side of each duel. */
export interface Standings {
  readonly cheap: Float64Array;
  readonly dear: Float64Array;
}

/** A rule as duels see it. */
export interface Contender {
  readonly category: number;
  readonly truths: Float64Array;
  readonly weight: number;
}

/** Lists the duels of rows, given `costs[actual][predicted]`. If all are drawn, the loss is 1. */
export function duelsOf(
  { classes, weights }: TrainingRows,
  costs: readonly (readonly number[])[],
): Duels {
  const levels = costs.map((row) => [...new Set(row)].sort((a, b) => a - b));
  const count = classes.reduce((total, actual) => total + levels[actual].length - 1, 0);
  const rows = new Int32Array(count);
  const stakes = new Float64Array(count);
  const bars = new Float64Array(count);
  let duel = 0;
  classes.forEach((actual, row) => {
    for (let level = 1; level < levels[actual].length; level++, duel++) {
      rows[duel] = row;
      bars[duel] = levels[actual][level];
      stakes[duel] = weights[row] * (bars[duel] - levels[actual][level - 1]);
    }
  });
  const drawn = sumOf(stakes) * CLEAR_LEAD ** 2;
  const sides: Int8Array[] = [];
  return {
    rows,
    stakes: stakes.map((stake) => stake / drawn),
    sides(category) {
      sides[category] ??= new Int8Array(count).map((_, index) =>
        costs[classes[rows[index]]][category] < bars[index] ? 1 : -1,
      );
      return sides[category];
    },
  };
}

/** The standings after more rules have entered. */
export function enter(
  duels: Duels,
  contenders: readonly Contender[],
  before?: Standings,
): Standings {
  const { rows } = duels;
  const cheap = before?.cheap.slice() ?? new Float64Array(rows.length);
  const dear = before?.dear.slice() ?? new Float64Array(rows.length);
  for (const { category, truths, weight } of contenders) {
    const sides = duels.sides(category);
    for (let duel = 0; duel < rows.length; duel++) {
      const strength = weight * truths[rows[duel]];
      if (strength === 0) continue;
      const side = sides[duel] > 0 ? cheap : dear;
      if (strength > side[duel]) side[duel] = strength;
    }
  }
  return { cheap, dear };
}

/** What a lead lacks of a clear win. */
export function shortfall(lead: number, clearLead = CLEAR_LEAD): number {
  return lead < clearLead ? clearLead - lead : 0;
}

/** The loss of all duels together. */
export function lossOf({ stakes }: Duels, { cheap, dear }: Standings): number {
  let loss = 0;
  for (let duel = 0; duel < stakes.length; duel++) {
    const lacking = shortfall(cheap[duel] - dear[duel]);
    loss += stakes[duel] * lacking * lacking;
  }
  return loss;
}

/** By how much the loss falls if a rule enters, for each of some ascending weights. */
export function gainsByWeight(
  duels: Duels,
  { cheap, dear }: Standings,
  { category, truths }: Omit<Contender, "weight">,
  weights: Float64Array,
  clearLead = CLEAR_LEAD,
): Float64Array {
  const { rows, stakes } = duels;
  const sides = duels.sides(category);
  const gains = new Float64Array(weights.length);
  for (let duel = 0; duel < rows.length; duel++) {
    const truth = truths[rows[duel]];
    if (truth === 0) continue;
    const isCheap = sides[duel] > 0;
    const before = shortfall(cheap[duel] - dear[duel], clearLead);
    // From the heaviest weight down, until the rule makes no difference.
    for (let step = weights.length - 1; step >= 0; step--) {
      const strength = weights[step] * truth;
      const lead = isCheap ? strength - dear[duel] : cheap[duel] - strength;
      const after = shortfall(lead, clearLead);
      if (isCheap ? after >= before : after <= before) break;
      gains[step] += stakes[duel] * (before * before - after * after);
    }
  }
  return gains;
}
