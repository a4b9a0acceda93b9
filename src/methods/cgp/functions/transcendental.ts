// The functions whose last bit depends on the engine. They are also the slow ones.
import {
  clampNode,
  type Expression,
  type InexactOperator,
  operationNode,
} from "../../../detector/expression/expression.js";
import {
  always,
  fromKernel,
  keepsSign,
  LARGEST,
  type Operation,
  type OperationDefinition,
  type Range,
} from "./function.js";

/** e to this power is just under {@link LARGEST}, and e to its negative is far from underflow. */
const LARGEST_EXPONENT = 230;

function exp(a: number): number {
  return Math.exp(Math.min(Math.max(a, -LARGEST_EXPONENT), LARGEST_EXPONENT));
}

function expNode(a: Expression): Expression {
  const held = clampNode(a, -LARGEST_EXPONENT, LARGEST_EXPONENT);
  return operationNode("exp", held);
}

function log(a: number): number {
  return a === 0 ? 0 : Math.log(Math.abs(a));
}

function logNode(a: Expression): Expression {
  const size = operationNode("abs", a);
  return operationNode("log", operationNode("choose", size, size, 1));
}

/** Like `mapRows`, but computes once for each run of equal rows, which traffic has many of. It reads −0 as 0. */
function mapRuns(
  out: Float64Array,
  count: number,
  a: Float64Array,
  b: Float64Array,
  compute: (x: number, y: number) => number,
): void {
  for (let i = 0; i < count; i++) {
    const isRepeat = i > 0 && a[i] === a[i - 1] && b[i] === b[i - 1];
    out[i] = isRepeat ? out[i - 1] : compute(a[i] + 0, b[i]);
  }
}

function inexact(definition: OperationDefinition): Operation {
  return fromKernel({ ...definition, isInexact: true });
}

/** For a function that is finite everywhere. It adds 0 as {@link mapRuns} does, to drop the sign of −0. */
function unguarded(operator: InexactOperator): (a: Expression) => Expression {
  return (a) => operationNode(operator, operationNode("add", a, 0));
}

function excludesZero({ low, high }: Range): boolean {
  return low > 0 || high < 0;
}

/** The functions that engines round differently. */
export function transcendentalFunctions() {
  const unit = { low: -1, high: 1 };
  const notNegative = { low: 0, high: LARGEST };
  return {
    /** The sine of a, in radians. */
    sin: inexact({
      name: "sin",
      arity: 1,
      kernel: (out, count, a) => mapRuns(out, count, a, a, (x) => Math.sin(x)),
      node: unguarded("sin"),
      range: unit,
    }),
    /** The cosine of a. */
    cos: inexact({
      name: "cos",
      arity: 1,
      kernel: (out, count, a) => mapRuns(out, count, a, a, (x) => Math.cos(x)),
      node: unguarded("cos"),
      range: unit,
    }),
    /** The tangent of a. No double is near enough to a pole to overflow. */
    tan: inexact({
      name: "tan",
      arity: 1,
      kernel: (out, count, a) => mapRuns(out, count, a, a, (x) => Math.tan(x)),
      node: unguarded("tan"),
    }),
    /** The hyperbolic tangent of a. */
    tanh: inexact({
      name: "tanh",
      arity: 1,
      kernel: (out, count, a) => mapRuns(out, count, a, a, (x) => Math.tanh(x)),
      node: unguarded("tanh"),
      isMonotone: always,
      range: unit,
    }),
    /** e to the power a, with a held to ±230. */
    exp: inexact({
      name: "exp",
      arity: 1,
      kernel: (out, count, a) => mapRuns(out, count, a, a, (x) => exp(x)),
      node: expNode,
      isMonotone: always,
      range: notNegative,
    }),
    /** The natural logarithm of |a|, or 0 where a is 0, as in ECJ. */
    log: inexact({
      name: "log",
      arity: 1,
      kernel: (out, count, a) => mapRuns(out, count, a, a, (x) => log(x)),
      node: logNode,
      isMonotone: excludesZero,
    }),
    /** The natural logarithm of 1 + |a|. */
    log1p: inexact({
      name: "log1p",
      arity: 1,
      kernel: (out, count, a) => mapRuns(out, count, a, a, (x) => Math.log1p(Math.abs(x))),
      node: (a) => operationNode("log1p", operationNode("abs", a)),
      isMonotone: keepsSign,
      range: notNegative,
    }),
    /** |a| to the power b, as `exp(b * log(a))` so that it cannot overflow, or 0 where a is 0. */
    power: inexact({
      name: "power",
      arity: 2,
      kernel: (out, count, a, b) =>
        mapRuns(out, count, a, b, (x, y) => (x === 0 ? 0 : exp(y * log(x)))),
      node(a, b) {
        const power = expNode(operationNode("multiply", b, logNode(a)));
        return operationNode("choose", operationNode("abs", a), power, 0);
      },
      isMonotone: excludesZero,
      range: notNegative,
    }),
  };
}
