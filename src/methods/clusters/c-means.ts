// Fuzzy c-means (Bezdek, 1981): its seeding, its search and `fuzzyCMeans`. One pass is in iteration.ts.

import * as z from "zod/mini";
import { magnitudeSchema } from "../../data/encoding/features.js";
import type { Table } from "../../data/table/table.js";
import { createRandom, type Random, type Seed } from "../../evolution/random/random.js";
import { finalState } from "../../evolution/run.js";
import { type StepwiseState, stepwiseSearch } from "../../evolution/stepwise.js";
import type { Search } from "../../evolution/types.js";
import { drawWithRepeats } from "../../fitting/sampling.js";
import { checkInteger, InputError } from "../../internal/errors.js";
import { limits } from "../../internal/limits.js";
import { integerSchema, numberSchema, parseWith, seedSchema } from "../../internal/schemas.js";
import { sumOf } from "../../internal/vectors.js";
import { cMeansStep } from "./iteration.js";
import { packCenters, squaredDistances } from "./kernels.js";
import { clusterMemberships, type FuzzyClusters } from "./partition.js";
import {
  type Centers,
  joinCenters,
  type Points,
  pointAt,
  pointsFromTable,
  splitCenters,
  subsetPoints,
} from "./points.js";

/** Rows tried for each new centre: as many as the kernel measures at once. */
const CANDIDATES = 4;

/** The sum of the rows' costs, were the candidate a centre too. */
function costWith(
  candidate: number,
  distances: Float64Array,
  { weights }: Points,
  costs: Float64Array,
): number {
  let total = 0;
  for (let row = 0; row < costs.length; row++) {
    total += Math.min(costs[row], weights[row] * distances[row * CANDIDATES + candidate]);
  }
  return total;
}

/**
 * Greedy k-means++ (Arthur and Vassilvitskii, 2007). For each centre, a few rows are drawn by their
 * squared distance from the centres so far, and the one that lowers those distances most is kept.
 * Centres coincide only if there are fewer distinct rows than clusters.
 */
export function kMeansPlusPlus(points: Points, clusters: number, random: Random): Centers {
  checkInteger("clusters", clusters, 1, limits.clusters);
  const { weights, dimensions, rowCount, packed } = points;
  const centers = new Float64Array(clusters * dimensions);
  // Each row's weight times its squared distance from the nearest centre.
  const costs = new Float64Array(rowCount).fill(Infinity);
  const distances = new Float64Array(rowCount * CANDIDATES);
  let total = 0;
  for (let cluster = 0; cluster < clusters; cluster++) {
    const { rows } = drawWithRepeats(total > 0 ? costs : weights, CANDIDATES, random);
    const candidates = packCenters(subsetPoints(points, rows).values, packed);
    squaredDistances(packed, 0, rowCount, candidates, distances);
    const totals = Array.from(rows, (_, candidate) =>
      costWith(candidate, distances, points, costs),
    );
    const best = cluster > 0 ? totals.indexOf(Math.min(...totals)) : random.int(rows.length);
    centers.set(pointAt(points, rows[best]), cluster * dimensions);
    for (let row = 0; row < rowCount; row++) {
      costs[row] = Math.min(costs[row], weights[row] * distances[row * CANDIDATES + best]);
    }
    total = totals[best];
  }
  return centers;
}

/** How c-means runs. */
export interface CMeansSettings {
  /** Above 1. Near 1 the clusters are crisp, and higher they blur into each other. */
  readonly fuzzifier: number;
  readonly maxIterations: number;
  /**
   * It ends once no centre would move further than this many times the rows' typical distance from
   * their centres. With 0, every iteration is run.
   */
  readonly tolerance: number;
}

/** The schemas of {@link CMeansSettings}, with a method's defaults. */
export function cMeansShape(
  defaults: CMeansSettings = { fuzzifier: 2, maxIterations: 300, tolerance: 1e-5 },
) {
  return {
    // Past 50 all memberships are as good as equal, and their powers underflow.
    fuzzifier: z._default(z.number().check(z.gt(1), z.lte(50)), defaults.fuzzifier),
    maxIterations: z._default(integerSchema(0), defaults.maxIterations),
    tolerance: z._default(numberSchema(0), defaults.tolerance),
  };
}

/** Where c-means stands. `generation` counts iterations, and `bestFitness` is the objective. */
export type CMeansState = StepwiseState<{
  readonly centers: Centers;
  /** Where the centres go next. One pass over the rows yields both this and the objective. */
  readonly moved: Centers;
}>;

function longestSquaredMove({ centers, moved }: CMeansState, dimensions: number): number {
  const squares = centers.map((value, gene) => (value - moved[gene]) ** 2);
  return Math.max(...splitCenters(squares, dimensions).map(sumOf));
}

/** Fuzzy c-means as a search with one iteration to a step, from the centres that `create` gives. */
export function cMeansSearch(
  points: Points,
  create: (random: Random) => Centers,
  settings: Partial<CMeansSettings> = {},
): Search<CMeansState, Centers> {
  const schema = z.strictObject(cMeansShape());
  const { fuzzifier, maxIterations, tolerance } = parseWith(schema, settings, "cMeansSearch");
  const totalWeight = sumOf(points.weights);
  function iterate(centers: Centers) {
    const { objective, moved } = cMeansStep(points, centers, fuzzifier);
    return { centers, moved, fitness: objective };
  }
  return stepwiseSearch({
    goal: "minimize",
    generations: maxIterations,
    start: (random) => iterate(create(random)),
    step: ({ moved }: CMeansState) => iterate(moved),
    isDone: (state) =>
      longestSquaredMove(state, points.dimensions) <
      tolerance ** 2 * (state.bestFitness / totalWeight),
    finish: ({ centers }) => centers,
  });
}

/** Runs c-means from `start` to its end. `settings` may be those of a larger method. */
export function runCMeans(
  points: Points,
  start: Centers,
  { fuzzifier, maxIterations, tolerance }: CMeansSettings,
) {
  const search = cMeansSearch(points, () => start, { fuzzifier, maxIterations, tolerance });
  const last = finalState(search);
  return { ...last, converged: search.isDone?.(last) === true };
}

/** Options of {@link fuzzyCMeans}. Defaults: fuzzifier 2, 300 iterations, tolerance 1e-5. */
export interface CMeansOptions extends Partial<CMeansSettings> {
  /** How many clusters. Required, unless `centers` is given. */
  readonly clusters?: number;
  /** The centres to start from. Default: chosen by k-means++. */
  readonly centers?: readonly (readonly number[])[];
  /** How many rows each row stands for. Default 1. */
  readonly weights?: ArrayLike<number>;
  /** Whether to return every row's memberships, which are otherwise never held. Default false. */
  readonly memberships?: boolean;
  readonly seed?: Seed;
}

/** What {@link fuzzyCMeans} found. */
export interface CMeansResult extends FuzzyClusters {
  readonly centers: number[][];
  /** Jm = Σ Σ weight · uᵐ · ‖x − c‖², at these centres. */
  readonly objective: number;
  readonly iterations: number;
  /** False if it was `maxIterations` that ended the run. */
  readonly converged: boolean;
  /** If asked for: each row's membership of each cluster. */
  readonly memberships?: number[][];
}

/** Throws if there are more clusters than rows. */
export function checkClusterCount(subject: string, clusters: number, rowCount: number): void {
  if (clusters <= rowCount) return;
  throw new InputError(`${subject}: clusters is ${clusters}, but there are only ${rowCount} rows`);
}

/** The schemas of the {@link CMeansOptions} that do not say where to start. */
export function cMeansOptionsShape() {
  return {
    ...cMeansShape(),
    clusters: integerSchema(1, limits.clusters),
    weights: z.optional(z.unknown()),
    memberships: z._default(z.boolean(), false),
    seed: seedSchema(),
  };
}

/** Runs c-means on a table's points from `start`, and reports the result in the table's terms. */
export function cMeansResult(
  table: Table,
  points: Points,
  start: Centers,
  settings: CMeansSettings & { readonly memberships: boolean },
): CMeansResult {
  const last = runCMeans(points, start, settings);
  const result = {
    columnNames: table.columnNames,
    fuzzifier: settings.fuzzifier,
    centers: splitCenters(last.centers, points.dimensions),
    objective: last.bestFitness,
    iterations: last.generation,
    converged: last.converged,
  };
  return settings.memberships
    ? { ...result, memberships: clusterMemberships(result, table) }
    : result;
}

function firstCenters(points: Points, { clusters, centers }: CMeansOptions, random: Random) {
  const count = clusters ?? centers?.length;
  if (count === undefined) throw new InputError("fuzzyCMeans: give clusters or centers");
  checkClusterCount("fuzzyCMeans", count, points.rowCount);
  if (!centers) return kMeansPlusPlus(points, count, random);
  if (centers.length !== count || centers.some(({ length }) => length !== points.dimensions)) {
    throw new InputError(
      `fuzzyCMeans: centers must be ${count} lists of ${points.dimensions} numbers, one for each column`,
    );
  }
  return joinCenters(centers);
}

/**
 * Fuzzy c-means (Bezdek, 1981). Every row belongs to every cluster by a degree that falls with its
 * distance from the centre, and every centre is the mean of the rows, weighted by those degrees.
 * The table's numbers are clustered as they are, so scale them first if their units differ.
 *
 * @example
 * const table = tableFromColumns({ x: [0, 1, 10, 11] });
 * fuzzyCMeans(table, { clusters: 2 }).centers; // about [[0.5], [10.5]], in either order
 */
export function fuzzyCMeans(table: Table, options: CMeansOptions): CMeansResult {
  const center = z.array(magnitudeSchema());
  const shape = cMeansOptionsShape();
  const schema = z.strictObject({
    ...shape,
    clusters: z.optional(shape.clusters),
    centers: z.optional(z.array(center).check(z.minLength(1), z.maxLength(limits.clusters))),
  });
  const settings = parseWith(schema, options, "fuzzyCMeans");
  const points = pointsFromTable(table, options.weights);
  const start = firstCenters(points, options, createRandom(settings.seed));
  return cMeansResult(table, points, start, settings);
}
