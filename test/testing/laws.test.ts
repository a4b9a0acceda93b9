import {
  type Crossover,
  categoricalFeature,
  constantNode,
  createLoader,
  type Detector,
  defineDetector,
  featureNode,
  getColumn,
  type Mutation,
  numericFeature,
  operationNode,
  type Selection,
  tableFromColumns,
  tournamentSelection,
  withThreshold,
} from "evo-ids";
import {
  checkCrossoverLaws,
  checkDetectorLaws,
  checkMutationLaws,
  checkSelectionLaws,
  tableArbitrary,
} from "evo-ids/testing";
import fc from "fast-check";
import { describe, expect, it } from "vitest";

const digits = {
  genotypes: fc.array(fc.nat(9), { minLength: 3, maxLength: 3 }),
  isValid: (genes: number[]) => genes.every((gene) => gene >= 0 && gene <= 9),
};

describe("the mutation laws", () => {
  it("pass a sound mutation", () => {
    const reroll: Mutation<number[]> = (parent, random) => parent.map(() => random.int(10));
    expect(() => checkMutationLaws(reroll, digits)).not.toThrow();
  });

  let calls = 0;
  const buffer = [0, 0, 0];
  it.each<[string, Mutation<number[]>]>([
    ["every child is valid", (parent) => parent.map((gene) => gene + 1)],
    ["the parents are left as they were", (parent) => parent.reverse()],
    ["the same seed gives the same children", (parent) => parent.map(() => calls++ % 10)],
    [
      "a later call leaves earlier children as they were",
      (_, random) => buffer.fill(random.int(10)),
    ],
  ])("catch a breach of: %s", (law, mutate) => {
    expect(() => checkMutationLaws(mutate, digits)).toThrow(`Broken law: ${law}`);
  });

  it("report the smallest counterexample, and the seed", () => {
    const check = () => checkMutationLaws(([a, b, c]) => [a + 5, b, c], { ...digits, seed: 7 });
    expect(check).toThrow(/seed: 7.*"parents":\[\[5,0,0\]\]/s);
  });

  it("try as many cases as they are asked to", () => {
    let cases = 0;
    checkMutationLaws((parent) => parent, { ...digits, isValid: () => ++cases > 0, numRuns: 7 });
    expect(cases).toBe(7);
  });
});

describe("the crossover laws", () => {
  it.each<[string, Crossover<number[]>]>([
    ["every child is valid", (mother, father) => [mother, father.map((gene) => gene - 1)]],
    ["the parents are left as they were", (mother, father) => [mother, father.fill(0)]],
    ["there are as many children as parents", (mother) => [mother] as never],
    ["the same seed gives the same children", (mother) => [mother, [Math.random()]]],
  ])("catch a breach of: %s", (law, crossover) => {
    expect(() => checkCrossoverLaws(crossover, digits)).toThrow(`Broken law: ${law}`);
  });
});

describe("the selection laws", () => {
  const sound = tournamentSelection();
  let calls = 0;
  it.each<[string, Selection]>([
    ["as many are chosen as were asked for", (fitness, _, ...rest) => sound(fitness, 2, ...rest)],
    ["every choice is the index of a member", (...all) => sound(...all).map((index) => index + 1)],
    [
      "the fitness is left as it was",
      (fitness, ...rest) => sound((fitness as number[]).sort(), ...rest),
    ],
    [
      "the same seed gives the same choices",
      (fitness, count) => Array(count).fill(calls++ % fitness.length),
    ],
    [
      "the worse member is not favoured",
      (fitness, count, _, random) => sound(fitness, count, "maximize", random),
    ],
    [
      "the worse member is not favoured",
      (fitness, ...rest) =>
        sound(
          Array.from(fitness, (value) => (Number.isNaN(value) ? 0 : value)),
          ...rest,
        ),
    ],
  ])("catch a breach of: %s", (law, select) => {
    expect(() => checkSelectionLaws(select)).toThrow(`Broken law: ${law}`);
  });
});

describe("the detector laws", () => {
  const features = [numericFeature("bytes"), categoricalFeature("service", ["http"])];
  const names = ["other", "web"];
  const over = (limit: number, model: unknown = limit) =>
    defineDetector({
      kind: "over",
      model,
      features,
      score: ([bytes]) => bytes - limit,
      category: { names, index: ([, service]) => service + 1 },
      graph: () => ({
        score: operationNode("subtract", featureNode(features[0]), limit),
        category: { names, index: featureNode(features[1], 0) },
      }),
    });
  const load = createLoader([{ kind: "over", load: (limit) => over(Number(limit)) }]);
  const sound = over(100);
  const sample = tableFromColumns({ bytes: [5, 500], service: ["http", "dns"], port: [80, 53] });

  it("pass a sound detector, on a sample or on arbitrary tables", () => {
    const tables = tableArbitrary({ service: "categorical", bytes: "numeric" }, { minRows: 0 });
    expect(() => checkDetectorLaws(withThreshold(sound, 3), sample, { load })).not.toThrow();
    expect(() => checkDetectorLaws(sound, tables, { load })).not.toThrow();
  });

  it("need a loader, unless told that there is none", () => {
    expect(() => checkDetectorLaws(sound, sample)).toThrow(/No loader/);
    expect(() => checkDetectorLaws(sound, sample, { load: false })).not.toThrow();
  });

  it.each<[string, Partial<Detector>]>([
    ["every row gets one result", { predict: () => new Uint8Array(0) }],
    ["a score is finite", { detect: () => ({ attack: false, score: NaN }) }],
    ["an attack is a score above 0", { detect: (row) => ({ ...sound.detect(row), attack: true }) }],
    ["detect agrees with score", { score: over(101).score }],
    ["detect agrees with predict", { predict: over(1000).predict }],
    ["detect agrees with classify", { classify: over(1000).classify }],
    ["detect agrees with explain", { explain: over(101).explain }],
    ["the graph gives the score", { graph: over(101).graph }],
    [
      "the graph gives the category",
      {
        graph: () => ({
          score: sound.graph()?.score ?? constantNode(0),
          category: { names, index: constantNode(0) },
        }),
      },
    ],
    [
      "the table is left as it was",
      {
        predict(table) {
          const port = getColumn(table, "port");
          if (port.kind === "numeric") port.values.fill(0);
          return sound.predict(table);
        },
      },
    ],
    [
      "only its features matter",
      { score: (table) => (table.columnNames[0] === "bytes" ? sound : over(0)).score(table) },
    ],
    ["the loaded detector answers alike", { toJSON: over(101).toJSON }],
    ["the loaded detector saves alike", { toJSON: over(100, "100").toJSON }],
  ])("catch a breach of: %s", (law, fault) => {
    const check = () => checkDetectorLaws({ ...sound, ...fault }, sample, { load });
    expect(check).toThrow(`Broken law: ${law}`);
  });
});

it("names the options that an operator's laws lack", () => {
  const { genotypes } = digits;
  expect(() => checkMutationLaws((genes) => genes, { genotypes } as never)).toThrow(/"isValid", a/);
});

it("a broken law shows the bad child beside its parent", () => {
  const options = { genotypes: fc.constant([1, 2]), isValid: (child) => child.length === 2 };
  expect(() => checkMutationLaws((parent) => [...parent, 7], options)).toThrow(
    "every child is valid\nparents: [[1,2]]\nchild: [1,2,7]",
  );
});
