import {
  type Dataset,
  rowsWhere,
  subsetDataset,
  withFeaturesOnly,
} from "../../data/dataset/dataset.js";
import type { GroupedRows } from "../../data/dataset/partition.js";
import { groupDataset } from "../../data/dataset/split.js";
import type { Random } from "../../evolution/random/random.js";
import { holdOutRows } from "../../fitting/training-rows.js";
import { InputError } from "../../internal/errors.js";
import { allowedAlarms, normalRowsNeeded } from "../budget.js";

/** A false-positive budget, with the normal rows that the threshold will be set on. */
export interface Budget {
  readonly rate: number;
  /** A search that chooses among models by these rows weakens the promise that the rate holds. */
  readonly heldOut: Dataset;
  /** How many of those rows may alarm. */
  readonly allowedAlarms: number;
}

const USUAL_SHARE = 0.2;
const LARGEST_SHARE = 0.5;

/** With fewer copies than this, a row is not known to recur. */
const FEWEST_COPIES = 5;

/**
 * Keeps identical rows together, unless they alone would overspend the budget. Such a row is sure to
 * come again, so the fit must learn it and the threshold must allow for it: each gets its share.
 */
function spreadCommonRows(groupOf: Int32Array, falsePositiveRate: number): GroupedRows {
  const sizes = new Int32Array(groupOf.reduce((most, group) => Math.max(most, group + 1), 0));
  for (const group of groupOf) sizes[group]++;
  const isCommon = (group: number) =>
    sizes[group] >= FEWEST_COPIES && sizes[group] > falsePositiveRate * groupOf.length;
  let strata = 0;
  const stratumOf = sizes.map((_, group) => (isCommon(group) ? ++strata : 0));
  return {
    groupOf: groupOf.map((group, row) => (isCommon(group) ? sizes.length + row : group)),
    classes: groupOf.map((group) => stratumOf[group]),
  };
}

/**
 * Sets normal rows aside for a false-positive budget: a fifth of them, or up to half if the budget
 * needs more. Every attack stays in `fit`.
 */
export function holdOutNormals(
  dataset: Dataset,
  falsePositiveRate: number,
  random: Random,
): { fit: Dataset; budget: Budget } {
  const { rowCount, labels } = dataset;
  const needed = normalRowsNeeded(falsePositiveRate);
  const normals = rowsWhere(rowCount, (row) => labels[row] === 0);
  const { groupOf } = groupDataset(dataset);
  // A tenth more than needed, since groups of identical rows do not divide evenly.
  const share = Math.min(Math.max(USUAL_SHARE, (1.1 * needed) / normals.length), LARGEST_SHARE);
  const normalGroups = normals.map((row) => groupOf[row]);
  const grouped = spreadCommonRows(normalGroups, falsePositiveRate);
  const heldOut = holdOutRows(grouped, share, random).validation.map((place) => normals[place]);
  if (heldOut.length < needed) {
    throw new InputError(
      `A falsePositiveRate of ${falsePositiveRate} needs ${needed} normal rows held out of fitting, but only ${heldOut.length} of ${normals.length} can be (at most half). Add normal rows or raise the rate`,
    );
  }
  const isHeldOut = new Uint8Array(rowCount);
  for (const row of heldOut) isHeldOut[row] = 1;
  const narrow = withFeaturesOnly(dataset);
  const fit = rowsWhere(rowCount, (row) => isHeldOut[row] === 0);
  return {
    fit: subsetDataset(narrow, fit),
    budget: {
      rate: falsePositiveRate,
      heldOut: subsetDataset(narrow, heldOut),
      allowedAlarms: allowedAlarms(heldOut.length, falsePositiveRate),
    },
  };
}
