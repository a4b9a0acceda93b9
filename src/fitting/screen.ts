import * as z from "zod/mini";
import { countBelow, spacedValues, sumOf } from "../internal/vectors.js";
import { quantileThresholds } from "./cuts.js";
import { type TrainingRows, withFeatures } from "./training-rows.js";
import { classTotals } from "./weights.js";

const QUANTILES = 8;
const SURVEYED_ROWS = 1024;
/** Categories past the commonest so many share a bin. */
const CATEGORY_BINS = 64;

/** Where a feature's bins end. */
function binEdges({ features, columns }: TrainingRows, at: number): Float64Array {
  const feature = features[at];
  const values = columns[at];
  if (feature.kind !== "numeric") {
    const count = Math.min(feature.categories.length, CATEGORY_BINS);
    return new Float64Array(count).map((_, code) => code);
  }
  const sample = spacedValues(values, Math.min(values.length, SURVEYED_ROWS));
  return Float64Array.from(quantileThresholds(sample, QUANTILES));
}

/** The Poisson log-likelihood ratio. Chance takes it past x less than about once in eˣ times. */
export function surprise(observed: number, expected: number): number {
  return (observed > 0 ? observed * Math.log(observed / expected) : 0) - observed + expected;
}

/** Whether some class is commoner or rarer in some bin than chance would make it in any feature. */
function isTelling(rows: TrainingRows, feature: number, shares: readonly number[]): boolean {
  const { classes, weights } = rows;
  const values = rows.columns[feature];
  const edges = binEdges(rows, feature);
  const tallies = Array.from({ length: edges.length + 1 }, () => new Float64Array(shares.length));
  for (let row = 0; row < values.length; row++) {
    tallies[countBelow(edges, values[row])][classes[row]] += weights[row];
  }
  const filled = tallies.filter((tally) => sumOf(tally) > 0);
  const bar = Math.log(filled.length * shares.length * rows.features.length);
  return filled.some((tally) => {
    const total = sumOf(tally);
    return shares.some((share, index) => surprise(tally[index], total * share) > bar);
  });
}

/**
 * Leaves out the features that by themselves say nothing about the class, unless that is all of them.
 * A distance counts every feature alike, so many idle ones drown out the few that matter.
 */
export function screenFeatures(rows: TrainingRows): TrainingRows {
  const total = sumOf(rows.weights);
  const shares = classTotals(rows).map((size) => size / total);
  const telling = [...rows.features.keys()].filter((feature) => isTelling(rows, feature, shares));
  return telling.length > 0 ? withFeatures(rows, telling) : rows;
}

/** The option of methods that measure distances. */
export interface ScreenOptions {
  /** Whether features that by themselves say nothing about the class are left out. Default true. */
  readonly screened?: boolean;
}

/** The schema of {@link ScreenOptions}. */
export function screenOptionsShape() {
  return { screened: z._default(z.boolean(), true) };
}
