import { wordText } from "../../rules/print.js";
import { binding, type Operation } from "./functions/function.js";
import { cgpInputText } from "./inputs.js";
import type { CgpModel } from "./model.js";

/** How the line starts that gives each numeric feature's fill. */
export const FILLS_HEADING = "# missing numbers read as: ";

/** A formula longer than this gets a line of its own. */
const LONGEST_FORMULA = 100;

interface Formula {
  readonly text: string;
  readonly binding: number;
  readonly isTest: boolean;
}

/** One of the values whose sum is the score. */
export interface Term {
  readonly address: number;
  /** How many times it is added, or below 0, taken away. */
  readonly times: number;
  readonly text: string;
}

function enclosed(formula: Formula, loosest: number): string {
  return formula.binding >= loosest ? formula.text : `(${formula.text})`;
}

/** An operand of `and` or `or`, with the test that it stands for spelt out. */
function asCondition(formula: Formula, within: number): string {
  if (!formula.isTest) return `${formula.text} > 0`;
  // `and` inside `or` is enclosed too, since few readers trust its precedence.
  return formula.binding === within ? formula.text : enclosed(formula, binding.comparison);
}

function applied({ name, infix, isTest }: Operation, operands: Formula[]): Formula {
  if (!infix) {
    const list = operands.map(({ text }) => text).join(", ");
    return { text: `${wordText(name)}(${list})`, binding: binding.atom, isTest };
  }
  const [left, right] = operands.map((operand, side) => {
    if (infix.binding <= binding.and) return asCondition(operand, infix.binding);
    return enclosed(operand, side === 0 && !isTest ? infix.binding : infix.binding + 1);
  });
  return { text: `${left} ${infix.symbol} ${right}`, binding: infix.binding, isTest };
}

/** Splits the score at its outermost additions and subtractions, but not inside a shared node. */
function summands({ inputs, nodes, outputs }: CgpModel, uses: Int32Array) {
  const timesOf = new Map<number, number>();
  const split = new Set<number>();
  const pending = outputs.map((address, place) => ({ address, sign: 1 - 2 * place })).reverse();
  for (let term = pending.pop(); term; term = pending.pop()) {
    const { address, sign } = term;
    const node = uses[address] === 1 ? nodes[address - inputs.length] : undefined;
    if (node?.function === "add" || node?.function === "subtract") {
      split.add(address);
      pending.push(
        { address: node.operands[1], sign: node.function === "add" ? sign : -sign },
        { address: node.operands[0], sign },
      );
    } else {
      timesOf.set(address, (timesOf.get(address) ?? 0) + sign);
    }
  }
  return { terms: Array.from(timesOf, ([address, times]) => ({ address, times })), split };
}

/** A rule in words, with each shared node written once, and the terms that its score sums. */
export function ruleText(
  model: CgpModel,
  operations: readonly Operation[],
): { text: string; terms: Term[] } {
  const { features, inputs, nodes, outputs } = model;
  const uses = new Int32Array(inputs.length + nodes.length);
  for (const address of [...nodes.flatMap(({ operands }) => operands), ...outputs]) uses[address]++;
  const { terms, split } = summands(model, uses);

  const formulas = inputs.map((input): Formula => {
    const text = cgpInputText(input, features);
    const isTest = "negated" in input;
    return { text, binding: isTest ? binding.comparison : binding.atom, isTest };
  });
  const lines: string[] = [];
  nodes.forEach(({ operands }, node) => {
    const address = inputs.length + node;
    if (split.has(address)) return;
    const formula = applied(
      operations[node],
      operands.map((operand) => formulas[operand]),
    );
    const isNamed = uses[address] > 1 || formula.text.length > LONGEST_FORMULA;
    // No bare feature name starts with $, so these cannot be taken for one.
    const name = `$${lines.length + 1}`;
    if (isNamed) lines.push(`${name} = ${formula.text}`);
    formulas[address] = isNamed ? { ...formula, text: name, binding: binding.atom } : formula;
  });

  const sum = terms.map(({ address, times }, place) => {
    if (terms.length === 1 && times === 1) return `score = ${formulas[address].text}`;
    const size = Math.abs(times);
    const text =
      size === 1
        ? enclosed(formulas[address], binding.product)
        : `${size} * ${enclosed(formulas[address], binding.atom)}`;
    if (place === 0) return `score = ${times < 0 ? "-" : ""}${text}`;
    return `      ${times < 0 ? "-" : "+"} ${text}`;
  });
  const fills = features.flatMap((feature) =>
    feature.kind === "numeric" ? `${wordText(feature.name)} ${feature.fill}` : [],
  );
  if (fills.length > 0) sum.push(FILLS_HEADING + fills.join(", "));
  return {
    text: [...lines, ...sum].join("\n"),
    terms: terms.map((term) => ({ ...term, text: formulas[term.address].text })),
  };
}
