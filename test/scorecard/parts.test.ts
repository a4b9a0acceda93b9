import {
  createRandom,
  decodeScorecardRule,
  emptyScorecardGenotype,
  isValidScorecardGenotype,
  recordAt,
  scorecardFitness,
  scorecardMutation,
} from "evo-ids";
import { checkMutationLaws, scorecardGenotypeArbitrary } from "evo-ids/testing";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { fitFieldBins } from "../../src/fitting/field-bins.js";
import { listRows } from "../../src/fitting/row-sets.js";
import { distinctRows } from "../../src/fitting/training-rows.js";
import { formulaSimplifier } from "../../src/methods/scorecard/card.js";
import { type Formula, formulaSize, join } from "../../src/rules/formula.js";
import { parseFormula } from "../../src/rules/parse.js";
import { formulaText } from "../../src/rules/print.js";
import { invent, textHolds } from "./support.js";

const data = invent(75, (random) => ({
  x: random.int(8),
  y: random.chance(0.2) ? null : random.int(8),
  kind: random.pick(["a", "b", "c", "d"]),
  label: random.int(2),
}));
const every = Int32Array.from(data.labels.keys());
const records = Array.from(every, (row) => recordAt(data.table, row));
const rowsWhere = (formula: Formula) => {
  const text = formulaText(formula);
  return [...every].filter((row) => textHolds(text, records[row]));
};
const testsOf = (field: string, tests: string[], values: unknown[]) =>
  [
    ...tests.flatMap((test) => values.map((value) => `${field} ${test} ${value}`)),
    `${field} is missing`,
  ]
    .flatMap((text) => [text, `not ${text}`])
    .map((text) => parseFormula(text));
const thresholds = [0, 1, 2, 3, 4, 5, 6];
const conditions = [
  testsOf("x", [">", "<="], thresholds),
  testsOf("y", [">", "<="], thresholds),
  testsOf("kind", ["=", "!="], [..."abcd"]),
];

describe("simplifying", () => {
  const rows = distinctRows(data);
  const fields = fitFieldBins(rows, Int32Array.from(rows.sources.keys()));
  const simplify = formulaSimplifier({ table: data.table, sources: every }, fields);

  it("changes no row's result, and never lengthens a formula", () => {
    const junctions = (parts: fc.Arbitrary<Formula>) =>
      fc
        .tuple(fc.constantFrom("and", "or"), fc.array(parts, { minLength: 1, maxLength: 3 }))
        .map(([gate, some]) => join(gate, some));
    fc.assert(
      fc.property(
        junctions(junctions(junctions(fc.constantFrom(...conditions.flat())))),
        (original) => {
          const { formula, set } = simplify(original);
          const expected = rowsWhere(original);
          expect([...listRows(set, every.length, every.slice())]).toEqual(expected);
          expect(rowsWhere(formula)).toEqual(expected);
          expect(formulaSize(formula)).toBeLessThanOrEqual(formulaSize(original));
        },
      ),
    );
  });

  it.each([
    ["x <= 6.25 and x > 1 and x > 3.7 and x > -5 and kind = b", "kind = b and x > 3 and x <= 6"],
    ["kind = a or x > 5 or kind = c", "kind in (a, c) or x > 5"],
    ["kind != a and kind != c", "not kind in (a, c)"],
    ["not x > 2 and not y > 2", "x <= 2 and not y > 2"],
  ])("turns %s into %s", (text, expected) => {
    expect(formulaText(simplify(parseFormula(text)).formula)).toBe(expected);
  });
});

describe("evolving", () => {
  const judge = scorecardFitness(data, { conditionPrice: 0 });
  const { circuit } = emptyScorecardGenotype(2, createRandom(1));

  it.each([0, 1])("finds the condition under gate %i that trying each one finds", (gate) => {
    const ruleWith = (condition: Formula | null) => ({
      circuit: { ...circuit, genes: [gate, 0, 1, 2] },
      conditions: [parseFormula("x > 3"), condition],
    });
    conditions.forEach((ofField, field) => {
      const best = judge.bestCondition(ruleWith(null), 1, Int32Array.of(field));
      const tried = ofField.map((condition) => judge.fitness(ruleWith(condition)));
      expect(judge.fitness(ruleWith(best))).toBeCloseTo(Math.max(...tried), 9);
    });
  });

  it("keeps the mutation laws, and spells no more conditions than inputs", () => {
    checkMutationLaws(scorecardMutation(judge), {
      genotypes: scorecardGenotypeArbitrary(conditions.flat(), 4),
      isValid(genotype) {
        const formula = decodeScorecardRule(genotype);
        return isValidScorecardGenotype(genotype) && (!formula || formulaSize(formula) <= 4);
      },
    });
  });
});
