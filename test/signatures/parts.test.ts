import {
  dropRuleMutation,
  formulaSize,
  growRuleMutation,
  isValidSignatureSet,
  refineRuleMutation,
  ruleCrossover,
  rulesDetector,
  signatureErrors,
  signatureFormula,
  signatureMutation,
  signatureProblem,
  signatureSetSize,
} from "evo-ids";
import { checkCrossoverLaws, checkMutationLaws, signatureSetArbitrary } from "evo-ids/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { flows } from "./support.js";

const data = flows(300, (flow, random) => (flow.bytes > 500 || random.chance(0.2)) && "attack");
const problem = signatureProblem(data, { totalConditions: 12, maxRules: 4 });
const genotypes = signatureSetArbitrary(problem);
const isValid = (set) => isValidSignatureSet(set, problem);
const laws = { genotypes, isValid, numRuns: 30 };

test.each([dropRuleMutation, growRuleMutation, refineRuleMutation, signatureMutation])(
  "$name keeps the laws",
  (mutation) => checkMutationLaws(mutation(problem), laws),
);

test("ruleCrossover keeps the laws", () => checkCrossoverLaws(ruleCrossover(problem), laws));

test("a set's formulas have its size, and make its errors on the raw rows", () => {
  fc.assert(
    fc.property(genotypes, (set) => {
      expect(isValid(set)).toBe(true);
      const rules = set.map((rule, at) => ({
        id: `r${at}`,
        formula: signatureFormula(rule, problem),
      }));
      expect(
        rules.reduce((size, { formula }) => size + formulaSize(formula), 0),
      ).toBeLessThanOrEqual(signatureSetSize(set));
      const alarms = rulesDetector({ rules }).predict(data.table);
      expect(signatureErrors(set, problem)).toEqual({
        missed: alarms.filter((alarm, row) => alarm < data.labels[row]).length,
        falseAlarms: alarms.filter((alarm, row) => alarm > data.labels[row]).length,
      });
    }),
    { numRuns: 60 },
  );
});

test("a set outside its space is not valid", () => {
  const feature = problem.fields.findIndex(({ isOrdered }) => isOrdered);
  const above = { feature, test: ">", bins: [0], orMissing: false };
  expect(isValid([[above]])).toBe(true);
  const faults = [{ feature: 99 }, { test: "in" }, { bins: [999] }, { bins: [0, 1] }];
  for (const fault of faults) expect(isValid([[{ ...above, ...fault }]])).toBe(false);
  for (const set of [[[]], [Array(5).fill(above)], Array(5).fill([above])])
    expect(isValid(set)).toBe(false);
});
