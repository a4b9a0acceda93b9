// Distances between rows that mix numbers and categories, and the search for the nearest prototypes.

import type { Feature } from "../../data/encoding/features.js";
import { compress } from "../../data/encoding/inputs.js";
import { selectAndVary } from "../../evolution/breeding.js";
import { geneMutation, twoPointCrossover } from "../../evolution/chromosomes/arrays.js";
import { geneticAlgorithm } from "../../evolution/genetic.js";
import { createRandom, restoreRandom, type Seed } from "../../evolution/random/random.js";
import { fittest } from "../../evolution/replacement.js";
import { runSearch } from "../../evolution/run.js";
import { type Nearest, nearestCenter } from "../../fitting/nearest.js";
import { gather, leastOf } from "../../internal/vectors.js";

/** The training range of a numeric feature without its outliers, in its own units. */
export type AxisRange = readonly [least: number, most: number];

/** A feature as a dimension. A number's training range is 1 long, and any two categories are 1 apart. */
export interface Axis {
  readonly isNumeric: boolean;
  /** The coordinate of an encoded value. */
  place(value: number): number;
}

/** A numeric axis is compressed, for heavy tails, and ends one range beyond the training values. */
export function axisOf({ kind }: Feature, [least, most]: AxisRange): Axis {
  if (kind !== "numeric") return { isNumeric: false, place: (code) => code };
  const offset = compress(least);
  const span = compress(most) - offset || 1;
  return {
    isNumeric: true,
    place: (value) => Math.min(Math.max((compress(value) - offset) / span, -1), 2),
  };
}

/** Adds one axis's part, times `sign`, to the squared distances from `value` to many points. */
function addGaps(
  { isNumeric }: Axis,
  coordinates: Float64Array,
  value: number,
  sign: number,
  distances: Float64Array,
): void {
  if (isNumeric) {
    for (let point = 0; point < distances.length; point++) {
      const gap = coordinates[point] - value;
      distances[point] += sign * gap * gap;
    }
  } else {
    for (let point = 0; point < distances.length; point++) {
      distances[point] += sign * +(coordinates[point] !== value);
    }
  }
}

/** The squared distances from `origin` to points that are stored axis by axis. */
export function measureFrom(
  axes: readonly Axis[],
  coordinates: readonly Float64Array[],
  origin: readonly number[],
  distances: Float64Array,
): Float64Array {
  distances.fill(0);
  for (let axis = 0; axis < axes.length; axis++) {
    addGaps(axes[axis], coordinates[axis], origin[axis], 1, distances);
  }
  return distances;
}

type Point = readonly number[];

/** Finds, in each of some groups of prototypes, the one that is nearest to an encoded row. */
export type Locator = (row: Float64Array) => Nearest[];

/** The plain nearest-prototype rule. `groups` lists indices of `points`. */
export function recordLocator(
  axes: readonly Axis[],
  points: readonly Point[],
  groups: readonly number[][],
): Locator {
  const numeric = [...axes.keys()].filter((axis) => axes[axis].isNumeric);
  const categorical = [...axes.keys()].filter((axis) => !axes[axis].isNumeric);
  const searches = groups.map((members) => ({
    members,
    nearest: nearestCenter(
      members.map((at) => ({
        center: gather(points[at], numeric, new Float64Array(numeric.length)),
      })),
    ),
    codes: categorical.map((axis) => Float64Array.from(members, (at) => points[at][axis])),
    mismatches: new Float64Array(members.length),
  }));
  const point = new Float64Array(numeric.length);
  return (row) => {
    for (let at = 0; at < point.length; at++) point[at] = axes[numeric[at]].place(row[numeric[at]]);
    return searches.map(({ members, nearest, codes, mismatches }) => {
      mismatches.fill(0);
      for (let at = 0; at < codes.length; at++) {
        addGaps(axes[categorical[at]], codes[at], row[categorical[at]], 1, mismatches);
      }
      const { index, distance } = nearest(point, mismatches);
      return { index: members[index], distance };
    });
  };
}

/** How a record's population evolves. */
export interface SurvivorSettings {
  readonly populationSize: number;
  /** How far a mutation may move a number along its axis, and its chance to change a category. */
  readonly mutationSize: number;
  readonly seed: Seed;
}

/**
 * The detection phase of Hassan (2013), "Implementation procedure": a population of mutated copies of
 * a record is halved until one survives, and that one is measured. Every record gets the same random
 * numbers, so that no verdict depends on another. Stored models depend on the order of the draws.
 */
export function survivorLocator(
  axes: readonly Axis[],
  points: readonly Point[],
  groups: readonly number[][],
  { populationSize, mutationSize, seed }: SurvivorSettings,
): Locator {
  const prototypes = axes.map((_, axis) => Float64Array.from(points, (point) => point[axis]));
  const stream = createRandom(seed).state();
  const ofRecord = new Float64Array(points.length);
  const distances = new Float64Array(points.length);
  let record: Point = [];

  // A copy differs from the record on few axes, so only those are measured again, where
  // `nearestCenter` would start afresh for each of the copies.
  function measure(copy: Point): Float64Array {
    distances.set(ofRecord);
    for (let axis = 0; axis < axes.length; axis++) {
      if (copy[axis] === record[axis]) continue;
      addGaps(axes[axis], prototypes[axis], record[axis], -1, distances);
      addGaps(axes[axis], prototypes[axis], copy[axis], 1, distances);
    }
    return distances;
  }

  const mutate = geneMutation<Point>(
    (value, random, axis) => {
      if (axes[axis].isNumeric) return value + mutationSize * (2 * random.next() - 1);
      return random.chance(mutationSize) ? random.pick(prototypes[axis]) : value;
    },
    { perChromosome: 1 },
  );
  const vary = selectAndVary({ crossover: twoPointCrossover<Point>(), crossoverRate: 0.5, mutate });
  const search = geneticAlgorithm<Point>({
    goal: "minimize",
    populationSize,
    generations: 31 - Math.clz32(populationSize),
    create: (random, index) => (index === 0 ? record : mutate(record, random)),
    fitness: (copy) => leastOf(measure(copy)),
    breed: (members, context) => vary(fittest(members, members.length >> 1, "minimize"), context),
    replace: (parents, children) => fittest(parents.concat(children), children.length, "minimize"),
  });

  return (row) => {
    record = axes.map((axis, at) => axis.place(row[at]));
    measureFrom(axes, prototypes, record, ofRecord);
    measure(runSearch(search, { from: search.start(restoreRandom(stream)) }).genotype);
    return groups.map((members) => {
      const index = members.reduce((best, at) => (distances[at] < distances[best] ? at : best));
      // Rounding can take the square of no distance just below 0.
      return { index, distance: Math.max(distances[index], 0) };
    });
  };
}
