import * as z from "zod/mini";
import type { Detector } from "../detector/detector.js";
import type { Expression, Operator } from "../detector/expression/expression.js";
import { categoryText, escapeControls, nameText, numberText } from "../detector/expression/text.js";
import { nodesInOrder, operandsOf, rewriteNodes, usersOf } from "../detector/expression/walk.js";
import { parseWith } from "../internal/schemas.js";
import { formulaText, wordText } from "../rules/print.js";
import { exportedGraph, rootsOf } from "./graph.js";

/** Options of {@link toDot}. */
export interface DotOptions {
  /** Whether to draw every operation, scaling and guards included. Default false. */
  readonly detailed?: boolean;
}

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
const CHAINS: Partial<Record<Operator, string>> = {
  add: "sum",
  multiply: "product",
  min: "min",
  max: "max",
  and: "and",
  or: "or",
};

/** Graphviz reads backslash escapes and HTML entities even in a quoted label. */
function quoteLabel(label: string): string {
  const lines = label.split("\n").map((line) => escapeControls(line).replace(/["\\]/g, "\\$&"));
  return `"${lines.join("\\n").replaceAll("&", "&amp;")}"`;
}

/** The letter for the nth arrow into an operation whose operands have an order. */
function arrowLetter(arrow: number): string {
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
function attributesOf(node: Expression, inputs: readonly Expression[]): string {
  if (node.kind === "labelled") return `label=${quoteLabel(node.label)}`;
  if (node.kind === "operation") return `label=${quoteLabel(operationText(node.operator, inputs))}`;
  if (node.kind === "constant") return `label=${quoteLabel(numberText(node.value))}, shape=plain`;
  if (node.kind === "formula")
    return `label=${quoteLabel(`${wordText(node.rule)}\n${formulaText(node.formula)}`)}`;
  const test = node.kind === "category" ? ` = ${categoryText(node.feature, node.category)}` : "";
  return `label=${quoteLabel(nameText(node.feature.name) + test)}, shape=ellipse`;
}

function shownOf(node: Expression): readonly Expression[] {
  return node.kind === "labelled" ? node.shown : operandsOf(node);
}

/** Gives what each node is drawn as being computed from. A chain such as a long sum is one box. */
function inputFinder(roots: readonly Expression[]): (node: Expression) => readonly Expression[] {
  const users = usersOf(nodesInOrder(roots, shownOf), shownOf);
  return (node) => {
    if (node.kind !== "operation" || !CHAINS[node.operator]) return shownOf(node);
    const terms: Expression[] = [];
    let link: Expression = node;
    do {
      terms.push(link.operands[1]);
      link = link.operands[0];
    } while (
      link.kind === "operation" &&
      link.operator === node.operator &&
      users.get(link)?.length === 1
    );
    return [link, ...terms.reverse()];
  };
}

/** Draws the graph under `roots`, with equal nodes as one. Returns its lines, and each root's id. */
function draw(roots: readonly Expression[]): { lines: string[]; rootIds: (string | undefined)[] } {
  const inputsOf = inputFinder(roots);
  // An operation's constants stand in its label.
  const sourcesOf = (node: Expression) =>
    inputsOf(node).filter(({ kind }) => node.kind !== "operation" || kind !== "constant");
  const lines: string[] = [];
  const ids = new Map<Expression, string | undefined>();
  const idOfKey = new Map<string, string>();
  for (const node of nodesInOrder(roots, sourcesOf)) {
    const inputs = inputsOf(node);
    const attributes = attributesOf(node, inputs);
    // Labels round their constants, so the key has them in full.
    const key = `${attributes} ${[node, ...inputs].map((one) => (one.kind === "constant" ? one.value : ids.get(one)))}`;
    if (!idOfKey.has(key)) {
      const id = `n${idOfKey.size + 1}`;
      idOfKey.set(key, id);
      lines.push(`${id} [${attributes}];`);
      const sources = sourcesOf(node);
      const hasOrder = node.kind === "operation" && !CHAINS[node.operator] && sources.length > 1;
      for (const [arrow, source] of sources.entries()) {
        lines.push(
          `${ids.get(source)} -> ${id}${hasOrder ? ` [label=${arrowLetter(arrow)}]` : ""};`,
        );
      }
    }
    ids.set(node, idOfKey.get(key));
  }
  return { lines, rootIds: roots.map((root) => ids.get(root)) };
}

/**
 * The model as a Graphviz drawing, from features on the left to the score on the right.
 *
 * @example
 * writeFileSync("detector.dot", toDot(detector)); // dot -Tsvg detector.dot > detector.svg
 */
export function toDot(detector: Detector, options: DotOptions = {}): string {
  const schema = z.strictObject({ detailed: z._default(z.boolean(), false) });
  const { detailed } = parseWith(schema, options, "toDot");
  const graph = exportedGraph("toDot", detector);
  const roots = rootsOf(graph);
  const { lines, rootIds } = draw(detailed ? rewriteNodes(roots, (node) => node) : roots);
  const classes = graph.category?.names.map((name, index) => `\n${index}: ${nameText(name)}`) ?? [];
  const outputs = [
    ["score", "score\nattack when above 0"],
    ["category", `category${classes.join("")}`],
  ];
  const ends = rootIds.flatMap((id, root) => {
    const [name, label] = outputs[root];
    return [`${name} [label=${quoteLabel(label)}, style=bold];`, `${id} -> ${name};`];
  });
  const statements = ["rankdir=LR;", "node [shape=box, style=rounded];", ...lines, ...ends];
  return `digraph detector {\n  ${statements.join("\n  ")}\n}\n`;
}
