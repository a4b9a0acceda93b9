import * as z from "zod/mini";
import type { Detector } from "../../detector/detector.js";
import { parseTrainerOptions, type TrainerOptions } from "../../detector/training/options.js";
import { twoPointCrossover } from "../../evolution/chromosomes/arrays.js";
import { tournamentSelection } from "../../evolution/selection.js";
import type { Crossover, Selection } from "../../evolution/types.js";
import { InputError } from "../../internal/errors.js";
import { limits } from "../../internal/limits.js";
import {
  integerSchema,
  maxRowsSchema,
  numberSchema,
  operatorSchema,
} from "../../internal/schemas.js";
import type { FuzzyChromosome } from "./chromosome.js";
import { type ClassOptions, classOptionsShape } from "./classes.js";
import { type FuzzyFitness, netGainFitness, weightedRuleFitness } from "./fitness.js";
import { asFuzzyRules } from "./update.js";
import {
  entropyPartition,
  evenPartition,
  type FuzzyPartition,
  type FuzzyVariableOptions,
} from "./variables.js";

/** How often each rule is evolved again, unless `generations` says otherwise. */
const PASSES = 8;

/** Options of `trainFuzzyRules`. */
export interface FuzzyRulesOptions extends TrainerOptions, ClassOptions, FuzzyVariableOptions {
  /** The most rules to evolve. Default 15. */
  readonly rules?: number;
  /**
   * `"covering"`, the default, evolves each rule on what the others get wrong. `"best"` is the
   * paper's: one population for each class, whose best rules are kept.
   */
  readonly strategy?: "covering" | "best";
  /** Steps of the training. When covering, each evolves one rule. Default 8 × `rules`. */
  readonly generations?: number;
  /** When covering, the generations in which one rule evolves. Default 50. */
  readonly ruleGenerations?: number;
  /** The most conditions in a rule. Default 6. */
  readonly genes?: number;
  /** Default 60. */
  readonly populationSize?: number;
  /** Default: tournaments of three. */
  readonly select?: Selection;
  /** Default `twoPointCrossover()`. */
  readonly crossover?: Crossover<FuzzyChromosome>;
  /** The chance that a pair is crossed. Default 0.5. */
  readonly crossoverRate?: number;
  /** The chance that a gene is changed. Default 0.2. */
  readonly mutationRate?: number;
  /** Default `netGainFitness()`. */
  readonly fitness?: FuzzyFitness;
  /** With more distinct rows than this, a weighted sample is fitted. Default 30,000. */
  readonly maxRows?: number;
  /** A detector of fuzzy rules to extend. It keeps its rules, and gains some for the data's attacks. */
  readonly base?: Detector;
}

/** The nine KDD Cup 99 features of Hassan (2013), for `createDataset`'s `features`. */
export const fuzzyPaperFeatures: readonly string[] = [
  "duration",
  "protocol_type",
  "flag",
  "su_attempted",
  "is_guest_login",
  "same_srv_rate",
  "dst_host_same_srv_rate",
  "dst_host_srv_count",
  "count",
];

function paperOptions() {
  return {
    strategy: "best",
    classes: "two",
    rules: 15,
    genes: 10,
    populationSize: 250,
    generations: 2000,
    crossover: twoPointCrossover<FuzzyChromosome>(),
    crossoverRate: 0.5,
    mutationRate: 0.02,
    fitness: weightedRuleFitness({ sensitivity: 0.2, specificity: 0.5, brevity: 0.3 }),
    partition: evenPartition(5),
    openTerms: false,
    maxRows: limits.rows,
  } as const satisfies FuzzyRulesOptions;
}

/**
 * The settings of Hassan (2013), "Experiments".
 *
 * @example
 * trainFuzzyRules(createDataset(kdd, { features: fuzzyPaperFeatures }), { ...fuzzyRulesPaper, seed });
 */
export const fuzzyRulesPaper = /* @__PURE__ */ paperOptions();

/** Checks the options, and fills in their defaults. */
export function parseFuzzyRulesOptions(options: FuzzyRulesOptions) {
  const shape = {
    rules: z._default(integerSchema(1, limits.fuzzyRules), 15),
    ...classOptionsShape(),
    strategy: z._default(z.enum(["covering", "best"]), "covering"),
    generations: z.optional(integerSchema(0)),
    ruleGenerations: z._default(integerSchema(0), 50),
    genes: z._default(integerSchema(1, limits.ruleConditions), 6),
    populationSize: z._default(integerSchema(1, limits.population), 60),
    select: operatorSchema<Selection>(tournamentSelection({ size: 3 })),
    crossover: operatorSchema<Crossover<FuzzyChromosome>>(twoPointCrossover()),
    crossoverRate: z._default(numberSchema(0, 1), 0.5),
    mutationRate: z._default(numberSchema(0, 1), 0.2),
    fitness: operatorSchema<FuzzyFitness>(netGainFitness()),
    partition: operatorSchema<FuzzyPartition>(entropyPartition()),
    openTerms: z._default(z.boolean(), true),
    maxRows: maxRowsSchema(30_000),
    base: z.optional(z.custom<Detector>()),
  };
  const parsed = parseTrainerOptions("trainFuzzyRules", shape, options);
  const base = parsed.base === undefined ? undefined : asFuzzyRules(parsed.base);
  const unused = (["base", "costs", "ruleGenerations"] as const).find(
    (name) => options[name] !== undefined,
  );
  if (parsed.strategy === "best" && unused) {
    throw new InputError(`trainFuzzyRules: ${unused} needs strategy "covering"`);
  }
  if (parsed.rules + (base?.rules.length ?? 0) > limits.fuzzyRules) {
    throw new InputError(`trainFuzzyRules: rules and base may have ${limits.fuzzyRules} in all`);
  }
  return { ...parsed, base, generations: parsed.generations ?? PASSES * parsed.rules };
}
