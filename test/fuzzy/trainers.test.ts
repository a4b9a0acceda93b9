import {
  type Checkpoint,
  createDataset,
  type Dataset,
  type Detector,
  evaluate,
  fuzzyRulesPaper,
  fuzzyRuleText,
  loadDetector,
  recordAt,
  selectRows,
  subsetDataset,
  supportConfidenceFitness,
  tableFromColumns,
  trainFuzzyRules,
  trainPrototypes,
} from "evo-ids";
import { checkDetectorLaws } from "evo-ids/testing";
import { describe, expect, test } from "vitest";
import { exclusiveOr } from "../support/exclusive-or.js";
import { withOneHugeValue } from "../support/huge-value.js";
import { throughJson } from "../support/json.js";
import { quick, traffic } from "./support.js";

const [train, held] = [traffic(1200), traffic(1200, 2)];
const small = traffic(200);
const paper = { ...fuzzyRulesPaper, populationSize: 30, generations: 15 };

function column<Value>(length: number, value: (row: number) => Value) {
  return Array.from({ length }, (_, row) => value(row));
}

function namedRightly(detector: Detector, { table, classes, classNames }: Dataset) {
  const named = detector.classify(table);
  return named.filter((name, row) => name === classNames[classes[row]]).length / named.length;
}

type Trainer = (dataset: Dataset, options?: Parameters<typeof trainPrototypes>[1]) => Detector;

const covering: Trainer = (data, options) => trainFuzzyRules(data, { ...quick, ...options });
const best: Trainer = (data, options) => trainFuzzyRules(data, { ...paper, ...options });
const prototypes: Trainer = (data, options) =>
  trainPrototypes(data, { generations: 12, ...options });

describe.each(Object.entries({ covering, best, prototypes }))("%s", (_, trainer) => {
  test("obeys the detector laws, on gaps and infinities too", () => {
    const table = tableFromColumns({
      ["__proto__"]: column(60, (row) => [null, Infinity, row][row % 3]),
      kind: column(60, (row) => ["a", null, "b", "c"][row % 4]),
      label: column(60, (row) => (row % 3 === 0 || row % 4 === 1 ? "x" : "normal")),
    });
    checkDetectorLaws(trainer(createDataset(table)), table, { numRuns: 10 });
    checkDetectorLaws(trainer(small), small.table, { numRuns: 10 });
  });

  test("resumes through JSON to the model of a longer run", () => {
    let checkpoint: Checkpoint | undefined;
    const onProgress = (progress: { checkpoint(): Checkpoint }) => {
      checkpoint = throughJson(progress.checkpoint());
    };
    const first = trainer(small, { generations: 2, onProgress });
    const resumed = trainer(small, { generations: 7, resume: checkpoint });
    expect(resumed.toJSON()).toEqual(trainer(small, { generations: 7 }).toJSON());
    expect(resumed.toJSON()).not.toEqual(first.toJSON());
  });

  test("learns from two rows, and says so if nothing tells the rows apart", () => {
    const pair = createDataset(tableFromColumns({ x: [1, 9], label: ["normal", "dos"] }), {
      features: ["x"],
    });
    expect(evaluate(trainer(pair), pair).accuracy).toBe(1);
    const table = tableFromColumns({ x: [1, 1, 1], label: ["normal", "normal", "dos"] });
    expect(() => trainer(createDataset(table, { features: ["x"] }))).toThrow(/alarms on none/);
  });

  test("finishes from its first state", () => {
    expect(trainer(small, { stop: () => true }).predict(small.table)).toHaveLength(200);
  });
});

describe.each(Object.entries({ covering, prototypes }))("%s", (_, trainer) => {
  test("finds one attack in a thousand rows", () => {
    const isAttack = (row: number) => row % 1000 === 7;
    const data = createDataset(
      tableFromColumns({
        noise: column(4000, (row) => (row * 7919) % 1013),
        bytes: column(4000, (row) => (isAttack(row) ? 5000 + row : row % 700)),
        label: column(4000, (row) => (isAttack(row) ? "leak" : "normal")),
      }),
    );
    const { detectionRate, falsePositives } = evaluate(trainer(data), data);
    expect(detectionRate).toBe(1);
    expect(falsePositives).toBeLessThan(4);
  });

  test.each([1e6, 2 ** 64])("is not ruined by one value of %d", (huge) => {
    const data = withOneHugeValue(huge);
    expect(evaluate(trainer(data), data).accuracy).toBeGreaterThan(0.99);
  });

  test("trades false alarms for misses as the costs say", () => {
    const priced = (miss: number) => {
      const costs = {
        classNames: ["normal", "attack"],
        costs: [
          [0, 1],
          [miss, 0],
        ],
      };
      return evaluate(trainer(train, { classes: "two", costs }), train);
    };
    const [lax, strict] = [priced(0.05), priced(20)];
    expect(strict.falseNegatives).toBeLessThan(lax.falseNegatives / 2);
    expect(lax.falsePositives).toBeLessThan(strict.falsePositives / 2);
  });
});

describe("trainFuzzyRules", () => {
  test("learns an exclusive or, where neither feature says anything alone", () => {
    const data = exclusiveOr(1000);
    expect(evaluate(trainFuzzyRules(data, { rules: 4 }), data).accuracy).toBeGreaterThan(0.9);
  });

  const settings = { rules: 10, generations: 30, ruleGenerations: 20 };

  test("names the attacks of unseen traffic", () => {
    const detector = trainFuzzyRules(train, settings);
    expect(detector.rules.length).toBeLessThanOrEqual(10);
    expect(evaluate(detector, held).accuracy).toBeGreaterThan(0.92);
    expect(namedRightly(detector, held)).toBeGreaterThan(0.88);
  });

  test("grades its scores, so that a false-positive budget is used and kept", () => {
    const detector = trainFuzzyRules(train, { ...settings, falsePositiveRate: 0.1 });
    const { falsePositiveRate } = evaluate(detector, held);
    expect(falsePositiveRate).toBeGreaterThan(0.04);
    expect(falsePositiveRate).toBeLessThan(0.16);
  });

  test("the paper's preset keeps different rules for normal and for attack", () => {
    const { rules } = trainFuzzyRules(small, { ...paper, mutationRate: 0.2 });
    expect(new Set(rules.map(fuzzyRuleText)).size).toBe(15);
    expect(rules.filter(({ category }) => category === "normal")).toHaveLength(8);
    expect(rules.filter(({ category }) => category === "attack")).toHaveLength(7);
  });

  test("takes the support-confidence fitness", () => {
    const fitness = supportConfidenceFitness({ support: 0.6, confidence: 0.4 });
    const detector = trainFuzzyRules(train, { ...quick, classes: "two", fitness });
    expect(evaluate(detector, held).accuracy).toBeGreaterThan(0.8);
  });

  test("adds rules for a new attack, and leaves the old ones as they are", () => {
    const only = (data: Dataset, keep: (name: string) => boolean) =>
      subsetDataset(
        data,
        [...data.classes.keys()].filter((row) => keep(data.classNames[data.classes[row]])),
      );
    const old = trainFuzzyRules(
      only(train, (name) => name !== "bruteforce"),
      { ...quick, rules: 6 },
    );
    const news = only(traffic(1200, 3), (name) => ["normal", "bruteforce"].includes(name));
    const base = loadDetector(JSON.parse(JSON.stringify(old)));
    const updated = trainFuzzyRules(news, { base, rules: 2, generations: 4 });

    expect(updated.rules.slice(0, old.rules.length)).toEqual(old.rules);
    expect(new Set(updated.rules.slice(old.rules.length).map(({ category }) => category))).toEqual(
      new Set(["bruteforce"]),
    );
    expect(
      namedRightly(
        updated,
        only(held, (name) => name === "bruteforce"),
      ),
    ).toBeGreaterThan(0.7);
    expect(evaluate(updated, held).accuracy).toBeGreaterThan(evaluate(old, held).accuracy);
    const narrow = { ...news, features: news.features.filter((name) => name !== old.features[0]) };
    expect(() => trainFuzzyRules(narrow, { base })).toThrow(old.features[0]);
  });

  test("a reason says when a number that it tests is missing", () => {
    const table = tableFromColumns({
      x: column(90, (row) => row % 30),
      label: column(90, (row) => row % 30 > 9),
    });
    const { reasons } = trainFuzzyRules(createDataset(table), quick).explain({ x: null });
    expect(reasons[0].text).toMatch(/x is missing, and counts as typical/);
  });

  test("names the option that is wrong", () => {
    expect(() => trainFuzzyRules(small, { genes: 0 })).toThrow(/genes/);
    const costs = { classNames: ["normal"], costs: [[0]] };
    expect(() => trainFuzzyRules(small, { costs })).toThrow(/cost matrix has no class/);
    expect(() => trainFuzzyRules(small, { ...paper, costs })).toThrow(/costs needs/);
    expect(() => trainFuzzyRules(small, { ...paper, ruleGenerations: 3 })).toThrow(
      /ruleGenerations needs/,
    );
  });
});

describe("trainPrototypes", () => {
  const detector = trainPrototypes(train, { generations: 40 });
  const evolved = trainPrototypes(train, { generations: 40, populationSize: 8 });

  test("gives every class prototypes, and names the attacks of unseen traffic", () => {
    const categories = new Set(detector.prototypes.map(({ category }) => category));
    expect(categories).toEqual(new Set(train.classNames));
    expect(namedRightly(detector, held)).toBeGreaterThan(0.88);
  });

  test.each([1, 2, 3])("learns categories, whose distances tie (seed %i)", (seed) => {
    const data = createDataset(
      tableFromColumns({
        protocol: column(120, (row) => ["tcp", "udp", "icmp"][row % 3]),
        service: column(120, (row) => ["dns", "ntp", "ssh", "ftp"][row % 4]),
        label: column(120, (row) => row % 3 === 1 && row % 4 < 2),
      }),
    );
    expect(evaluate(trainPrototypes(data, { seed }), data).accuracy).toBe(1);
  });

  test("a verdict does not depend on the records around it", () => {
    const rows = [...column(40, (row) => 599 - 13 * row), 599, 599];
    const scores = evolved.score(
      selectRows(
        held.table,
        column(600, (row) => row),
      ),
    );
    expect([...evolved.score(selectRows(held.table, rows))]).toEqual(
      rows.map((row) => scores[row]),
    );
  });

  test("a record's survivor is never further from a prototype than the record", () => {
    const distance = (each: Detector, row: number) =>
      Math.abs(each.explain(recordAt(held.table, row)).reasons[0].points as number);
    const gains = column(50, (row) => distance(detector, row) - distance(evolved, row));
    expect(Math.min(...gains)).toBeGreaterThan(-1e-9);
    expect(gains.filter((gain) => gain > 0).length).toBeGreaterThan(25);
  });

  test("a survivor that cannot move scores as the record does", () => {
    const still = trainPrototypes(train, { generations: 40, mutationSize: 0 });
    const table = selectRows(
      held.table,
      column(200, (row) => row),
    );
    expect([...detector.score(table)]).toEqual(
      [...still.score(table)].map((score) => expect.closeTo(score, 9)),
    );
    expect(() => trainPrototypes(train, { populationSize: 1, mutationSize: 0.1 })).toThrow(
      /"mutationSize" needs/,
    );
  });

  test("shows a prototype's gap as missing, and not as its fill", () => {
    const table = tableFromColumns({
      delay: column(60, (row) => (row % 2 ? null : row)),
      label: column(60, (row) => row % 2),
    });
    const gappy = trainPrototypes(createDataset(table, { features: ["delay"] }));
    expect(gappy.explain({ delay: null }).reasons[0].text).toMatch(/: delay is missing$/);
  });

  test("refuses a damaged model", () => {
    const damaged = (from: string, to: string) => () =>
      loadDetector(JSON.parse(JSON.stringify(detector).replaceAll(from, to)));
    expect(damaged('"values":[', '"values":[0,')).toThrow(/must fit the features/);
    expect(damaged('"category":"normal"', '"category":"x"')).toThrow(/a normal prototype/);
  });
});
