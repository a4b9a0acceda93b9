import { checkOptions, checkRange } from "../../internal/errors.js";
import { identified, identityOf } from "../../internal/identity.js";
import type { Random } from "../random/random.js";
import type { Crossover, Mutation } from "../types.js";
import { copyGenes, geneMutation } from "./arrays.js";
import {
  boundsId,
  clampGene,
  drawGene,
  power,
  type RealBounds,
  type RealChromosome,
  type RealGenes,
} from "./reals.js";
import { checkLength, type MutationRate, RATE_OPTIONS } from "./sites.js";

type GeneChange = (value: number, random: Random, gene: number) => number;

function realMutation<Genes extends RealGenes>(
  name: string,
  bounds: RealBounds,
  change: GeneChange,
  rate?: MutationRate,
) {
  const mutate = geneMutation<Genes>(identified(name, change), rate);
  const id = `${identityOf(mutate)} in ${boundsId(bounds)}`;
  return identified<Mutation<Genes>>(id, (parent, random) => {
    checkLength(parent, bounds.low.length);
    return mutate(parent, random);
  });
}

/**
 * Adds normal noise to genes, and clamps them to their bounds. `spread` is its standard deviation,
 * as a share of the gene's range (default 0.1).
 */
export function gaussianMutation<Genes extends RealGenes = RealChromosome>(
  bounds: RealBounds,
  options: MutationRate & { readonly spread?: number } = {},
): Mutation<Genes> {
  checkOptions("gaussianMutation", options, ["spread", ...RATE_OPTIONS]);
  const { spread = 0.1, ...rate } = options;
  checkRange("spread", spread, 0, 1000);
  const { low, high } = bounds;
  const change: GeneChange = (value, random, gene) =>
    clampGene(bounds, gene, value + random.normal() * spread * (high[gene] - low[gene]));
  return realMutation(`gaussian(${spread})`, bounds, change, rate);
}

/**
 * Deb's bounded polynomial mutation, as in NSGA-II. The larger `eta` is (default 20), the nearer a
 * gene stays to its old value.
 */
export function polynomialMutation<Genes extends RealGenes = RealChromosome>(
  bounds: RealBounds,
  options: MutationRate & { readonly eta?: number } = {},
): Mutation<Genes> {
  checkOptions("polynomialMutation", options, ["eta", ...RATE_OPTIONS]);
  const { eta = 20, ...rate } = options;
  checkRange("eta", eta, 0, 1000);
  const { low, high } = bounds;
  const change: GeneChange = (value, random, gene) => {
    const range = high[gene] - low[gene];
    if (range === 0) return low[gene];
    const draw = random.next();
    const down = draw < 0.5;
    const room = (down ? value - low[gene] : high[gene] - value) / range;
    const weight = 2 * (down ? draw : 1 - draw);
    const step = 1 - power(weight + (1 - weight) * power(1 - room, eta + 1), 1 / (eta + 1));
    return clampGene(bounds, gene, value + (down ? -step : step) * range);
  };
  return realMutation(`polynomial(${eta})`, bounds, change, rate);
}

/** Draws genes afresh, evenly within their bounds. */
export function resetMutation<Genes extends RealGenes = RealChromosome>(
  bounds: RealBounds,
  rate: MutationRate = {},
): Mutation<Genes> {
  checkOptions("resetMutation", rate, RATE_OPTIONS);
  const change: GeneChange = (_, random, gene) => drawGene(bounds, gene, random);
  return realMutation("reset()", bounds, change, rate);
}

/**
 * BLX-α (Eshelman and Schaffer, 1993): each gene of each child is drawn evenly from the parents'
 * interval, widened on both sides by `alpha` times its width (default 0.5), and clamped.
 */
export function blendCrossover<Genes extends RealGenes = RealChromosome>(
  bounds: RealBounds,
  options: { readonly alpha?: number } = {},
): Crossover<Genes> {
  checkOptions("blendCrossover", options, ["alpha"]);
  const { alpha = 0.5 } = options;
  checkRange("alpha", alpha, 0, 1000);
  const id = `blendCrossover(${alpha}, ${boundsId(bounds)})`;
  return identified<Crossover<Genes>>(id, (mother, father, random) => {
    checkLength(mother, bounds.low.length);
    checkLength(father, bounds.low.length);
    const children = [copyGenes(mother), copyGenes(father)] as const;
    for (const child of children) {
      for (let gene = 0; gene < child.length; gene++) {
        const along = random.next() * (1 + 2 * alpha) - alpha;
        child[gene] = clampGene(bounds, gene, mother[gene] + along * (father[gene] - mother[gene]));
      }
    }
    return children;
  });
}

/** How far a child lies from the parents' mean, in half-gaps, given `room` gaps to its bound. */
function spreadFactor(room: number, draw: number, eta: number): number {
  const beyondBound = room === Infinity ? 0 : power(1 + 2 * room, -(eta + 1));
  const scaled = draw * (2 - beyondBound);
  return power(scaled <= 1 ? scaled : 1 / (2 - scaled), 1 / (eta + 1));
}

/**
 * Bounded simulated binary crossover (Deb and Agrawal, 1995), as in NSGA-II: each gene is crossed
 * with chance ½. The larger `eta` is (default 15), the nearer children stay to their parents.
 */
export function simulatedBinaryCrossover<Genes extends RealGenes = RealChromosome>(
  bounds: RealBounds,
  options: { readonly eta?: number } = {},
): Crossover<Genes> {
  checkOptions("simulatedBinaryCrossover", options, ["eta"]);
  const { eta = 15 } = options;
  checkRange("eta", eta, 0, 1000);
  const { low, high } = bounds;
  // With this much room, the chance of passing a bound is too small for a draw to tell.
  const ampleRoom = (2 ** (32 / (eta + 1)) - 1) / 2;
  const id = `simulatedBinaryCrossover(${eta}, ${boundsId(bounds)})`;
  return identified<Crossover<Genes>>(id, (mother, father, random) => {
    checkLength(mother, bounds.low.length);
    checkLength(father, bounds.low.length);
    const daughter = copyGenes(mother);
    const son = copyGenes(father);
    for (let gene = 0; gene < mother.length; gene++) {
      if (mother[gene] === father[gene] || random.chance(0.5)) continue;
      const lesser = Math.min(mother[gene], father[gene]);
      const greater = Math.max(mother[gene], father[gene]);
      const gap = greater - lesser;
      const draw = random.next();
      const roomBelow = (lesser - low[gene]) / gap;
      const roomAbove = (high[gene] - greater) / gap;
      const isFree = roomBelow > ampleRoom && roomAbove > ampleRoom;
      const below = gap * spreadFactor(isFree ? Infinity : roomBelow, draw, eta);
      const above = isFree ? below : gap * spreadFactor(roomAbove, draw, eta);
      const swap = random.chance(0.5);
      (swap ? son : daughter)[gene] = clampGene(bounds, gene, (lesser + greater - below) / 2);
      (swap ? daughter : son)[gene] = clampGene(bounds, gene, (lesser + greater + above) / 2);
    }
    return [daughter, son];
  });
}
