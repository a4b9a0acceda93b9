import {
  activeCgpNodes,
  type CgpGenotype,
  type CgpVocabulary,
  type Cost,
  cgpConfusion,
  cgpFitness,
  cgpFunctions,
  cgpPaper,
  cgpPointMutation,
  cgpStructuralMutation,
  cgpTraining,
  confusionMatrix,
  createDataset,
  createRandom,
  errorCost,
  evolutionStrategy,
  falseNegativeRate,
  falsePositiveRate,
  finalState,
  fitCgpInputs,
  generateTraffic,
  type Random,
  randomCgpGenotype,
  squaredRatesCost,
  type TrainingRows,
  trainingRows,
} from "evo-ids";
import fc from "fast-check";
import { expect, it } from "vitest";
import { plainScores, shapeFor } from "./support.js";

const dataset = createDataset(generateTraffic({ rows: 700, seed: 3 }));
const traffic = trainingRows(dataset);
const random = createRandom(5);
const weighted = { ...traffic, weights: traffic.weights.map(() => 1 + random.int(4)) };
const coarse = {
  ...weighted,
  columns: traffic.columns.map((column) => column.map((value) => (Math.ceil(value) % 3) - 1)),
};

const wave = { name: "wave", arity: 2, compute: (a: number, b: number) => (a % 3) - (b % 2) };
/** Some errors lower this one, so no child may be dropped early. */
const fickleCost: Cost = (counts) =>
  Math.abs(falsePositiveRate(counts) - 0.3) + falseNegativeRate(counts);

function vocabularyOf(rows: TrainingRows, tests: number): CgpVocabulary {
  const inputs = fitCgpInputs(rows, { thresholds: tests, categories: tests, constants: [0, 2] });
  return { features: rows.features, inputs, functions: [...Object.values(cgpFunctions), wave] };
}

function plainFitness(
  rows: TrainingRows,
  vocabulary: CgpVocabulary,
  { cost, parsimony, grading }: { cost: Cost; parsimony: number; grading: number },
) {
  return (genotype: CgpGenotype) => {
    const scores = plainScores(genotype, vocabulary, rows.columns);
    const above = (level: number) =>
      confusionMatrix(
        rows.labels,
        scores.map((score) => +(score > level)),
        rows.weights,
      );
    const grade = (level: number) => {
      const counts = above(level);
      return 10 ** level * falsePositiveRate(counts) + falseNegativeRate(counts);
    };
    const ungraded = grading > 0 ? grade(1) + grade(2) : 0;
    return cost(above(0)) + grading * ungraded + parsimony * activeCgpNodes(genotype).length;
  };
}

it("runs exactly as a plain row-by-row evaluator does", () => {
  const cases = fc.record({
    seed: fc.nat(),
    rows: fc.constantFrom(weighted, coarse),
    tests: fc.constantFrom(0, 2),
    outputs: fc.constantFrom(1, 2),
    parents: fc.constantFrom(1, 1, 3),
    mutate: fc.constantFrom(cgpPointMutation(0.04), cgpStructuralMutation()),
    cost: fc.constantFrom(squaredRatesCost, errorCost({ falseNegative: 5 }), fickleCost),
    parsimony: fc.constantFrom(0, 0.001),
    grading: fc.constantFrom(0, 0.05),
    cacheBytes: fc.constantFrom(0, 20_000, undefined),
  });
  fc.assert(
    fc.property(cases, ({ seed, rows, tests, outputs, parents, mutate, ...options }) => {
      const vocabulary = vocabularyOf(rows, tests);
      const shape = shapeFor(vocabulary, 60, outputs);
      const create = (stream: Random) => randomCgpGenotype(shape, stream);
      const [fast, plain] = [cgpFitness, plainFitness].map((makeFitness) => {
        const fitness = makeFitness(rows, vocabulary, options);
        return finalState(
          evolutionStrategy({
            seed,
            parents,
            mutate,
            goal: "minimize",
            generations: 60,
            create,
            fitness,
          }),
        );
      });
      expect(fast).toEqual(plain);
    }),
    { numRuns: 16 },
  );
});

it("trains the paper's set-up as the plain evaluator does, for long enough to sort the rows again", () => {
  const options = { ...cgpPaper, columns: 100, mutate: cgpPointMutation(0.05), generations: 600 };
  const vocabulary = {
    features: traffic.features,
    inputs: fitCgpInputs(traffic),
    functions: cgpPaper.functions,
  };
  const training = cgpTraining(dataset, options);
  const from = training.start();
  const plain = evolutionStrategy({
    goal: "minimize",
    generations: options.generations,
    create: () => from.best.genotype,
    mutate: options.mutate,
    fitness: plainFitness(traffic, vocabulary, {
      cost: squaredRatesCost,
      parsimony: 0,
      grading: 0,
    }),
  });
  expect(finalState(training, { from })).toEqual(finalState(plain, { from }));
});

it("counts the verdicts of any genotype", () => {
  const vocabulary = vocabularyOf(weighted, 2);
  const confusion = cgpConfusion(weighted, vocabulary);
  for (let seed = 0; seed < 100; seed++) {
    const genotype = randomCgpGenotype(shapeFor(vocabulary, 300), createRandom(seed));
    const scores = plainScores(genotype, vocabulary, weighted.columns);
    expect(confusion(genotype)).toEqual(confusionMatrix(weighted.labels, scores, weighted.weights));
  }
});

it("refuses a genotype of another vocabulary, and a rule too deep to follow", () => {
  const vocabulary = { ...vocabularyOf(traffic, 0), functions: [cgpFunctions.abs] };
  const confusion = cgpConfusion(traffic, vocabulary);
  const other = randomCgpGenotype(shapeFor(vocabularyOf(traffic, 1), 5), random);
  expect(() => confusion(other)).toThrow(/inputs, but the vocabulary has/);
  const chain = (length: number) => ({
    shape: shapeFor(vocabulary, length, 1),
    genes: [
      0,
      ...Array.from({ length }, (_, node) => [node && vocabulary.inputs.length + node - 1, 0])
        .flat()
        .slice(0, -1),
      vocabulary.inputs.length + length - 1,
    ],
  });
  expect(confusion(chain(1000))).toEqual(confusion(chain(1)));
  expect(() => confusion(chain(1001))).toThrow(/at most 1000 nodes deep/);
});
