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

/** Checks a rate, and returns its way to choose genes. */
export function mutationSites(rate: MutationRate): MutationSites {
  if (
    typeof rate !== "object" ||
    (rate.perGene !== undefined && rate.perChromosome !== undefined)
  ) {
    throw new InputError("A mutation rate is either { perGene } or { perChromosome }");
  }
  const { perGene, perChromosome, ...others } = rate;
  const [unknown] = Object.keys(others);
  if (unknown !== undefined) {
    throw new InputError(
      `A mutation has no option "${unknown}": its rate is perGene or perChromosome`,
    );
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
