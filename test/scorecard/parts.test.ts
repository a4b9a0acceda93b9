import {
  categoricalFeature,
  createRandom,
  isValidCgpGenotype,
  loadDetector,
  numericFeature,
  type ScorecardModel,
  scorecardDetector,
} from "evo-ids";
import { checkMutationLaws } from "evo-ids/testing";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { quantileThresholds } from "../../src/fitting/cuts.js";
import { drawRows } from "../../src/fitting/sampling.js";
import { roundestBetween } from "../../src/internal/rounding.js";
import { RuleJudge } from "../../src/methods/scorecard/fitness.js";
import {
  type Condition,
  conditionsOf,
  type Formula,
  formulaText,
  holds,
  join,
} from "../../src/methods/scorecard/formula.js";
import { decodeRule, emptyRuleGenotype } from "../../src/methods/scorecard/genotype.js";
import { ruleMutation } from "../../src/methods/scorecard/operators.js";
import { formulaSimplifier } from "../../src/methods/scorecard/simplify.js";

const random = createRandom(1);
const rowCount = 75;
const features = [
  numericFeature("x"),
  numericFeature("y"),
  categoricalFeature("kind", ["a", "b", "c"]),
];
const rows = Array.from({ length: rowCount }, () =>
  Float64Array.of(random.int(8), random.int(8), random.int(3)),
);
const columns = features.map((_, feature) => Float64Array.from(rows, (row) => row[feature]));
const rowsWhereHolds = (formula: Formula) =>
  [...rows.keys()].filter((row) => holds(formula, rows[row]));

const conditions: fc.Arbitrary<Condition> = fc.oneof(
  fc.record({
    feature: fc.nat(1),
    test: fc.constantFrom(">", "<="),
    value: fc.nat(80).map((tenths) => tenths / 10),
  }),
  fc.record({ feature: fc.constant(2), test: fc.constantFrom("=", "!="), value: fc.nat(2) }),
);
const junctions = (parts: fc.Arbitrary<Formula>) =>
  fc
    .tuple(fc.constantFrom("and", "or"), fc.array(parts, { minLength: 1, maxLength: 3 }))
    .map(([gate, some]) => join(gate, some) as Formula);
const formulas = junctions(junctions(junctions(conditions)));

describe("thresholds", () => {
  it.each([
    [519, 1032, 1000],
    [5, 6, 5],
    [-3, 2, 0],
    [-1, 0, -1],
    [0.28, 0.31, 0.3],
    [120, 190, 160],
    [1, 1 + Number.EPSILON, 1],
  ])("the roundest from %d to below %d is %d", (low, high, expected) => {
    expect(roundestBetween(low, high)).toBe(expected);
  });

  it("always part the two values", () => {
    const value = fc.double({ min: -1e30, max: 1e30, noNaN: true });
    fc.assert(
      fc.property(value, value, (low, high) => {
        fc.pre(low < high);
        const threshold = roundestBetween(low, high);
        return low <= threshold && threshold < high;
      }),
    );
  });

  it("cover the tail of a column that is nearly all 0", () => {
    const values = new Float64Array(10_000).map((_, row) => Math.max(row - 9900, 0));
    const thresholds = quantileThresholds(values, 20);
    expect(thresholds.length).toBeGreaterThan(8);
    expect(thresholds.length).toBeLessThanOrEqual(20);
  });
});

describe("simplifying", () => {
  const simplify = formulaSimplifier({ features, columns, rowCount });

  it("changes no row's result, and leaves no condition that could go", () => {
    const dropsOf = (formula: Formula): (Formula | undefined)[] =>
      "gate" in formula
        ? formula.parts.flatMap((part) =>
            dropsOf(part).map((shorter) =>
              join(
                formula.gate,
                formula.parts.map((old) => (old === part ? shorter : old)),
              ),
            ),
          )
        : [undefined];
    fc.assert(
      fc.property(formulas, (original) => {
        const { formula, rows: held } = simplify(original);
        const expected = rowsWhereHolds(original);
        expect([[...held], rowsWhereHolds(formula)]).toEqual([expected, expected]);
        for (const shorter of dropsOf(formula))
          if (shorter) expect(rowsWhereHolds(shorter)).not.toEqual(expected);
      }),
    );
  });

  it("drops implied and constant conditions, and rounds the rest", () => {
    const above = (feature: number, value: number): Condition => ({ feature, test: ">", value });
    const parts = [
      { feature: 0, test: "<=", value: 6.25 } as const,
      above(0, 1),
      above(0, 3.7),
      above(1, -5),
      { feature: 2, test: "=", value: 1 } as const,
    ];
    expect(formulaText(simplify({ gate: "and", parts }).formula, features)).toBe(
      "kind = b and x > 3 and x <= 6",
    );
  });
});

describe("evolving", () => {
  const scales = [7, 7, 3].map((length, feature) => ({
    isNumeric: feature < 2,
    values: Array.from({ length }, (_, bin) => bin),
  }));
  const bins = Uint8Array.from(rows.flatMap((row) => [...row]));
  const residuals = {
    slopes: columns[0].map(() => random.normal()),
    curvatures: columns[0].map(() => 0.1 + random.next()),
  };
  const judge = new RuleJudge({ scales, rowCount, bins }, residuals, {
    regularization: 1,
    conditionPrice: 0,
  });

  it.each(["and", "or"] as const)(
    "finds the condition under %s that trying each one finds",
    (gate) => {
      const other: Condition = { feature: 0, test: ">", value: 3 };
      const blank: Condition = { feature: -1, test: "=", value: 0 };
      const worth = (condition: Condition) => judge.fitness({ gate, parts: [other, condition] });
      const tried = scales[1].values.flatMap((value) =>
        ([">", "<="] as const).map((test) => worth({ feature: 1, test, value })),
      );
      const best = judge.bestCondition({ gate, parts: [other, blank] }, blank, Int32Array.of(1));
      expect(worth(best as Condition)).toBeCloseTo(Math.max(...tried), 9);
    },
  );

  it("keeps the mutation laws, and never spells a condition twice", () => {
    const mutate = ruleMutation(judge);
    const genotypes = fc
      .tuple(fc.integer({ min: 1, max: 7 }), fc.nat(30))
      .map(([inputs, steps]) => {
        const stream = createRandom(steps);
        let genotype = emptyRuleGenotype(inputs, stream);
        for (let step = 0; step < steps; step++) genotype = mutate(genotype, stream);
        return genotype;
      });
    checkMutationLaws(mutate, {
      genotypes,
      isValid(genotype) {
        const formula = decodeRule(genotype);
        const spelt = formula ? conditionsOf(formula) : [];
        return isValidCgpGenotype(genotype.circuit) && new Set(spelt).size === spelt.length;
      },
    });
  });

  it("draws the weighty rows for certain, and keeps sums true", () => {
    const importance = new Float64Array(5000).map((_, row) =>
      row % 500 === 0 ? 1000 : (row % 3) * random.next(),
    );
    const draw = drawRows(importance, 200, random);
    const estimate = draw.factors.reduce(
      (total, factor, index) => total + factor * importance[draw.rows[index]],
      0,
    );
    expect(draw.rows.filter((row) => row % 500 === 0)).toHaveLength(10);
    expect(draw.rows.length).toBeGreaterThan(180);
    expect(estimate / importance.reduce((total, value) => total + value)).toBeCloseTo(1, 2);
  });
});

describe("a scorecard that is written, not trained", () => {
  const rule = (formula: Formula, points: number) => ({
    formula,
    points,
    support: 2000,
    precision: 0.9999,
  });
  const large = rule({ feature: 0, test: ">", value: 500 }, 0.2);
  const model: ScorecardModel = {
    features,
    base: -0.3,
    rules: [large, rule({ feature: 2, test: "!=", value: 1 }, 0.1)],
    classes: [],
  };

  it("adds points exactly, so that a sum of 0 is no alarm", () => {
    expect(scorecardDetector(model).detect({ x: 501, y: 0, kind: "new" })).toEqual({
      attack: false,
      score: 0,
    });
  });

  it("reads as a table", () => {
    expect(scorecardDetector(model).describe().split("\n")).toEqual([
      "score = the points of the rules that hold",
      "  points   support  precision  rule",
      "    +0.2      2000      99.9%  x > 500",
      "    +0.1      2000      99.9%  kind != b",
      "    -0.3                       base",
      "attack when score > 0",
    ]);
  });

  it.each([
    rule({ feature: 3, test: ">", value: 1 }, 1),
    rule({ feature: 0, test: "=", value: 1 }, 1),
    rule({ feature: 2, test: "=", value: 3 }, 1),
    rule({ gate: "and", parts: [] }, 1),
    { ...large, points: 0.25 },
  ])("is refused with the damaged rule %j", (damaged) => {
    const stored = JSON.parse(JSON.stringify(scorecardDetector(model)));
    stored.model.rules[0] = damaged;
    expect(() => loadDetector(stored)).toThrow(/scorecard model is damaged/);
  });
});
