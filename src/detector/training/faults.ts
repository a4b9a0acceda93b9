// Finished detectors that should not be handed over in silence.
import { type Dataset, rowsWhere, withFeaturesOnly } from "../../data/dataset/dataset.js";
import { selectRows } from "../../data/table/table.js";
import { spacedIndices } from "../../internal/vectors.js";
import type { Detector } from "../detector.js";
import { ampleNormalRows, type Budget } from "./hold-out.js";

const SAMPLED_ATTACKS = 500;

/** Below this budget, a threshold set on few rows rests on outliers rather than on ordinary traffic. */
const SMALL_BUDGET = 0.005;

/** The most that the detection rate may owe to the luck of the held-out sample. */
const LARGEST_SWING = 0.1;

function whyNoAlarms(
  detector: Detector,
  attackScores: Float64Array,
  budget?: Budget,
): string | undefined {
  const best = attackScores.reduce((a, b) => Math.max(a, b));
  if (best > 0) return undefined;
  const start = `The ${detector.kind} detector alarms on none of its ${attackScores.length} training attacks`;
  if (!budget) {
    return `${start}: it found no pattern in which attacks outweigh normal rows. Add features that tell them apart, train for longer, or set a "falsePositiveRate" to alarm on the likeliest rows`;
  }
  const { heldOut, rate, allowedAlarms } = budget;
  const asHigh = detector.score(heldOut.table).filter((score) => score >= best).length;
  return `${start}: ${asHigh} of ${heldOut.rowCount} held-out normal rows score as high as any attack, and a budget of ${rate} allows ${allowedAlarms}. Raise "falsePositiveRate", or add features that tell them apart`;
}

/** Another sample might have lacked the few highest normal rows, so the threshold is tried without them. */
function whyUnsteady(
  detector: Detector,
  attackScores: Float64Array,
  { heldOut, rate }: Budget,
): string | undefined {
  const normals = detector.score(heldOut.table).sort();
  const highest = Math.ceil(rate * normals.length);
  const [detected, without] = [0, normals[normals.length - 1 - highest]].map(
    (threshold) => attackScores.filter((score) => score > threshold).length / attackScores.length,
  );
  if (without - detected <= LARGEST_SWING) return undefined;
  return `A falsePositiveRate of ${rate} needs ${ampleNormalRows(rate)} normal rows for a steady threshold on this data: the ${detector.kind} detector finds ${Math.round(100 * detected)}% of its attacks, but would find ${Math.round(100 * without)}% if ${highest} held-out rows were different. Add normal rows, or raise "falsePositiveRate"`;
}

/** Why a trained detector is of no use: it alarms on no attack, or its threshold is a matter of luck. */
export function findFault(
  detector: Detector,
  dataset: Dataset,
  budget?: Budget,
): string | undefined {
  const attacks = rowsWhere(dataset.rowCount, (row) => dataset.labels[row] === 1);
  const scoresOf = (rows: Int32Array) =>
    detector.score(selectRows(withFeaturesOnly(dataset).table, rows));
  const places = spacedIndices(attacks.length, Math.min(attacks.length, SAMPLED_ATTACKS));
  const sample = scoresOf(places.map((place) => attacks[place]));
  const normalRows = dataset.rowCount - attacks.length;
  const isShort = budget && budget.rate < SMALL_BUDGET && normalRows < ampleNormalRows(budget.rate);
  const unsteady = isShort ? whyUnsteady(detector, sample, budget) : undefined;
  if (unsteady !== undefined || sample.some((score) => score > 0)) return unsteady;
  return whyNoAlarms(detector, scoresOf(attacks), budget);
}
