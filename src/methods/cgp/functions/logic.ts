// Comparisons and logic give 1 or 0, and read any value above 0 as true, as ECJ does.
import { operationNode } from "../../../detector/expression/expression.js";
import { always, binding, fromKernel, mapRows, type Operation, type Range } from "./function.js";

function areApart(a: Range, b: Range): boolean {
  return a.high < b.low || b.high < a.low;
}

function test(
  name: string,
  symbol: string,
  parts: Pick<Operation, "kernel" | "node" | "isMonotone">,
): Operation {
  const infix = {
    symbol,
    binding: name === "and" || name === "or" ? binding[name] : binding.comparison,
  };
  return fromKernel({ name, arity: 2, infix, isTest: true, ...parts });
}

/** The functions that decide. */
export function logicFunctions() {
  return {
    /** a > b. */
    greater: test("greater", ">", {
      kernel: (out, count, a, b) => mapRows(out, count, a, b, (x, y) => +(x > y)),
      node: (a, b) => operationNode("greater", a, b),
      isMonotone: always,
    }),
    /** a ≥ b. */
    atLeast: test("atLeast", ">=", {
      kernel: (out, count, a, b) => mapRows(out, count, a, b, (x, y) => +(x >= y)),
      node: (a, b) => operationNode("atLeast", a, b),
      isMonotone: always,
    }),
    /** a < b. */
    less: test("less", "<", {
      kernel: (out, count, a, b) => mapRows(out, count, a, b, (x, y) => +(x < y)),
      node: (a, b) => operationNode("greater", b, a),
      isMonotone: always,
    }),
    /** a ≤ b. */
    atMost: test("atMost", "<=", {
      kernel: (out, count, a, b) => mapRows(out, count, a, b, (x, y) => +(x <= y)),
      node: (a, b) => operationNode("atLeast", b, a),
      isMonotone: always,
    }),
    /** a = b. */
    equal: test("equal", "=", {
      kernel: (out, count, a, b) => mapRows(out, count, a, b, (x, y) => +(x === y)),
      node: (a, b) => operationNode("equal", a, b),
      isMonotone: areApart,
    }),
    /** a ≠ b. */
    notEqual: test("notEqual", "!=", {
      kernel: (out, count, a, b) => mapRows(out, count, a, b, (x, y) => +(x !== y)),
      node: (a, b) => operationNode("not", operationNode("equal", a, b)),
      isMonotone: areApart,
    }),
    /** Whether both are above 0. */
    and: test("and", "and", {
      kernel: (out, count, a, b) => mapRows(out, count, a, b, (x, y) => +(x > 0) & +(y > 0)),
      node: (a, b) => operationNode("and", a, b),
      isMonotone: always,
    }),
    /** Whether either is above 0. */
    or: test("or", "or", {
      kernel: (out, count, a, b) => mapRows(out, count, a, b, (x, y) => +(x > 0) | +(y > 0)),
      node: (a, b) => operationNode("or", a, b),
      isMonotone: always,
    }),
    /** b where a is above 0, else c. It is not one of the paper's. */
    choose: fromKernel({
      name: "choose",
      arity: 3,
      kernel(out, count, a, b, c) {
        for (let i = 0; i < count; i++) out[i] = a[i] > 0 ? b[i] : c[i];
      },
      node: (a, b, c) => operationNode("choose", a, b, c),
    }),
  };
}
