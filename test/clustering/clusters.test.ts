import {
  type Checkpoint,
  clustersPaper,
  clustersTraining,
  createDataset,
  createRandom,
  evaluate,
  generateTraffic,
  loadDetector,
  netDetectionRate,
  recordAt,
  runSearch,
  splitDataset,
  tableFromColumns,
  trainClusters,
} from "evo-ids";
import { checkDetectorLaws } from "evo-ids/testing";
import { describe, expect, it } from "vitest";
import { withOneHugeValue } from "../support/huge-value.js";
import { throughJson } from "../support/json.js";

const { train, test } = splitDataset(createDataset(generateTraffic({ rows: 2000 })));
const quick = { clusters: 20, generations: 4, searchRows: 400 };
const detector = trainClusters(train, quick);

describe("trainClusters", () => {
  it("detects attacks and names their classes", () => {
    expect(evaluate(detector, test).mcc).toBeGreaterThan(0.55);
    const named = detector.classify(test.table);
    const right = named.filter((name, row) => name === test.classNames[test.classes[row]]);
    expect(right.length / test.rowCount).toBeGreaterThan(0.85);
  });

  it("keeps the laws of detectors", () => {
    checkDetectorLaws(detector, test.table, { numRuns: 5 });
  });

  it("runs the paper's settings, and stores the variance explained", () => {
    const paper = trainClusters(train, { ...clustersPaper, generations: 5 });
    expect(paper.clusters).toHaveLength(4);
    expect(paper.pca.explained).toHaveLength(3);
    expect(paper.toJSON().model).toMatchObject({ pca: { explained: paper.pca.explained } });
    expect(evaluate(paper, test).mcc).toBeGreaterThan(0.3);
  });

  it("keeps the fewest components that explain a share of the variance", () => {
    const { explained } = trainClusters(train, { clusters: 2, generations: 0, variance: 0.8 }).pca;
    const total = explained.reduce((a, b) => a + b);
    expect(total).toBeGreaterThanOrEqual(0.8);
    expect(total - explained[explained.length - 1]).toBeLessThan(0.8);
  });

  it("gives the same model from a checkpoint of a shorter run, and never loses its best", () => {
    let resume: Checkpoint | undefined;
    const objectives: number[] = [];
    trainClusters(train, {
      ...quick,
      generations: 2,
      onProgress(progress) {
        resume = throughJson(progress.checkpoint());
        objectives.push(progress.bestFitness);
      },
    });
    expect(objectives).toEqual([...objectives].sort((a, b) => b - a));
    expect(trainClusters(train, { ...quick, resume }).toJSON()).toEqual(detector.toJSON());
  });

  it("finds 1 attack in 1,000, also in a sample", () => {
    const random = createRandom(1);
    const label = Array.from({ length: 5000 }, (_, row) => (row % 1000 ? "normal" : "attack"));
    const noisy = (shift: number) =>
      label.map((name) => random.normal() + (name === "attack" ? shift : 0));
    const data = createDataset(tableFromColumns({ x: noisy(7), y: noisy(0), label }));
    const found = evaluate(trainClusters(data, { ...quick, maxRows: 200 }), data);
    expect(found.detectionRate).toBe(1);
    expect(found.falsePositiveRate).toBeLessThan(0.01);
  });

  it("finds rare attacks that show in numbers, beside categories that say little", () => {
    const random = createRandom(1);
    const label = Array.from({ length: 8000 }, (_, row) => (row % 200 ? "normal" : "attack"));
    const number = () => label.map((name) => random.normal() + (name === "attack" ? 3 : 0));
    const word = () => label.map(() => `v${random.int(8)}`);
    const columns = { x: number(), y: number(), z: number(), a: word(), b: word(), label };
    const halves = splitDataset(createDataset(tableFromColumns(columns)), { testShare: 0.5 });
    const found = evaluate(trainClusters(halves.train, { ...quick, screened: false }), halves.test);
    expect(found.detectionRate).toBeGreaterThan(0.6);
    expect(found.falsePositiveRate).toBeLessThan(0.01);
  });

  it.each([2, 4, 5])("learns from a sample of rows whose labels repeat every %i", (period) => {
    const random = createRandom(1);
    const label = Array.from({ length: 200 * period }, (_, row) => +(row % period === 0));
    const x = label.map((attack) => random.next() + 2 * attack);
    const data = createDataset(tableFromColumns({ x, label }));
    const options = { clusters: 2, generations: 0, subsets: period, maxRows: 200, balanced: false };
    expect(evaluate(trainClusters(data, options), data).accuracy).toBe(1);
  });

  it.each([1e6, 2 ** 64, -1e30])("is not ruined by one value of %d", (huge) => {
    const data = withOneHugeValue(huge);
    const paper = trainClusters(data, { ...clustersPaper, populationSize: 4, generations: 1 });
    expect(evaluate(paper, data).accuracy).toBeGreaterThan(0.99);
  });

  it("copes with few distinct rows, gaps and infinities, and drops constant features", () => {
    const table = tableFromColumns({
      bytes: [1, 1, 2, null, Infinity, Infinity],
      flat: [5, 5, 5, 5, 5, 5],
      label: ["normal", "normal", "normal", "probe", "flood", "flood"],
    });
    const tiny = trainClusters(createDataset(table));
    expect(tiny.classify(table)).toEqual(["normal", "normal", "normal", "probe", "flood", "flood"]);
    expect(tiny.features).toEqual(["bytes"]);
  });

  it("scores 0 where nothing tells the rows apart", () => {
    const table = tableFromColumns({ x: [1, 1, 1], label: ["normal", "normal", "attack"] });
    const blind = runSearch(clustersTraining(createDataset(table, { features: ["x"] })));
    expect([...blind.score(table)]).toEqual([0, 0, 0]);
    checkDetectorLaws(blind, table, { numRuns: 3 });
  });

  it("describes each cluster, and explains a verdict by the nearest", () => {
    expect(detector.describe().match(/^ {2}cluster \d+ /gm)).toHaveLength(detector.clusters.length);
    const row = detector.classify(test.table).indexOf("flood");
    const { reasons } = detector.explain(recordAt(test.table, row));
    expect(reasons.map(({ text }) => text.match(/from cluster \d+ \((\w+)\)/)?.[1])).toEqual([
      "flood",
      "normal",
    ]);
  });

  it("names the option that is wrong", () => {
    expect(() => trainClusters(test, { clusters: 900 })).toThrow(/clusters is 900/);
    expect(() => trainClusters(test, { fuzzifier: 1 })).toThrow(/fuzzifier/);
    expect(() => trainClusters(test, { ...clustersPaper, variance: 0.9 })).toThrow(/not both/);
    const byVariance = { ...clustersPaper, components: undefined, variance: 0.99, generations: 0 };
    expect(trainClusters(test, byVariance).pca.explained.length).toBeGreaterThan(3);
  });

  it.each([
    [/"center":\[/, '"center":[1,', /centre/],
    [/"mean":\[/, '"mean":[1,', /do not match the inputs/],
    [/"feature":\d+/, '"feature":99', /fits no feature/],
    [/"attackClass":"\w+"/g, '"attackClass":null', /attack cluster/],
  ])("refuses a model that is damaged at %s", (part, damage, message) => {
    const text = JSON.stringify(detector).replace(part, damage);
    expect(() => loadDetector(JSON.parse(text))).toThrow(message);
  });
});

it("netDetectionRate is DR − OR − FR", () => {
  const counts = { truePositives: 9, falseNegatives: 1, falsePositives: 5, trueNegatives: 95 };
  expect(netDetectionRate(counts)).toBeCloseTo(0.9 - 0.1 - 0.05, 12);
});
