// How much each row counts: totals by class, the tempering of floods, and the prices of mistakes.
import { InputError } from "../internal/errors.js";
import { sumOf } from "../internal/vectors.js";
import type { WeightedRows } from "./training-rows.js";

function totalsBy(groups: Int32Array | Uint8Array, count: number, amounts: Float64Array): number[] {
  const totals = new Float64Array(count);
  for (let row = 0; row < groups.length; row++) totals[groups[row]] += amounts[row];
  return Array.from(totals);
}

/** The weight of each class's rows, or their sum of other `amounts`. */
export function classTotals(rows: WeightedRows, amounts = rows.weights): number[] {
  return totalsBy(rows.classes, rows.classNames.length, amounts);
}

/** Like {@link classTotals}, for the normal rows and then the attacks. */
export function labelTotals(rows: WeightedRows, amounts = rows.weights): number[] {
  return totalsBy(rows.labels, 2, amounts);
}

/** The weighted share of rows that are attacks. */
export function attackShare(rows: WeightedRows): number {
  return labelTotals(rows)[1] / sumOf(rows.weights);
}

/** The powers to which sizes count. 1, the default, leaves them as they are, and 0 makes them equal. */
export interface Tempering {
  /** Of the number of times that a row is repeated. */
  readonly repeats?: number;
  /** Of the sizes of the attack classes, as they share the attacks' weight. */
  readonly attacks?: number;
  /** Of the sizes of the normal rows and of the attacks, as they share the whole weight. */
  readonly labels?: number;
}

/** The factors that make sizes proportional to size^power, and keep their sum. */
function temperingFactors(sizes: readonly number[], power: number): number[] {
  const shares = sizes.map((size) => (size > 0 ? size ** power : 0));
  const scale = sumOf(sizes) / sumOf(shares);
  return sizes.map((size, index) => (size > 0 ? (scale * shares[index]) / size : 0));
}

/**
 * Weights under which floods and common classes count for less than their size.
 *
 * @example
 * temperedWeights(rows, { repeats: 0.5, labels: 0 }); // roots of repeats; attacks weigh half
 */
export function temperedWeights(
  rows: WeightedRows,
  { repeats = 1, attacks = 1, labels = 1 }: Tempering,
): Float64Array {
  const weights = rows.weights.map((weight) => (weight === 1 ? 1 : weight ** repeats));
  const [normal, ...ofAttacks] = classTotals(rows, weights);
  const [forNormal, forAttacks] = temperingFactors([normal, sumOf(ofAttacks)], labels);
  const factors = [forNormal, ...temperingFactors(ofAttacks, attacks).map((f) => f * forAttacks)];
  for (let row = 0; row < weights.length; row++) weights[row] *= factors[rows.classes[row]];
  return weights;
}

/** What the price of a row's mistake depends on. */
export interface ClassPrices {
  /** `costs[actual][named]`, as `classCosts` gives them. */
  readonly costs: readonly (readonly number[])[];
  /** How many rows each class has. */
  readonly sizes: readonly number[];
  /** How far a rare class is weighted up to 5% of the rows, as a power: 0 not at all, 1 fully. */
  readonly rareClassLift: number;
}

const RARE_SHARE = 0.05;

/**
 * For each class, the factor on what its rows have at stake. It makes the mean stake 1, whatever the
 * costs' unit, and then lifts rare classes. It is 0 for a class with no rows or nothing at stake.
 */
export function stakeFactors(
  stakes: readonly number[],
  { sizes, rareClassLift }: ClassPrices,
): number[] {
  const rows = sumOf(sizes.filter((_, index) => stakes[index] > 0));
  const mean = sumOf(sizes.map((size, index) => size * stakes[index])) / rows;
  return sizes.map((size, index) =>
    size > 0 && stakes[index] > 0
      ? Math.max((RARE_SHARE * rows) / size, 1) ** rareClassLift / mean
      : 0,
  );
}

/**
 * What an alarm saves on one row of each class, with rare classes lifted: below 0 for normal rows.
 * An alarm is taken to name an attack rightly, and on normal rows each class as often as it occurs.
 */
export function alarmSavings(prices: ClassPrices): number[] {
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
  const factors = stakeFactors(savings.map(Math.abs), prices);
  return savings.map((saved, index) => saved * factors[index]);
}
