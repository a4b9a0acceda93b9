// A set's fitness is the cost to expect of it on new rows: its training cost, plus its optimism.
import { createRowSet } from "../../fitting/row-sets.js";
import { type SignatureSet, signatureSetSize } from "./genotype.js";
import type { SignatureProblem } from "./problem.js";

/** A set's mistakes on the training rows, weighted by `costs` and the lift of rare classes. */
export interface SignatureErrors {
  readonly missed: number;
  readonly falseAlarms: number;
}

/** What a local change of a set trades at. A missed attack costs its weight. */
export interface Prices {
  /** The factor on a normal row's weight. */
  readonly falseAlarm: number;
  /** The gain that one more condition must bring. */
  readonly condition: number;
}

/** The mistakes of a set. With equal costs and no rare class, they count rows. */
export function signatureErrors(set: SignatureSet, problem: SignatureProblem): SignatureErrors {
  const { coverage } = problem;
  const quiet = coverage.unmatched(set, createRowSet(coverage.rows.rowCount));
  return {
    missed: coverage.attackWeight(quiet),
    falseAlarms: Math.max(coverage.totalNormal - coverage.normalWeight(quiet), 0),
  };
}

/** What false alarms cost when they use the whole budget, as a share of the weight of all attacks. */
const BUDGET_COST = 0.04;
/** A wall of this power holds a set near the budget, and still gives the search a slope. */
const BUDGET_POWER = 3;
/** Under a budget, a false alarm still costs this much, so that none is raised for nothing. */
const LEAST_PRICE = 0.1;

/** A condition that is fitted close to the normal rows hides false alarms, so it is charged for this many. */
const HIDDEN_ALARMS = 0.05;

/** Under a budget, the cost of false alarms, and of one more. */
function budgetCost(falseAlarms: number, allowed: number, attacks: number) {
  const wall = (used: number) => BUDGET_COST * attacks * used ** BUDGET_POWER;
  // Far below the budget, the true slope would invite a change that overshoots it.
  const used = Math.max(falseAlarms / allowed, 0.7);
  return {
    cost: wall(falseAlarms / allowed),
    slope: LEAST_PRICE + (BUDGET_POWER * wall(used)) / (used * allowed),
  };
}

/** The share of the bound below that predicted best on validation rows. */
const OPTIMISM = 0.4;

/**
 * How many errors a condition removes by chance alone. By description length, it is worth
 * ln(choices) / ln(odds against an error) of them.
 */
function optimism({ missed, falseAlarms }: SignatureErrors, problem: SignatureProblem): number {
  const { totalAttacks, totalNormal } = problem.coverage;
  const choices = problem.fields.reduce((sum, { values }) => sum + 2 * values.length, 2);
  const odds = (totalAttacks + totalNormal) / (missed + falseAlarms + 1) - 1;
  return (OPTIMISM * Math.log(choices)) / Math.max(Math.log(Math.max(odds, 1)), 0.5);
}

/** A set's cost on the training rows, and the prices at which a small change leaves its fitness as it is. */
export function assess(set: SignatureSet, problem: SignatureProblem): Prices & { cost: number } {
  const errors = signatureErrors(set, problem);
  const { falsePositiveRate, coverage } = problem;
  const { missed, falseAlarms } = errors;
  const condition = optimism(errors, problem);
  if (falsePositiveRate === undefined)
    return { cost: missed + falseAlarms, falseAlarm: 1, condition };
  const allowed = Math.max(falsePositiveRate * coverage.totalNormal, 1);
  const { cost, slope } = budgetCost(falseAlarms, allowed, coverage.totalAttacks);
  return {
    cost: missed + LEAST_PRICE * falseAlarms + cost,
    falseAlarm: slope,
    condition: condition + HIDDEN_ALARMS * slope,
  };
}

/** The price of breadth, in rows. It is so small that it only breaks ties. */
export const BREADTH_PRICE = 1e-4;

/**
 * The fitness to minimise: the cost of a row's mistake that is to be expected on new rows. With equal
 * costs and no rare class, that is the error rate. Of two sets that tie, the narrower is fitter.
 */
export function signatureFitness(problem: SignatureProblem): (set: SignatureSet) => number {
  const { coverage } = problem;
  return (set) => {
    const { cost, condition } = assess(set, problem);
    const penalty =
      condition * signatureSetSize(set) + BREADTH_PRICE * coverage.breadth(set.flat());
    return (cost + penalty) / (coverage.totalAttacks + coverage.totalNormal);
  };
}
