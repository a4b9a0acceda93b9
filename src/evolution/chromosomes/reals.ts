import { checkInteger, checkRange, InputError, showValue } from "../../internal/errors.js";
import { limits } from "../../internal/limits.js";
import type { Random } from "../random/random.js";

/**
 * Real genes, each within its {@link RealBounds}. A plain array is several times quicker to copy
 * than a short typed one.
 */
export type RealChromosome = readonly number[];

/** What the real operators work on. They return the sort of array that they are given. */
export type RealGenes = RealChromosome | Float64Array;

/** The least and the greatest value of each gene. Make them with {@link realBounds}. */
export interface RealBounds {
  readonly low: Float64Array;
  readonly high: Float64Array;
}

/** Beyond this, the operators' sums and differences could overflow. */
const LARGEST_BOUND = 1e300;

function boundOfEachGene(name: string, bound: number | ArrayLike<number>, length: number) {
  if (typeof bound !== "number" && bound?.length !== length) {
    throw new InputError(`${name} must be one number, or one for each of the ${length} genes`);
  }
  return Float64Array.from({ length }, (_, gene) => {
    const value = typeof bound === "number" ? bound : bound[gene];
    checkRange(`${name}[${gene}]`, value, -LARGEST_BOUND, LARGEST_BOUND);
    return value;
  });
}

/**
 * Bounds for `length` genes. `low` and `high` are each one number for all, or one for each gene.
 *
 * @example
 * const bounds = realBounds(30, -5.12, 5.12);
 */
export function realBounds(
  length: number,
  low: number | ArrayLike<number>,
  high: number | ArrayLike<number>,
): RealBounds {
  checkInteger("length", length, 1, limits.genes);
  const bounds = {
    low: boundOfEachGene("low", low, length),
    high: boundOfEachGene("high", high, length),
  };
  for (let gene = 0; gene < length; gene++) {
    checkRange(`high[${gene}]`, bounds.high[gene], bounds.low[gene]);
  }
  return bounds;
}

function checkBounds(bounds: RealBounds): void {
  if (bounds?.low?.length > 0) return;
  throw new InputError(`Expected bounds from realBounds, but got ${showValue(bounds)}`);
}

/** The nearest value to `value` that a gene may take. */
export function clampGene({ low, high }: RealBounds, gene: number, value: number): number {
  return Math.min(Math.max(value, low[gene]), high[gene]);
}

/** A value drawn evenly from a gene's range. */
export function drawGene(bounds: RealBounds, gene: number, random: Random): number {
  const { low, high } = bounds;
  return clampGene(bounds, gene, low[gene] + random.next() * (high[gene] - low[gene]));
}

/** Creates chromosomes spread evenly within the bounds. */
export function randomReals(bounds: RealBounds): (random: Random) => RealChromosome {
  checkBounds(bounds);
  const low = Array.from(bounds.low);
  return (random) => low.map((_, gene) => drawGene(bounds, gene, random));
}

/** Whether a value is a real chromosome with a gene within each of the bounds. */
export function isRealChromosome(
  value: unknown,
  { low, high }: RealBounds,
): value is RealChromosome {
  return (
    Array.isArray(value) &&
    value.length === low.length &&
    value.every(
      (gene, index) => typeof gene === "number" && gene >= low[index] && gene <= high[index],
    )
  );
}

/** `base ** exponent` for a base of at least 0, but for the last bits, in half the time. */
export function power(base: number, exponent: number): number {
  return Math.exp(exponent * Math.log(base));
}

/** Bounds as text, for an operator's identity. Throws if they are not bounds. */
export function boundsId(bounds: RealBounds): string {
  checkBounds(bounds);
  return `[${bounds.low}] to [${bounds.high}]`;
}
