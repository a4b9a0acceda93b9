// What a rule's nodes read: features as they are, tests on them, and constants.
import type { Feature } from "../../data/encoding/features.js";
import {
  constantNode,
  type Expression,
  featureNode,
  operationNode,
} from "../../detector/expression/expression.js";
import { categoryText, nameText } from "../../detector/expression/text.js";

/**
 * One input of a rule. `feature` is an index into the features. A test is 1 where it holds and 0
 * elsewhere; `negated` swaps the two.
 */
export type CgpInput =
  | { readonly kind: "constant"; readonly value: number }
  /** A numeric feature's value. */
  | { readonly kind: "number"; readonly feature: number }
  /** Tests whether a numeric feature is above `value`, or a category has the index `value`. */
  | {
      readonly kind: "above" | "category";
      readonly feature: number;
      readonly value: number;
      readonly negated: boolean;
    };

/** Turns the first `count` encoded values of an input's feature into the input's own, in `out`. */
export function readInput(
  input: CgpInput,
  encoded: Float64Array,
  count: number,
  out: Float64Array,
): void {
  if (input.kind === "constant") {
    out.fill(input.value, 0, count);
  } else if (input.kind === "number") {
    if (out !== encoded) for (let i = 0; i < count; i++) out[i] = encoded[i];
  } else {
    const { value } = input;
    const flip = +input.negated;
    if (input.kind === "above")
      for (let i = 0; i < count; i++) out[i] = +(encoded[i] > value) ^ flip;
    else for (let i = 0; i < count; i++) out[i] = +(encoded[i] === value) ^ flip;
  }
}

/** The graph of an input. */
export function cgpInputNode(input: CgpInput, features: readonly Feature[]): Expression {
  if (input.kind === "constant") return constantNode(input.value);
  const feature = features[input.feature];
  if (input.kind === "number") return featureNode(feature);
  if (input.kind === "category") {
    const test = featureNode(feature, input.value);
    return input.negated ? operationNode("not", test) : test;
  }
  return input.negated
    ? operationNode("atLeast", input.value, featureNode(feature))
    : operationNode("greater", featureNode(feature), input.value);
}

/** An input as a rule shows it: `2`, `bytes`, `bytes > 512` or `service != http`. */
export function cgpInputText(input: CgpInput, features: readonly Feature[]): string {
  if (input.kind === "constant") return String(input.value);
  const feature = features[input.feature];
  const name = nameText(feature.name);
  if (input.kind === "number") return name;
  return input.kind === "above"
    ? `${name} ${input.negated ? "<=" : ">"} ${input.value}`
    : `${name} ${input.negated ? "!=" : "="} ${categoryText(feature, input.value)}`;
}
