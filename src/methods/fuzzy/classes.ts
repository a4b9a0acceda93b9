// The classes that fuzzy rules and prototypes tell apart, and the costs of their mistakes.

import * as z from "zod/mini";
import type { Dataset } from "../../data/dataset/dataset.js";
import { withTwoClasses } from "../../data/dataset/labels.js";
import { type CostMatrix, costMatrixSchema } from "../../detector/metrics/classes.js";
import type { TrainingRows } from "../../fitting/training-rows.js";
import { classTotals, temperedWeights } from "../../fitting/weights.js";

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

/** Keeps floods from drowning other attacks: repeats count by their root, and classes by size^¾. */
export function temperedRows(rows: TrainingRows): TrainingRows {
  return { ...rows, weights: temperedWeights(rows, { repeats: 0.5, attacks: 0.75 }) };
}

/** The classes that have rows: normal, then the attacks from the largest down. */
export function presentClasses(rows: TrainingRows): number[] {
  const totals = classTotals(rows);
  const attacks = [...totals.keys()].filter((at) => at > 0 && totals[at] > 0);
  return [0, ...attacks.sort((a, b) => totals[b] - totals[a])];
}
