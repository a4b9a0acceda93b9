// Trainings that would give a useless detector, and so are refused.
import { type Dataset, rowsLabelled, withFeaturesOnly } from "../../data/dataset/dataset.js";
import { type Column, getColumn, selectRows, storageOf } from "../../data/table/table.js";
import { InputError } from "../../internal/errors.js";
import { spacedIndices } from "../../internal/vectors.js";
import type { Detector } from "../detector.js";
import { ampleNormalRows, type Budget } from "./hold-out.js";

const SAMPLED_ATTACKS = 500;

/** Below this budget, a threshold set on few rows rests on outliers rather than on ordinary traffic. */
const SMALL_BUDGET = 0.005;

/** The share of attacks that one feature must set apart for outliers not to matter. */
const CLEAR_SHARE = 0.95;

function sampleOf(rows: Int32Array): Int32Array {
  const places = spacedIndices(rows.length, Math.min(rows.length, SAMPLED_ATTACKS));
  return places.map((place) => rows[place]);
}

/** The share of attacks that lie outside the normal rows' range, or share a value that none of those has. */
function shareSetApart(column: Column, normals: Int32Array, attacks: Int32Array): number {
  const values = storageOf(column);
  const usual = new Set(Array.from(normals, (row) => values[row]));
  const sorted = Float64Array.from(usual).filter(Number.isFinite).sort();
  const isOutside = (value: number) =>
    column.kind === "numeric" && (value < sorted[0] || value > sorted[sorted.length - 1]);
  const unusual = Array.from(attacks, (row) => values[row]).filter((value) => !usual.has(value));
  const isShared = (value: number) => unusual.filter((other) => other === value).length >= 10;
  return unusual.filter((value) => isOutside(value) || isShared(value)).length / attacks.length;
}

/**
 * Throws if a few outliers among the held-out rows would decide what is detected. This looks only at
 * the data, so that the answer is the same for every seed and method.
 */
export function checkSteadyBudget(dataset: Dataset, rate: number): void {
  const [normals, needed] = [rowsLabelled(dataset, 0), ampleNormalRows(rate)];
  if (rate >= SMALL_BUDGET || normals.length >= needed) return;
  const attacks = sampleOf(rowsLabelled(dataset, 1));
  const isClear = (name: string) =>
    shareSetApart(getColumn(dataset.table, name), normals, attacks) >= CLEAR_SHARE;
  if (dataset.features.some(isClear)) return;
  const least = Math.min(SMALL_BUDGET, Math.ceil((1e4 * rate * needed) / normals.length + 1) / 1e4);
  throw new InputError(
    `A falsePositiveRate of ${rate} needs ${needed} normal rows for a steady threshold, but there are ${normals.length}: a few outliers would decide what is detected. Add normal rows, or raise "falsePositiveRate" to ${least}`,
  );
}

/** Why a trained detector alarms on none of its attacks, if it does not. */
export function whyNoAlarms(
  detector: Detector,
  dataset: Dataset,
  budget?: Budget,
): string | undefined {
  const scoresOf = (rows: Int32Array) =>
    detector.score(selectRows(withFeaturesOnly(dataset).table, rows));
  const attacks = rowsLabelled(dataset, 1);
  if (scoresOf(sampleOf(attacks)).some((score) => score > 0)) return undefined;
  const best = scoresOf(attacks).reduce((a, b) => Math.max(a, b));
  if (best > 0) return undefined;
  const start = `The ${detector.kind} detector alarms on none of its ${attacks.length} training attacks`;
  if (!budget) {
    return `${start}: it found no pattern in which attacks outweigh normal rows. Add features that tell them apart, train for longer, or set a "falsePositiveRate" to alarm on the likeliest rows`;
  }
  const { heldOut, rate, allowedAlarms } = budget;
  const asHigh = detector.score(heldOut.table).filter((score) => score >= best).length;
  return `${start}: ${asHigh} of ${heldOut.rowCount} held-out normal rows score as high as any attack, and a budget of ${rate} allows ${allowedAlarms}. Raise "falsePositiveRate", or add features that tell them apart`;
}
