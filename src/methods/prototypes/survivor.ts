// The detection phase of Hassan (2013), "Implementation procedure": a population of mutated copies
// of a record shrinks to one, by how near each comes to a prototype.

import { selectAndVary } from "../../evolution/breeding.js";
import { geneMutation, twoPointCrossover } from "../../evolution/chromosomes/arrays.js";
import { geneticAlgorithm } from "../../evolution/genetic.js";
import { createRandom, restoreRandom, type Seed } from "../../evolution/random/random.js";
import { fittest } from "../../evolution/replacement.js";
import { runSearch } from "../../evolution/run.js";
import { leastOf } from "../../internal/vectors.js";
import { type Axis, addGaps, measureFrom } from "./space.js";

/** How a record's population evolves. */
export interface SurvivorSettings {
  readonly populationSize: number;
  /** How far a mutation may move a number along its axis, and its chance to change a category. */
  readonly mutationSize: number;
  readonly seed: Seed;
}

type Point = readonly number[];

/**
 * Makes a function from a record's point to the squared distances from its survivor to each
 * prototype, in an array that it reuses. Every record gets the same random numbers, so that no
 * verdict depends on another.
 */
export function survivorDistances(
  axes: readonly Axis[],
  prototypes: readonly Float64Array[],
  count: number,
  { populationSize, mutationSize, seed }: SurvivorSettings,
): (point: Point) => Float64Array {
  const stream = createRandom(seed).state();
  const ofRecord = new Float64Array(count);
  const distances = new Float64Array(count);
  let record: Point = [];

  // A copy differs from the record on few axes, so only those are measured again.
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

  return (point) => {
    record = point;
    measureFrom(axes, prototypes, point, ofRecord);
    return measure(runSearch(search, { from: search.start(restoreRandom(stream)) }).genotype);
  };
}
