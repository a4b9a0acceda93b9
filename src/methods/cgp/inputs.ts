// What a rule's nodes read: features as they are, tests on them, and constants.

import type { Feature } from "../../data/encoding/features.js";
import {
  constantNode,
  type Expression,
  featureNode,
  operationNode,
} from "../../detector/expression/expression.js";
import { checkInteger, InputError } from "../../internal/errors.js";
import { comparisonText, wordText } from "../../rules/print.js";
import type { CgpFunction } from "./functions/function.js";
import type { CgpShape } from "./genotype.js";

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

/** A category's test as rule text. Its negation holds of a missing value too, which `!=` would not. */
function categoryTestText(feature: Feature, category: number, negated: boolean): string {
  const field = feature.name;
  const name = feature.kind === "categorical" ? feature.categories[category] : null;
  const isPresent = feature.kind === "presence" && category === 0;
  const not = negated === isPresent ? "" : "not ";
  if (name === null) return not + comparisonText({ field, test: "is", value: "missing" });
  const isNumber = Number.isFinite(Number(name)) && String(Number(name)) === name;
  return not + comparisonText({ field, test: "=", value: isNumber ? Number(name) : name });
}

/** An input as a rule shows it: `2`, `bytes`, `bytes > 512` or `not service = http`. */
export function cgpInputText(input: CgpInput, features: readonly Feature[]): string {
  if (input.kind === "constant") return String(input.value);
  const feature = features[input.feature];
  if (input.kind === "number") return wordText(feature.name);
  const { value, negated } = input;
  return input.kind === "above"
    ? comparisonText({ field: feature.name, test: negated ? "<=" : ">", value })
    : categoryTestText(feature, value, negated);
}

/** What a genotype's numbers stand for: its input addresses and its function genes. */
export interface CgpVocabulary {
  readonly features: readonly Feature[];
  readonly inputs: readonly CgpInput[];
  readonly functions: readonly CgpFunction[];
}

/** Throws unless a genotype of this shape can be read as a rule in this vocabulary. */
export function checkRuleShape(shape: CgpShape, { inputs, functions }: CgpVocabulary): void {
  if (shape.inputs !== inputs.length) {
    throw new InputError(
      `The genotype has ${shape.inputs} inputs, but the vocabulary has ${inputs.length}`,
    );
  }
  const arities = functions.map(({ arity }) => arity).join(", ");
  if (shape.arities.join(", ") !== arities) {
    throw new InputError(
      `The genotype's arities are ${shape.arities.join(", ")}, but the functions' are ${arities}`,
    );
  }
  checkInteger("A rule's outputs", shape.outputs, 1, 2);
}
