// From centres to a novelty model: how wide each cluster is, and what a new value should cost.

import { rowsWhere } from "../../data/dataset/dataset.js";
import { type Input, inputColumn } from "../../data/encoding/inputs.js";
import { subsetRows, type TrainingRows } from "../../fitting/training-rows.js";
import { sumOf } from "../../internal/vectors.js";
import { rounded, varies } from "../clusters/space.js";
import type { CategoryCosts, KnownValues, NormalCluster, NoveltyModel } from "./model.js";
import { normalLocator } from "./scoring.js";

/** Each variance is raised by this share of the mean variance, or no value could differ at all. */
const VARIANCE_FLOOR = 0.2;
/** For when every cluster is a single point. Inputs have a variance of 1 over all the rows. */
const LEAST_VARIANCE = 1e-3;
/** A category with less than this share of a cluster is rare there. */
const RARE_SHARE = 0.005;
/** The cost of a cluster, or of a category in it, that is e times rarer than the commonest. */
const RARITY_COST = 8;
/** The most categories of one feature that a model lists. Any other counts as new. */
const MOST_KNOWN = 64;
/** What training gives no reason to expect is twice as far as its furthest row. */
const UNHEARD_OF = 4;

/** The weight of each encoded value of a column, the heaviest first. */
function tally(column: Float64Array, weights?: Float64Array): [value: number, weight: number][] {
  const totals = new Map<number, number>();
  column.forEach((value, row) => {
    totals.set(value, (totals.get(value) ?? 0) + (weights ? weights[row] : 1));
  });
  return [...totals].sort((a, b) => b[1] - a[1]);
}

function rarityCost(weight: number, commonest: number): number {
  return rounded(RARITY_COST * Math.log(commonest / weight));
}

function categoryCosts({ columns, weights }: TrainingRows, feature: number): CategoryCosts {
  const counted = tally(columns[feature], weights);
  const commonest = counted[0][1];
  const least = Math.min(RARE_SHARE * sumOf(weights), commonest);
  const usual = counted
    .slice(0, MOST_KNOWN)
    .filter(([, weight]) => weight >= least)
    .map(([category, weight]) => ({ category, cost: rarityCost(weight, commonest) }));
  return { feature, usual, rare: rarityCost(least, commonest) };
}

/** The weighted sum of squared distances from `center`. */
function scatterAbout(center: number, values: Float64Array, weights: Float64Array): number {
  let sum = 0;
  for (let row = 0; row < values.length; row++) sum += weights[row] * (values[row] - center) ** 2;
  return sum;
}

/**
 * Describes each cluster by the rows that belong to it most, and drops those that have none.
 * `centers` are in terms of `inputs`, and `clusterOf` has each row's cluster.
 */
export function profileClusters(
  rows: TrainingRows,
  inputs: readonly Input[],
  centers: readonly number[][],
  clusterOf: Int32Array,
): NormalCluster[] {
  const categorical = [...rows.features.keys()].filter(
    (feature) => rows.features[feature].kind !== "numeric" && varies(rows.columns[feature]),
  );
  const measured = centers.flatMap((center, cluster) => {
    const own = rowsWhere(rows.rowCount, (row) => clusterOf[row] === cluster);
    if (own.length === 0) return [];
    const members = subsetRows(rows, own);
    return {
      center: center.map(rounded),
      weight: sumOf(members.weights),
      scatter: inputs.map((input, axis) =>
        scatterAbout(center[axis], inputColumn(input, members.columns), members.weights),
      ),
      categories: categorical.map((feature) => categoryCosts(members, feature)),
    };
  });
  const total = sumOf(rows.weights);
  const meanVariance = sumOf(measured.flatMap(({ scatter }) => scatter)) / total / inputs.length;
  const floor = Math.max(VARIANCE_FLOOR * meanVariance, LEAST_VARIANCE);
  measured.sort((a, b) => b.weight - a.weight);
  return measured.map(({ center, weight, scatter, categories }) => ({
    share: rounded(weight / total),
    cost: rarityCost(weight, measured[0].weight),
    center,
    precision: scatter.map((sum) => rounded(1 / (sum / weight + floor))),
    categories,
  }));
}

/** The values of a feature that count as known, and the chance that a normal row has another. */
export interface Vocabulary extends Omit<KnownValues, "cost"> {
  readonly novelty: number;
}

/**
 * The values of each categorical or constant feature. The chance of a new one is the share of rows
 * whose value no other row has (Good, 1953), or whose value is too rare to list.
 */
export function vocabularies({ features, columns, rowCount }: TrainingRows): Vocabulary[] {
  return features.flatMap(({ kind }, feature) => {
    if (kind === "numeric" && varies(columns[feature])) return [];
    const listed = tally(columns[feature]).slice(0, MOST_KNOWN);
    if (kind === "presence" && listed.length === 2) return [];
    const repeated = sumOf(listed.map(([, count]) => (count > 1 ? count : 0)));
    const novelty = listed.length === 1 ? 0 : 1 - repeated / rowCount;
    return { feature, values: listed.map(([value]) => value), novelty };
  });
}

/**
 * Prices a new value at the distance that normal rows pass as seldom as they bring one. So a new
 * protocol alarms by itself, and a new port, which is routine, counts for little.
 */
export function priceNewValues(
  vocabulary: readonly Vocabulary[],
  model: Pick<NoveltyModel, "inputs" | "clusters">,
  { columns, weights }: TrainingRows,
): KnownValues[] {
  const locate = normalLocator(model);
  const row = new Float64Array(columns.length);
  const distances = weights.map((_, at) => {
    for (let feature = 0; feature < row.length; feature++) row[feature] = columns[feature][at];
    return locate(row).distance;
  });
  const last = distances.sort().length - 1;
  return vocabulary.map(({ feature, values, novelty }) => {
    const distance = distances[Math.round((1 - novelty) * last)];
    const cost = novelty === 0 ? UNHEARD_OF * Math.max(distance, 1) : distance;
    return { feature, values, cost: rounded(cost) };
  });
}
