import {
  type Checkpoint,
  classConfusion,
  createDataset,
  evaluate,
  generateTraffic,
  meanCost,
  type Progress,
  recordAt,
  scorecardTraining,
  subsetDataset,
  trainScorecard,
} from "evo-ids";
import { checkDetectorLaws } from "evo-ids/testing";
import { describe, expect, it } from "vitest";
import { gappyTraffic } from "../support/gappy.js";
import { throughJson } from "../support/json.js";
import { dataFolder, loadTask } from "../support/tasks.js";
import { invent, textHolds } from "./support.js";

const quick = { runs: 2, generationsPerRun: 10 };
const train = createDataset(generateTraffic({ rows: 3000, seed: 1 }));
const test = createDataset(generateTraffic({ rows: 2000, seed: 2 }));
const detector = trainScorecard(train, { ...quick, maxRules: 28, maxConditions: 4 });
const allRules = [detector, ...detector.classes].flatMap(({ rules }) => rules);

describe("a scorecard of generated traffic", () => {
  it("detects and names attacks that it has not seen", () => {
    expect(evaluate(detector, test).accuracy).toBeGreaterThan(0.96);
    const { counts } = classConfusion(test, detector.classify(test.table));
    counts.forEach((row, actual) => {
      expect(row[actual]).toBe(Math.max(...row));
    });
  });

  it("keeps to both caps, and repeats no condition in a rule", () => {
    expect(allRules.length).toBeLessThanOrEqual(28);
    for (const { text } of allRules) {
      const conditions = text.replace(/[()]/g, "").split(/ and | or /);
      expect(conditions.length).toBeLessThanOrEqual(4);
      expect(new Set(conditions).size).toBe(conditions.length);
    }
  });

  it("shows the support and precision that each rule's text has on the training rows", () => {
    const records = Array.from(train.labels, (_, row) => recordAt(train.table, row));
    for (const card of [{ ...detector, name: undefined }, ...detector.classes]) {
      const judged = records.filter(({ label }) => !card.name || label !== "normal");
      for (const { text, points, support, precision } of card.rules) {
        const held = judged.filter((record) => textHolds(text, record));
        const isTarget = (label: unknown) => (card.name ? label === card.name : label !== "normal");
        const right = held.filter(({ label }) => isTarget(label) === points > 0);
        expect([support, precision]).toEqual([held.length, right.length / held.length]);
      }
    }
  });

  it("explains a score by the rules whose text holds, and the base", () => {
    for (let row = 0; row < 100; row++) {
      const record = recordAt(test.table, row);
      const { score, reasons } = detector.explain(record);
      const fired = detector.rules
        .map(({ text }) => text)
        .filter((text) => textHolds(text, record));
      expect(reasons.map(({ text }) => text)).toEqual([...fired, "base"]);
      expect(reasons.reduce((total, { points = NaN }) => total + points, 0)).toBeCloseTo(score, 9);
    }
  });

  it("scores a table of several blocks as it scores each record", () => {
    const scores = Array.from(
      test.labels,
      (_, row) => detector.detect(recordAt(test.table, row)).score,
    );
    expect([...detector.score(test.table)]).toEqual(scores);
  });

  it("keeps the detector laws, with gaps and infinities too", () => {
    const gappy = createDataset(gappyTraffic(400, 0.2, [Infinity, -Infinity]));
    checkDetectorLaws(detector, test.table, { numRuns: 5 });
    checkDetectorLaws(trainScorecard(gappy, { ...quick, maxRules: 8 }), gappy.table, {
      numRuns: 5,
    });
  });
});

describe("trainScorecard", () => {
  it("finds a planted rule, once, with round thresholds and no other feature", () => {
    const data = invent(1500, (random) => {
      const service = random.pick(["dns", "http", "ssh"]);
      const bytes = random.chance(0.4) ? 1100 + random.int(500) : random.int(900);
      const label = service === "dns" && bytes > 1000 ? "tunnel" : "normal";
      return { service, bytes, noise: random.next(), constant: 7, label };
    });
    const { rules, features, classes } = trainScorecard(data);
    expect(rules).toMatchObject([{ text: "service = dns and bytes > 1000", precision: 1 }]);
    expect([features, classes]).toEqual([["service", "bytes"], []]);
  });

  it("keeps few rules where the labels are noise", () => {
    const data = invent(1500, (random) => ({
      x: random.next(),
      y: random.next(),
      label: random.pick(["normal", "bad"]),
    }));
    expect(trainScorecard(data, quick).rules.length).toBeLessThan(4);
  });

  it("uses a gap as a clue", () => {
    const data = invent(200, (random, row) =>
      row % 4 ? { x: random.next(), label: "normal" } : { x: null, label: "bad" },
    );
    expect(trainScorecard(data, quick).rules.map(({ text }) => text)).toEqual(["x is missing"]);
  });

  it("detects and names a class of 1 row in 1,000 beside common ones", () => {
    const flows = (seed: number) =>
      invent(
        5000,
        (random, row) => {
          const label =
            row % 1000 === 0 ? "rare" : random.pick(["normal", "normal", "scan", "flood"]);
          const rate = random.normal() + (label === "scan" ? 4 : label === "flood" ? -4 : 0);
          return { rate, logins: label === "rare" ? 50 + random.int(9) : random.int(9), label };
        },
        seed,
      );
    const unseen = flows(2);
    const named = trainScorecard(flows(1), quick).classify(unseen.table);
    expect(named.filter((_, row) => row % 1000 === 0)).toEqual(new Array(5).fill("rare"));
  });

  it("is not always normal with 1 attack in 1,000", () => {
    const flows = (seed: number) =>
      createDataset(generateTraffic({ rows: 20_000, attackShare: 0.001, seed }));
    const result = evaluate(trainScorecard(flows(1), { ...quick, maxRules: 10 }), flows(2));
    expect(result.detectionRate).toBeGreaterThan(0.25);
    expect(result.falsePositiveRate).toBeLessThan(0.005);
  });

  it("gives each kind of row the verdict of least expected cost", () => {
    const labels = { quiet: "nnnnnnnnab", loud: "naaaaaaabb" };
    const data = invent(2000, (_, row) => {
      const kind = row < 1000 ? "quiet" : "loud";
      return { kind, label: labels[kind][row % 10].replace("n", "normal") };
    });
    const classNames = ["normal", "a", "b"];
    const costs = {
      classNames,
      costs: [
        [0, 1, 1],
        [1, 0, 1],
        [20, 20, 0],
      ],
    };
    const [plain, priced] = [{}, { costs }].map((options) =>
      trainScorecard(data, { ...quick, ...options }).classify(data.table),
    );
    expect([plain[0], plain[1000], priced[0], priced[1000]]).toEqual(["normal", "a", "b", "b"]);
    expect(meanCost(classConfusion(data, priced), costs)).toBeCloseTo(0.85);
  });

  it("evolves with the mutation that it is given", () => {
    const options = { ...quick, maxRules: 4 };
    const unmutated = trainScorecard(train, { ...options, mutate: () => (parent) => parent });
    expect(unmutated.rules.filter(({ text }) => / and | or /.test(text))).toEqual([]);
    expect(unmutated.rules.length).toBeGreaterThan(0);
  });

  it("keeps within a false-positive budget", () => {
    const budgeted = trainScorecard(train, { ...quick, maxRules: 12, falsePositiveRate: 0.02 });
    expect(evaluate(budgeted, test).falsePositiveRate).toBeLessThan(0.04);
    expect(budgeted.rules.length).toBeGreaterThan(0);
  });

  it("finds one telling column among 500", () => {
    const data = invent(200, (random) => {
      const values = Array.from({ length: 500 }, () => random.int(10));
      return {
        ...Object.fromEntries(values.map((value, index) => [`c${index}`, value])),
        label: values[321] > 6 ? "bad" : "normal",
      };
    });
    expect(trainScorecard(data).rules[0].text).toMatch(/^c321 (>|<=) 6$/);
  });

  it("copes with two distinct rows, and with nothing to learn from", () => {
    const twins = invent(40, (_, row) => ({ x: row % 2, label: row % 2 ? "bad" : "normal" }));
    expect(evaluate(trainScorecard(twins, quick), twins).accuracy).toBe(1);
    const flat = invent(40, (_, row) => ({ x: 1, label: row % 4 ? "normal" : "bad" }));
    expect(() => trainScorecard(flat, quick)).toThrow(/alarms on none/);
  });

  it("names the one attack class that has rows", () => {
    const scans = [...train.classes.keys()].filter((row) =>
      ["normal", "scan"].includes(train.classNames[train.classes[row]]),
    );
    const named = trainScorecard(subsetDataset(train, scans), { ...quick, maxRules: 2 }).classify(
      test.table,
    );
    expect(new Set(named)).toEqual(new Set(["normal", "scan"]));
  });

  it("refuses one class, bad options and costs that it cannot use", () => {
    const normals = [...train.labels.keys()].filter((row) => train.labels[row] === 0);
    expect(() => trainScorecard(subsetDataset(train, normals))).toThrow(/both classes/);
    expect(() => trainScorecard(train, { maxRules: 0 })).toThrow(/maxRules/);
    const { classNames } = train;
    const free = classNames.map(() => classNames.map(() => 0));
    expect(() => trainScorecard(train, { costs: { classNames, costs: free } })).toThrow(
      /false alarm/,
    );
    expect(() =>
      trainScorecard(train, { costs: { classNames: ["normal"], costs: [[0]] } }),
    ).toThrow(/no class/);
  });

  it("refuses too few rows to split", () => {
    const pair = invent(2, (_, row) => ({ x: row, label: row ? "bad" : "normal" }));
    expect(() => trainScorecard(pair)).toThrow(/Too few rows/);
  });

  it.skipIf(!dataFolder)("reaches its target on kyoto", () => {
    const kyoto = loadTask("kyoto");
    expect(evaluate(trainScorecard(kyoto.train), kyoto.test).accuracy).toBeGreaterThan(0.983);
  });
});

describe("a scorecard's training", () => {
  const small = createDataset(generateTraffic({ rows: 400, attackShare: 0.5 }));
  const options = { runs: 1, generationsPerRun: 5, maxRules: 6 };

  it("resumes from every round, through JSON, to the same model", () => {
    const checkpoints: Checkpoint[] = [];
    const onProgress = ({ checkpoint }: Progress) => checkpoints.push(throughJson(checkpoint()));
    const whole = trainScorecard(small, { ...options, onProgress }).toJSON();
    expect(checkpoints.length).toBeGreaterThan(8);
    for (const resume of checkpoints)
      expect(trainScorecard(small, { ...options, resume }).toJSON()).toEqual(whole);
    expect(trainScorecard(small, { ...options, seed: 2 }).toJSON()).not.toEqual(whole);
  });

  it.each([1, 2, 6])("finishes from any state, and ends in time with %i rules", (maxRules) => {
    const training = scorecardTraining(small, { ...options, maxRules });
    let state = training.start();
    for (; !training.isDone?.(state); state = training.step(state)) {
      const card = training.finish(state);
      expect([card, ...card.classes].flatMap(({ rules }) => rules).length).toBeLessThanOrEqual(
        maxRules,
      );
    }
    expect(state.generation).toBeLessThanOrEqual(training.generations);
  });
});
