// The statistics of a novelty model: which features are independent, how wide and how isolated each
// cluster is, and what a new value costs.

import { rowsWhere } from "../../data/dataset/dataset.js";
import { type Input, inputColumn } from "../../data/encoding/inputs.js";
import { subsetRows, type TrainingRows } from "../../fitting/training-rows.js";
import { dot, gather, spacedIndices, sumOf } from "../../internal/vectors.js";
import { rounded, varies } from "../clusters/space.js";
import {
  type CategoryCosts,
  type IndependentFeatures,
  type KnownValues,
  type NormalCluster,
  type NoveltyModel,
  nearestCluster,
  noveltyScorer,
} from "./model.js";

/** Each variance is raised by this share of the mean variance, or no value could differ at all. */
const VARIANCE_FLOOR = 0.2;
/** For when every cluster is a single point. Inputs have a variance of 1 over all the rows. */
const LEAST_VARIANCE = 1e-3;
/** A category with less than this share of a cluster is rare there. */
const RARE_SHARE = 0.005;
/** A cluster, and a category in it, cost these times ln(commonest / own weight). */
const RARITY_COST = 5;
const CATEGORY_COST = 12;
/** The share of its rows' mean distance from all traffic that a cluster also costs. */
const ISOLATION_COST = 0.3;
/** The most categories of one feature that a model lists. Any other counts as new. */
const MOST_KNOWN = 64;
/** A value that training gives no reason to expect costs this times the highest training score. */
const UNSEEN_FACTOR = 4;
/** Correlations are measured on this many rows, and tested at this level for all pairs together. */
const CORRELATION_ROWS = 1024;
const SIGNIFICANCE = 0.01;
/** Up to this many independent features are clustered with the rest, since few add little noise. */
const FEW_INDEPENDENT = 4;

/**
 * The features whose inputs correlate with no other feature's. Clusters say nothing of these, and
 * the noise of many would drown every distance. Under independence n·r² is χ² with one degree of
 * freedom, and passes 2·ln(1 / p) with a chance below p.
 */
export function independentFeatures(
  inputs: readonly Input[],
  columns: readonly Float64Array[],
  weights: Float64Array,
): Set<number> {
  const rows = spacedIndices(weights.length, Math.min(weights.length, CORRELATION_ROWS));
  const sampled = gather(weights, rows, new Float64Array(rows.length));
  const total = sumOf(sampled);
  // Centred and of length 1, so that the product of two is their correlation.
  const units = columns.flatMap((column, axis) => {
    const values = gather(column, rows, new Float64Array(rows.length));
    if (!varies(values)) return [];
    const mean = dot(values, sampled) / total;
    const centred = values.map((value, row) => (value - mean) * Math.sqrt(sampled[row]));
    const length = Math.sqrt(dot(centred, centred));
    return { feature: inputs[axis].feature, values: centred.map((value) => value / length) };
  });
  const effectiveRows = total ** 2 / dot(sampled, sampled);
  const critical = 2 * Math.log(units.length ** 2 / 2 / SIGNIFICANCE);
  function correlate(a: Float64Array, b: Float64Array): boolean {
    const squared = dot(a, b) ** 2;
    if (effectiveRows * squared <= critical) return false;
    // Rare values that meet in a few rows give a high r by chance, which White's variance shows up.
    const products = a.map((value, row) => value * b[row]);
    return squared / dot(products, products) > critical / 2;
  }
  const independent = new Set(units.map(({ feature }) => feature));
  units.forEach((a, index) => {
    for (const b of units.slice(0, index)) {
      const isOpen = independent.has(a.feature) || independent.has(b.feature);
      if (!isOpen || a.feature === b.feature || !correlate(a.values, b.values)) continue;
      independent.delete(a.feature);
      independent.delete(b.feature);
    }
  });
  return independent.size > FEW_INDEPENDENT ? independent : new Set();
}

/** The weight of each encoded value of a column, the heaviest first. */
function tally(column: Float64Array, weights?: Float64Array): [value: number, weight: number][] {
  const totals = new Map<number, number>();
  column.forEach((value, row) => {
    totals.set(value, (totals.get(value) ?? 0) + (weights ? weights[row] : 1));
  });
  return [...totals].sort((a, b) => b[1] - a[1]);
}

/** Prices a feature's categories by their surprise, ln(commonest / own weight). */
function categoryCosts(
  { columns, weights }: TrainingRows,
  feature: number,
  price: (surprise: number) => number,
): CategoryCosts {
  const counted = tally(columns[feature], weights);
  const commonest = counted[0][1];
  const costOf = (weight: number) => rounded(price(Math.log(commonest / weight)));
  const least = Math.min(RARE_SHARE * sumOf(weights), commonest);
  const usual = counted
    .slice(0, MOST_KNOWN)
    .filter(([, weight]) => weight >= least)
    .map(([category, weight]) => ({ category, cost: costOf(weight) }));
  return { feature, usual, rare: costOf(least) };
}

/** The features that a model measures: numbers by their inputs, and categories by their index. */
export interface Measured {
  readonly inputs: readonly Input[];
  readonly categorical: readonly number[];
}

/**
 * Among n independent features some lie far out by chance, so each costs only what passes an
 * allowance that grows as ln n. A category's 2 × surprise is on the scale of a squared deviation.
 */
export function profileIndependent(
  rows: TrainingRows,
  { inputs, categorical }: Measured,
): IndependentFeatures {
  const allowance = rounded(Math.log(inputs.length + categorical.length));
  const price = (surprise: number) => Math.max(2 * surprise - allowance, 0);
  const categories = categorical.map((feature) => categoryCosts(rows, feature, price));
  return { inputs, allowance, categories };
}

/** The weighted mean of some values, and their sum of squares about it. */
function momentsOf(values: Float64Array, weights: Float64Array) {
  const mean = dot(values, weights) / sumOf(weights);
  let squares = 0;
  for (let row = 0; row < values.length; row++) squares += weights[row] * (values[row] - mean) ** 2;
  return { mean, squares };
}

/** Describes each group of rows as a diagonal Gaussian, with the frequencies of its categories. */
function profiles(groups: readonly TrainingRows[], { inputs, categorical }: Measured) {
  const moments = groups.map(({ columns, weights }) =>
    inputs.map((input) => momentsOf(inputColumn(input, columns), weights)),
  );
  const sizes = groups.map(({ weights }) => sumOf(weights));
  const variance = sumOf(moments.flat().map(({ squares }) => squares)) / sumOf(sizes);
  const floor = Math.max((VARIANCE_FLOOR * variance) / inputs.length, LEAST_VARIANCE);
  return groups.map(
    (group, index): NormalCluster => ({
      share: sizes[index] / sumOf(sizes),
      cost: 0,
      center: moments[index].map(({ mean }) => rounded(mean)),
      precision: moments[index].map(({ squares }) => rounded(1 / (squares / sizes[index] + floor))),
      categories: categorical.map((feature) =>
        categoryCosts(group, feature, (surprise) => CATEGORY_COST * surprise),
      ),
    }),
  );
}

function scoreRows(score: (row: Float64Array) => number, { columns, weights }: TrainingRows) {
  const row = new Float64Array(columns.length);
  return weights.map((_, at) => {
    for (let feature = 0; feature < row.length; feature++) row[feature] = columns[feature][at];
    return score(row);
  });
}

/**
 * Describes the clusters that have rows, the largest first. Attacks hidden in the log form clusters
 * of their own, so a cluster costs more the smaller it is and the further it lies from all traffic,
 * as in the cluster-based outlier factor of He, Xu and Deng (2003).
 */
export function profileClusters(
  rows: TrainingRows,
  measured: Measured,
  clusterOf: Int32Array,
): NormalCluster[] {
  const groups = [...new Set(clusterOf)]
    .map((cluster) =>
      subsetRows(
        rows,
        rowsWhere(rows.rowCount, (row) => clusterOf[row] === cluster),
      ),
    )
    .sort((a, b) => sumOf(b.weights) - sumOf(a.weights));
  const fromAll = nearestCluster({ ...measured, clusters: profiles([rows], measured) });
  const clusters = profiles(groups, measured);
  const costs = groups.map((group, index) => {
    const distances = scoreRows((row) => fromAll(row).distance, group);
    const isolation = dot(distances, group.weights) / sumOf(group.weights);
    return ISOLATION_COST * isolation - RARITY_COST * Math.log(clusters[index].share);
  });
  const least = Math.min(...costs);
  return clusters.map((cluster, index) => ({
    ...cluster,
    share: rounded(cluster.share),
    cost: rounded(costs[index] - least),
  }));
}

/**
 * The values of each categorical or constant feature in `all` rows. A new one costs the score that
 * the `sample` passes as seldom as a normal row brings one: the share of rows whose value no other
 * has (Good, 1953). So a new protocol alarms by itself, and a new port counts for little.
 */
export function knownValues(
  all: TrainingRows,
  sample: TrainingRows,
  model: Omit<NoveltyModel, "known">,
): KnownValues[] {
  const scores = scoreRows(noveltyScorer({ ...model, known: [] }), sample).sort();
  return all.features.flatMap(({ kind }, feature) => {
    if (kind === "numeric" && varies(all.columns[feature])) return [];
    const listed = tally(all.columns[feature]).slice(0, MOST_KNOWN);
    if (kind === "presence" && listed.length === 2) return [];
    const repeated = sumOf(listed.map(([, count]) => (count > 1 ? count : 0)));
    const coverage = listed.length === 1 ? 1 : repeated / all.rowCount;
    const score = scores[Math.round(coverage * (scores.length - 1))];
    const cost = coverage === 1 ? UNSEEN_FACTOR * Math.max(score, 1) : score;
    return { feature, values: listed.map(([value]) => value), cost: rounded(cost) };
  });
}
