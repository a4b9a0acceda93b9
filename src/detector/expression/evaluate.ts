import { cellEncoder, notANumber } from "../../data/encoding/encode.js";
import type { Feature } from "../../data/encoding/features.js";
import { type DataRecord, readField } from "../../data/table/cells.js";
import { recordMatcher } from "../../rules/match-record.js";
import { constantNode, type Expression, type Operator } from "./expression.js";
import { nodesInOrder, operandsOf, rewriteNodes } from "./walk.js";

function operate(operator: Operator, [a, b, c]: number[]): number {
  switch (operator) {
    case "add":
      return a + b;
    case "subtract":
      return a - b;
    case "multiply":
      return a * b;
    case "divide":
      return a / b;
    case "greater":
      return Number(a > b);
    case "atLeast":
      return Number(a >= b);
    case "equal":
      return Number(a === b);
    case "and":
      return Number(a > 0 && b > 0);
    case "or":
      return Number(a > 0 || b > 0);
    case "not":
      return Number(a <= 0);
    case "choose":
      return a > 0 ? b : c;
    default:
      return Math[operator](a, b);
  }
}

function leafValue(node: Expression, encode: (feature: Feature) => number): number | undefined {
  if (node.kind === "constant") return node.value;
  if (node.kind === "feature") return encode(node.feature);
  return node.kind === "category" ? Number(encode(node.feature) === node.category) : undefined;
}

/** The value of the last of `nodes`, which each follow their operands, given the encoded features. */
export function evaluateNodes(
  nodes: readonly Expression[],
  encode: (feature: Feature) => number,
): number {
  const values = new Map<Expression, number>();
  let value = NaN;
  for (const node of nodes) {
    const operands = operandsOf(node).map((operand) => values.get(operand) as number);
    value =
      node.kind === "operation"
        ? operate(node.operator, operands)
        : (leafValue(node, encode) ?? operands[0]);
    if (!Number.isFinite(value)) {
      const name = node.kind === "operation" ? node.operator : node.kind;
      throw new RangeError(`${name}(${operands.join(", ")}) is ${value}: nodes must be finite`);
    }
    values.set(node, value);
  }
  return value;
}

/**
 * The value of an expression for one record. This plain evaluator defines what a graph means, and is
 * for checking one; it throws if any node is not finite, as some SQL engines would.
 */
export function evaluateExpression(expression: Expression, record: DataRecord): number {
  const [settled] = rewriteNodes([expression], (node) => {
    if (node.kind !== "formula") return node;
    const matcher = recordMatcher([node.formula]);
    matcher.read(record);
    return constantNode(Number(matcher.next(0) === 0));
  });
  return evaluateNodes(nodesInOrder([settled]), (feature) => {
    const cell = readField(record, feature.name);
    const encoded = cellEncoder(feature)(cell);
    if (Number.isNaN(encoded)) throw notANumber(feature, cell, "the record");
    return encoded;
  });
}
