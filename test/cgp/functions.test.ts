import { cgpFunctions, cgpPaper, constantNode, type Expression, evaluateExpression } from "evo-ids";
import fc from "fast-check";
import { expect, it } from "vitest";
import { encloseValues, IntervalArithmetic } from "../../src/methods/cgp/evaluation/intervals.js";
import { asOperation } from "../../src/methods/cgp/functions/function.js";
import { plainFunctions } from "./support.js";

const operand = fc.oneof(
  fc.double({ min: -1e100, max: 1e100, noNaN: true }),
  fc.integer({ min: -8, max: 8 }).map((value) => value / 2),
  fc.constantFrom(0, -0, 1e100, -1e100, 1e-100, 5e-324, Math.PI / 2, 230, -745),
);
const functions = Object.entries(cgpFunctions);

it("gives the preset the paper's 11 unary and 16 binary functions", () => {
  const count = (wanted: number) =>
    cgpPaper.functions.filter(({ arity }) => arity === wanted).length;
  expect([count(1), count(2), count(3)]).toEqual([11, 16, 0]);
});

it.each(functions)("%s is finite, as documented, and equal to its graph", (name, given) => {
  fc.assert(
    fc.property(operand, operand, operand, (a, b, c) => {
      const operands = [a, b, c].slice(0, given.arity);
      const value = given.compute(...operands);
      expect(Math.abs(value)).toBeLessThanOrEqual(1e100);
      expect(value + 0).toBe(plainFunctions[name](a, b, c) + 0);
      expect(
        evaluateExpression(given.node?.(...operands.map(constantNode)) as Expression, {}),
      ).toBe(value);
    }),
  );
});

it.each(functions)("%s stays within what is estimated from its operands' ranges", (_, given) => {
  const values = fc.array(operand, { minLength: 1, maxLength: 4 });
  const blank = () => ({ low: NaN, high: NaN, isTwoValued: false });
  fc.assert(
    fc.property(values, values, values, (...columns) => {
      const summaries = columns.slice(0, given.arity).map((column) => {
        const summary = blank();
        encloseValues(Float64Array.from(column), column.length, summary);
        return summary;
      });
      const estimate = blank();
      new IntervalArithmetic().enclose(asOperation(given), summaries, estimate);
      const { low, high, isTwoValued } = estimate;
      const [as, bs, cs] = columns;
      const results = as.flatMap((a) =>
        bs.flatMap((b) => cs.map((c) => plainFunctions[given.name](a, b, c))),
      );
      const fits = (value: number) =>
        isTwoValued ? value === low || value === high : value >= low && value <= high;
      expect(results.filter((value) => !fits(value))).toEqual([]);
    }),
  );
});
