import { BlockList, isIP } from "node:net";
import {
  anyOf,
  createDataset,
  evaluateExpression,
  generateTraffic,
  loadDetector,
  parseRules,
  printRules,
  recordAt,
  rulesDetector,
  tableFromColumns,
  tableFromRecords,
  trainLogistic,
  withExceptions,
  withThreshold,
} from "evo-ids";
import { checkDetectorLaws } from "evo-ids/testing";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fieldNames, records, ruleSets } from "./support.js";

const holds = (text, record) => parseRules(`alert a when ${text}`).detect(record).attack;
const reloaded = (detector) => loadDetector(JSON.parse(JSON.stringify(detector)));

test.each([
  ["x > 5", [6, "5.5", Infinity, "inf"], [5, null, NaN, "", "-", "NaN", -Infinity]],
  ["x >= 5", [5, "5.0"], [4.999999999999999, null]],
  ["x < 0", [-5e-324], [0, -0, null]],
  ["not x <= 5", [6, null], [5]],
  ["x = 22", [22, "22", "22.0", 22n], [23, "ssh", null]],
  ["x != 22", [23, "ssh"], [22, "22.0", null, "-"]],
  ["x = T", [true, 1, "True", "true", "1"], [false, "F", "t", null]],
  ["x = tcp", ["tcp"], ["TCP", null]],
  ['x = "003"', ["003", 3], ["3", "03"]],
  ['x = "-"', ["-"], [null, "?"]],
  ["x is missing", [null, NaN, "", "-", "?"], [0, "tcp", false]],
  ["x is not missing", [0, "tcp"], [null]],
  ["x in (80, http)", [80, "80", "http"], [81, null]],
  ["x not in (80, http)", [81, null], [80]],
  ["x in 10.0.5.0/24", ["10.0.5.255"], ["10.0.6.0", "::1", "host", null, 10]],
  ["x in 0.0.0.0/0", ["1.2.3.4"], ["80", "1.2.3"]],
  ["x in (2001:db8::/32, 1.2.3.4)", ["2001:DB8:0::1", "1.2.3.4"], ["2001:db9::1"]],
  [
    "x >= 2024-03-01T12:00:00+02:00",
    [1709287200, 1709287200000, "2024-03-01 10:00:00"],
    [1709287199.5, null],
  ],
  ["x = 1 or x = 2 and x = 3", [1], [2]],
  ["NOT x = 1 AND x < 3", [2], [1, 3]],
])("%s", (text, passing, failing) => {
  expect([...passing, ...failing].map((x) => holds(text, { x }))).toEqual([
    ...passing.map(() => true),
    ...failing.map(() => false),
  ]);
});

test("ranges agree with Node's BlockList", () => {
  const near = fc.oneof(
    fc.ipV4(),
    fc.ipV6().filter((text) => !/\.|ffff/i.test(text)),
  );
  fc.assert(
    fc.property(near, near, fc.nat(12), (start, x, bits) => {
      const list = new BlockList();
      list.addSubnet(start, bits, `ipv${isIP(start)}`);
      const expected = isIP(x) === isIP(start) && list.check(x, `ipv${isIP(x)}`);
      expect([x, start].map((x) => holds(`x in ${start}/${bits}`, { x }))).toEqual([
        expected,
        true,
      ]);
    }),
  );
});

test("a rule works whether its column was read as numbers or as categories", () => {
  const detector = parseRules("alert a when port in (22, 23) or port > 1000 or port is missing");
  const port = [22, 80, 4444, null];
  for (const categorical of [[], ["port"]]) {
    expect([...detector.predict(tableFromColumns({ port }, { categorical }))]).toEqual([
      1, 0, 1, 1,
    ]);
  }
});

test("a word under a comparison is an error, even where another rule decides", () => {
  const detector = parseRules("alert a when y = 1 alert b when x > 5");
  expect(() => detector.detect({ y: 1, x: "big" })).toThrow(/"x" with a number.*"big"/);
  const table = tableFromColumns({ y: [1, 1], x: ["1", "big"] }, { categorical: ["x"] });
  expect(() => detector.predict(table)).toThrow(/row 2 has "big"/);
});

test("a field that is absent gets the nearest name", () => {
  const detector = parseRules("alert a when src_byte > 5");
  const table = generateTraffic({ rows: 10 });
  expect(() => detector.predict(table)).toThrow('Did you mean "src_bytes"?');
  expect(() => detector.detect(recordAt(table, 0))).toThrow('Did you mean "src_bytes"?');
});

/** The score by the definition, from single conditions. */
function plainScore({ rules, base, threshold }, record) {
  const passes = (formula) => {
    if (!formula.gate)
      return rulesDetector({ rules: [{ id: "a", formula }] }).detect(record).attack;
    if (formula.gate === "not") return !passes(formula.parts[0]);
    return formula.parts[formula.gate === "and" ? "every" : "some"](passes);
  };
  const holding = rules.filter(({ formula }) => passes(formula));
  if (holding.some(({ action }) => action === "allow")) return -1e30;
  if (base === undefined) return Math.max(0, ...holding.map(({ score = 1 }) => score)) - threshold;
  return holding.reduce((sum, { points }) => sum + points, base) - threshold;
}

test("a record's score is the definition's, and the graph's", () => {
  fc.assert(
    fc.property(ruleSets, records, (set, record) => {
      const detector = rulesDetector(set);
      const { score } = detector.detect(record);
      expect(score).toBeCloseTo(plainScore(set, record), 9);
      expect(evaluateExpression(detector.graph().score, record)).toBe(score);
    }),
    { numRuns: 40 },
  );
});

test("text, JSON and the rules themselves each give back a detector with the same verdicts", () => {
  const rows = fc.array(records, { minLength: 1, maxLength: 40, size: "max" });
  fc.assert(
    fc.property(ruleSets, rows, (set, list) => {
      const detector = rulesDetector(set);
      const table = tableFromRecords(list, { categorical: fieldNames });
      const verdicts = list.map((_, row) => detector.detect(recordAt(table, row)));
      const text = printRules(detector);
      for (const copy of [parseRules(text), reloaded(detector), rulesDetector(detector)]) {
        expect([...copy.score(table)]).toEqual(verdicts.map(({ score }) => score));
        expect(copy.classify(table)).toEqual(
          verdicts.map(({ attack, category }) => (attack ? (category ?? "attack") : "normal")),
        );
        expect(printRules(parseRules(printRules(copy)))).toBe(printRules(parseRules(text)));
      }
    }),
    { numRuns: 60 },
  );
});

test("the most reliable rule that holds gives the score, the class and the id", () => {
  const detector = parseRules(`
    alert wide as scan score 0.6 when port > 1000
    alert narrow as backdoor score 0.9 when port = 4444`);
  expect(detector.explain({ port: 4444 })).toEqual({
    attack: true,
    score: 0.9,
    category: "backdoor",
    rule: "narrow",
    reasons: [
      { text: "narrow: port = 4444", rule: "narrow" },
      { text: "wide: port > 1000", rule: "wide" },
    ],
  });
  expect(detector.detect({ port: 80 })).toEqual({ attack: false, score: 0 });
  expect(withThreshold(detector, 0.6).detect({ port: 2000 }).attack).toBe(false);
});

describe("withExceptions", () => {
  const table = generateTraffic({ rows: 400 });
  const model = trainLogistic(createDataset(table), { epochs: 5 });
  const text = "allow tcp when protocol = tcp";
  const isTcp = (row) => recordAt(table, row).protocol === "tcp";

  test("silences any detector where the rule holds, under any threshold, and nowhere else", () => {
    for (const threshold of [0, -1e6]) {
      const before = withThreshold(model, threshold).predict(table);
      const after = withThreshold(reloaded(withExceptions(model, text)), threshold).predict(table);
      expect(after).toEqual(before.map((alarm, row) => (isTcp(row) ? 0 : alarm)));
      expect(after).not.toEqual(before);
    }
  });

  test("adds to a set's rules, which print with it", () => {
    const detector = withExceptions(
      parseRules("threshold 0.5 alert big when src_bytes > 99"),
      text,
    );
    expect(reloaded(detector).rules.map(({ id }) => id)).toEqual(["big", "tcp"]);
    expect(printRules(detector)).toBe(
      "threshold 0.5\n\nalert big\n  when src_bytes > 99\n\nallow tcp\n  when protocol = tcp\n",
    );
    expect(() => withExceptions(detector, text)).toThrow('"tcp" stands twice');
  });

  test("keeps the detector laws, alone and combined", () => {
    const written = parseRules(`alert big as flood when src_bytes > 99 ${text}`);
    for (const detector of [written, anyOf(written, withExceptions(model, text))]) {
      checkDetectorLaws(detector, table, { numRuns: 15 });
    }
  });

  test("refuses text that does anything else", () => {
    expect(() => withExceptions(model, "alert a when x = 1")).toThrow('"a" is an alert rule');
    expect(() => withExceptions(model, "# nothing")).toThrow("one or more allow rules");
  });
});
