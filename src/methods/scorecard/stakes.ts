// What each row stands to gain from each verdict. Costs and the lift of rare classes enter here alone.

import { InputError } from "../../internal/errors.js";
import { sumOf } from "../../internal/vectors.js";

/**
 * `stakes[class][outcome]` is what a row of that class saves by getting that outcome and not its
 * worst. Points that are fitted to these rank the outcomes by expected cost.
 */
export type Stakes = readonly (readonly number[])[];

/** What stakes are made of. */
export interface ClassPrices {
  /** `costs[actual][named]`. */
  readonly costs: readonly (readonly number[])[];
  /** How many rows each class has. */
  readonly sizes: readonly number[];
  readonly rareClassLift: number;
}

/** A class with less than this share of the rows is rare. */
const RARE_SHARE = 0.05;

/** Scales stakes so that the mean row has 1, whatever the costs' unit, and then lifts rare classes. */
function lifted(stakes: Stakes, { sizes, rareClassLift }: ClassPrices): Stakes {
  const totals = stakes.map(sumOf);
  const rows = sumOf(sizes.filter((_, index) => totals[index] > 0));
  const mean = sumOf(sizes.map((size, index) => size * totals[index])) / rows;
  return stakes.map((row, index) => {
    const lift = Math.max((RARE_SHARE * rows) / sizes[index], 1) ** rareClassLift;
    return row.map((stake) => (sizes[index] > 0 && stake > 0 ? (stake / mean) * lift : 0));
  });
}

/**
 * The stakes of the outcomes "normal" and "attack". An alarm is taken to name an attack rightly, and
 * on normal rows to name each class as often as it occurs.
 */
export function alarmStakes(prices: ClassPrices): Stakes {
  const { costs, sizes } = prices;
  const attacks = sizes.slice(1);
  const falseAlarm =
    sumOf(attacks.map((size, index) => size * costs[0][index + 1])) / sumOf(attacks);
  const savings = costs.map((row, actual) => row[0] - (actual === 0 ? falseAlarm : row[actual]));
  if (savings[0] >= 0 || savings.every((saved, index) => saved <= 0 || sizes[index] === 0)) {
    throw new InputError(
      "costs: a false alarm and a missed attack must each cost more than the right verdict. Rows are the actual class, and columns the named one",
    );
  }
  return lifted(
    savings.map((saved) => [Math.max(-saved, 0), Math.max(saved, 0)]),
    prices,
  );
}

/** The stakes of naming each of the classes `named`. Normal rows have none. */
export function namingStakes(prices: ClassPrices, named: readonly number[]): Stakes {
  const stakes = prices.costs.map((row, actual) => {
    const worst = Math.max(...named.map((index) => row[index]));
    return named.map((index) => (actual === 0 ? 0 : worst - row[index]));
  });
  return lifted(stakes, prices);
}
