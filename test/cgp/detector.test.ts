import {
  type CgpFunction,
  type CgpModel,
  categoricalFeature,
  cgpDetector,
  cgpFunctions,
  cgpKind,
  cgpKindWith,
  cgpModel,
  createDataset,
  createLoader,
  encodeTable,
  fitCgpInputs,
  generateTraffic,
  loadDetector,
  numericFeature,
  operationNode,
  trainingRows,
} from "evo-ids";
import { cgpGenotypeArbitrary, checkDetectorLaws } from "evo-ids/testing";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { plainScores, shapeFor } from "./support.js";

const model: CgpModel = {
  features: [numericFeature("bytes"), categoricalFeature("the service", ["http", "dns"])],
  inputs: [
    { kind: "number", feature: 0 },
    { kind: "above", feature: 0, value: 512, negated: false },
    { kind: "category", feature: 1, value: 0, negated: true },
    { kind: "constant", value: 2 },
  ],
  nodes: [
    { function: "and", operands: [1, 2] },
    { function: "subtract", operands: [0, 3] },
    { function: "or", operands: [4, 5] },
    { function: "add", operands: [4, 6] },
    { function: "add", operands: [7, 4] },
    { function: "sqrt", operands: [0] },
    { function: "multiply", operands: [9, 2] },
  ],
  outputs: [8, 10],
};

describe("a rule", () => {
  it("prints with names, and with a shared node once", () => {
    expect(cgpDetector(model).describe().split("\n")).toEqual([
      '$1 = bytes > 512 and not "the service" = http',
      "score = 2 * $1",
      "      + ($1 or bytes - 2 > 0)",
      '      - sqrt(bytes) * (not "the service" = http)',
      "# missing numbers read as: bytes 0",
      "attack when score > 0",
    ]);
  });

  it("explains a score by its terms", () => {
    const { score, reasons } = cgpDetector(model).explain({ bytes: 900, "the service": "ssh" });
    expect(score).toBe(-27);
    expect(reasons.map(({ points }) => points)).toEqual([2, 1, -30]);
  });

  it.each([
    [{ outputs: [11] }, /outputs/],
    [{ outputs: [] }, /outputs/],
    [{ nodes: [{ function: "abs", operands: [4] }], outputs: [4] }, /does not come before/],
    [{ nodes: [{ function: "abs", operands: [0, 1] }], outputs: [4] }, /takes 1/],
    [{ nodes: [{ function: "toString", operands: [0] }], outputs: [4] }, /not built in/],
    [{ features: [numericFeature("bytes")] }, /does not fit/],
    [
      { features: [{ ...numericFeature("bytes"), fill: "0" }] },
      /features\.0\.fill: expected number/,
    ],
    [{ features: [{ ...numericFeature("bytes"), low: 2, high: 1 }] }, /low is above high/],
    [{ features: [null] }, /features\.0: expected object/],
    [{ inputs: [{ kind: "toString" }] }, /inputs\.0\.kind: expected one of "constant"/],
    [{ inputs: [{ kind: "constant", value: 1, feature: 0 }] }, /unrecognized key "feature"/],
  ])("is refused on loading with %j", (damage, message) => {
    const stored = { ...cgpDetector(model).toJSON(), model: { ...model, ...damage } };
    expect(() => createLoader([cgpKind])(stored)).toThrow(message);
  });
});

describe("the rule of a genotype", () => {
  const data = createDataset(generateTraffic({ rows: 30, seed: 2 }));
  const { features, ...rows } = trainingRows(data);
  const all = fitCgpInputs(
    { features, ...rows },
    { thresholds: 1, categories: 1, constants: [0, 1] },
  );
  // Few inputs, so that nodes often meet constants and themselves.
  const inputs = [
    ...all.slice(0, 2),
    ...all.filter(({ kind }) => kind === "number").slice(0, 2),
    ...all.slice(-2),
  ];
  const vocabulary = { features, inputs, functions: Object.values(cgpFunctions) };
  const genotypes = cgpGenotypeArbitrary(shapeFor(vocabulary, 40));

  it("scores as the genes do, however it is simplified", () => {
    const columns = encodeTable(features, data.table);
    fc.assert(
      fc.property(genotypes, (genotype) => {
        const scores = cgpDetector(cgpModel(genotype, vocabulary)).score(data.table);
        expect(scores.map((score) => score + 0)).toEqual(
          plainScores(genotype, vocabulary, columns).map((score) => score + 0),
        );
      }),
      { numRuns: 400 },
    );
  });

  it("keeps the detector laws", () => {
    for (const genotype of fc.sample(genotypes, 12)) {
      checkDetectorLaws(cgpDetector(cgpModel(genotype, vocabulary)), data.table, { numRuns: 3 });
    }
  });

  it("drops trivial nodes, and features that nothing reads", () => {
    const small = {
      features: [numericFeature("a"), numericFeature("b")],
      inputs: [0, 1].map((feature) => ({ kind: "number", feature }) as const),
      functions: [cgpFunctions.subtract, cgpFunctions.add],
    };
    const rule = cgpModel({ shape: shapeFor(small, 2, 1), genes: [0, 0, 0, 1, 2, 1, 3] }, small);
    expect(cgpDetector(rule).describe()).toBe(
      "score = b\n# missing numbers read as: b 0\nattack when score > 0",
    );
    expect(cgpDetector(rule).features).toEqual(["b"]);
  });
});

describe("a user's function", () => {
  const gap: CgpFunction = { name: "gap", arity: 2, compute: (a, b) => Math.abs(a - b) };
  const rule = { ...model, nodes: [{ function: "gap", operands: [0, 3] }], outputs: [4] };
  const record = { bytes: -5, "the service": "dns" };

  it("loads again when it is passed, and is asked for when it is not", () => {
    const options = { functions: [gap] };
    const stored = cgpDetector(rule, options).toJSON();
    expect(loadDetector(stored, options).detect(record).score).toBe(7);
    expect(createLoader([cgpKindWith(options)])(stored).detect(record).score).toBe(7);
    expect(() => loadDetector(stored)).toThrow(/"gap".*"functions"/);
  });

  it("is exportable if it has a graph", () => {
    expect(cgpDetector(rule, { functions: [gap] }).graph()).toBeUndefined();
    const node: CgpFunction["node"] = (a, b) =>
      operationNode("abs", operationNode("subtract", a, b));
    expect(cgpDetector(rule, { functions: [{ ...gap, node }] }).graph()).toBeDefined();
  });

  it.each([
    [NaN, 0],
    [Infinity, 1e100],
    [-Infinity, -1e100],
  ])("that gives %d reads as %d", (result, score) => {
    const functions = [{ ...gap, compute: () => result }];
    expect(cgpDetector(rule, { functions }).detect(record).score).toBe(score);
  });

  it("may not take a built-in's name, or four operands", () => {
    expect(() => cgpDetector(rule, { functions: [{ ...gap, name: "add" }] })).toThrow(
      /named "add"/,
    );
    expect(() => cgpDetector(rule, { functions: [{ ...gap, arity: 4 }] })).toThrow(/arity/);
  });
});

it("says which numbers a record lacks, and prints each test as the rule language means it", () => {
  const detector = cgpDetector({
    features: [numericFeature("duration", 40), categoricalFeature("port", ["22", null])],
    inputs: [
      { kind: "above", feature: 0, value: 30, negated: false },
      { kind: "category", feature: 1, value: 0, negated: true },
      { kind: "category", feature: 1, value: 1, negated: false },
    ],
    nodes: [{ function: "and", operands: [0, 1] }],
    outputs: [3, 2],
  });
  const reasons = (record) => detector.explain(record).reasons.map(({ text }) => text);
  expect(reasons({ duration: 50, port: 80 })).toEqual(["duration > 30 and not port = 22"]);
  expect(reasons({ duration: null, port: null })).toEqual([
    "duration > 30 and not port = 22 (duration is missing)",
    "port is missing",
  ]);
  expect(detector.describe()).toContain("# missing numbers read as: duration 40");
});
