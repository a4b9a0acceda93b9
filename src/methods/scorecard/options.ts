import * as z from "zod/mini";
import type { CostMatrix } from "../../detector/metrics/classes.js";
import { costMatrixSchema } from "../../detector/metrics/classes.js";
import { parseTrainerOptions, type TrainerOptions } from "../../detector/training/options.js";
import { limits } from "../../internal/limits.js";
import { integerSchema, numberSchema, shareSchema } from "../../internal/schemas.js";

/** Options of {@link trainScorecard}. */
export interface ScorecardOptions extends TrainerOptions {
  /** The most rules, those that name classes included. Default 64. */
  readonly maxRules?: number;
  /** The most conditions in one rule. Default 7. */
  readonly maxConditions?: number;
  /** The price of each mistake, such as `kddCosts`. By default each costs 1. */
  readonly costs?: CostMatrix;
  /**
   * How far a class with under 5% of the rows is weighted up to that share, as a power: 0 not at all,
   * 1 fully. Default 0.65.
   */
  readonly rareClassLift?: number;
  /** The share of the error that each rule must save. Higher gives fewer rules. Default 0.001. */
  readonly rulePrice?: number;
  /** The share of a rule's gain that each condition must add. Higher gives shorter rules. Default 0.03. */
  readonly conditionPrice?: number;
  /** The weight of squared points in the loss, for each 10,000 rows. Default 0.4. */
  readonly regularization?: number;
  /** The share of distinct rows on which the number of rules is chosen. Default 0.2. */
  readonly validationShare?: number;
  /** How many runs of evolution compete for each rule. Default 4. */
  readonly runs?: number;
  /** Default 25. */
  readonly generationsPerRun?: number;
  /** How often each rule is evolved again, once their number is chosen. Default 1. */
  readonly revisions?: number;
}

/** Checks the options, and returns those that decide the model with their defaults filled in. */
export function parseScorecardOptions(options: ScorecardOptions) {
  const shape = {
    maxRules: z._default(integerSchema(1, limits.scorecardRules), 64),
    maxConditions: z._default(integerSchema(1, limits.ruleConditions), 7),
    costs: z.optional(costMatrixSchema()),
    rareClassLift: z._default(numberSchema(0, 1), 0.65),
    rulePrice: z._default(numberSchema(0, 1), 0.001),
    conditionPrice: z._default(numberSchema(0, 1), 0.03),
    regularization: z._default(numberSchema(0.01, 1e9), 0.4),
    validationShare: z._default(shareSchema(), 0.2),
    runs: z._default(integerSchema(1, limits.population), 4),
    generationsPerRun: z._default(integerSchema(0), 25),
    revisions: z._default(integerSchema(0, 1000), 1),
  };
  return parseTrainerOptions("trainScorecard", shape, options);
}
