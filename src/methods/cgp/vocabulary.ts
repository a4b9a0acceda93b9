import type { Feature } from "../../data/encoding/features.js";
import { checkInteger, InputError } from "../../internal/errors.js";
import type { CgpFunction } from "./functions/function.js";
import type { CgpShape } from "./genotype.js";
import type { CgpInput } from "./inputs.js";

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
