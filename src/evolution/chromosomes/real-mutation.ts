import { checkRange } from "../../internal/errors.js";
import { identified, identityOf } from "../../internal/identity.js";
import type { Random } from "../random/random.js";
import type { Mutation } from "../types.js";
import { geneMutation } from "./arrays.js";
import { checkLength } from "./length.js";
import type { MutationRate } from "./rate.js";
import {
  boundsId,
  clampGene,
  drawGene,
  power,
  type RealBounds,
  type RealChromosome,
  type RealGenes,
} from "./reals.js";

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
  rate?: MutationRate,
): Mutation<Genes> {
  const change: GeneChange = (_, random, gene) => drawGene(bounds, gene, random);
  return realMutation("reset()", bounds, change, rate);
}
