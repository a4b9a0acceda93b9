import {
  type Dataset,
  filterDataset,
  rowsLabelled,
  subsetDataset,
  withFeaturesOnly,
} from "../../data/dataset/dataset.js";
import { groupSizes, partitionRows } from "../../data/dataset/partition.js";
import { groupDataset } from "../../data/dataset/split.js";
import type { Random } from "../../evolution/random/random.js";
import { permutation } from "../../evolution/random/shuffle.js";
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

/** Chooses which of a dataset's normal rows to hold out, and returns them. */
type NormalSample = (
  dataset: Dataset,
  normals: Int32Array,
  rate: number,
  random: Random,
) => Int32Array;

const USUAL_SHARE = 0.2;
const LARGEST_SHARE = 0.5;

/** With this many held-out rows to each 1 / rate, about 60% of the budget can be spent. */
const AMPLE = 10;

/** How many normal rows a dataset needs for an ample sample to be held out. */
export function ampleNormalRows(rate: number): number {
  return (AMPLE * normalRowsNeeded(rate)) / LARGEST_SHARE;
}

function shareFor(wanted: number, normals: Int32Array): number {
  return Math.min(Math.max(wanted / normals.length, USUAL_SHARE), LARGEST_SHARE);
}

/** A plain random sample: a fifth of the normal rows, or up to half if the budget needs more. */
export const plainSample: NormalSample = (_, normals, rate, random) => {
  const needed = normalRowsNeeded(rate);
  if (needed > LARGEST_SHARE * normals.length) {
    throw new InputError(
      `A falsePositiveRate of ${rate} needs ${needed / LARGEST_SHARE} normal rows, half of them held out of fitting, but there are ${normals.length}. Add normal rows or raise "falsePositiveRate"`,
    );
  }
  const size = shareFor(AMPLE * needed, normals) * normals.length;
  const places = permutation(normals.length, random).slice(0, Math.round(size));
  return places.sort().map((place) => normals[place]);
};

/**
 * The rows that a version 1 checkpoint held out. Its state was fitted to all the others, so no other
 * sample can set its threshold. Identical rows stayed together, unless they alone passed the budget.
 */
export const version1Sample: NormalSample = (dataset, normals, rate, random) => {
  const all = groupDataset(dataset).groupOf;
  const groups = normals.map((row) => all[row]);
  const sizes = groupSizes(groups);
  let strata = 0;
  const stratumOf = sizes.map((size) => (size >= 5 && size > rate * normals.length ? ++strata : 0));
  const groupOf = groups.map((group, place) =>
    stratumOf[group] > 0 ? sizes.length + place : group,
  );
  const classes = groups.map((group) => stratumOf[group]);
  const share = shareFor(1.1 * normalRowsNeeded(rate), normals);
  const partOf = partitionRows({ groupOf, classes }, [1 - share, share], random);
  return normals.filter((_, place) => partOf[place] === 1);
};

/** Sets normal rows aside for a false-positive budget. Every attack stays in `fit`. */
export function holdOutNormals(
  dataset: Dataset,
  rate: number,
  sample: NormalSample,
  random: Random,
): { fit: Dataset; budget: Budget } {
  const rows = sample(dataset, rowsLabelled(dataset, 0), rate, random);
  const isHeldOut = new Uint8Array(dataset.rowCount);
  for (const row of rows) isHeldOut[row] = 1;
  const narrow = withFeaturesOnly(dataset);
  const heldOut = subsetDataset(narrow, rows);
  return {
    fit: filterDataset(narrow, (row) => isHeldOut[row] === 0),
    budget: { rate, heldOut, allowedAlarms: allowedAlarms(rows.length, rate) },
  };
}
