import * as z from "zod/mini";
import { balancedErrorRate } from "../../detector/metrics/confusion.js";
import { type Cost, monotoneCost, squaredRatesCost } from "../../detector/metrics/costs.js";
import { parseTrainerOptions, type TrainerOptions } from "../../detector/training/options.js";
import type { Mutation } from "../../evolution/types.js";
import { limits } from "../../internal/limits.js";
import {
  integerSchema,
  maxRowsSchema,
  numberSchema,
  operatorSchema,
} from "../../internal/schemas.js";
import type { CgpFunction } from "./functions/function.js";
import { cgpFunctions, functionsByName } from "./functions/sets.js";
import type { CgpGenotype } from "./genotype.js";
import { cgpPointMutation, cgpStructuralMutation } from "./operators.js";

/** Options of `trainCgp`. */
export interface CgpOptions extends TrainerOptions {
  /** Default 10,000. */
  readonly generations?: number;
  /** Ends the search once the fitness is this low. Default: never. */
  readonly target?: number;
  /** μ. Default 1. */
  readonly parents?: number;
  /** λ. Default 4. */
  readonly children?: number;
  /** Columns of the grid of nodes. Default 200. */
  readonly columns?: number;
  /** Rows of the grid of nodes. Default 1. */
  readonly rows?: number;
  /** How many columns back a node may read. Default: all. */
  readonly levelsBack?: number;
  /** With 1, the output is the score; with 2, their difference is. Default 2. */
  readonly outputs?: 1 | 2;
  /** Default: add, subtract, and, or, greater. */
  readonly functions?: readonly CgpFunction[];
  /** Default `cgpStructuralMutation()`. */
  readonly mutate?: Mutation<CgpGenotype>;
  /** Default: the mean of the two error rates, so that rare attacks count in full. */
  readonly cost?: Cost;
  /** What each active node adds to the fitness. Default 0.0002. */
  readonly parsimony?: number;
  /** How much the fitness asks higher scores to be surer signs of an attack. Default 0.05. */
  readonly grading?: number;
  /** The most thresholds to offer on each numeric feature. Default 8. */
  readonly thresholds?: number;
  /** The most categories of each feature to offer, commonest first. Default 32. */
  readonly categories?: number;
  /** The constants to offer. Default 0, 1 and 2. */
  readonly constants?: readonly number[];
  /** With more distinct rows than this, the search runs on a weighted sample. Default 12,000. */
  readonly maxRows?: number;
}

/** Every option that the paper fixes. */
type PaperOptions = Required<Omit<CgpOptions, keyof TrainerOptions | "levelsBack">>;

function paperOptions(): PaperOptions {
  const { choose: _, ...functions } = cgpFunctions;
  return {
    generations: 10_000,
    target: 0,
    parents: 1,
    children: 4,
    columns: 500,
    rows: 1,
    outputs: 2,
    functions: Object.values(functions),
    mutate: cgpPointMutation(0.01),
    cost: squaredRatesCost,
    parsimony: 0,
    grading: 0,
    thresholds: 0,
    categories: 0,
    constants: [],
    maxRows: Infinity,
  };
}

/**
 * The set-up of Alyasiri, Clark and Kudenko (2018), section 3: numeric features only, on every row.
 *
 * @example
 * trainCgp(data, { ...cgpPaper, seed: 7, generations: 2000 });
 */
export const cgpPaper: PaperOptions = /* @__PURE__ */ paperOptions();

/** Checks the options, and fills in their defaults. */
export function parseCgpOptions(options: CgpOptions) {
  const { add, subtract, and, or, greater } = cgpFunctions;
  const functions = z.array(z.custom<CgpFunction>()).check(z.minLength(1));
  const balancedCost = monotoneCost("balancedErrorRate", balancedErrorRate);
  const shape = {
    generations: z._default(integerSchema(0), 10_000),
    target: z.optional(z.number()),
    parents: z._default(integerSchema(1, limits.population), 1),
    children: z._default(integerSchema(1, limits.population), 4),
    columns: z._default(integerSchema(1), 200),
    rows: z._default(integerSchema(1), 1),
    levelsBack: z.optional(integerSchema(1)),
    outputs: z._default(z.literal([1, 2]), 2),
    functions: z._default(functions, [add, subtract, and, or, greater]),

    mutate: operatorSchema<Mutation<CgpGenotype>>(cgpStructuralMutation()),
    cost: operatorSchema<Cost>(balancedCost),
    parsimony: z._default(numberSchema(0), 0.0002),
    grading: z._default(numberSchema(0), 0.05),
    thresholds: z._default(integerSchema(0, 256), 8),
    categories: z._default(integerSchema(0, limits.categories), 32),
    constants: z._default(z.array(z.number()), [0, 1, 2]),
    maxRows: maxRowsSchema(12_000),
  };
  const settings = parseTrainerOptions("trainCgp", shape, options);
  functionsByName(settings.functions);
  return settings;
}
