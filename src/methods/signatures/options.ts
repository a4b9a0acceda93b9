import * as z from "zod/mini";
import { parseTrainerOptions, type TrainerOptions } from "../../detector/training/options.js";
import type { Crossover, Mutation } from "../../evolution/types.js";
import { functionSchema, integerSchema } from "../../internal/schemas.js";
import type { SignatureSet } from "./genotype.js";
import { problemShape, type SignatureProblem, type SignatureProblemOptions } from "./problem.js";

/** Options of `trainSignatures`. An operator needs the training rows, so each is a function of the problem. */
export interface SignaturesOptions extends TrainerOptions, SignatureProblemOptions {
  /** Each has eight children. Default: from 80 to 800, more where rows are few or conditions many. */
  readonly generations?: number;
  /** Default `signatureMutation`. */
  readonly mutate?: (problem: SignatureProblem) => Mutation<SignatureSet>;
  /** Default `ruleCrossover`. */
  readonly crossover?: (problem: SignatureProblem) => Crossover<SignatureSet>;
  /** What to minimise, as a cost for each row. Default `signatureFitness`. */
  readonly fitness?: (problem: SignatureProblem) => (set: SignatureSet) => number;
}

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

/** Generations × rows that a search of 48 conditions spends by default. */
const WORK = 4_000_000;

/** A generation's time grows with the rows, so a search on few rows can afford more of them. */
export function usualGenerations({ coverage, totalConditions }: SignatureProblem): number {
  const affordable = Math.min(Math.max(WORK / coverage.rows.rowCount, 80), 500);
  return Math.round(affordable * Math.max(totalConditions / 48, 1));
}
