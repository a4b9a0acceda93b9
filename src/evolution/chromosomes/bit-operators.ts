import { checkOptions, type NoOptions } from "../../internal/errors.js";
import { identified } from "../../internal/identity.js";
import type { Crossover, Mutation } from "../types.js";
import type { BitChromosome } from "./bits.js";
import {
  checkLength,
  type MutationRate,
  mutationSites,
  oneCut,
  RATE_OPTIONS,
  twoCuts,
} from "./sites.js";

/** Flips bits. By default each flips with chance 1 / length. */
export function bitFlipMutation(rate: MutationRate = {}): Mutation<BitChromosome> {
  checkOptions("bitFlipMutation", rate, RATE_OPTIONS);
  const { id, next } = mutationSites(rate);
  return identified<Mutation<BitChromosome>>(`bitFlipMutation(${id})`, (parent, random) => {
    const { length } = parent;
    let bit = next(-1, length, random);
    if (!(bit < length)) return parent;
    const words = parent.words.slice();
    for (; bit < length; bit = next(bit, length, random)) words[bit >>> 5] ^= 1 << bit;
    return { length, words };
  });
}

/** The bits of a word that lie before bit `cut` of the chromosome. */
function maskBefore(cut: number, word: number): number {
  const whole = cut >>> 5;
  return word < whole ? -1 : word > whole ? 0 : ~(-1 << cut);
}

/**
 * Swaps bits `start` up to `end`. Parents that agree inside that range, or outside it, would only be
 * copied, so they are returned themselves and keep their fitness. Late in a run that is most pairs.
 */
function swapRange(
  mother: BitChromosome,
  father: BitChromosome,
  start: number,
  end: number,
): [BitChromosome, BitChromosome] {
  const { length, words } = mother;
  checkLength(father, length);
  let inside = 0;
  let outside = 0;
  for (let word = 0; word < words.length && (inside === 0 || outside === 0); word++) {
    const differences = words[word] ^ father.words[word];
    if (differences === 0) continue;
    const range = maskBefore(end, word) & ~maskBefore(start, word);
    inside |= differences & range;
    outside |= differences & ~range;
  }
  if (inside === 0 || outside === 0) return [mother, father];
  const daughter = words.slice();
  const son = father.words.slice();
  for (let word = start >>> 5; 32 * word < end; word++) {
    const flips = (daughter[word] ^ son[word]) & maskBefore(end, word) & ~maskBefore(start, word);
    daughter[word] ^= flips;
    son[word] ^= flips;
  }
  return [
    { length, words: daughter },
    { length, words: son },
  ];
}

/** Cuts both parents at one place, and swaps their tails. */
export function onePointBitCrossover(options: NoOptions = {}): Crossover<BitChromosome> {
  checkOptions("onePointBitCrossover", options, []);
  return identified<Crossover<BitChromosome>>("onePointBitCrossover()", (mother, father, random) =>
    swapRange(mother, father, oneCut(mother.length, random), mother.length),
  );
}

/** Cuts both parents at two places, and swaps what lies between. */
export function twoPointBitCrossover(options: NoOptions = {}): Crossover<BitChromosome> {
  checkOptions("twoPointBitCrossover", options, []);
  return identified<Crossover<BitChromosome>>("twoPointBitCrossover()", (mother, father, random) =>
    swapRange(mother, father, ...twoCuts(mother.length, random)),
  );
}

/** Swaps each bit with chance ½. */
export function uniformBitCrossover(options: NoOptions = {}): Crossover<BitChromosome> {
  checkOptions("uniformBitCrossover", options, []);
  return identified<Crossover<BitChromosome>>("uniformBitCrossover()", (mother, father, random) => {
    const { length } = mother;
    checkLength(father, length);
    const daughter = mother.words.slice();
    const son = father.words.slice();
    for (let word = 0; word < daughter.length; word++) {
      const flips = (daughter[word] ^ son[word]) & (random.next() * 2 ** 32);
      daughter[word] ^= flips;
      son[word] ^= flips;
    }
    return [
      { length, words: daughter },
      { length, words: son },
    ];
  });
}
