import * as z from "zod/mini";
import { parseTrainerOptions, type TrainerOptions } from "../../detector/training/options.js";
import { functionSchema, integerSchema } from "../../internal/schemas.js";
import { problemShape, type SignatureProblemOptions } from "./problem.js";
import type { SignatureSearchOptions } from "./search.js";

/** Options of `trainSignatures`. */
export interface SignaturesOptions
  extends TrainerOptions,
    Omit<SignatureProblemOptions, "falsePositiveRate">,
    SignatureSearchOptions {}

/** Checks the options, and returns those that decide the model. */
export function parseSignaturesOptions(options: SignaturesOptions) {
  const shape = {
    ...problemShape(),
    generations: z.optional(integerSchema(0)),
    mutate: z.optional(functionSchema<SignaturesOptions["mutate"]>()),
    crossover: z.optional(functionSchema<SignaturesOptions["crossover"]>()),
    fitness: z.optional(functionSchema<SignaturesOptions["fitness"]>()),
  };
  return parseTrainerOptions("trainSignatures", shape, options);
}
