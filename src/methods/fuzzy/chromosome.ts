// The rule chromosome of Hassan (2013), reconstructed after Gomez and Dasgupta (2002). It is an array
// of genes, so the crossovers of arrays, such as twoPointCrossover, fit it.

import { geneMutation } from "../../evolution/chromosomes/arrays.js";
import type { MutationRate } from "../../evolution/chromosomes/sites.js";
import type { Random } from "../../evolution/random/random.js";
import type { Mutation } from "../../evolution/types.js";
import { checkInteger } from "../../internal/errors.js";
import { identified } from "../../internal/identity.js";
import { limits } from "../../internal/limits.js";
import type { FuzzyCondition, FuzzyTerm, FuzzyVariable } from "./rules.js";

/** How many of a feature's most frequent categories a gene can name. */
const MAX_CATEGORIES = 256;

/** One condition of a rule. */
export interface FuzzyGene {
  /** An index into the vocabulary's `words`. */
  readonly word: number;
  readonly negated: boolean;
  /** Whether `or` joins it to the condition before, and not `and`. */
  readonly or: boolean;
  /** An inactive gene is inherited, but is not part of the rule. So rules vary in length. */
  readonly active: boolean;
}

/** The condition part of a rule. If no gene is active, the first counts. */
export type FuzzyChromosome = readonly FuzzyGene[];

/** `feature is term`. */
export interface FuzzyWord {
  readonly feature: string;
  readonly term: FuzzyTerm;
  /** The index of its group in the vocabulary. */
  readonly group: number;
}

/** Everything that a gene can say. */
export interface FuzzyVocabulary {
  readonly words: readonly FuzzyWord[];
  /** For each feature that varies, the indices of its words. */
  readonly groups: readonly (readonly number[])[];
}

function termsOf({ feature, terms }: FuzzyVariable): readonly FuzzyTerm[] {
  if (feature.kind === "numeric") return terms;
  if (feature.kind === "presence") return [{ category: null }];
  return feature.categories.slice(0, MAX_CATEGORIES).map((category) => ({ category }));
}

/** Lists the terms of the variables. Constant ones are left out, unless there is nothing else. */
export function fuzzyVocabulary(variables: readonly FuzzyVariable[]): FuzzyVocabulary {
  checkInteger("The number of variables", variables.length, 1);
  const varying = variables.filter(
    (variable) => variable.feature.kind === "presence" || termsOf(variable).length > 1,
  );
  const words: FuzzyWord[] = [];
  const groups = (varying.length > 0 ? varying : variables).map((variable, group) =>
    termsOf(variable).map(
      (term) => words.push({ feature: variable.feature.name, term, group }) - 1,
    ),
  );
  return { words, groups };
}

/** A word of any feature. Each feature is as likely, however many words it has. */
export function randomWord({ groups }: FuzzyVocabulary, random: Random): number {
  return random.pick(random.pick(groups));
}

/** A gene with every choice made evenly. */
function randomGene(vocabulary: FuzzyVocabulary, random: Random): FuzzyGene {
  return {
    word: randomWord(vocabulary, random),
    negated: random.chance(0.5),
    or: random.chance(0.5),
    active: random.chance(0.5),
  };
}

/** Creates chromosomes of `genes` random genes. */
export function randomFuzzyChromosome(
  vocabulary: FuzzyVocabulary,
  genes: number,
): (random: Random) => FuzzyChromosome {
  checkInteger("genes", genes, 1, limits.ruleConditions);
  return (random) => Array.from({ length: genes }, () => randomGene(vocabulary, random));
}

/** The genes that make up the rule. */
export function activeGenes(chromosome: FuzzyChromosome): FuzzyChromosome {
  const active = chromosome.filter((gene) => gene.active);
  return active.length > 0 ? active : chromosome.slice(0, 1);
}

/** Each way to leave one condition out of a rule of several, with its clauses otherwise as they are. */
export function shorterChromosomes(chromosome: FuzzyChromosome): FuzzyChromosome[] {
  const places = chromosome.flatMap(({ active }, place) => (active ? place : []));
  if (places.length < 2) return [];
  return places.map((dropped, index) =>
    chromosome.map((gene, place) => {
      if (place === dropped) return { ...gene, active: false };
      const startsClause = place === places[index + 1] && chromosome[dropped].or;
      return startsClause ? { ...gene, or: true } : gene;
    }),
  );
}

/** A number for a gene's literal: its word, negated or not. */
export function literalOf({ word, negated }: FuzzyGene): number {
  return 2 * word + +negated;
}

/** A text that chromosomes share if they spell the same rule, up to order and repetition. */
export function ruleKey(chromosome: FuzzyChromosome): string {
  const genes = activeGenes(chromosome);
  if (genes.length === 1) return String(literalOf(genes[0]));
  const clauses: number[][] = [];
  for (const gene of genes) {
    if (gene.or || clauses.length === 0) clauses.push([]);
    clauses[clauses.length - 1].push(literalOf(gene));
  }
  const keys = clauses.map((clause) => [...new Set(clause)].sort().join("&"));
  return [...new Set(keys)].sort().join("|");
}

/** The term that holds just where a one-sided one does not: `at most low` for `at least medium`. */
function oppositeOf({ words, groups }: FuzzyVocabulary, { term, group }: FuzzyWord) {
  if ("category" in term || !term.rise === !term.fall) return undefined;
  const mirrored = `${term.fall} ${term.rise}`;
  return groups[group]
    .map((word) => words[word].term)
    .find((other) => "name" in other && `${other.rise} ${other.fall}` === mirrored);
}

/** The conditions that a chromosome spells, without `not` where a term says the same. */
export function decodeFuzzyChromosome(
  vocabulary: FuzzyVocabulary,
  chromosome: FuzzyChromosome,
): FuzzyCondition[] {
  return activeGenes(chromosome).map((gene, index) => {
    const word = vocabulary.words[gene.word];
    const opposite = gene.negated ? oppositeOf(vocabulary, word) : undefined;
    return {
      feature: word.feature,
      term: opposite ?? word.term,
      negated: gene.negated && !opposite,
      connective: gene.or && index > 0 ? "or" : "and",
    };
  });
}

/**
 * Changes one thing about each gene that it strikes: its feature, its term, `is` or `is not`, `and`
 * or `or`, or whether it is active. An inactive gene is drawn afresh.
 */
export function fuzzyMutation(
  vocabulary: FuzzyVocabulary,
  rate?: MutationRate,
): Mutation<FuzzyChromosome> {
  const { words, groups } = vocabulary;
  function change(gene: FuzzyGene, random: Random): FuzzyGene {
    const { word, negated, or, active } = gene;
    if (!active) {
      const fresh = randomGene(vocabulary, random);
      const isSame = fresh.word === word && fresh.negated === negated && fresh.or === or;
      return isSame ? { ...fresh, active: true } : fresh;
    }
    const part = random.int(5);
    if (part === 2) return { word, negated: !negated, or, active };
    if (part === 3) return { word, negated, or: !or, active };
    if (part === 4) return { word, negated, or, active: false };
    const other =
      part === 0 ? randomWord(vocabulary, random) : random.pick(groups[words[word].group]);
    return other === word ? change(gene, random) : { word: other, negated, or, active };
  }
  const id = `fuzzyGene(${groups.map(({ length }) => length)})`;
  return geneMutation<FuzzyChromosome>(identified(id, change), rate);
}
