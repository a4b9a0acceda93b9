import {
  createRandom,
  decodeFuzzyChromosome,
  type FuzzyChromosome,
  fuzzyConfusion,
  fuzzyMutation,
  netGainFitness,
  randomFuzzyChromosome,
  recordAt,
  supportConfidenceFitness,
  twoPointCrossover,
  weightedRuleFitness,
} from "evo-ids";
import { checkCrossoverLaws, checkMutationLaws, fuzzyChromosomeArbitrary } from "evo-ids/testing";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { classCosts } from "../../src/detector/metrics/classes.js";
import { sumOf } from "../../src/internal/vectors.js";
import { geneCuts, sampledConfusion, sampleLoss } from "../../src/methods/fuzzy/alpha-cuts.js";
import { ruleConfusions } from "../../src/methods/fuzzy/best-rules.js";
import { ruleKey, shorterChromosomes } from "../../src/methods/fuzzy/chromosome.js";
import { WRONG_NAME_COST } from "../../src/methods/fuzzy/classes.js";
import { gainsByWeight, lossTerms, strengthsOf, termLosses } from "../../src/methods/fuzzy/loss.js";
import { clausesOf, fuzzyConditionText } from "../../src/methods/fuzzy/rules.js";
import { plainTruth, smallProblem, traffic } from "./support.js";

const problem = smallProblem();
const { rows, vocabulary } = problem;
const genotypes = fuzzyChromosomeArbitrary(vocabulary, 6);
const decode = (chromosome: FuzzyChromosome) => decodeFuzzyChromosome(vocabulary, chromosome);

describe("the rule chromosome", () => {
  const isValid = (child: FuzzyChromosome) =>
    child.length === 6 && child.every(({ word }) => word in vocabulary.words);

  test("its operators obey the laws", () => {
    checkMutationLaws(fuzzyMutation(vocabulary, { perGene: 0.5 }), { genotypes, isValid });
    checkCrossoverLaws(twoPointCrossover<FuzzyChromosome>(), { genotypes, isValid });
  });

  test("a mutation changes each gene that it strikes", () => {
    const mutate = fuzzyMutation(vocabulary, { perGene: 1 });
    fc.assert(
      fc.property(genotypes, fc.nat(), (parent, seed) => {
        const child = mutate(parent, createRandom(seed));
        for (const [at, gene] of parent.entries()) expect(child[at]).not.toEqual(gene);
      }),
    );
  });

  test("its truth is that of its genes, read plainly", () => {
    const { table } = traffic(150);
    const records = Array.from({ length: table.rowCount }, (_, row) => recordAt(table, row));
    fc.assert(
      fc.property(genotypes, (chromosome) => {
        const active = chromosome.filter((gene) => gene.active);
        const spelt = (active.length > 0 ? active : [chromosome[0]]).map(
          ({ word, negated, or }) => ({
            ...vocabulary.words[word],
            negated,
            connective: or ? ("or" as const) : ("and" as const),
          }),
        );
        const truths = problem.truths(decode(chromosome));
        const gaps = records.map((record, row) =>
          Math.abs(plainTruth(spelt, record) - truths[row]),
        );
        expect(Math.max(...gaps)).toBeLessThan(1e-12);
      }),
    );
  });

  test("its key ignores order and repetition, but not connectives", () => {
    const gene = (word: number, or = false) => ({ word, or, negated: false, active: true });
    expect(ruleKey([gene(1), gene(2), gene(3, true)])).toBe(
      ruleKey([gene(3), gene(2, true), gene(1), gene(2)]),
    );
    expect(ruleKey([gene(1), gene(2)])).not.toBe(ruleKey([gene(1), gene(2, true)]));
  });

  test("dropping a condition leaves the others in their clauses", () => {
    const gene = (word: number, or = false) => ({ word, or, negated: false, active: true });
    const clauses = (chromosome: FuzzyChromosome) =>
      clausesOf(decode(chromosome)).map((clause) => clause.map(fuzzyConditionText));
    const whole = [gene(0), gene(1, true), gene(2)];
    const [[a], [b, c]] = clauses(whole);
    expect(shorterChromosomes(whole).map(clauses)).toEqual([[[b, c]], [[a], [c]], [[a], [b]]]);
  });
});

describe("fitness", () => {
  const confusion = fuzzyConfusion([1, 1, 0, 0], [1, 0.5, 0.25, 0], [1, 2, 4, 1]);

  test("follows from the fuzzy confusion matrix", () => {
    expect(confusion).toEqual({
      truePositives: 2,
      falseNegatives: 1,
      falsePositives: 1,
      trueNegatives: 4,
    });
    expect(weightedRuleFitness()(confusion, 0.2)).toBeCloseTo(
      0.2 * (2 / 3) + 0.5 * 0.8 + 0.3 * 0.8,
    );
    expect(supportConfidenceFitness()(confusion, 0.2)).toBeCloseTo(0.2 * (2 / 8) + 0.8 * (2 / 3));
    expect(netGainFitness({ brevity: 0.1 })(confusion, 0.5)).toBeCloseTo(1 / 3 - 0.05);
  });

  test("refuses a weight that it does not have", () => {
    for (const make of [weightedRuleFitness, supportConfidenceFitness, netGainFitness]) {
      expect(() => make({ length: 1 } as never)).toThrow(/no option "length"/);
    }
  });

  test("the paper's weights prefer a short rule that never fires to a long perfect one", () => {
    expect(weightedRuleFitness()(fuzzyConfusion([1, 0], [0, 0]), 0.1)).toBeCloseTo(0.77);
    expect(weightedRuleFitness()(fuzzyConfusion([1, 0], [1, 0]), 0.8)).toBeCloseTo(0.76);
  });

  test("counts on merged rows are those on all rows", () => {
    const confusions = ruleConfusions(problem, [0, 2]);
    fc.assert(
      fc.property(genotypes, (chromosome) => {
        const targets = rows.classes.map((actual) => +(actual === 2));
        const plain = fuzzyConfusion(targets, problem.truths(decode(chromosome)), rows.weights);
        const counted = Object.values(confusions(chromosome)[1]);
        expect(counted).toEqual(Object.values(plain).map((count) => expect.closeTo(count, 9)));
      }),
    );
  });
});

describe("the loss of a rule base", () => {
  const terms = lossTerms(rows, classCosts(rows.classNames, undefined, WRONG_NAME_COST));
  const lossOf = (strengths) => sumOf(termLosses(terms, strengths));
  const random = createRandom(1);
  const others = [0, 1, 2].map((category) => ({
    category,
    weight: 0.3 + 0.2 * category,
    truths: problem.truths(decode(randomFuzzyChromosome(vocabulary, 4)(random))),
  }));
  const strengths = strengthsOf(terms, others);

  test("is 1 without rules, and 0 with perfect ones", () => {
    expect(lossOf(strengthsOf(terms, []))).toBeCloseTo(1);
    const perfect = rows.classNames.map((_, category) => ({
      category,
      weight: 1,
      truths: Float64Array.from(rows.classes, (actual) => +(actual === category)),
    }));
    expect(lossOf(strengthsOf(terms, perfect))).toBe(0);
  });

  test.each([0, 1])("falls by a rule's gain, which a sample estimates (class %i)", (category) => {
    const weight = 0.8;
    const sample = sampleLoss(terms, strengths, { category, weight }, random);
    const confusionOf = sampledConfusion(sample, geneCuts(problem, sample));
    fc.assert(
      fc.property(genotypes, (chromosome) => {
        const rule = { category, weight, truths: problem.truths(decode(chromosome)) };
        const gain = lossOf(strengths) - lossOf(strengthsOf(terms, [rule], strengths));
        expect(gainsByWeight(terms, strengths, rule, Float64Array.of(0.4, weight))[1]).toBeCloseTo(
          gain,
          9,
        );
        const { truePositives, falsePositives } = confusionOf(chromosome);
        const error = Math.abs(truePositives - falsePositives - gain);
        expect(error).toBeLessThan(0.015 * sample.removable + 0.003 * sample.addable);
      }),
    );
  });
});
