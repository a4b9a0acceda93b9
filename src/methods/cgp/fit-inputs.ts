import { giniCuts, type SortedColumn, sortColumn } from "../../fitting/cuts.js";
import type { TrainingRows } from "../../fitting/training-rows.js";
import { temperedWeights } from "../../fitting/weights.js";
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

/** Round thresholds at the cuts of a small decision tree on one column. */
function fitThresholds(column: SortedColumn, most: number): Threshold[] {
  const { values } = column;
  return giniCuts(column, most).map(({ at, gain }) => ({
    value: roundMiddle(values[at - 1], values[at]),
    gain,
  }));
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
  // Both labels weigh the same, so that rare attacks count in full.
  const weights = temperedWeights(rows, { labels: 0 });
  const fitted = rows.columns.map((values, feature) =>
    thresholds > 0 && rows.features[feature].kind === "numeric"
      ? fitThresholds(sortColumn(values, rows.labels, weights), thresholds)
      : [],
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
