import { readFileSync } from "node:fs";
import {
  createDataset,
  diffRules,
  fromJson,
  InputError,
  limits,
  loadDetector,
  measureRules,
  parseRules,
  printRules,
  rulesDetector,
  scorecardDetector,
  tableFromColumns,
  withThreshold,
  withWindows,
  zeekWindows,
} from "evo-ids";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ruleSets } from "./support.js";

test("a rule is its name and its formula", () => {
  const { rules } = parseRules(`\ufeffalert irc as "C&C"\r\n when "a b" in (1, x) and not c < 2`);
  expect(rules).toEqual([
    {
      id: "irc",
      action: "alert",
      category: "C&C",
      text: '"a b" in (1, x) and not c < 2',
      formula: {
        gate: "and",
        parts: [
          { field: "a b", test: "in", value: [1, "x"] },
          { gate: "not", parts: [{ field: "c", test: "<", value: 2 }] },
        ],
      },
    },
  ]);
});

test.each([
  [
    "alert a\n  when x >",
    /line 2, column 11: expected a number or an ISO 8601 time, but found the end/,
  ],
  ["alert a x > 1", /column 9: expected "when", but found "x"/],
  ["alert when x > 1", /expected the rule's name/],
  ["alert a when x > 10k", /found "10k"/],
  ["alert a when x > 1e999", /found "1e999"/],
  ["alert a when x > 1,000", /column 19: expected "and", "or"/],
  ["alert a when x = 'tcp'", /straight double quotes/],
  ["alert a when x = “tcp”", /straight double quotes/],
  ["alert a when x = 50%", /needs double quotes/],
  ["alert a when x = 1 && y = 2", /Join conditions with "and"/],
  ["alert a when x in [22, 23]", /round brackets/],
  ["alert a when x = 1;", /leave the semicolon out/],
  ["alert a when x <> 1", /column 16: write <> as "!="/],
  ["// ticket 7\nalert a when x = 1", /A comment starts with #/],
  ["alert a when ts > 2024-03-01 10:00", /A time is one word/],
  ["host = 10.0.0.1", /expected a rule, such as "alert NAME when/],
  ["alert a when x = null", /write "is missing"/],
  ["alert a when x != -", /write "is missing"/],
  ["alert a when x = 10.0.0.777", /expected one IPv4 address/],
  ["alert a when x = 10.0.0.1:443", /expected one IPv4 address/],
  ["alert a when x in (10.0.0.1-10.0.0.9)", /expected one IPv4 address/],
  ["alert a when x = tcp*", /no wildcards/],
  ['alert a when x = "tcp', /column 18: this quote is not closed/],
  ['alert a when x = "C:\\Users"', /backslash/],
  ["alert a when x = missing", /write "is missing"/],
  ["alert a when x in (80-90)", /use >= and <=/],
  ["alert a when x = 10.0.0.0/8", /write "in"/],
  ["alert a when x in (10.0.0.0/33)", /expected a CIDR range/],
  ["alert a when x in ()", /expected a value/],
  ["alert a when (x = 1", /expected "and", "or" or "\)"/],
  ["alert a when Flow Bytes > 1", /expected a test/],
  ["alert a score 2 when x = 1", /a score above 0 and up to 1/],
  ["add a 0.25 when x = 1", /one decimal place/],
  ["alert a when x = 1\nalert a when x = 2", /line 2, column 1: two rules are named "a"/],
  ["base 1\nalert a when x = 1", /line 2.*cannot stand beside points/],
  ["threshold 1 threshold 2", /given already/],
  [`alert a when ${"x = 1 or y = 1 and (".repeat(40)}z = 1${")".repeat(40)}`, /nested over 64/],
  ["# empty", /no alert rule/],
  [`alert a when ${"(".repeat(100_000)}`, /nested at most 64 deep/],
  [`alert a when ${"not ".repeat(100_000)}`, /nested at most 64 deep/],
])("an error names the cause: %#", (text, message) => {
  expect(() => parseRules(text)).toThrow(message);
});

test("a text that would mislead if bare is printed in quotes", () => {
  const text = 'x in ("NA", "null", "120.0.6099.71", 10.0.0.255)';
  expect(parseRules(`alert a when ${text}`).rules[0].text).toBe(text);
});

test("too many rules are refused", () => {
  const lines = Array.from({ length: limits.rules + 1 }, (_, n) => `alert r${n} when x = 1`);
  expect(() => parseRules(lines.join("\n"))).toThrow(/line 10001.*at most 10000 rules/);
});

test("damaged text gives an InputError, or rules that print and parse alike", () => {
  const scrap = fc.constantFrom(
    ...'()",#\\\n{=<-/'.split(""),
    "",
    " not ",
    " in ",
    "alert",
    "1e",
    "\ud800",
  );
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(4), scrap), { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(ruleSets, edits, (set, changes) => {
      const damaged = changes.reduce(
        (text, [place, length, insert]) => {
          const at = place % text.length;
          return text.slice(0, at) + insert + text.slice(at + length);
        },
        printRules(rulesDetector(set)),
      );
      let printed;
      try {
        printed = printRules(parseRules(damaged));
      } catch (error) {
        return error instanceof InputError;
      }
      return printRules(parseRules(printed)) === printed;
    }),
    { numRuns: Number(process.env.FUZZ_RUNS ?? 200) },
  );
}, 600_000);

test("comments stay with their rules", () => {
  const text = "# ticket 7\nalert a\n  when x = 1 # telnet\n\n# by Sunday\nalert b when x = 2\n";
  expect(parseRules(text).rules.map(({ note }) => note)).toEqual(["ticket 7\ntelnet", "by Sunday"]);
});

test("windows and the threshold are part of the text", () => {
  const written = parseRules("alert a when source_60s_port_count > 20");
  const copy = parseRules(printRules(withThreshold(withWindows(written, zeekWindows), 0.25)));
  expect([copy.threshold, copy.windows, copy.rules]).toMatchObject([
    0.25,
    zeekWindows,
    written.rules,
  ]);
});

const data = createDataset(tableFromColumns({ x: [1, 2, 3, 4, 5, 6], label: [0, 0, 1, 0, 1, 1] }), {
  features: ["x"],
});
const measured = measureRules(parseRules("alert a when x >= 3 alert b when x = 6"), data);
const figures = ({ rules }) =>
  rules.map(({ measured: m }) => m && [m.attacks, m.falseAlarms, m.alone]);

describe("figures", () => {
  test("count attacks, false alarms and what a rule alone catches", () => {
    expect(figures(measured)).toEqual([
      [3, 1, 2],
      [1, 0, 0],
    ]);
    expect(printRules(measured)).toContain("# 3 attacks (2 alone), 1 false alarm, in 6 rows");
  });

  test("come back from their comments", () => {
    const { rules, usual } = parseRules(printRules(measured));
    expect({ rules, usual }).toEqual({ rules: measured.rules, usual: measured.usual });
  });

  test("are dropped by an edit, as text or as data", () => {
    const [a, b] = measured.rules;
    const edited = [
      parseRules(printRules(measured).replace("x = 6", "x = 5")),
      rulesDetector({ rules: [a, { ...b, formula: undefined, text: "x = 5" }] }),
    ];
    for (const detector of edited)
      expect(figures(detector)).toEqual([[3, 1, undefined], undefined]);
    expect(() => rulesDetector({ rules: [{ ...b, text: "x = 5" }] })).toThrow(/"b".*differ/);
  });
});

test("a card that is rebuilt from its model or its rules keeps its threshold", () => {
  const card = withThreshold(parseRules("base -1 add a +2.5 when x > 1"), 2);
  for (const model of [fromJson(card.toJSON().model), card]) {
    expect(scorecardDetector(model).detect({ x: 2 })).toEqual({ attack: false, score: -0.5 });
  }
});

describe("a version 1 card", () => {
  const features = [
    { kind: "numeric", name: "n", fill: 7, low: -10, high: 100 },
    { kind: "presence", name: "n", categories: ["present", null] },
    { kind: "categorical", name: "c", categories: ["-", null, "dns", "1.1", "1.10"] },
  ];
  const encode = ({ n, c }) => [
    n === null ? 7 : Math.min(Math.max(n, -10), 100),
    +(n === null),
    features[2].categories.indexOf(c),
  ];
  const conditions = [
    ...[-20, -10, 5, 7, 100].flatMap((value) =>
      [">", "<="].map((test) => ({ feature: 0, test, value })),
    ),
    ...[1, 2].flatMap((feature) =>
      features[feature].categories.flatMap((_, value) =>
        ["=", "!="].map((test) => ({ feature, test, value })),
      ),
    ),
  ];
  const cardOf = (formula) =>
    scorecardDetector({
      features,
      base: 0,
      rules: [{ formula, points: 1, support: 10, precision: 0.9 }],
      classes: [],
    });

  test("scores as its encoded features did", () => {
    const rows = [null, -Infinity, -10, 5, 7, 8, 100, 1e9].flatMap((n) =>
      [...features[2].categories, "unseen"].map((c) => ({ n, c })),
    );
    for (const formula of conditions) {
      const card = parseRules(printRules(cardOf(formula)));
      const expected = rows.map((row) => {
        const [x, { test, value }] = [encode(row)[formula.feature], formula];
        return { ">": x > value, "<=": x <= value, "=": x === value, "!=": x !== value }[test];
      });
      expect(rows.map((row) => card.detect(row).attack)).toEqual(expected);
    }
  });

  test("shows its fills as conditions, and keeps its figures", () => {
    expect(cardOf({ feature: 0, test: ">", value: 5 }).rules).toMatchObject([
      { text: "n > 5 or n is missing", support: 10, precision: 0.9 },
    ]);
  });

  test("prints as text that gives the stored scores", () => {
    const fixture = (name) =>
      JSON.parse(readFileSync(new URL(`../fixtures/0.1.0/${name}.json`, import.meta.url), "utf8"));
    const { model, scores } = fixture("models").scorecard;
    const card = parseRules(printRules(loadDetector(model)));
    expect([...card.score(tableFromColumns(fixture("probe-rows")))]).toEqual(scores);
  });
});

describe("diffRules", () => {
  const before = parseRules("alert a when x >= 3 and x < 9 alert b when x = 1 alert c when x = 7");
  const after = parseRules(`threshold 0.1
    alert a when x >= 3 and x < 9 and x != 4 alert seven when x = 7 alert d when x = 2`);

  test("shows each change, and the verdicts that moved", () => {
    const { added, removed, changed, verdicts, text } = diffRules(before, after, data);
    expect([added, removed, changed].map((list) => list.map(({ id }) => id))).toEqual([
      ["d"],
      ["b"],
      ["a", "seven"],
    ]);
    expect([[...verdicts.newAlarms], [...verdicts.silenced]]).toEqual([[1], [0, 3]]);
    expect(text).toMatchInlineSnapshot(`
      "1 rule added, 1 removed, 2 changed

      + threshold 0.1

        alert a
          when x >= 3
           and x < 9
      +    and x != 4

      - alert c
      + alert seven
          when x = 7

      + alert d
      +   when x = 2

      - alert b
      -   when x = 1

      On 6 rows:
        new alarms: 1 (0 attacks, 1 normal)
        silenced: 2 (0 attacks, 2 normal)
        in another class: 0"
    `);
  });

  test("finds nothing between a set and its copy", () => {
    expect(diffRules(before, parseRules(printRules(before))).text).toBe(
      "0 rules added, 0 removed, 0 changed",
    );
  });
});
