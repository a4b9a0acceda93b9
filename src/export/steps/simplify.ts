// Takes out of a graph what cannot change its value for any record.
import { evaluateExpression } from "../../detector/expression/evaluate.js";
import {
  constantNode,
  type Expression,
  givesTruth,
  type Operator,
} from "../../detector/expression/expression.js";
import { operandsOf, rewriteNodes } from "../../detector/expression/walk.js";
import { InputError } from "../../internal/errors.js";

/** No value of a node is outside this. Rounding keeps order, so the ends can be computed plainly. */
type Range = readonly [low: number, high: number];

const ANY: Range = [-Number.MAX_VALUE, Number.MAX_VALUE];

/** Whether any raw value is encoded as this category's index. −1 stands for all unseen values. */
function canOccur({ feature, category }: Expression & { kind: "category" }): boolean {
  if (category === -1) return feature.kind === "categorical";
  const categories: readonly (string | null)[] = feature.categories;
  return categories[category] !== "" && categories.lastIndexOf(categories[category]) === category;
}

function foldNode(node: Expression): Expression {
  if (node.kind === "category") return canOccur(node) ? node : constantNode(0);
  if (node.kind === "feature" || node.kind === "formula") return node;
  if (node.kind === "operation") {
    const [test, ifTrue, ifFalse] = node.operands;
    if (node.operator === "choose" && test.kind === "constant") {
      return test.value > 0 ? ifTrue : ifFalse;
    }
    if (node.operands.some(({ kind }) => kind !== "constant")) return node;
  }
  try {
    return constantNode(evaluateExpression(node, {}));
  } catch (error) {
    throw new InputError(`The model cannot be exported: ${(error as RangeError).message}`);
  }
}

function spanOf(...values: number[]): Range {
  return [Math.max(Math.min(...values), ANY[0]), Math.min(Math.max(...values), ANY[1])];
}

function rangeOfOperation(operator: Operator, [a, b, c]: readonly Range[]): Range {
  switch (operator) {
    case "add":
      return spanOf(a[0] + b[0], a[1] + b[1]);
    case "subtract":
      return spanOf(a[0] - b[1], a[1] - b[0]);
    case "multiply":
      return spanOf(a[0] * b[0], a[0] * b[1], a[1] * b[0], a[1] * b[1]);
    case "min":
    case "max":
      return [Math[operator](a[0], b[0]), Math[operator](a[1], b[1])];
    case "abs":
      return [0, Math.max(-a[0], a[1])];
    case "choose":
      return spanOf(...b, ...c);
    default:
      return givesTruth(operator) ? [0, 1] : ANY;
  }
}

function rangeOf(node: Expression, operands: readonly Range[]): Range {
  if (node.kind === "operation") return rangeOfOperation(node.operator, operands);
  if (node.kind === "constant") return spanOf(node.value);
  return node.kind === "feature"
    ? spanOf(node.feature.low, node.feature.high, node.feature.fill)
    : [0, 1];
}

/** The operand that a `min` or a `max` always gives, if there is one. */
function certainOperand(node: Expression, [a, b]: readonly Range[]): Expression | undefined {
  if (node.kind !== "operation" || (node.operator !== "min" && node.operator !== "max")) return;
  const [first, second] = node.operands;
  const [lower, higher] = a[1] <= b[0] ? [first, second] : b[1] <= a[0] ? [second, first] : [];
  return node.operator === "min" ? lower : higher;
}

/**
 * Works out whatever does not depend on the record, so that no engine does it in its own way, and
 * drops the guards against overflow that can never bind.
 */
export function simplify(roots: readonly Expression[]): Expression[] {
  const ranges = new Map<Expression, Range>();
  const operandRanges = (node: Expression) =>
    operandsOf(node).map((operand) => ranges.get(operand) as Range);
  return rewriteNodes(roots, (node) => {
    const simpler = certainOperand(node, operandRanges(node)) ?? foldNode(node);
    ranges.set(simpler, rangeOf(simpler, operandRanges(simpler)));
    return simpler;
  });
}
