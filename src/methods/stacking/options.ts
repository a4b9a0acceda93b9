import * as z from "zod/mini";
import { type Cost, errorCost } from "../../detector/metrics/costs.js";
import { parseTrainerOptions, type TrainerOptions } from "../../detector/training/options.js";
import { checkedOperator } from "../../internal/identity.js";
import { limits } from "../../internal/limits.js";
import { functionSchema, integerSchema, shareSchema } from "../../internal/schemas.js";
import { cgpPaper } from "../cgp/options.js";
import type { CombinerOptions } from "./combiner.js";
import { defaultStackLearners, type StackLearner } from "./learners.js";
import { isDetector } from "./pool.js";

/** Options of `trainStack`. */
export interface StackOptions extends TrainerOptions {
  /**
   * The pool. A trained detector, or the model behind a column, must not have seen the dataset's
   * rows. Default `defaultStackLearners()`.
   */
  readonly learners?: readonly StackLearner[];
  /** The share of rows for the combiner. Default 0.2, or 200,000 rows if that is less. */
  readonly holdOutShare?: number;
  /** The combiner's generations. Default 2,000. */
  readonly generations?: number;
  /** What the combiner minimises. Default `errorCost()`. */
  readonly cost?: Cost;
  /**
   * Whether the evolved rule may read the mean vote of the best few learners, and must clearly beat
   * it to be kept. Default true.
   */
  readonly guarded?: boolean;
  /** Further options of `trainCgp`. `generations` and `cost` above come before those here. */
  readonly combiner?: CombinerOptions;
}

/**
 * The combiner of Alyasiri, Clark and Kudenko (2018), section 5.1: the paper's CGP, with no guard.
 *
 * @example
 * trainStack(data, { ...stackPaper, seed: 7 });
 */
export const stackPaper: StackOptions = {
  holdOutShare: 0.2,
  generations: 2000,
  guarded: false,
  combiner: cgpPaper,
};

const STACKS_OWN = ["seed", "falsePositiveRate", "stop", "onProgress", "resume", "signal"];

/** Checks a stack's options, and fills in the defaults. */
export function parseStackOptions(options: StackOptions) {
  const learner = z.custom<StackLearner>(
    (value) => typeof value === "function" || typeof value === "string" || isDetector(value),
    "expected a trainer, a detector or a column's name",
  );
  const cgpOptions = z.custom<CombinerOptions>(
    (value) =>
      typeof value === "object" && value !== null && !STACKS_OWN.some((key) => key in value),
    `expected options of trainCgp, without the stack's own ${STACKS_OWN.join(", ")}`,
  );
  const shape = {
    learners: z._default(z.array(learner).check(z.minLength(1), z.maxLength(limits.learners)), () =>
      defaultStackLearners(),
    ),
    holdOutShare: z.optional(shareSchema()),
    generations: z.optional(integerSchema(0)),
    cost: z.optional(functionSchema<Cost>()),
    guarded: z._default(z.boolean(), true),
    combiner: z._default(cgpOptions, {}),
  };
  const settings = parseTrainerOptions("trainStack", shape, options);
  const { generations = 2000, cost = errorCost(), ...combiner } = settings.combiner;
  return {
    ...settings,
    generations: settings.generations ?? generations,
    cost: checkedOperator("cost", settings.cost ?? cost),
    combiner,
  };
}
