// A scorecard's training: one card is boosted to raise the alarm, and then others to name its class.
import * as z from "zod/mini";
import { checkDataset, type Dataset } from "../../data/dataset/dataset.js";
import { type CostMatrix, classCosts, costMatrixSchema } from "../../detector/metrics/classes.js";
import { parseTrainerOptions, type TrainerOptions } from "../../detector/training/options.js";
import { runTraining } from "../../detector/training/run.js";
import { defineTraining, type Training } from "../../detector/training/training.js";
import { createRandom, type Random } from "../../evolution/random/random.js";
import { type StepwiseState, stepwiseSearch } from "../../evolution/stepwise.js";
import type { Mutation } from "../../evolution/types.js";
import { distinctRows } from "../../fitting/training-rows.js";
import {
  alarmSavings,
  type ClassPrices,
  classTotals,
  stakeFactors,
} from "../../fitting/weights.js";
import { checkOptions, InputError } from "../../internal/errors.js";
import { limits } from "../../internal/limits.js";
import {
  functionSchema,
  integerSchema,
  numberSchema,
  shareSchema,
} from "../../internal/schemas.js";
import { sumOf } from "../../internal/vectors.js";
import { fieldsOf } from "../../rules/formula.js";
import { measureRules } from "../../rules/measure.js";
import { mapRules } from "../../rules/rule-set.js";
import { Booster, isComplete, PATIENCE, type Stage } from "./boosting.js";
import { cardOf, formulaSimplifier } from "./card.js";
import { type ScorecardDetector, scorecardDetector } from "./detector.js";
import type { ScorecardFitness } from "./fitness.js";
import { decodeScorecardRule, type ScorecardGenotype } from "./genotype.js";
import { createProblem } from "./points.js";
import { migrateStage } from "./version-1.js";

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
  /** Makes each round's mutation from its fitness. Default `scorecardMutation`. */
  readonly mutate?: (judge: ScorecardFitness) => Mutation<ScorecardGenotype>;
}

/** Checks the options, and returns those that decide the model with their defaults filled in. */
function parseOptions(options: ScorecardOptions) {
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
    mutate: z.optional(functionSchema<ScorecardOptions["mutate"]>()),
  };
  return parseTrainerOptions("trainScorecard", shape, options);
}

interface Stages {
  /** The rules that raise the alarm and then, with several attack classes, those that name one. */
  readonly stages: readonly Stage[];
}

/** The state of a scorecard's training. Its fitness is the squared error to expect of a row. */
export type ScorecardState = StepwiseState<Stages>;

// So many rules are held back for naming classes, within a share of all.
const RULES_PER_CLASS = 2;
const NAMING_SHARE = 0.375;

// The most distinct rows that are fitted. A round of naming costs rows × classes.
const ALARM_ROWS = 131072;
const NAMING_ROWS = 8192;

function checkRowCount(rowCount: number, validationShare: number): void {
  const needed = Math.ceil(2 / Math.min(validationShare, 1 - validationShare) - 1e-9);
  if (rowCount >= needed) return;
  throw new InputError(
    `Too few rows to split: a scorecard with a validationShare of ${validationShare} needs ${needed}, but there are ${rowCount}`,
  );
}

/** What a row of each class saves by being named as each of the classes `named`, and not its worst. */
function namingSavings(prices: ClassPrices, named: readonly number[]): number[][] {
  const savings = prices.costs.map((row, actual) => {
    const worst = Math.max(...named.map((index) => row[index]));
    return named.map((index) => (actual === 0 ? 0 : worst - row[index]));
  });
  const factors = stakeFactors(savings.map(sumOf), prices);
  return savings.map((row, actual) => row.map((saved) => saved * factors[actual]));
}

type Settings = ReturnType<typeof parseOptions>;

/** A dataset made ready: one booster for the alarm and, with several attack classes, one for names. */
function prepare(dataset: Dataset, settings: Settings, random: Random) {
  const { rareClassLift, validationShare } = settings;
  checkRowCount(dataset.rowCount, validationShare);
  const rows = distinctRows(dataset);
  const sizes = classTotals(rows);
  const prices = { costs: classCosts(rows.classNames, settings.costs, 1), sizes, rareClassLift };
  const attackClasses = [...sizes.keys()].filter((index) => index > 0 && sizes[index] > 0);
  const toAlarm = alarmSavings(prices).map((saved) => [Math.max(-saved, 0), Math.max(saved, 0)]);
  const problems = [createProblem(rows, toAlarm, { most: ALARM_ROWS, validationShare }, random)];
  if (attackClasses.length > 1) {
    const options = { most: NAMING_ROWS, validationShare };
    problems.push(createProblem(rows, namingSavings(prices, attackClasses), options, random));
  }
  const boosters = problems.map((problem) => new Booster(problem, settings));
  // A lone label such as "1" names nothing, unless a cost matrix knows it.
  const named = sizes.length > 2 || settings.costs ? attackClasses : [];
  return { dataset, rows, boosters, named };
}

/** The scorecard that the stages come to, with its rules measured on the dataset. */
function finishCard(
  stages: readonly Stage[],
  { dataset, rows, boosters, named }: ReturnType<typeof prepare>,
): ScorecardDetector {
  const genotypes = stages.flatMap(({ terms }) => terms.flatMap(({ genotype }) => genotype ?? []));
  const used = fieldsOf(genotypes.flatMap((genotype) => decodeScorecardRule(genotype) ?? []));
  const fields = boosters[0].problem.fields.filter(({ field }) => used.includes(field));
  const simplify = formulaSimplifier(rows, fields);
  const ofAttacks = rows.weights.map((weight, row) => weight * rows.labels[row]);
  const classes = named.map((index, outcome) => {
    const terms = stages[1]?.terms.filter((term) => term.outcome === outcome) ?? [];
    return { name: rows.classNames[index], ...cardOf(terms, simplify, ofAttacks) };
  });
  const card = { ...cardOf(stages[0].terms, simplify, rows.weights), classes };
  let count = 0;
  const numbered = mapRules(card, (rule) => ({ id: `r${++count}`, ...rule }));
  return measureRules(scorecardDetector(numbered), dataset) as ScorecardDetector;
}

function scorecardSearch(dataset: Dataset, settings: Settings, random: Random) {
  const { maxRules, revisions } = settings;
  const prepared = prepare(dataset, settings, random);
  const { rows, boosters, named } = prepared;
  const mustName = boosters.length > 1;
  const reserved = mustName
    ? Math.floor(Math.min(RULES_PER_CLASS * named.length, NAMING_SHARE * maxRules))
    : 0;

  function scored(stages: readonly Stage[], evaluations: number) {
    const errors = stages.map(({ rounds }) => Math.min(...rounds.map(({ error }) => error)));
    return { stages, fitness: sumOf(errors) / dataset.rowCount, evaluations };
  }

  const search = stepwiseSearch<Stages, ScorecardDetector>({
    goal: "minimize",
    generations: maxRules * (1 + revisions) + (mustName ? PATIENCE + 1 : 0),
    start: () =>
      scored(
        boosters.map((booster) => booster.start()),
        0,
      ),
    step({ stages }, stream) {
      const at = stages.findIndex((stage) => !isComplete(stage));
      const room = maxRules - (at === 0 ? reserved : (stages[0].kept as number));
      const next = boosters[at].step(stages[at], room, stream);
      const stepped = stages.map((stage, index) => (index === at ? next : stage));
      return scored(stepped, next.evaluations - stages[at].evaluations);
    },
    isDone: ({ stages }) => stages.every(isComplete),
    finish: ({ stages }) => finishCard(stages, prepared),
  });
  const migrate = (state: ScorecardState): ScorecardState => ({
    ...state,
    stages: boosters.map((booster, at) =>
      booster.adopt(
        migrateStage(state.stages[at], rows.table, booster.problem.fields),
        createRandom(at),
      ),
    ),
  });
  return { ...search, migrate };
}

const FITNESS_OPTIONS = ["costs", "rareClassLift", "conditionPrice", "regularization"] as const;

/**
 * The fitness of a scorecard's first rule on a dataset, to try operators on or to evolve a rule alone.
 *
 * @example
 * const judge = scorecardFitness(train);
 * judge.fitness(scorecardMutation(judge)(emptyScorecardGenotype(4, random), random));
 */
export function scorecardFitness(
  dataset: Dataset,
  options: Pick<ScorecardOptions, (typeof FITNESS_OPTIONS)[number]> = {},
): ScorecardFitness {
  checkDataset(dataset);
  checkOptions("scorecardFitness", options, FITNESS_OPTIONS);
  return prepare(dataset, parseOptions(options), createRandom()).boosters[0].firstFitness();
}

/** A scorecard's training, to run step by step. A step is a round, which evolves one rule. */
export function scorecardTraining(
  dataset: Dataset,
  options: ScorecardOptions = {},
): Training<ScorecardState, ScorecardDetector> {
  const settings = parseOptions(options);
  return defineTraining({
    method: "scorecard",
    dataset,
    settings,
    search: (fit, random) => scorecardSearch(fit, settings, random),
  });
}

/**
 * Evolves a scorecard: short rules in the data's own units, whose points add up to the score.
 *
 * @example
 * const { rules } = trainScorecard(train, { maxRules: 20 });
 * rules[0]; // { text: "protocol = udp and src_bytes > 120", points: 4.5, support, precision }
 */
export function trainScorecard(
  dataset: Dataset,
  options: ScorecardOptions = {},
): ScorecardDetector {
  return runTraining(scorecardTraining(dataset, options), options);
}
