// Operators for any genotype that is an array or a typed array of genes.

import { checkInteger, checkOptions, checkRange } from "../../internal/errors.js";
import { identified, identityOf } from "../../internal/identity.js";
import type { Random } from "../random/random.js";
import type { Crossover, Mutation } from "../types.js";
import { type MutationRate, mutationSites, oneCut, RATE_OPTIONS, twoCuts } from "./sites.js";

/** An array or a typed array. Genes that are objects are shared by copies, so never change one. */
export interface GeneArray extends ArrayLike<unknown> {
  /** A copy that may be written to. */
  slice(): { [index: number]: unknown };
}

/** Options of the crossovers of arrays. */
export interface ArrayCrossoverOptions {
  /** Genes in each block that stays together, such as the coordinates of a point. Default 1. */
  readonly blockSize?: number;
}

/** A copy, of the same sort of array, that may be written to. */
export function copyGenes<Genes extends GeneArray>(genes: Genes) {
  return genes.slice() as Genes & { [index: number]: Genes[number] };
}

/** Copies both parents, and swaps each block that they both have if `swaps` says so. */
function swapBlocks<Genes extends GeneArray>(
  mother: Genes,
  father: Genes,
  blockSize: number,
  swaps: (block: number) => boolean,
): [Genes, Genes] {
  const daughter = copyGenes(mother);
  const son = copyGenes(father);
  const blocks = sharedBlocks(mother, father, blockSize);
  for (let block = 0; block < blocks; block++) {
    if (!swaps(block)) continue;
    for (let gene = block * blockSize; gene < (block + 1) * blockSize; gene++) {
      daughter[gene] = father[gene];
      son[gene] = mother[gene];
    }
  }
  return [daughter, son];
}

function sharedBlocks(mother: GeneArray, father: GeneArray, blockSize: number): number {
  return Math.floor(Math.min(mother.length, father.length) / blockSize);
}

/** Cuts both parents at one place, and swaps their tails. They may differ in length. */
export function onePointCrossover<Genes extends GeneArray>(
  options: ArrayCrossoverOptions = {},
): Crossover<Genes> {
  checkOptions("onePointCrossover", options, ["blockSize"]);
  const { blockSize = 1 } = options;
  checkInteger("blockSize", blockSize, 1);
  const id = `onePointCrossover(${blockSize})`;
  return identified<Crossover<Genes>>(id, (mother, father, random) => {
    const cut = oneCut(sharedBlocks(mother, father, blockSize), random);
    // Swapping the heads gives the same children, and leaves each tail its length.
    return swapBlocks(father, mother, blockSize, (block) => block < cut);
  });
}

/** Cuts both parents at two places, and swaps what lies between. They may differ in length. */
export function twoPointCrossover<Genes extends GeneArray>(
  options: ArrayCrossoverOptions = {},
): Crossover<Genes> {
  checkOptions("twoPointCrossover", options, ["blockSize"]);
  const { blockSize = 1 } = options;
  checkInteger("blockSize", blockSize, 1);
  const id = `twoPointCrossover(${blockSize})`;
  return identified<Crossover<Genes>>(id, (mother, father, random) => {
    const [start, end] = twoCuts(sharedBlocks(mother, father, blockSize), random);
    return swapBlocks(mother, father, blockSize, (block) => block >= start && block < end);
  });
}

/** Swaps each gene with chance `swapRate` (default 0.5). The parents may differ in length. */
export function uniformCrossover<Genes extends GeneArray>(
  options: ArrayCrossoverOptions & { readonly swapRate?: number } = {},
): Crossover<Genes> {
  checkOptions("uniformCrossover", options, ["blockSize", "swapRate"]);
  const { blockSize = 1, swapRate = 0.5 } = options;
  checkInteger("blockSize", blockSize, 1);
  checkRange("swapRate", swapRate, 0, 1);
  const id = `uniformCrossover(${blockSize}, ${swapRate})`;
  return identified<Crossover<Genes>>(id, (mother, father, random) =>
    swapBlocks(mother, father, blockSize, () => random.chance(swapRate)),
  );
}

/**
 * Makes a mutation of arrays from a change to one gene. It copies the parent only if it strikes.
 *
 * @example
 * const reroll = geneMutation<number[]>((_, random) => 1 + random.int(6), { perGene: 0.1 });
 */
export function geneMutation<Genes extends GeneArray>(
  change: (gene: Genes[number], random: Random, index: number) => Genes[number],
  rate: MutationRate = {},
): Mutation<Genes> {
  checkOptions("geneMutation", rate, RATE_OPTIONS);
  const { id, next } = mutationSites(rate);
  return identified<Mutation<Genes>>(
    `geneMutation(${identityOf(change)}, ${id})`,
    (parent, random) => {
      const { length } = parent;
      let gene = next(-1, length, random);
      if (!(gene < length)) return parent;
      const child = copyGenes(parent);
      for (; gene < length; gene = next(gene, length, random)) {
        child[gene] = change(parent[gene], random, gene);
      }
      return child;
    },
  );
}
