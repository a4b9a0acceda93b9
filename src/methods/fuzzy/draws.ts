// What a new rule would gain or lose on a duel builds up as its truth goes from 0 to 1. So it can be
// sampled: a draw is a row and a truth to pass, and all draws of one side are worth the same.
import type { Random } from "../../evolution/random/random.js";
import { CLEAR_LEAD, type Duels, type Standings, shortfall } from "./duels.js";

/** How many draws are of gains. They come first, and the rest are of losses. */
export const GAIN_DRAWS = 1024;

/** How many draws there are. Most are of losses, of which a good rule takes only a few. */
export const DRAWS = 8192;

/** A sample of what a rule of one class and weight stands to gain and to lose. */
export interface Draws {
  readonly rows: Int32Array;
  /** The truth that the rule must pass on each draw's row. */
  readonly bars: Float64Array;
  /** The loss that it would remove if it held wherever that helps. */
  readonly gain: number;
  /** The loss that it would add if it held wherever that hurts. */
  readonly loss: number;
}

/** Draws at even steps through each side's amounts, so that large ones get their exact share. */
export function drawDuels(
  duels: Duels,
  { cheap, dear }: Standings,
  { category, weight }: { readonly category: number; readonly weight: number },
  random: Random,
): Draws {
  const { stakes } = duels;
  const sides = duels.sides(category);
  const amounts = new Float64Array(stakes.length);
  const totals = [0, 0];
  for (let duel = 0; duel < stakes.length; duel++) {
    const before = shortfall(cheap[duel] - dear[duel]);
    const after = shortfall(sides[duel] > 0 ? weight - dear[duel] : cheap[duel] - weight);
    amounts[duel] = Math.max(sides[duel] * stakes[duel] * (before * before - after * after), 0);
    totals[+(sides[duel] < 0)] += amounts[duel];
  }

  const rows = new Int32Array(DRAWS);
  const bars = new Float64Array(DRAWS);
  function drawSide(side: number, total: number, first: number, end: number): void {
    const spacing = total / (end - first);
    let [draw, mark] = [first, random.next() * spacing];
    for (let duel = 0; duel < stakes.length; duel++) {
      if (sides[duel] !== side) continue;
      for (; mark < amounts[duel] && draw < end; mark += spacing, draw++) {
        // The strength at which the duel's loss has moved by `mark`.
        const before = shortfall(cheap[duel] - dear[duel]);
        const after = Math.sqrt(Math.max(before * before - (side * mark) / stakes[duel], 0));
        const lead = CLEAR_LEAD - after;
        rows[draw] = duels.rows[duel];
        bars[draw] = (side > 0 ? dear[duel] + lead : cheap[duel] - lead) / weight;
      }
      mark -= amounts[duel];
    }
  }
  drawSide(1, totals[0], 0, GAIN_DRAWS);
  drawSide(-1, totals[1], GAIN_DRAWS, rows.length);
  return { rows, bars, gain: totals[0], loss: totals[1] };
}
