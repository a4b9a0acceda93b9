import * as z from "zod/mini";
import { type Feature, featuresSchema } from "../../data/encoding/features.js";
import { modelLimits } from "../../internal/limits.js";
import { integerSchema, listSchema, numberSchema } from "../../internal/schemas.js";
import { LARGEST } from "./functions/function.js";
import type { CgpInput } from "./inputs.js";

/** A rule as plain data. Input i has address i, and node n has address `inputs.length` + n. */
export interface CgpModel {
  readonly features: readonly Feature[];
  readonly inputs: readonly CgpInput[];
  /** Each names its function, and reads only addresses before its own. */
  readonly nodes: readonly { readonly function: string; readonly operands: readonly number[] }[];
  /** The score is the first output, less the second if there is one. */
  readonly outputs: readonly number[];
}

function inputFits(input: CgpInput, features: readonly Feature[]): boolean {
  if (input.kind === "constant") return true;
  const feature: Feature | undefined = features[input.feature];
  if (input.kind !== "category") return feature?.kind === "numeric";
  return feature !== undefined && feature.kind !== "numeric" && input.value in feature.categories;
}

/** The schema of a stored rule. */
export function cgpModelSchema(): z.ZodMiniType<CgpModel> {
  const index = integerSchema(0);
  const value = numberSchema(-LARGEST, LARGEST);
  const input = z.discriminatedUnion("kind", [
    z.strictObject({ kind: z.literal("constant"), value }),
    z.strictObject({ kind: z.literal("number"), feature: index }),
    z.strictObject({
      kind: z.literal(["above", "category"]),
      feature: index,
      value,
      negated: z.boolean(),
    }),
  ]);
  const node = z.strictObject({ function: z.string(), operands: z.array(index) });
  return z
    .strictObject({
      features: featuresSchema(),
      inputs: listSchema(input, modelLimits.genes),
      nodes: listSchema(node, modelLimits.genes),
      outputs: z.array(index),
    })
    .check(
      z.refine(
        ({ inputs, features }) => inputs.every((one) => inputFits(one, features)),
        "an input does not fit its feature",
      ),
      z.refine(
        ({ inputs, nodes }) =>
          nodes.every(({ operands }, at) => operands.every((from) => from < inputs.length + at)),
        "a node reads an address that does not come before it",
      ),
      z.refine(
        ({ inputs, nodes, outputs }) =>
          [1, 2].includes(outputs.length) &&
          outputs.every((from) => from < inputs.length + nodes.length),
        "there must be one or two outputs, each the address of an input or a node",
      ),
    );
}
