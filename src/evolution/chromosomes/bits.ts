import {
  checkInteger,
  checkOptions,
  checkRange,
  InputError,
  showValue,
} from "../../internal/errors.js";
import { limits } from "../../internal/limits.js";
import type { Random } from "../random/random.js";
import { checkLength } from "./sites.js";

/**
 * Bits, packed 32 to a word. The words are a plain array, which is several times quicker to copy
 * than a short typed one.
 */
export interface BitChromosome {
  readonly length: number;
  /** Signed 32-bit integers. Bit i is bit i mod 32 of word ⌊i / 32⌋, and spare bits are 0. */
  readonly words: readonly number[];
}

function packBits(length: number, isSet: (index: number) => boolean): BitChromosome {
  const words = Array.from({ length: Math.ceil(length / 32) }, () => 0);
  for (let index = 0; index < length; index++) words[index >>> 5] |= +isSet(index) << index;
  return { length, words };
}

/**
 * Packs 0s and 1s, or Booleans, into a chromosome.
 *
 * @example
 * countOnes(bitsFrom([1, 0, 1])); // 2
 */
export function bitsFrom(values: ArrayLike<number | boolean>): BitChromosome {
  checkInteger("length", values.length, 0, limits.genes);
  return packBits(values.length, (index) => {
    const value = values[index];
    if (typeof value === "boolean" || value === 0 || value === 1) return Boolean(value);
    throw new InputError(`Bit ${index} must be 0, 1 or a Boolean, but is ${showValue(value)}`);
  });
}

/** Creates chromosomes in which each bit is 1 with chance `density` (default 0.5). */
export function randomBits(
  length: number,
  options: { readonly density?: number } = {},
): (random: Random) => BitChromosome {
  checkOptions("randomBits", options, ["density"]);
  const { density = 0.5 } = options;
  checkInteger("length", length, 0, limits.genes);
  checkRange("density", density, 0, 1);
  if (density !== 0.5) return (random) => packBits(length, () => random.chance(density));
  // One draw holds 32 fair bits.
  return (random) => {
    const words: number[] = [];
    for (let rest = length; rest > 0; rest -= 32) {
      words.push((random.next() * 2 ** Math.min(rest, 32)) | 0);
    }
    return { length, words };
  };
}

/** Whether the bit at `index`, counted from 0, is 1. */
export function hasBit({ words }: BitChromosome, index: number): boolean {
  return ((words[index >>> 5] >>> index) & 1) === 1;
}

/** How many bits of a 32-bit word are 1, by adding neighbouring fields in parallel. */
export function countWordOnes(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** The place of the lowest 1 in a 32-bit word that has one. `word & (word - 1)` clears it. */
export function lowestOne(word: number): number {
  return 31 - Math.clz32(word & -word);
}

/** How many bits are 1. */
export function countOnes({ words }: BitChromosome): number {
  let ones = 0;
  for (let word = 0; word < words.length; word++) ones += countWordOnes(words[word]);
  return ones;
}

/** In how many bits two chromosomes of one length differ. */
export function hammingDistance(a: BitChromosome, b: BitChromosome): number {
  checkLength(b, a.length);
  let differences = 0;
  for (let word = 0; word < a.words.length; word++) {
    differences += countWordOnes(a.words[word] ^ b.words[word]);
  }
  return differences;
}

/** The indices of the bits that are 1, in order. */
export function indicesOfOnes({ words }: BitChromosome): number[] {
  const indices: number[] = [];
  for (let word = 0; word < words.length; word++) {
    for (let rest = words[word]; rest !== 0; rest &= rest - 1) {
      indices.push(32 * word + lowestOne(rest));
    }
  }
  return indices;
}

/** Whether a value is a well-formed bit chromosome, and of this `length` if one is given. */
export function isBitChromosome(value: unknown, length?: number): value is BitChromosome {
  const bits: BitChromosome = Object(value);
  return (
    Number.isInteger(bits.length) &&
    bits.length === (length ?? bits.length) &&
    Array.isArray(bits.words) &&
    bits.words.length === Math.ceil(bits.length / 32) &&
    bits.words.every((word) => word === (word | 0)) &&
    (bits.length % 32 === 0 || bits.words[bits.length >>> 5] >>> bits.length === 0)
  );
}
