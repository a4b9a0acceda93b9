import { InputError, showValue } from "../../internal/errors.js";
import type { Expression, Operator } from "./expression.js";
import { nodesInOrder } from "./walk.js";

/** The operators that take one, two and three operands. */
const BY_ARITY: readonly (readonly Operator[])[] = [
  ["abs", "sqrt", "floor", "ceil", "not", "sin", "cos", "tan", "tanh", "exp", "log", "log1p"],
  [
    "add",
    "subtract",
    "multiply",
    "divide",
    "min",
    "max",
    "greater",
    "atLeast",
    "equal",
    "and",
    "or",
    "pow",
  ],
  ["choose"],
];

function checkOperation(operator: Operator, count: number): void {
  const arity = BY_ARITY.findIndex((operators) => operators.includes(operator)) + 1;
  if (arity === 0) {
    throw new InputError(
      `operationNode: ${showValue(operator)} is not one of ${BY_ARITY.flat().join(", ")}`,
    );
  }
  if (count !== arity) {
    throw new InputError(
      `operationNode: "${operator}" takes ${arity} operands, not ${count}. foldNodes combines a list`,
    );
  }
}

/** Checks a user's graph: an export would drop a spare operand, and write an unknown operator as it is. */
export function checkExpression(expression: Expression): void {
  for (const node of nodesInOrder([expression])) {
    if (node.kind === "operation") checkOperation(node.operator, node.operands.length);
  }
}
