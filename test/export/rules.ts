// Random rule sets, and columns of every type and spelling to run them on.
import { type Formula, rulesDetector, withThreshold } from "evo-ids";
import fc from "fast-check";
import type { SqlColumn } from "../support/engines.js";

/** Texts that spell a number, a Boolean or a gap. */
export const valueTexts = [
  ...["22", "22.0", "+22", " 22 ", "2.2e1", "022", "1", "1.0", "0", "-0", ".5", "5.", "1e300"],
  ...["T", "F", "true", "True", "TRUE", "false", "False", "Infinity", "-inf", "+Inf"],
  ...["", "-", "?", "NaN", "nan", "-nan", "NA", "n/a", "#N/A", "null", "NULL", "(empty)"],
];

/** Texts that one engine or another would take for a number. */
const wordTexts = ["t", "f", "yes", "0x16", "2_2", "+-1", "22abc", "1e", "nan(1)", "http", "HTTP"];

const addresses = [
  ...[
    "10.0.5.7",
    "10.0.5.255",
    "10.0.6.0",
    "10.0.50.1",
    "9.255.255.255",
    "192.168.1.20",
    "0.0.0.0",
  ],
  ...["10.0.5.256", "10.0.5", "10.0.5.7.example", "10.0.05.7", "10.0.5.", "10.0.5.0/24", "-", null],
  ...["::", "::1", "fe80::1%eth0", "FE80:0:0:0:0:0:0:A", "febf::", "fec0::", "2001:db8::10:5"],
  ...[
    "2001:0db8:8000::",
    "::ffff:10.0.5.7",
    "::ffff:a00:607",
    "1:2:3:4:5:6:7::",
    "fe80::g",
    "fe80:1",
  ],
];

const times = [
  ...["2024-03-01T10:00:00Z", "2024-03-01 10:00:00", "2024-03-01T10:00:00.000001Z", "-", null],
  ...["2024-03-01T11:59:59.999999+0200", "2024-03-01T04:30:00-05:30", "2024-03-01T10:30:00+00:30"],
  ...["1709287200", "1709287200.25", "1709287199999", "1709287200000001", "1709287200000000000"],
];

const cells = {
  word: ["TEXT", [...valueTexts, ...wordTexts, null]],
  spelled: ["TEXT", [...valueTexts, null]],
  real: ["DOUBLE PRECISION", [22, 1, 0, -0, 0.5, 0.1, 5e9, -3, Infinity, -Infinity, NaN, null]],
  whole: ["BIGINT", [22, 1, 0, 80, 5e9, -3, null]],
  flag: ["BOOLEAN", [true, false, null]],
  "id.orig_h": ["TEXT", addresses],
  ts: ["TEXT", times],
} as const;

/** A column of each sort. Their lengths differ, so that going round them mixes their values. */
export const spelledColumns = Object.entries(cells).map(
  ([name, [type, values]]): SqlColumn => [
    name,
    type,
    Array.from({ length: 100 }, (_, row) => values[row % values.length]),
  ],
);

const pick = <Item>(items: readonly Item[]) => fc.constantFrom(...items);
const comparisons = pick(["<", "<=", ">", ">="] as const);
const field = pick(Object.keys(cells));
const literal = pick([
  22,
  1,
  0,
  0.5,
  5e9,
  "22",
  "022",
  "22.0",
  "T",
  "false",
  "Infinity",
  "-",
  "NaN",
  "http",
  "t",
]);
const range = pick([
  ...["10.0.5.0/24", "10.0.4.9/23", "0.0.0.0/0", "8.0.0.0/7", "192.168.1.20/32", "10.0.6.0"],
  ...["fe80::/10", "::1/128", "::/0", "2001:db8::/33", "::ffff:10.0.5.0/120"],
]);

const condition: fc.Arbitrary<Formula> = fc.oneof(
  fc.record({
    field: pick(["spelled", "real", "whole", "flag"]),
    test: comparisons,
    value: pick([22, 0, 0.1, 0.5, 1, 5e9]),
  }),
  fc.record({ field, test: pick(["=", "!="] as const), value: literal }),
  fc.record({
    field,
    test: pick(["in"] as const),
    value: fc.array(literal, { minLength: 1, maxLength: 12 }),
  }),
  fc.record({ field, test: pick(["is"] as const), value: pick(["missing"] as const) }),
  fc.record({
    field: pick(["id.orig_h"]),
    test: pick(["in"] as const),
    value: fc.array(range, { minLength: 1, maxLength: 2 }),
  }),
  fc.record({
    field: pick(["ts"]),
    test: comparisons,
    value: pick(["2024-03-01T10:00:00Z", "2024-03-01T12:00:00.25+02:00"]),
  }),
);

/** Formulas of these conditions, up to three gates deep. */
export function formulasOf(leaf: fc.Arbitrary<Formula>, depth = 3): fc.Arbitrary<Formula> {
  if (depth === 0) return leaf;
  const part = formulasOf(leaf, depth - 1);
  return fc.oneof(
    leaf,
    fc.record({ gate: pick(["not"] as const), parts: fc.tuple(part) }),
    fc.record({ gate: pick(["and", "or"] as const), parts: fc.tuple(part, part) }),
  );
}

const formula = formulasOf(condition);
const some = <Item>(item: fc.Arbitrary<Item>, minLength = 1) =>
  fc.array(item, { minLength, maxLength: 3 });
const points = fc.integer({ min: -30, max: 30 }).map((tenths) => tenths / 10);
const named = <Item>(stem: string, rules: Item[]) =>
  rules.map((rule, at) => ({ ...rule, id: `${stem}-${at}` }));
const allowRules = some(fc.record({ formula, action: pick(["allow"] as const) }), 0).map((rules) =>
  named("allow", rules.slice(1)),
);
const card = fc.record({ base: points, rules: some(fc.record({ formula, points })) });

const signatures = fc
  .tuple(
    some(
      fc.record({ formula, score: pick([1, 0.9, 0.3]), category: pick(["dos", "C&C", undefined]) }),
    ),
    allowRules,
  )
  .map(([alerts, allows]) => rulesDetector({ rules: [...named("alert", alerts), ...allows] }));

const scorecards = fc
  .tuple(card, some(card, 0), allowRules)
  .map(([{ base, rules }, classes, allows]) =>
    rulesDetector({
      base,
      rules: [...named("add", rules), ...allows],
      classes: classes.map((one, at) => ({
        ...one,
        name: `class ${at}`,
        rules: named(`class${at}`, one.rules),
      })),
    }),
  );

/** Signature sets and scorecards over {@link spelledColumns}, with classes, `allow` rules and a threshold. */
export const ruleDetectors = fc
  .tuple(fc.oneof(signatures, scorecards), pick([0, 0, 0.5]))
  .map(([detector, threshold]) => ({
    ...withThreshold(detector, threshold),
    [fc.toStringMethod]: detector.describe,
  }));

/** Categories that share values, such as `"22"` and `"022"`, or `null` and `"-"`. */
export const categoryLists = fc.uniqueArray(
  pick([...valueTexts.filter(Boolean), "http", "t", null]),
  { minLength: 1, maxLength: 12, size: "max" },
);

/** A set of `count` rules, none like another: alerts, or else a scorecard. */
export function manyRules(count: number, isCard: boolean) {
  const rules = Array.from({ length: count }, (_, at) => ({
    id: `rule-${at}`,
    text: `real > ${(at % 50) - 5.5} and (whole = ${at % 90} or word in (a${at}, b, c, d, http))`,
    ...(isCard
      ? { points: ((at % 7) - 2) / 10 }
      : { score: 1 - (at % 9) / 10, category: `class-${at % 4}` }),
  }));
  return rulesDetector({ rules });
}
