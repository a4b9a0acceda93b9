// Where an engine's arithmetic is not IEEE 754's, the graph is rewritten to steer round the gap. A
// guard changes operands, and never relies on a branch of CASE being skipped.
import {
  clampNode,
  type Expression,
  givesTruth,
  operationNode as node,
  type Operator,
} from "../../detector/expression/expression.js";

type Operation = Expression & { kind: "operation" };

/** Gives what is to stand for a node. It sees each node once, after its operands. */
export type Guard = (node: Expression) => Expression;

/** Every double is a whole multiple of 2 to this power. */
const FINEST = -1074;
const MANTISSA_BITS = 53;
/** e to any lower power is 0, or within two steps of it. */
const LEAST_EXPONENT = -744;

/** No engine has log1p. This is Kahan's formula, which stays accurate near 0. */
export function expandLog1p(original: Expression): Expression {
  if (original.kind !== "operation" || original.operator !== "log1p") return original;
  const [value] = original.operands;
  const sum = node("add", 1, value);
  const isLost = node("equal", sum, 1);
  const ratio = node("divide", value, node("choose", isLost, 1, node("subtract", sum, 1)));
  return node("choose", isLost, value, node("multiply", node("log", sum), ratio));
}

/** Some builds of SQLite round through 64-bit integers. From 2^53 on, a double is whole already. */
export function guardRounding(original: Expression): Expression {
  if (original.kind !== "operation") return original;
  if (original.operator !== "floor" && original.operator !== "ceil") return original;
  const [value] = original.operands;
  const isWhole = node("atLeast", node("abs", value), 2 ** MANTISSA_BITS);
  return node("choose", isWhole, value, node("add", original, 0));
}

/** The exponent of a power of two that divides every double of at least this size. */
function grainAt(log2Size: number): number {
  return Math.max(Math.floor(log2Size) - MANTISSA_BITS, FINEST);
}

function log2Of(value: Expression): number | undefined {
  return value.kind === "constant" && value.value !== 0
    ? Math.log2(Math.abs(value.value))
    : undefined;
}

/** The exponent of a power of two that divides each value of an operation, given its operands'. */
function grainOf({ operator, operands }: Operation, grains: readonly number[]): number {
  const [first, second] = operands.map(log2Of);
  const finest = Math.min(...grains);
  const byOperator: Partial<Record<Operator, number>> = {
    // Either the other term is at least half the constant's size, or the sum is.
    add: Math.max(finest, grainAt((first ?? second ?? FINEST) - 1)),
    multiply: grains[0] + grains[1],
    divide: second === undefined ? FINEST : grainAt(grains[0] - second),
    sqrt: grainAt(grains[0] / 2),
    choose: Math.min(grains[1], grains[2]),
    min: finest,
    max: finest,
    abs: finest,
  };
  const isWhole = givesTruth(operator) || operator === "floor" || operator === "ceil";
  return isWhole
    ? 0
    : Math.max(byOperator[operator === "subtract" ? "add" : operator] ?? FINEST, FINEST);
}

/** The largest number, up to 1, that `compute` turns into 0. */
function largestLost(compute: (size: number) => number): number {
  let [lost, kept] = [0, 1];
  for (let middle = 0.5; lost < middle && middle < kept; middle = lost + (kept - lost) / 2) {
    if (compute(middle) === 0) lost = middle;
    else kept = middle;
  }
  return lost;
}

function zeroWhereLost(value: Expression, compute: (size: number) => number): Expression {
  const limit = largestLost(compute);
  return limit === 0 ? value : node("choose", node("greater", node("abs", value), limit), value, 0);
}

/** A size, held to 1 and scaled up, so that it can be compared with 2^−1075 times another. */
function magnified(value: Expression): Expression {
  return node("multiply", node("min", node("abs", value), 1), 2 ** 1000);
}

function guardProduct([a, b]: readonly Expression[]): Expression {
  if (a.kind === "constant") return guardProduct([b, a]);
  if (b.kind === "constant")
    return node(
      "multiply",
      zeroWhereLost(a, (size) => size * b.value),
      b,
    );
  if (a === b) {
    const kept = zeroWhereLost(a, (size) => size * size);
    return node("multiply", kept, kept);
  }
  const other = node("max", node("min", node("abs", b), 1), Number.MIN_VALUE);
  const isKept = node("greater", magnified(a), node("divide", 2 ** -75, other));
  return node("multiply", node("choose", isKept, a, 0), b);
}

function guardQuotient([a, b]: readonly Expression[]): Expression {
  if (b.kind === "constant")
    return node(
      "divide",
      zeroWhereLost(a, (size) => size / b.value),
      b,
    );
  const size = a.kind === "constant" ? Math.min(Math.abs(a.value), 1) * 2 ** 1000 : magnified(a);
  const isKept = node("greater", size, node("multiply", node("max", node("abs", b), 1), 2 ** -75));
  return node("divide", node("choose", isKept, a, 0), b);
}

function guardPower([base, power]: readonly Expression[]): Expression {
  const log = node("log", node("max", node("abs", base), Number.MIN_VALUE));
  const held = clampNode(power, -1e300, 1e300);
  const matters = node("and", node("abs", base), node("greater", node("abs", power), 0.5));
  const isLost = node(
    "greater",
    LEAST_EXPONENT,
    node("multiply", log, node("choose", matters, held, 0)),
  );
  return node("choose", isLost, 0, node("pow", node("choose", isLost, 1, base), power));
}

function guardExponential([power]: readonly Expression[]): Expression {
  const held = node("exp", node("max", power, LEAST_EXPONENT));
  return node("choose", node("greater", power, LEAST_EXPONENT), held, 0);
}

function guardOperation(original: Operation, grains: readonly number[]): Expression {
  const { operator, operands } = original;
  if (operator === "exp") return guardExponential(operands);
  if (operator === "pow") return guardPower(operands);
  if (operator !== "multiply" && operator !== "divide") return original;
  if (grainOf(original, grains) > FINEST) return original;
  return operator === "multiply" ? guardProduct(operands) : guardQuotient(operands);
}

/**
 * PostgreSQL fails a whole query where a result is too small for a double, in place of giving 0.
 * Most products are left alone, since their operands are provably never that small.
 */
export function underflowGuard(): Guard {
  const known = new Map<Expression, number>();
  function grain(value: Expression): number {
    if (value.kind === "category") return 0;
    if (value.kind !== "constant") return known.get(value) ?? FINEST;
    return Number.isInteger(value.value) ? 0 : grainAt(Math.log2(Math.abs(value.value)));
  }
  return (original) => {
    if (original.kind !== "operation") return original;
    const grains = original.operands.map(grain);
    const guarded = guardOperation(original, grains);
    known.set(guarded, grainOf(original, grains));
    return guarded;
  };
}
