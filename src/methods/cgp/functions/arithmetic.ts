// The arithmetic that IEEE 754 fixes to the last bit. Rounding keeps order, so these are monotone
// wherever their exact counterparts are.
import { type Expression, operationNode } from "../../../detector/expression/expression.js";
import {
  always,
  binding,
  fromKernel,
  keepsSign,
  LARGEST,
  limited,
  limitedNode,
  mapRows,
} from "./function.js";

/** A divisor nearer to 0 than this counts as 0. */
const SMALLEST = 1e-100;

function divideNode(a: Expression, b: Expression): Expression {
  const isZero = operationNode("greater", SMALLEST, operationNode("abs", b));
  const quotient = operationNode("divide", a, operationNode("choose", isZero, 1, b));
  return operationNode("choose", isZero, 1, limitedNode(quotient));
}

/** The exact functions that give numbers. */
export function arithmeticFunctions() {
  const notNegative = { low: 0, high: LARGEST };
  return {
    /** a + b. */
    add: fromKernel({
      name: "add",
      arity: 2,
      infix: { symbol: "+", binding: binding.sum },
      kernel: (out, count, a, b) => mapRows(out, count, a, b, (x, y) => limited(x + y)),
      node: (a, b) => limitedNode(operationNode("add", a, b)),
      isMonotone: always,
    }),
    /** a − b. */
    subtract: fromKernel({
      name: "subtract",
      arity: 2,
      infix: { symbol: "-", binding: binding.sum },
      kernel: (out, count, a, b) => mapRows(out, count, a, b, (x, y) => limited(x - y)),
      node: (a, b) => limitedNode(operationNode("subtract", a, b)),
      isMonotone: always,
    }),
    /** a · b. */
    multiply: fromKernel({
      name: "multiply",
      arity: 2,
      infix: { symbol: "*", binding: binding.product },
      kernel: (out, count, a, b) => mapRows(out, count, a, b, (x, y) => limited(x * y)),
      node: (a, b) => limitedNode(operationNode("multiply", a, b)),
      isMonotone: always,
    }),
    /** a / b, or 1 where b is 0 (within 1e-100), as in ECJ. */
    divide: fromKernel({
      name: "divide",
      arity: 2,
      infix: { symbol: "/", binding: binding.product },
      kernel: (out, count, a, b) =>
        mapRows(out, count, a, b, (x, y) => (Math.abs(y) < SMALLEST ? 1 : limited(x / y))),
      node: divideNode,
      isMonotone: (_, b) => b.low >= SMALLEST || b.high <= -SMALLEST || b.low === b.high,
    }),
    /** a · b / 100. The paper does not define it: this is reconstructed. */
    percent: fromKernel({
      name: "percent",
      arity: 2,
      kernel: (out, count, a, b) => mapRows(out, count, a, b, (x, y) => limited((x * y) / 100)),
      node: (a, b) => limitedNode(operationNode("divide", operationNode("multiply", a, b), 100)),
      isMonotone: always,
    }),
    /** The lesser of a and b. */
    min: fromKernel({
      name: "min",
      arity: 2,
      kernel: (out, count, a, b) => mapRows(out, count, a, b, (x, y) => Math.min(x, y)),
      node: (a, b) => operationNode("min", a, b),
      isMonotone: always,
    }),
    /** The greater of a and b. */
    max: fromKernel({
      name: "max",
      arity: 2,
      kernel: (out, count, a, b) => mapRows(out, count, a, b, (x, y) => Math.max(x, y)),
      node: (a, b) => operationNode("max", a, b),
      isMonotone: always,
    }),
    /** |a|. */
    abs: fromKernel({
      name: "abs",
      arity: 1,
      kernel: (out, count, a) => mapRows(out, count, a, a, (x) => Math.abs(x)),
      node: (a) => operationNode("abs", a),
      isMonotone: keepsSign,
      range: notNegative,
    }),
    /** The square root of |a|. */
    sqrt: fromKernel({
      name: "sqrt",
      arity: 1,
      kernel: (out, count, a) => mapRows(out, count, a, a, (x) => Math.sqrt(Math.abs(x))),
      node: (a) => operationNode("sqrt", operationNode("abs", a)),
      isMonotone: keepsSign,
      range: notNegative,
    }),
    /** a rounded down. */
    floor: fromKernel({
      name: "floor",
      arity: 1,
      kernel: (out, count, a) => mapRows(out, count, a, a, (x) => Math.floor(x)),
      node: (a) => operationNode("floor", a),
      isMonotone: always,
    }),
    /** a rounded up. */
    ceil: fromKernel({
      name: "ceil",
      arity: 1,
      kernel: (out, count, a) => mapRows(out, count, a, a, (x) => Math.ceil(x)),
      node: (a) => operationNode("ceil", a),
      isMonotone: always,
    }),
  };
}
