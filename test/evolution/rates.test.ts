// Each operator changes as many genes as the manual says.
import * as ids from "evo-ids";
import { cgpGenotypeArbitrary } from "evo-ids/testing";
import fc from "fast-check";
import { expect, it } from "vitest";

const LENGTH = 40;
const TRIALS = 2000;
const random = ids.createRandom(1);
const differing = (a, b) => Array.from(a.keys()).filter((gene) => a[gene] !== b[gene]);

function expectMean(count: () => number, expected: number) {
  const { mean, standardDeviation } = ids.summarize(Array.from({ length: TRIALS }, count));
  expect(Math.abs(mean - expected)).toBeLessThanOrEqual((4 * standardDeviation) / TRIALS ** 0.5);
}

const bounds = ids.realBounds(LENGTH, 0, 1);
const [low, high] = [0.4, 0.6].map((value) => new Array(LENGTH).fill(value));
const [zeros, ones] = [0, 1].map((bit) => ids.bitsFrom(new Array(LENGTH).fill(bit)));

it.each([
  [{}, 1],
  [{ perGene: 0.3 }, 12],
  [{ perGene: 1 }, LENGTH],
  [{ perChromosome: 0.25 }, 0.25],
])("mutations at the rate %j change %d genes", (rate, expected) => {
  const flip = ids.bitFlipMutation(rate);
  expectMean(() => ids.countOnes(flip(zeros, random)), expected);
  for (const mutate of [
    ids.geneMutation((gene) => gene + 1, rate),
    ids.gaussianMutation(bounds, rate),
    ids.polynomialMutation(bounds, rate),
    ids.resetMutation(bounds, rate),
  ]) {
    expectMean(() => differing(low, mutate(low, random)).length, expected);
  }
});

it("crossovers change their share of the genes", () => {
  for (const [crossover, expected] of [
    [ids.onePointCrossover(), LENGTH / 2],
    [ids.twoPointCrossover(), (LENGTH + 1) / 3],
    [ids.uniformCrossover({ swapRate: 0.2 }), 0.2 * LENGTH],
    [ids.blendCrossover(bounds), LENGTH],
    [ids.simulatedBinaryCrossover(bounds), LENGTH / 2],
  ]) {
    expectMean(() => differing(low, crossover(low, high, random)[0]).length, expected);
  }
  for (const [crossover, expected] of [
    [ids.onePointBitCrossover(), LENGTH / 2],
    [ids.twoPointBitCrossover(), (LENGTH + 1) / 3],
    [ids.uniformBitCrossover(), LENGTH / 2],
  ]) {
    expectMean(() => ids.countOnes(crossover(zeros, ones, random)[0]), expected);
  }
});

it("CGP's mutations change their share of the genes", () => {
  const shape = ids.cgpShape({ inputs: 4, arities: [2, 2, 1], columns: 33 });
  const parent = ids.randomCgpGenotype(shape, random);
  const changed = (mutate) => differing(parent.genes, mutate(parent, random).genes);
  for (const rate of [0.01, 0.3, 1]) {
    expect(changed(ids.cgpPointMutation(rate))).toHaveLength(100 * rate);
    expectMean(() => changed(ids.cgpProbabilisticMutation(rate)).length, 100 * rate);
  }
  const active = ids.activeCgpGenes(parent);
  const single = ids.cgpSingleActiveMutation();
  expectMean(() => changed(single).filter((gene) => active.includes(gene)).length, 1);
});

it("CGP's point mutation counts only genes that have another value to take", () => {
  fc.assert(
    fc.property(cgpGenotypeArbitrary(), (parent) => {
      const changed = (mutate) => differing(parent.genes, mutate(parent, random).genes);
      expect(changed(ids.cgpPointMutation(1))).toEqual(changed(ids.cgpProbabilisticMutation(1)));
    }),
  );
});
