import fc from "fast-check";

const names = ["a", "b", "t", "Flow Bytes/s", "not", 'q"\\\n\u202e', "__proto__", "#x", "80"];
const numbers = [0, 1, -1, 22, 0.1, 1e21, 1e-7, -2.5];
const words = ["tcp", "TCP", "-", "NA", "003", "22", "T", "true", "f", "in", "a b", "80-90", "é"];
const addresses = ["10.0.0.1", "10.0.1.1", "::1", "2001:db8::7", "10.0.0.0/24", "2001:db8::/32"];

/** Fields that may be compared hold no words, and the field of times holds times. */
const [comparable, timed] = [names.slice(0, 2), "t"];
const literal = fc.constantFrom(...numbers, ...words, ...addresses, "10.0.0.0/33");
const order = fc.constantFrom("<", "<=", ">", ">=");
const field = fc.constantFrom(...names);
const moments = ["2024-03-01T10:00:00Z", "2024-03-01T12:00:00+02:00", "2024-03-02T00:00:00.5Z"];

const condition = fc.oneof(
  fc.record({
    field: fc.constantFrom(...comparable),
    test: order,
    value: fc.constantFrom(...numbers),
  }),
  fc.record({ field: fc.constant(timed), test: order, value: fc.constantFrom(...moments) }),
  fc.record({ field, test: fc.constantFrom("=", "!="), value: literal }),
  fc.record({
    field,
    test: fc.constant("in"),
    value: fc.array(literal, { minLength: 1, maxLength: 4 }),
  }),
  fc.record({ field, test: fc.constant("is"), value: fc.constant("missing") }),
);

const { formula } = fc.letrec((tie) => ({
  formula: fc.oneof(
    { maxDepth: 3 },
    condition,
    fc.record({
      gate: fc.constantFrom("and", "or"),
      parts: fc.array(tie("formula"), { minLength: 2, maxLength: 3 }),
    }),
    fc.record({ gate: fc.constant("not"), parts: fc.tuple(tie("formula")) }),
  ),
}));

const points = fc.integer({ min: -50, max: 50 }).map((tenths) => tenths / 10);
const some = (item, minLength = 0) => fc.array(item, { minLength, maxLength: 4 });
const alert = fc.record(
  { formula, category: field, score: fc.constantFrom(0.25, 0.5, 1), pinned: fc.constant(true) },
  { requiredKeys: ["formula"] },
);
const add = fc.record({ formula, points });
const allow = fc.record({ formula, action: fc.constant("allow") });

/** Signature sets and scorecards over awkward names and values. */
export const ruleSets = fc
  .tuple(
    fc.oneof(
      fc.record({ rules: some(alert, 1) }),
      fc.record({
        rules: some(add),
        base: points,
        classes: fc.uniqueArray(fc.record({ name: field, base: points, rules: some(add) }), {
          selector: ({ name }) => name,
          maxLength: 2,
        }),
      }),
    ),
    fc.array(allow, { maxLength: 1 }),
    fc.constantFrom(0, 0.3, -0.1 - 0.2),
  )
  .map(([set, allows, threshold]) => {
    let count = 0;
    const named = (rules) => rules.map((rule) => ({ ...rule, id: names[count++] ?? `r${count}` }));
    const rules = named([...set.rules, ...allows]);
    const classes = set.classes?.map((card) => ({ ...card, rules: named(card.rules) }));
    return { ...set, rules, classes, threshold };
  });

const numberCell = fc.constantFrom(...numbers, 3, Infinity, null, NaN, "", "?", "22.0", "F", true);
const anyCell = fc.oneof(numberCell, fc.constantFrom(...words, ...addresses, "unseen"));
const timeCell = fc.constantFrom(...moments, 1709287200, 1709287200001, null, "-");

/** Records for {@link ruleSets}, with gaps, unseen values and several spellings of one value. */
export const records = fc
  .tuple(
    ...names.map((name) =>
      comparable.includes(name) ? numberCell : name === timed ? timeCell : anyCell,
    ),
  )
  .map((cells) => Object.fromEntries(cells.map((cell, place) => [names[place], cell])));

export const fieldNames = names;
