import {
  type Checkpoint,
  cgpPaper,
  cgpTraining,
  createDataset,
  createRandom,
  evaluate,
  finalState,
  fitCgpInputs,
  fromJson,
  generateTraffic,
  tableFromColumns,
  toJson,
  trainCgp,
  trainingRows,
} from "evo-ids";
import { checkDetectorLaws } from "evo-ids/testing";
import { describe, expect, it } from "vitest";
import { labelTotals } from "../../src/fitting/weights.js";
import { balancedSample } from "../../src/methods/cgp/trainer.js";
import { exclusiveOr } from "../support/exclusive-or.js";
import { throughJson } from "../support/json.js";
import { dataFolder, loadTask } from "../support/tasks.js";

const traffic = (rows: number, seed: number, attackShare = 0.2) =>
  createDataset(generateTraffic({ rows, seed, attackShare }));
const [train, test] = [traffic(2000, 1), traffic(2000, 2)];
const labelled = (columns: Parameters<typeof tableFromColumns>[0]) =>
  createDataset(tableFromColumns(columns), { label: "label", normal: 0 });

describe("trainCgp", () => {
  it("is offered the median of a feature that says nothing alone", () => {
    const inputs = fitCgpInputs(trainingRows(exclusiveOr(1000)), { thresholds: 1 });
    const tests = inputs.filter((input) => input.kind === "above");
    expect(tests).toHaveLength(4);
    for (const { value } of tests) expect(value).toBeCloseTo(0.5, 1);
  });

  it("finds a small rule that holds on unseen rows, and keeps the detector laws", () => {
    const detector = trainCgp(train, { generations: 1000 });
    expect(evaluate(detector, test).accuracy).toBeGreaterThan(0.9);
    expect(detector.model.nodes.length).toBeLessThan(50);
    checkDetectorLaws(detector, test.table, { numRuns: 10 });
  });

  it("grades its scores, so that a tight budget still detects attacks", () => {
    const detector = trainCgp(train, { generations: 1500, falsePositiveRate: 0.01 });
    const { detectionRate, falsePositiveRate } = evaluate(detector, test);
    expect(falsePositiveRate).toBeLessThan(0.02);
    expect(detectionRate).toBeGreaterThan(0.5);
  });

  it("detects attacks that are 1 row in 1,000", () => {
    const detector = trainCgp(traffic(30_000, 3, 0.001), { generations: 500, maxRows: 3000 });
    const { detectionRate, falsePositiveRate } = evaluate(detector, test);
    expect(detectionRate).toBeGreaterThan(0.5);
    expect(falsePositiveRate).toBeLessThan(0.1);
  });

  it("learns from categories, gaps and infinities, beside a constant column", () => {
    const data = labelled({
      service: ["a", "b", "a", "a", "a"],
      size: [1, 1, null, Infinity, 2],
      same: [7, 7, 7, 7, 7],
      label: [0, 1, 1, 1, 0],
    });
    expect(trainCgp(data, { generations: 1000 }).predict(data.table)).toEqual(data.labels);
  });

  it("stops the paper's search at a perfect rule", () => {
    const state = finalState(
      cgpTraining(labelled({ a: [1, 2], b: [2, 1], label: [0, 1] }), cgpPaper),
    );
    expect(state.bestFitness).toBe(0);
    expect(state.generation).toBeLessThan(1000);
  });

  it("names what is wrong with its options or data", () => {
    expect(() => trainCgp(train, { columns: 0 })).toThrow(/columns/);
    expect(() => trainCgp(train, { functions: ["add" as never] })).toThrow(/needs a name/);
    expect(() => trainCgp(train, { cost: () => "1" as never })).toThrow(
      /cost must return a number/,
    );
    expect(() => trainCgp(labelled({ a: ["x", "y"], label: [0, 1] }), cgpPaper)).toThrow(
      /no feature is numeric/,
    );
  });

  it.skipIf(!dataFolder)("passes 90% on the phishing data in a short run", () => {
    const task = loadTask("phishing");
    expect(
      evaluate(trainCgp(task.train, { generations: 500 }), task.test).accuracy,
    ).toBeGreaterThan(0.9);
  });
});

describe.each([
  ["the defaults", {}],
  ["the paper's set-up", cgpPaper],
  ["three parents", { parents: 3 }],
])("with %s", (_, preset) => {
  const options = { ...preset, seed: 4, generations: 80 };

  it("a checkpoint resumes through JSON to the uninterrupted model", () => {
    let resume: Checkpoint | undefined;
    trainCgp(train, {
      ...options,
      generations: 30,
      onProgress: ({ generation, checkpoint }) => {
        if (generation === 30) resume = throughJson(checkpoint());
      },
    });
    expect(resume).toBeDefined();
    expect(trainCgp(train, { ...options, resume }).model).toEqual(trainCgp(train, options).model);
  });

  it("a step is the same after other states have been stepped", () => {
    const [warm, cold] = [cgpTraining(train, options), cgpTraining(train, options)];
    const state = finalState(warm);
    finalState(warm, { from: warm.start(createRandom("another island")) });
    expect(warm.step(state)).toEqual(cold.step(fromJson(toJson(state)) as typeof state));
  });
});

it("puts thresholds at round numbers where the labels change", () => {
  const rows = trainingRows(
    labelled({ bytes: [3, 40, 431, 570, 9000, 12_345], label: [0, 0, 0, 1, 1, 0] }),
  );
  const tests = fitCgpInputs(rows, { thresholds: 2 }).filter(
    (input) => "negated" in input && !input.negated,
  );
  expect(tests).toMatchObject([{ value: 500 }, { value: 10_000 }]);
});

it("samples the common label, keeps the rare one, and weighs both as before", () => {
  const rows = trainingRows(traffic(10_000, 1, 0.01));
  const sample = balancedSample(rows, 2000, createRandom(1));
  const [[normals, attacks], sampled] = [labelTotals(rows), labelTotals(sample)];
  expect(sample.rowCount).toBeLessThan(2200);
  expect(sampled[1]).toBe(attacks);
  expect(Math.abs(sampled[0] / normals - 1)).toBeLessThan(0.1);
});

it("offers wide data only its best thresholds", () => {
  const random = createRandom(1);
  const noise = () => Array.from({ length: 40 }, () => random.next());
  const columns = Object.fromEntries(Array.from({ length: 100 }, (_, at) => [`x${at}`, noise()]));
  const rows = trainingRows(labelled({ ...columns, label: columns.x99.map((x) => +(x > 0.5)) }));
  const tests = fitCgpInputs(rows, { thresholds: 1 }).filter((input) => input.kind === "above");
  expect(tests).toHaveLength(80);
  expect(tests.at(-1)).toMatchObject({ feature: 99 });
});
