// Where operators act: the genes that a mutation changes, and the cuts of a crossover.
// A cut at i lies just before gene i.
import { checkRange, InputError } from "../../internal/errors.js";
import type { Random } from "../random/random.js";

/**
 * How often a mutation strikes. Papers mean either by "mutation rate", so it is always stated. With
 * neither, each gene changes with chance 1 / length.
 */
export type MutationRate =
  | {
      /** The chance of each gene, independently. */
      readonly perGene?: number;
      readonly perChromosome?: undefined;
    }
  | {
      /** The chance that a chromosome has one gene changed. */
      readonly perChromosome: number;
      readonly perGene?: undefined;
    };

/** Chooses the genes that a mutation changes. */
export interface MutationSites {
  /** The rate as text, for the mutation's identity. */
  readonly id: string;
  /** The first gene to change after gene `previous`, which starts at −1. `length` or more if none. */
  next(previous: number, length: number, random: Random): number;
}

/** The options that make a {@link MutationRate}. */
export const RATE_OPTIONS = ["perGene", "perChromosome"] as const;

/** Checks a rate, and returns its way to choose genes. */
export function mutationSites({ perGene, perChromosome }: MutationRate): MutationSites {
  if (perGene !== undefined && perChromosome !== undefined) {
    throw new InputError("A mutation rate is either { perGene } or { perChromosome }");
  }
  if (perChromosome !== undefined) {
    checkRange("perChromosome", perChromosome, 0, 1);
    return {
      id: `perChromosome ${perChromosome}`,
      next: (previous, length, random) =>
        previous < 0 && random.chance(perChromosome) ? random.int(length) : length,
    };
  }
  if (perGene !== undefined) checkRange("perGene", perGene, 0, 1);
  return {
    id: `perGene ${perGene ?? "1/length"}`,
    // The gaps between changes are geometric, so one draw skips all the genes that stay.
    next: (previous, length, random) =>
      perGene === 0
        ? length
        : previous +
          1 +
          Math.floor(Math.log(1 - random.next()) / Math.log1p(-(perGene ?? 1 / length))),
  };
}

/** A cut with genes on both sides of it, or at the end if there are too few for that. */
export function oneCut(length: number, random: Random): number {
  return length < 2 ? length : 1 + random.int(length - 1);
}

/** Two different cuts, in order. They enclose at least one gene, but never the first. */
export function twoCuts(length: number, random: Random): [number, number] {
  if (length < 2) return [length, length];
  const first = 1 + random.int(length);
  const second = 1 + random.int(length - 1);
  return second < first ? [second, first] : [first, second + 1];
}

/** Throws unless a chromosome has as many genes as its mate or its bounds. */
export function checkLength(chromosome: { readonly length: number }, length: number): void {
  if (chromosome.length === length) return;
  throw new InputError(`Expected a chromosome of ${length} genes, but it has ${chromosome.length}`);
}
