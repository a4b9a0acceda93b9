// A graph in the terms that programming languages share: the encoding of raw fields is spelled out,
// truth values are apart from numbers, and equal nodes are one.
import type { NumericFeature } from "../data/encoding/features.js";
import { type Expression, givesTruth, type Operator } from "../detector/expression/expression.js";
import { nodesInOrder, operandsOf } from "../detector/expression/walk.js";

/** Reads a raw field: as a number that may be missing, or as a text that is empty if missing. */
export interface Read {
  readonly op: "number" | "text";
  readonly field: string;
}

type Action =
  | Read
  | { readonly op: "constant"; readonly value: number }
  /** Whether a text that was read is this one. */
  | { readonly op: "is"; readonly text: string }
  /** `missing(number)` tests for a gap, and `fill(number, constant)` closes it. */
  | { readonly op: Operator | "missing" | "fill" };

/** One action on the results of earlier steps. */
export type Step = Action & {
  readonly id: number;
  readonly operands: readonly Step[];
  /** The field, if this step gives its encoded value. */
  encodes?: string;
};

/** Whether a step reads a raw field. */
export function isRead(step: Step): step is Step & Read {
  return step.op === "number" || step.op === "text";
}

/** Whether a step gives true or false, not a number. */
export function isTest({ op }: Step): boolean {
  return givesTruth(op) || op === "is" || op === "missing";
}

function stepFactory() {
  const known = new Map<string, Step>();
  return (action: Action, ...operands: Step[]): Step => {
    const key = `${operands.map(({ id }) => id)} ${Object.values(action).join(" ")}`;
    if (!known.has(key)) known.set(key, { ...action, id: known.size, operands });
    return known.get(key) as Step;
  };
}

/** The steps that give each root's value as a number. The graph must have been simplified. */
export function toSteps(roots: readonly Expression[]): Step[] {
  const step = stepFactory();
  const constant = (value: number) => step({ op: "constant", value: value + 0 });
  const asNumber = (value: Step) =>
    isTest(value) ? step({ op: "choose" }, value, constant(1), constant(0)) : value;
  const asTest = (value: Step) =>
    isTest(value) ? value : step({ op: "greater" }, value, constant(0));

  function encodeNumber({ name, fill, low, high }: NumericFeature): Step {
    const raw = step({ op: "number", field: name });
    const filled = step({ op: "fill" }, raw, constant(fill));
    const held = step({ op: "min" }, step({ op: "max" }, filled, constant(low)), constant(high));
    const encoded =
      low <= fill && fill <= high
        ? held
        : step({ op: "choose" }, step({ op: "missing" }, raw), constant(fill), held);
    encoded.encodes = name;
    return encoded;
  }

  function testCategory({ feature, category }: Expression & { kind: "category" }): Step {
    if (feature.kind === "presence") {
      const missing = step({ op: "missing" }, step({ op: "number", field: feature.name }));
      return category === 1 ? missing : step({ op: "not" }, missing);
    }
    const raw = step({ op: "text", field: feature.name });
    const is = (name: string | null) => step({ op: "is", text: name ?? "" }, raw);
    if (category >= 0) return is(feature.categories[category]);
    const seen = feature.categories.filter((name) => name !== "").map(is);
    if (seen.length === 0) return constant(1);
    const anySeen = seen.reduce((any, test) => step({ op: "or" }, any, test));
    return step({ op: "not" }, anySeen);
  }

  function operate(op: Operator, operands: Step[]): Step {
    const [first, second] = operands;
    if (op === "subtract" && second.op === "constant" && second.value < 0) {
      return step({ op: "add" }, asNumber(first), constant(-second.value));
    }
    if (op === "choose") return step({ op }, asTest(first), ...operands.slice(1).map(asNumber));
    if (op === "and" || op === "or" || op === "not") return step({ op }, ...operands.map(asTest));
    return step({ op }, ...operands.map(asNumber));
  }

  const steps = new Map<Expression, Step>();
  const stepOf = (node: Expression) => steps.get(node) as Step;
  for (const node of nodesInOrder(roots)) {
    const operands = operandsOf(node).map(stepOf);
    if (node.kind === "constant") steps.set(node, constant(node.value));
    else if (node.kind === "feature") steps.set(node, encodeNumber(node.feature));
    else if (node.kind === "formula") throw new Error(`The rule ${node.rule} has no steps`);
    else if (node.kind === "category") steps.set(node, testCategory(node));
    else steps.set(node, node.kind === "labelled" ? operands[0] : operate(node.operator, operands));
  }
  return roots.map((root) => asNumber(stepOf(root)));
}
