// Operators on centre vectors, each made for the points that are being clustered, and their breeding.

import { type Breeding, selectAndVary } from "../../evolution/breeding.js";
import { onePointCrossover } from "../../evolution/chromosomes/arrays.js";
import { gaussianMutation } from "../../evolution/chromosomes/real-operators.js";
import { bestFirst } from "../../evolution/fitness.js";
import { rouletteSelection } from "../../evolution/selection.js";
import type { Crossover, Mutation, Selection } from "../../evolution/types.js";
import { drawWithRepeats } from "../../fitting/sampling.js";
import { checkOptions, checkRange } from "../../internal/errors.js";
import { identified, identityOf } from "../../internal/identity.js";
import { forEachRow } from "./iteration.js";
import { type Centers, type Points, packRows, pointAt } from "./points.js";

/** {@link relocateMutation} moves the least useful centre of a tournament of this size. */
const TOURNAMENT = 3;

/** The paper's crossover (3.1.4): the parents are cut between two centres, and swap their tails. */
export const tailCrossover = /* @__PURE__ */ identified(
  "tailCrossover",
  ({ dimensions }: Pick<Points, "dimensions">): Crossover<Centers> => {
    return onePointCrossover({ blockSize: dimensions });
  },
);

/** The father's centres, each put in the place of the mother's that it lies nearest to. */
function alignCenters(mother: Centers, father: Centers, dimensions: number): Centers {
  const pairs: { hers: number; his: number; distance: number }[] = [];
  forEachRow(packRows({ dimensions, values: mother }), father, (distances, hers) => {
    for (const [his, distance] of distances.entries()) pairs.push({ hers, his, distance });
  });
  const aligned = new Float64Array(father.length);
  const [filled, used] = [new Set<number>(), new Set<number>()];
  for (const { hers, his } of pairs.sort((a, b) => a.distance - b.distance)) {
    if (filled.has(hers) || used.has(his)) continue;
    filled.add(hers);
    used.add(his);
    aligned.set(pointAt({ dimensions, values: father }, his), hers * dimensions);
  }
  return aligned;
}

/**
 * {@link tailCrossover}, after the parents' centres have been paired by nearness. The order of
 * centres means nothing, so without this a child may get two centres in one cluster and none in another.
 */
export const alignedCrossover = /* @__PURE__ */ identified(
  "alignedCrossover",
  ({ dimensions }: Pick<Points, "dimensions">): Crossover<Centers> => {
    const cross = tailCrossover({ dimensions });
    return identified<Crossover<Centers>>(
      `alignedCrossover(${dimensions})`,
      (mother, father, random) => cross(mother, alignCenters(mother, father, dimensions), random),
    );
  },
);

/** The paper's mutation (3.1.5), reconstructed: noise on one coordinate, within the points' range. */
export const nudgeMutation = /* @__PURE__ */ identified(
  "nudgeMutation",
  ({ values, dimensions }: Points): Mutation<Centers> => {
    const least = new Float64Array(dimensions).fill(Infinity);
    const most = new Float64Array(dimensions).fill(-Infinity);
    values.forEach((value, at) => {
      least[at % dimensions] = Math.min(least[at % dimensions], value);
      most[at % dimensions] = Math.max(most[at % dimensions], value);
    });
    const nudge = gaussianMutation<Centers>({ low: least, high: most }, { perChromosome: 1 });
    return identified<Mutation<Centers>>("nudgeMutation()", (parent, random) => {
      const cluster = random.int(parent.length / dimensions);
      const child = parent.slice();
      child.set(
        nudge(pointAt({ dimensions, values: parent }, cluster), random),
        cluster * dimensions,
      );
      return child;
    });
  },
);

/**
 * Moves a centre that few rows would miss onto a row that is far from every centre. That is a jump
 * which c-means cannot make by itself.
 */
export const relocateMutation = /* @__PURE__ */ identified(
  "relocateMutation",
  (points: Points): Mutation<Centers> => {
    const { weights, dimensions } = points;
    return identified<Mutation<Centers>>("relocateMutation()", (parent, random) => {
      const costs = new Float64Array(points.rowCount);
      // How much further its rows would be from a centre without it.
      const usefulness = new Float64Array(parent.length / dimensions);
      forEachRow(points.packed, parent, (distances, row) => {
        let nearest = 0;
        let runnerUp = Number.MAX_VALUE;
        for (let cluster = 1; cluster < distances.length; cluster++) {
          runnerUp = Math.min(runnerUp, Math.max(distances[cluster], distances[nearest]));
          if (distances[cluster] < distances[nearest]) nearest = cluster;
        }
        costs[row] = weights[row] * distances[nearest];
        usefulness[nearest] += weights[row] * (runnerUp - distances[nearest]);
      });
      const entrants = Array.from({ length: TOURNAMENT }, () => random.int(usefulness.length));
      const spare = entrants.reduce((a, b) => (usefulness[b] < usefulness[a] ? b : a));
      const [far = 0] = drawWithRepeats(costs, 1, random).rows;
      const child = parent.slice();
      child.set(pointAt(points, far), spare * dimensions);
      return child;
    });
  },
);

/** The paper does not say how many count as the worst, nor how much more often they mutate. */
const WORST_SHARE = 0.1;
const WORST_MUTATION_FACTOR = 2;

/** Options of {@link tieredBreeding}. */
export interface TieredBreedingOptions<Genotype> {
  readonly crossover: Crossover<Genotype>;
  /** The chance that a pair is crossed. */
  readonly crossoverRate: number;
  readonly mutate: Mutation<Genotype>;
  /** The chance that a child is mutated. */
  readonly mutationRate: number;
}

/** Roulette over the paper's fitness, 1 / (1 + cost). */
const selectByCost: Selection = (costs, count, _goal, random) => {
  const fitness = Array.from(costs, (cost) => 1 / (1 + cost));
  return rouletteSelection()(fitness, count, "maximize", random);
};

/**
 * The breeding of Ye and Han (2013, 3.1.3), for costs of at least 0. The best member is left alone.
 * The worst tenth are not crossed, and mutate twice as often. The rest are picked by roulette. Only
 * children that differ from their parents are returned, so use it with `steadyStateReplacement`.
 */
export function tieredBreeding<Genotype>(
  options: TieredBreedingOptions<Genotype>,
): Breeding<Genotype> {
  checkOptions("tieredBreeding", options, ["crossover", "crossoverRate", "mutate", "mutationRate"]);
  const { crossover, crossoverRate, mutate, mutationRate } = options;
  checkRange("mutationRate", mutationRate, 0, 1);
  const breedMiddle = selectAndVary<Genotype>({
    select: selectByCost,
    crossover,
    crossoverRate,
    mutate: (parent, random) => (random.chance(mutationRate) ? mutate(parent, random) : parent),
  });
  const id = `tieredBreeding(${[crossover, mutate].map(identityOf)}, ${crossoverRate}, ${mutationRate})`;
  return identified<Breeding<Genotype>>(id, (population, context) => {
    const { goal, random } = context;
    const ranked = [...population].sort(bestFirst(goal));
    const worst = ranked.splice(-Math.ceil(WORST_SHARE * ranked.length));
    const children = ranked.length > 1 ? breedMiddle(ranked.slice(1), context) : [];
    const mutants = worst
      .filter(() => random.chance(WORST_MUTATION_FACTOR * mutationRate))
      .map(({ genotype }) => ({ genotype: mutate(genotype, random) }));
    return [...children.filter(({ fitness }) => fitness === undefined), ...mutants];
  });
}
