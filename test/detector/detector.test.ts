import {
  allOf,
  anyOf,
  anyOfWithin,
  budgetThreshold,
  categoricalFeature,
  createRandom,
  defineDetector,
  expressionDetector,
  featureNode,
  loadDetector,
  numericFeature,
  operationNode,
  recordAt,
  summarize,
  tableFromColumns,
  toSql,
  withFalsePositiveRate,
  withThreshold,
} from "evo-ids";
import { checkDetectorLaws, tableArbitrary } from "evo-ids/testing";
import fc from "fast-check";
import { describe, expect, test } from "vitest";

const above = (name, limit) =>
  defineDetector({
    kind: "above",
    model: { name, limit },
    features: [numericFeature(name)],
    score: ([value]) => value - limit,
    category: { names: [`high ${name}`], index: () => 0 },
    reasons: ([value]) => [{ text: name, points: value - limit }],
  });
const kinds = [{ kind: "above", load: ({ name, limit }) => above(name, limit) }];
const table = tableFromColumns({ a: [0, 5, 0, 5], b: [0, 0, 9, 9] });
const stored = (detector) => JSON.parse(JSON.stringify(detector));

describe("defineDetector", () => {
  test("row and block functions give the same verdicts, past the end of a block", () => {
    const features = [categoricalFeature("service", ["dns", "http"]), numericFeature("x")];
    const byRow = defineDetector({ features, score: ([service, x]) => service * x });
    const byBlock = defineDetector({
      features,
      score: {
        block([service, x], count, result) {
          for (let row = 0; row < count; row++) result[row] = service[row] * x[row];
        },
      },
    });
    const x = Array.from({ length: 1300 }, (_, row) => row + 1);
    const long = tableFromColumns({ x, service: x.map((row) => (row % 2 ? "http" : "new")) });
    const expected = x.map((row) => (row % 2 ? row : -row));
    for (const detector of [byRow, byBlock]) {
      expect([...detector.score(long)]).toEqual(expected);
      expect(detector.detect(recordAt(long, 1298))).toEqual({ attack: true, score: 1299 });
    }
  });

  test("an absent key is an error, even one that objects inherit", () => {
    expect(() => above("a", 1).detect({ b: 1 })).toThrow(/lacks "a"/);
    expect(() => above("constructor", 1).detect({})).toThrow(/lacks "constructor"/);
    expect(() => above("a", 1).detect({ a: [1] })).toThrow(/an array for "a"/);
    expect(() => above("a", 1).detect({ a: "lots" })).toThrow(/"a" is numeric.*"lots"/);
    expect(() => above("c", 1).predict(table)).toThrow(/no column "c"/);
  });

  test.each([NaN, Infinity, undefined, null])("a score of %s never reads as normal", (score) => {
    const detector = defineDetector({ features: [], score: () => score });
    expect(() => detector.detect({})).toThrow(/finite/);
    expect(() => anyOf(detector, above("a", 1)).predict(table)).toThrow(/row 1/);
  });

  test("a detector with no model refuses to be saved", () => {
    const unsaved = defineDetector({ features: [], score: () => 1 });
    expect(() => JSON.stringify(anyOf(unsaved))).toThrow(/cannot be saved/);
  });
});

describe("combinations", () => {
  test("anyOf is the maximum and allOf the minimum", () => {
    const members = [above("a", 1), above("b", 2)];
    expect([...anyOf(...members).score(table)]).toEqual([-1, 4, 7, 7]);
    expect([...allOf(...members).score(table)]).toEqual([-2, -2, -1, 4]);
    expect(anyOf(...members).classify(table)).toEqual(["normal", "high a", "high b", "high a"]);
    expect(anyOf(...members).explain({ a: 0, b: 9 })).toEqual({
      attack: true,
      score: 7,
      category: "high b",
      reasons: [{ text: "above: b (7.00)" }],
    });
  });

  test("they save and load with every threshold", () => {
    const inner = allOf(withThreshold(above("a", 1), 2), above("b", 2));
    const detector = withThreshold(anyOf(inner, above("b", 20)), -0.5);
    const loaded = loadDetector(stored(detector), { kinds });
    expect([...loaded.score(table)]).toEqual([-2.5, -1.5, -2.5, 2.5]);
    expect(stored(loaded)).toEqual(stored(detector));
  });

  test("nesting is limited", () => {
    const nest = (depth) => (depth === 0 ? above("a", 1) : anyOf(nest(depth - 1)));
    const deepest = stored(nest(32));
    expect(loadDetector(deepest, { kinds }).detect({ a: 2, b: 0 }).attack).toBe(true);
    expect(() => nest(33)).toThrow(/nested/);
    expect(() => loadDetector({ ...deepest, members: [deepest] }, { kinds })).toThrow(/nested/);
  });
});

describe("loading", () => {
  const model = stored(above("a", 1));
  test.each([
    [null, /not an evo-ids model/],
    [JSON.stringify(model), /JSON.parse/],
    [{ ...model, version: 3 }, /version 3, newer/],
    [{ ...model, threshold: null }, /damaged: threshold/],
    [{ ...model, kind: "other" }, /kind "other"/],
  ])("%j is refused", (json, message) => {
    expect(() => loadDetector(json, { kinds })).toThrow(message);
  });
});

describe("false-positive budgets", () => {
  // The largest k with scipy.stats.binom.cdf(k, n, rate) <= 0.1, or 0.
  test.each([
    [100, 0.01, 0],
    [388, 0.01, 1],
    [1000, 0.01, 5],
    [20_000, 0.001, 13],
    [1_000_000, 0.05, 49_720],
  ])("of %i scores at %f, %i pass the threshold", (rows, rate, alarms) => {
    const scores = new Float64Array(rows).map((_, row) => -row);
    expect(budgetThreshold(scores, rate) + alarms).toBe(0);
  });

  test("ties never exceed the budget", () => {
    const scores = fc.array(fc.integer({ min: 0, max: 9 }), { minLength: 10, maxLength: 80 });
    fc.assert(
      fc.property(scores, fc.integer({ min: 10, max: 90 }), (values, percent) => {
        const threshold = budgetThreshold(values, percent / 100);
        const alarms = values.filter((value) => value > threshold).length;
        expect(100 * alarms).toBeLessThanOrEqual(percent * values.length);
      }),
    );
  });

  test.each([1, 3])("a budget for %i detectors holds in 9 runs of 10", (count) => {
    const random = createRandom(1);
    const names = ["a", "b", "c"].slice(0, count);
    const members = names.map((name) => above(name, 0));
    const uniform = () => new Float64Array(240).map(() => random.next());
    const rates = Array.from({ length: 500 }, () => {
      const normals = tableFromColumns(Object.fromEntries(names.map((name) => [name, uniform()])));
      // A new uniform score stays under a threshold t with chance t.
      const joint = anyOfWithin(members, normals, 0.05);
      return 1 - joint.members.reduce((quiet, { threshold }) => quiet * threshold, 1);
    });
    expect(rates.filter((rate) => rate > 0.05).length).toBeLessThan(60);
    expect(summarize(rates).mean).toBeGreaterThan(0.02);
  });

  test("a labelled table's attacks and unjudged rows are not taken for normal ones", () => {
    const a = Array.from({ length: 120 }, (_, row) => row);
    const label = a.map((row) => (row < 100 ? "benign" : row < 110 ? "unknown" : "dos"));
    expect(
      withFalsePositiveRate(above("a", 0), tableFromColumns({ a, label }), 0.01).threshold,
    ).toBe(99);
  });

  test("too few normal rows is an error", () => {
    expect(() => withFalsePositiveRate(above("a", 1), table, 0.01)).toThrow(/at least 100 normal/);
  });

  test("members on different scales share one budget", () => {
    const a = Array.from({ length: 100 }, (_, row) => row);
    const normals = tableFromColumns({ a, b: a.map((row) => -1000 * row) });
    const alarms = anyOfWithin([above("a", 0), above("b", 0)], normals, 0.11).predict(normals);
    expect(a.filter((row) => alarms[row])).toEqual([0, 1, 98, 99]);
  });

  test("a threshold shows in the reasons, which still add up", () => {
    expect(withThreshold(above("a", 1), 3).explain({ a: 5 }).reasons).toEqual([
      { text: "a", points: 4 },
      { text: "threshold", points: -3 },
    ]);
  });
});

describe("expressionDetector", () => {
  const isDns = featureNode(categoricalFeature("service", ["a"]));
  const excess = operationNode("subtract", featureNode(numericFeature("bytes")), 512);
  const score = operationNode("choose", isDns, excess, -1);
  const upload = () => expressionDetector(score, { kind: "upload", model: {} });

  test("scores by its expression, and reads only that one's features", () => {
    const flows = tableFromColumns({ bytes: [600, 600, null], service: ["a", "b", "a"] });
    expect([...upload().score(flows)]).toEqual([88, -1, -512]);
    expect(upload().features).toEqual(["service", "bytes"]);
  });

  test("keeps the laws of detectors", () => {
    const load = (stored) => loadDetector(stored, { kinds: [{ kind: "upload", load: upload }] });
    const tables = tableArbitrary({ service: "categorical", bytes: "numeric" });
    checkDetectorLaws(upload(), tables, { load, numRuns: 20 });
  });

  test("refuses a spare operand, and an export refuses an unknown operator", () => {
    const sum = operationNode("add", isDns, 1, 2);
    expect(() => expressionDetector(sum)).toThrow(/takes 2 operands, not 3/);
    const graph = () => ({ score: operationNode("less", isDns, 1) });
    const written = defineDetector({ features: [], score: () => 0, graph });
    expect(() => toSql(written)).toThrow(/"less" is not one of .*greater/);
  });

  test("refuses a function in place of an expression", () => {
    expect(() => expressionDetector(() => 1)).toThrow(/featureNode/);
  });
});
