// The rows that both classifiers fit, and the prices of their mistakes.

import * as z from "zod/mini";
import type { Dataset } from "../../data/dataset/dataset.js";
import { withTwoClasses } from "../../data/dataset/labels.js";
import { type CostMatrix, costMatrixSchema } from "../../detector/metrics/classes.js";
import { classTotals } from "../../fitting/totals.js";
import type { TrainingRows } from "../../fitting/training-rows.js";
import { sumOf } from "../../internal/vectors.js";

/** The price of an alarm that names the wrong attack, where a miss or a false alarm costs 1. */
export const WRONG_NAME_COST = 0.25;

/** The options that say what to tell apart. */
export interface ClassOptions {
  /** `"many"`, the default, names the dataset's own classes; `"two"` only normal and attack. */
  readonly classes?: "two" | "many";
  /**
   * The prices of mistakes, whose mean over the rows is then minimised. Without it, a miss or a
   * false alarm costs 1 and the wrong attack's name ¼, and floods count for less than their size.
   */
  readonly costs?: CostMatrix;
}

/** The schemas of {@link ClassOptions}. */
export function classOptionsShape() {
  return {
    classes: z._default(z.enum(["two", "many"]), "many"),
    costs: z.optional(costMatrixSchema()),
  };
}

/** The dataset with the classes that are to be told apart. */
export function withClasses(dataset: Dataset, classes: "two" | "many"): Dataset {
  return classes === "many" ? dataset : withTwoClasses(dataset);
}

/**
 * Keeps floods from drowning other attacks. A row that is repeated counts by the square root of its
 * repeats, and the attack classes then share their weight by their sizes to the power ¾.
 */
export function temperedRows(rows: TrainingRows): TrainingRows {
  const weights = rows.weights.map(Math.sqrt);
  const totals = classTotals(rows, weights);
  const shares = totals.map((total) => Math.sqrt(total * Math.sqrt(total)));
  const ofAttacks = (amounts: number[]) => sumOf(amounts.slice(1));
  const scale = ofAttacks(totals) / ofAttacks(shares);
  const factors = totals.map((total, at) => (at === 0 ? 1 : (scale * shares[at]) / total));
  return { ...rows, weights: weights.map((weight, row) => weight * factors[rows.classes[row]]) };
}

/** The classes that have rows: normal, then the attacks from the largest down. */
export function presentClasses(rows: TrainingRows): number[] {
  const totals = classTotals(rows);
  const attacks = [...totals.keys()].filter((at) => at > 0 && totals[at] > 0);
  return [0, ...attacks.sort((a, b) => totals[b] - totals[a])];
}
