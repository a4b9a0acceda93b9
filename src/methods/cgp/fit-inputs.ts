import { prefersMedian } from "../../fitting/median-cut.js";
import { labelTotals } from "../../fitting/totals.js";
import type { TrainingRows } from "../../fitting/training-rows.js";
import { checkInteger, checkOptions, checkRange } from "../../internal/errors.js";
import { roundMiddle } from "../../internal/rounding.js";
import { LARGEST } from "./functions/function.js";
import type { CgpInput } from "./inputs.js";

/** However wide the data, it gets only as many thresholds as this many features could have. */
const FEATURES_WORTH_OF_THRESHOLDS = 40;

/** A threshold, and how much purer it makes the labels on its two sides. */
interface Threshold {
  readonly value: number;
  readonly gain: number;
}

/** Options of {@link fitCgpInputs}. */
export interface CgpInputOptions {
  /** The most thresholds on each numeric feature, each giving a `>` and a `<=` test. Default 0. */
  readonly thresholds?: number;
  /** The most categories of each feature to test with `=` and `!=`, commonest first. Default 0. */
  readonly categories?: number;
  /** Default none. */
  readonly constants?: readonly number[];
}

/**
 * The thresholds of a small decision tree on one column, grown best split first by Gini gain.
 * `shares` holds each row's part of its label's weight, so that rare attacks count in full.
 */
function fitThresholds(
  column: Float64Array,
  labels: Uint8Array,
  shares: Float64Array,
  most: number,
): Threshold[] {
  if (most === 0) return [];
  const sums = new Map<number, [normal: number, attack: number]>();
  column.forEach((value, row) => {
    const sum = sums.get(value) ?? [0, 0];
    sum[labels[row]] += shares[row];
    sums.set(value, sum);
  });
  const values = Float64Array.from(sums.keys()).sort();
  // The weight, and the attacks' weight, of the values before each place.
  const total = new Float64Array(values.length + 1);
  const attacks = new Float64Array(values.length + 1);
  values.forEach((value, place) => {
    const [normal, attack] = sums.get(value) as [number, number];
    total[place + 1] = total[place] + normal + attack;
    attacks[place + 1] = attacks[place] + attack;
  });
  const purity = (from: number, to: number) =>
    (attacks[to] - attacks[from]) ** 2 / (total[to] - total[from]);
  function bestSplit(from: number, to: number) {
    let best = { from, to, at: from, gain: -Infinity };
    for (let at = from + 1; at < to; at++) {
      const gain = purity(from, at) + purity(at, to) - purity(from, to);
      if (gain > best.gain) best = { from, to, at, gain };
    }
    return best;
  }
  const thresholds: Threshold[] = [];
  const first = bestSplit(0, values.length);
  const weight = total[values.length];
  const median = total.findIndex((below) => below >= weight / 2);
  // Both labels weigh the same, so their variance is a quarter.
  const chiSquared = (4 * first.gain * column.length) / weight;
  const atMedian = prefersMedian(total[median] / weight, chiSquared, column.length);
  const open = [atMedian ? { ...first, at: median } : first];
  while (thresholds.length < most && open[0].at > open[0].from) {
    const { from, at, to, gain } = open[0];
    thresholds.push({ value: roundMiddle(values[at - 1], values[at]), gain });
    open.splice(0, 1, bestSplit(from, at), bestSplit(at, to));
    open.sort((a, b) => b.gain - a.gain || 0);
  }
  return thresholds.sort((a, b) => a.value - b.value);
}

/**
 * The inputs for rules over these rows: every numeric feature as it is, then the tests and constants
 * that the options ask for. Thresholds are round numbers in the data's units, where the labels change.
 */
export function fitCgpInputs(rows: TrainingRows, options: CgpInputOptions = {}): CgpInput[] {
  checkOptions("fitCgpInputs", options, ["thresholds", "categories", "constants"]);
  const { thresholds = 0, categories = 0, constants = [] } = options;
  checkInteger("thresholds", thresholds, 0);
  checkInteger("categories", categories, 0);
  for (const value of constants) checkRange("A constant", value, -LARGEST, LARGEST);
  const totals = labelTotals(rows);
  const shares = rows.weights.map((weight, row) => weight / totals[rows.labels[row]]);
  const fitted = rows.features.map(({ kind }, feature) =>
    kind === "numeric" ? fitThresholds(rows.columns[feature], rows.labels, shares, thresholds) : [],
  );
  // Among thousands of idle tests, a search would seldom draw the few that matter.
  const ranked = fitted.flat().sort((a, b) => b.gain - a.gain);
  const offered = new Set(ranked.slice(0, FEATURES_WORTH_OF_THRESHOLDS * thresholds));
  const tests = (kind: "above" | "category", feature: number, values: number[]) =>
    values.flatMap((value) => [false, true].map((negated) => ({ kind, feature, value, negated })));
  const read = rows.features.flatMap((definition, feature): CgpInput[] => {
    if (definition.kind !== "numeric") {
      const length = Math.min(
        definition.kind === "presence" ? 1 : definition.categories.length,
        categories,
      );
      return tests(
        "category",
        feature,
        Array.from({ length }, (_, category) => category),
      );
    }
    const values = fitted[feature].filter((one) => offered.has(one)).map(({ value }) => value);
    return [{ kind: "number", feature }, ...tests("above", feature, values)];
  });
  return [...read, ...constants.map((value): CgpInput => ({ kind: "constant", value: value + 0 }))];
}
