import { type Expression, operationNode } from "../../detector/expression/expression.js";

/**
 * (value − center)². The difference stands twice, since an export gives every shared node a name,
 * and SQL engines allow only so many columns.
 */
export function squaredGapNode(value: Expression, center: number): Expression {
  const gap = () => (center === 0 ? value : operationNode("subtract", value, center));
  return operationNode("multiply", gap(), gap());
}
