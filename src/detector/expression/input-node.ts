import type { Feature } from "../../data/encoding/features.js";
import type { Input } from "../../data/encoding/inputs.js";
import { type Expression, featureNode, labelledNode, operationNode } from "./expression.js";

function compressNode(value: Expression): Expression {
  let root = operationNode("add", 1, operationNode("abs", value));
  for (let times = 0; times < 4; times++) root = operationNode("sqrt", root);
  const size = operationNode("multiply", 16, operationNode("subtract", root, 1));
  const isNegative = operationNode("greater", 0, value);
  return operationNode("choose", isNegative, operationNode("subtract", 0, size), size);
}

/** The graph of `inputValue`, equal to it in every bit. */
export function inputNode(input: Input, features: readonly Feature[]): Expression {
  if ("category" in input) return featureNode(features[input.feature], input.category);
  const raw = featureNode(features[input.feature]);
  let value = input.compressed ? compressNode(raw) : raw;
  if (input.offset !== 0) value = operationNode("subtract", value, input.offset);
  if (input.factor !== 1) value = operationNode("multiply", value, input.factor);
  return value === raw ? raw : labelledNode("scale", [raw], value);
}

/**
 * (value − center)². The difference stands twice, since an export gives every shared node a name,
 * and SQL engines allow only so many columns.
 */
export function squaredGapNode(value: Expression, center: number): Expression {
  const gap = () => (center === 0 ? value : operationNode("subtract", value, center));
  return operationNode("multiply", gap(), gap());
}
