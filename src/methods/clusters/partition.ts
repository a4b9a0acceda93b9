// What can be asked of a finished partition, for the rows that it was fitted on or for new ones.

import { finiteColumns, rowWeights } from "../../data/table/numeric.js";
import type { Table } from "../../data/table/table.js";
import { InputError } from "../../internal/errors.js";
import { sumOf } from "../../internal/vectors.js";
import { cMeansObjective, forEachRow, toMemberships } from "./iteration.js";
import { joinCenters, type Points, packRows, pointsFromColumns } from "./points.js";

/** Fuzzy clusters of a table's rows, as plain data. */
export interface FuzzyClusters {
  /** The columns that a centre's coordinates belong to. In a table, they are found by name. */
  readonly columnNames: readonly string[];
  readonly centers: readonly (readonly number[])[];
  readonly fuzzifier: number;
}

function pointsOf(partition: FuzzyClusters, table: Table, weights?: ArrayLike<number>): Points {
  const columns = finiteColumns(table, partition.columnNames);
  return pointsFromColumns(columns, rowWeights(weights, table.rowCount));
}

function meanOverRows(sum: number, points: Points): number {
  if (points.rowCount === 0) throw new InputError("A validity index needs at least one row");
  return sum / sumOf(points.weights);
}

/** Each row's membership of each cluster. A row's memberships sum to 1. */
export function clusterMemberships(partition: FuzzyClusters, table: Table): number[][] {
  const memberships: number[][] = [];
  forEachRow(pointsOf(partition, table).packed, joinCenters(partition.centers), (distances) => {
    memberships.push(Array.from(toMemberships(distances, partition.fuzzifier)));
  });
  return memberships;
}

/**
 * Bezdek's partition coefficient, the mean of each row's Σu². It is 1 for crisp clusters, and
 * 1 / clusters when the memberships say nothing. Higher is better, but it favours few clusters.
 */
export function partitionCoefficient(
  partition: FuzzyClusters,
  table: Table,
  weights?: ArrayLike<number>,
): number {
  const points = pointsOf(partition, table, weights);
  let sum = 0;
  forEachRow(points.packed, joinCenters(partition.centers), (distances, row) => {
    for (const membership of toMemberships(distances, partition.fuzzifier)) {
      sum += points.weights[row] * membership * membership;
    }
  });
  return meanOverRows(sum, points);
}

/**
 * The index of Xie and Beni (1991): the mean objective of a row, over the least squared distance
 * between two centres. Lower is better. It is infinite if two centres are equal.
 */
export function xieBeniIndex(
  partition: FuzzyClusters,
  table: Table,
  weights?: ArrayLike<number>,
): number {
  if (partition.centers.length < 2)
    throw new InputError("The Xie-Beni index needs at least two clusters");
  const points = pointsOf(partition, table, weights);
  const centers = joinCenters(partition.centers);
  let separation = Infinity;
  forEachRow(
    packRows({ dimensions: points.dimensions, values: centers }),
    centers,
    (distances, cluster) => {
      separation = Math.min(separation, ...distances.subarray(0, cluster));
    },
  );
  const compactness = meanOverRows(cMeansObjective(points, centers, partition.fuzzifier), points);
  return separation > 0 ? compactness / separation : Infinity;
}
