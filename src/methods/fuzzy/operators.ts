// Chromosomes are arrays of genes, so the crossovers of arrays, such as twoPointCrossover, fit them.
import { geneMutation } from "../../evolution/chromosomes/arrays.js";
import type { MutationRate } from "../../evolution/chromosomes/rate.js";
import type { Random } from "../../evolution/random/random.js";
import type { Mutation } from "../../evolution/types.js";
import { identified } from "../../internal/identity.js";
import {
  type FuzzyChromosome,
  type FuzzyGene,
  type FuzzyVocabulary,
  randomGene,
  randomWord,
} from "./genotype.js";

/**
 * Changes one thing about each gene that it strikes: its feature, its term, `is` or `is not`, `and`
 * or `or`, or whether it is active. An inactive gene is drawn afresh.
 */
export function fuzzyMutation(
  vocabulary: FuzzyVocabulary,
  rate?: MutationRate,
): Mutation<FuzzyChromosome> {
  const { words, groups } = vocabulary;
  function change({ word, negated, or, active }: FuzzyGene, random: Random): FuzzyGene {
    if (!active) return randomGene(vocabulary, random);
    switch (random.int(5)) {
      case 0:
        return { word: randomWord(vocabulary, random), negated, or, active };
      case 1:
        return { word: random.pick(groups[words[word].group]), negated, or, active };
      case 2:
        return { word, negated: !negated, or, active };
      case 3:
        return { word, negated, or: !or, active };
      default:
        return { word, negated, or, active: false };
    }
  }
  const id = `fuzzyGene(${groups.map(({ length }) => length)})`;
  return geneMutation<FuzzyChromosome>(identified(id, change), rate);
}
