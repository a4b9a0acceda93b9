// What each box of a drawing says.

import type { Expression, Operator } from "../detector/expression/expression.js";
import { categoryText, escapeControls, nameText, numberText } from "../detector/expression/text.js";
import { formulaText } from "../rules/print.js";

const SYMBOLS: Partial<Record<Operator, string>> = {
  add: "+",
  subtract: "−",
  multiply: "×",
  divide: "÷",
  greater: ">",
  atLeast: "≥",
  equal: "=",
};

const MIRRORED: Partial<Record<Operator, string>> = { greater: "<", atLeast: "≤" };

/** Operators whose chains are drawn as one box, and that box's name. */
export const CHAINS: Partial<Record<Operator, string>> = {
  add: "sum",
  multiply: "product",
  min: "min",
  max: "max",
  and: "and",
  or: "or",
};

/** Graphviz reads backslash escapes and HTML entities even in a quoted label. */
export function quoteLabel(label: string): string {
  const lines = label.split("\n").map((line) => escapeControls(line).replace(/["\\]/g, "\\$&"));
  return `"${lines.join("\\n").replaceAll("&", "&amp;")}"`;
}

/** The letter for the nth arrow into an operation whose operands have an order. */
export function arrowLetter(arrow: number): string {
  return "abc"[arrow];
}

/** An operation with its constants in place, and a letter for each arrow that comes in. */
function operationText(operator: Operator, operands: readonly Expression[]): string {
  const constants = operands.flatMap((operand) =>
    operand.kind === "constant" ? numberText(operand.value) : [],
  );
  const arrows = operands.length - constants.length;
  const chain = CHAINS[operator];
  if (chain && (arrows > 1 || operands.length > 2))
    return constants.length > 0 ? `${chain}(…, ${constants.join(", ")})` : chain;
  let arrow = 0;
  const parts = operands.map((operand) =>
    operand.kind === "constant" ? numberText(operand.value) : arrowLetter(arrow++),
  );
  const [a, b, c] = parts;
  if (operator === "choose") return `if ${a} then ${b} else ${c}`;
  if (operands[0].kind === "constant" && MIRRORED[operator])
    return `${b} ${MIRRORED[operator]} ${a}`;
  if (SYMBOLS[operator]) return `${a} ${SYMBOLS[operator]} ${b}`;
  return operands.length === 1 && arrows === 1 ? operator : `${operator}(${parts.join(", ")})`;
}

/** A node's label and shape. `inputs` are what it is drawn as being computed from. */
export function attributesOf(node: Expression, inputs: readonly Expression[]): string {
  if (node.kind === "labelled") return `label=${quoteLabel(node.label)}`;
  if (node.kind === "operation") return `label=${quoteLabel(operationText(node.operator, inputs))}`;
  if (node.kind === "constant") return `label=${quoteLabel(numberText(node.value))}, shape=plain`;
  if (node.kind === "formula") return `label=${quoteLabel(formulaText(node.formula))}`;
  const test = node.kind === "category" ? ` = ${categoryText(node.feature, node.category)}` : "";
  return `label=${quoteLabel(nameText(node.feature.name) + test)}, shape=ellipse`;
}
