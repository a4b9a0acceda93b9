// Ye and Han (2013), section 3: a genetic algorithm finds the centres that c-means starts from.

import * as z from "zod/mini";
import type { Table } from "../../data/table/table.js";
import { geneticAlgorithm } from "../../evolution/genetic.js";
import { createRandom, type Random } from "../../evolution/random/random.js";
import { permutation } from "../../evolution/random/shuffle.js";
import { steadyStateReplacement } from "../../evolution/replacement.js";
import { runSearch } from "../../evolution/run.js";
import type { PopulationSearch } from "../../evolution/strategy.js";
import type { Crossover, Mutation } from "../../evolution/types.js";
import { drawRows } from "../../fitting/sampling.js";
import { limits } from "../../internal/limits.js";
import { integerSchema, numberSchema, operatorSchema, parseWith } from "../../internal/schemas.js";
import { leastOf, sumOf } from "../../internal/vectors.js";
import {
  type CMeansOptions,
  type CMeansResult,
  checkClusterCount,
  cMeansOptionsShape,
  cMeansResult,
  kMeansPlusPlus,
  runCMeans,
} from "./c-means.js";
import { cMeansObjective, cMeansStep, forEachRow } from "./iteration.js";
import { alignedCrossover, relocateMutation, tieredBreeding } from "./operators.js";
import { type Centers, type Points, pointsFromTable, subsetPoints } from "./points.js";

/** How a subset's c-means ends. Its centres are only a start, so they need not be precise. */
const ROUGHLY = { maxIterations: 20, tolerance: 0.01 };

/** Rows for each cluster, below which a sample or a subset says too little. */
const LEAST_ROWS_EACH = 4;

/** How centres are evolved. */
export interface CenterEvolution {
  /** The rows are dealt into this many subsets, whose centres are the first population. Default 4. */
  readonly subsets: number;
  /** Default 8. */
  readonly populationSize: number;
  /** Default 20. */
  readonly generations: number;
  /** Default {@link alignedCrossover}. */
  readonly crossover: (points: Points) => Crossover<Centers>;
  /** The chance that a pair is crossed. Default 0.3. */
  readonly crossoverRate: number;
  /** Default {@link relocateMutation}. */
  readonly mutate: (points: Points) => Mutation<Centers>;
  /** The chance that a child is mutated. Default 0.5. */
  readonly mutationRate: number;
  /** Iterations of c-means that each new member gets before it is judged. Default 3. */
  readonly localIterations: number;
  /** With more rows than this, members are judged on a sample of this many. Default 2,000. */
  readonly searchRows: number;
}

/** The schemas of a {@link CenterEvolution}, with its defaults. */
export function centerEvolutionShape() {
  return {
    subsets: z._default(integerSchema(1, limits.population), 4),
    populationSize: z._default(integerSchema(1, limits.population), 8),
    generations: z._default(integerSchema(0), 20),
    crossover: operatorSchema<CenterEvolution["crossover"]>(alignedCrossover),
    crossoverRate: z._default(numberSchema(0, 1), 0.3),
    mutate: operatorSchema<CenterEvolution["mutate"]>(relocateMutation),
    mutationRate: z._default(numberSchema(0, 1), 0.5),
    localIterations: z._default(integerSchema(0), 3),
    searchRows: z._default(integerSchema(10, limits.rows), 2000),
  };
}

/**
 * Half of the sample is drawn by weight and half by distance from some rough centres, since a few
 * far rows can make much of the objective (after Bachem, Lucic and Krause, 2018).
 */
function searchSample(points: Points, clusters: number, size: number, random: Random): Points {
  const draw = (importance: Float64Array) => {
    const { rows, factors } = drawRows(importance, size, random);
    return subsetPoints(
      points,
      rows,
      factors.map((factor, at) => factor * points.weights[rows[at]]),
    );
  };
  if (points.rowCount <= size) return draw(points.weights);
  const costs = new Float64Array(points.rowCount);
  forEachRow(
    points.packed,
    kMeansPlusPlus(draw(points.weights), clusters, random),
    (distances, row) => {
      costs[row] = points.weights[row] * leastOf(distances);
    },
  );
  const meanCost = sumOf(costs) / sumOf(points.weights) || 1;
  return draw(costs.map((cost, row) => cost + meanCost * points.weights[row]));
}

/** Options of {@link centerSearch}. The default fuzzifier is 2. */
export interface CenterSearchOptions extends Partial<CenterEvolution> {
  readonly clusters: number;
  readonly fuzzifier?: number;
}

/**
 * The genetic algorithm over centre vectors, minimising the c-means objective. Each first member is
 * the c-means of one subset. `random` draws the sample and deals the subsets.
 */
export function centerSearch(
  points: Points,
  options: CenterSearchOptions,
  random: Random,
): PopulationSearch<Centers> {
  const { clusters, fuzzifier } = cMeansOptionsShape();
  const schema = z.strictObject({ clusters, fuzzifier, ...centerEvolutionShape() });
  return evolveCenters(points, parseWith(schema, options, "centerSearch"), random);
}

/** {@link centerSearch} for checked settings, which may be those of a larger method. */
export function evolveCenters(
  allPoints: Points,
  settings: Required<CenterSearchOptions>,
  random: Random,
): PopulationSearch<Centers> {
  const { clusters, fuzzifier, localIterations, crossoverRate, mutationRate } = settings;
  const size = Math.max(settings.searchRows, LEAST_ROWS_EACH * clusters);
  const points = searchSample(allPoints, clusters, size, random);
  const subsets = Math.min(
    settings.subsets,
    Math.ceil(points.rowCount / (LEAST_ROWS_EACH * clusters)),
  );
  const dealt = permutation(points.rowCount, random);
  const improve = (centers: Centers) => {
    let improved = centers;
    for (let done = 0; done < localIterations; done++) {
      improved = cMeansStep(points, improved, fuzzifier).moved;
    }
    return improved;
  };
  const breed = tieredBreeding({
    crossoverRate,
    mutationRate,
    crossover: settings.crossover(points),
    mutate: settings.mutate(points),
  });
  return geneticAlgorithm<Centers>({
    goal: "minimize",
    populationSize: settings.populationSize,
    generations: settings.generations,
    create(stream, member) {
      const rows = dealt.filter((_, place) => place % subsets === member % subsets);
      const subset = subsetPoints(points, rows);
      const start = kMeansPlusPlus(subset, clusters, stream);
      return improve(runCMeans(subset, start, { ...ROUGHLY, fuzzifier }).centers);
    },
    breed: (population, context) =>
      breed(population, context).map(({ genotype }) => ({ genotype: improve(genotype) })),
    replace: steadyStateReplacement(),
    fitness: (centers) => cMeansObjective(points, centers, fuzzifier),
  });
}

/** Options of {@link geneticCMeans}. */
export interface GeneticCMeansOptions
  extends Omit<CMeansOptions, "centers">,
    Partial<CenterEvolution> {
  readonly clusters: number;
}

/**
 * `fuzzyCMeans`, started from centres that a genetic algorithm found. With many clusters c-means
 * has many local optima, and this reaches better ones than restarting it does.
 */
export function geneticCMeans(table: Table, options: GeneticCMeansOptions): CMeansResult {
  const schema = z.strictObject({ ...cMeansOptionsShape(), ...centerEvolutionShape() });
  const settings = parseWith(schema, options, "geneticCMeans");
  const points = pointsFromTable(table, options.weights);
  checkClusterCount("geneticCMeans", settings.clusters, points.rowCount);
  const random = createRandom(settings.seed);
  const search = evolveCenters(points, settings, random);
  const { genotype } = runSearch(search, { from: search.start(random) });
  return cMeansResult(table, points, genotype, settings);
}
