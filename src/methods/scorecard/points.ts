// Points are the coefficients of a softmax regression on the rules: an outcome's odds on a row are e
// to the power of its points there. With two outcomes this is logistic regression.
import type { Random } from "../../evolution/random/random.js";
import { typicalRows } from "../../fitting/cuts.js";
import {
  type BinnedFields,
  binFields,
  fitFieldBins,
  rowsOfCondition,
} from "../../fitting/field-bins.js";
import { listRows } from "../../fitting/row-sets.js";
import { drawRows } from "../../fitting/sampling.js";
import { type DistinctRows, holdOutRows } from "../../fitting/training-rows.js";
import { classTotals } from "../../fitting/weights.js";
import { gather, sumOf } from "../../internal/vectors.js";
import type { Formula } from "../../rules/formula.js";
import { LONGEST_STEP } from "./fitness.js";
import { decodeScorecardRule, type ScorecardGenotype } from "./genotype.js";
import { CachedMatcher } from "./matcher.js";

/** Points for one outcome on the rows where a genotype's rule holds. Without one, this is a base. */
export interface Term {
  readonly genotype: ScorecardGenotype | null;
  readonly outcome: number;
  readonly points: number;
}

/** A choice among outcomes, to be learnt from binned rows: first those to fit, then validation. */
export interface Problem extends BinnedFields {
  readonly fitCount: number;
  /** How many of the dataset's rows these stand for. */
  readonly size: number;
  /** `targets[outcome][row]` is what the row saves by getting that outcome and not its worst. */
  readonly targets: readonly Float64Array[];
  /** Each row's weight in the loss: the sum of its targets, which is above 0. */
  readonly weights: Float64Array;
  /** How many future rows each fitted row stands for, namely those that repeat a training row. */
  readonly fitScale: number;
  /** How many future rows each validation row stands for, namely the new ones. */
  readonly validationScale: number;
  /** The rows, in ascending order, that a term gives points to. */
  rowsOf(term: Term): Int32Array;
}

/** Finds the rows of terms, and remembers them for as long as their genotypes are in use. */
function termRowFinder(rows: BinnedFields): Problem["rowsOf"] {
  const { rowCount } = rows;
  const everyRow = new Int32Array(rowCount).map((_, row) => row);
  const listed = new Int32Array(rowCount);
  const known = new WeakMap<ScorecardGenotype, Int32Array>();
  return ({ genotype }) => {
    if (!genotype) return everyRow;
    if (!known.has(genotype)) {
      const matcher = new CachedMatcher(rowCount, (condition) => rowsOfCondition(rows, condition));
      const set = matcher.match(decodeScorecardRule(genotype) as Formula);
      known.set(genotype, listRows(set, rowCount, listed).slice());
    }
    return known.get(genotype) as Int32Array;
  };
}

/**
 * Bins the rows that have something to save, by `savings[class][outcome]`, or a weighted sample of
 * the `most` rows. Classes are drawn by the roots of their savings, so rare ones usually stay whole.
 */
export function createProblem(
  rows: DistinctRows,
  savings: readonly (readonly number[])[],
  { most, validationShare }: { most: number; validationShare: number },
  random: Random,
): Problem {
  const totals = savings.map(sumOf);
  const rates = classTotals(rows).map((size, index) => Math.sqrt(totals[index] / size));
  const importance = rows.weights.map((weight, row) => weight * rates[rows.classes[row]]);
  const fields = fitFieldBins(rows, typicalRows(rows, random, importance));
  const draw = drawRows(importance, most, random);
  const { length } = draw.rows;
  const at = (values: Int32Array, places: Int32Array) =>
    gather(values, places, new Int32Array(length));
  const grouped = { groupOf: at(rows.groupOf, draw.rows), classes: at(rows.classes, draw.rows) };
  const { fit, validation } = holdOutRows(grouped, validationShare, random);
  const order = new Int32Array(length);
  order.set(fit);
  order.set(validation, fit.length);
  const [kept, classes] = [at(draw.rows, order), at(grouped.classes, order)];
  const factors = gather(draw.factors, order, new Float64Array(length));
  const counts = factors.map((factor, place) => factor * rows.weights[kept[place]]);
  const weighted = (ofClass: (index: number) => number) =>
    counts.map((count, row) => count * ofClass(classes[row]));

  // New rows will be as common as those that were seen just once (Good, 1953).
  const once = factors.map((factor, place) => (rows.weights[kept[place]] === 1 ? factor : 0));
  const [size, validated] = [sumOf(counts), sumOf(counts.subarray(fit.length))];
  const novel = validated > 0 ? sumOf(once) : 0;
  const binned = binFields(rows.table, fields, at(rows.sources, kept));
  return {
    ...binned,
    fitCount: fit.length,
    size,
    targets: savings[0].map((_, outcome) => weighted((index) => savings[index][outcome])),
    weights: weighted((index) => totals[index]),
    fitScale: (size - novel) / (size - validated || 1),
    validationScale: novel / (validated || 1),
    rowsOf: termRowFinder(binned),
  };
}

/** Just enough to keep a base finite where its outcome has nothing to save. */
const BASE_REGULARIZATION = 0.01;

/** Cards show tenths of a point, so a step below this is not worth its pass over the rows. */
const LEAST_STEP = 0.01;

/** The odds of each outcome on each row of a problem, kept up to date as points change. */
export class Odds {
  private readonly odds: Float64Array[];
  private readonly totals: Float64Array;

  /** The odds that `terms` give. Only the first `fitCount` rows will move points. */
  constructor(
    private readonly problem: Problem,
    private readonly fitCount: number,
    terms: readonly Term[],
  ) {
    this.odds = problem.targets.map(() => new Float64Array(problem.rowCount).fill(1));
    for (const term of terms) {
      const [rows, odds] = [problem.rowsOf(term), this.odds[term.outcome]];
      const factor = Math.exp(term.points);
      for (let index = 0; index < rows.length; index++) odds[rows[index]] *= factor;
    }
    const totals = new Float64Array(problem.rowCount);
    for (const odds of this.odds) {
      for (let row = 0; row < odds.length; row++) totals[row] += odds[row];
    }
    this.totals = totals;
  }

  /** Coordinate descent: in each sweep, one Newton step on each term, which these odds must hold. */
  refit(terms: readonly Term[], sweeps: number, regularization: number): readonly Term[] {
    let fitted = terms;
    for (let sweep = 0; sweep < sweeps; sweep++) {
      fitted = fitted.map((term) =>
        this.newtonStep(term, term.genotype ? regularization : BASE_REGULARIZATION),
      );
    }
    return fitted;
  }

  /** Each fitted row's negative gradient y − wp and Hessian wp(1 − p) for an outcome, side by side. */
  derivatives(outcome: number): Float64Array {
    const { totals, fitCount } = this;
    const { weights } = this.problem;
    const [odds, targets] = [this.odds[outcome], this.problem.targets[outcome]];
    const derivatives = new Float64Array(2 * fitCount);
    for (let row = 0; row < fitCount; row++) {
      const chance = odds[row] / totals[row];
      derivatives[2 * row] = targets[row] - weights[row] * chance;
      derivatives[2 * row + 1] = weights[row] * Math.max(chance * (1 - chance), Number.EPSILON);
    }
    return derivatives;
  }

  /**
   * The squared error of an outcome's chance (Brier's score) on the rows from `start` to before
   * `end`. Unlike the loss that points are fitted to, it cannot be swayed by a few confident errors.
   */
  squaredError(outcome: number, start: number, end: number): number {
    const { totals } = this;
    const { weights } = this.problem;
    const [odds, targets] = [this.odds[outcome], this.problem.targets[outcome]];
    let error = 0;
    for (let row = start; row < end; row++) {
      const residual = targets[row] - (weights[row] * odds[row]) / totals[row];
      error += (residual * residual) / weights[row];
    }
    return error;
  }

  /** Adds points to a term's outcome on its rows. */
  addPoints(term: Term, points: number): void {
    const { totals } = this;
    const [rows, odds] = [this.problem.rowsOf(term), this.odds[term.outcome]];
    const growth = Math.expm1(points);
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index];
      const added = odds[row] * growth;
      odds[row] += added;
      totals[row] += added;
    }
  }

  private newtonStep(term: Term, regularization: number): Term {
    const { totals, fitCount } = this;
    const { weights } = this.problem;
    const [odds, targets] = [this.odds[term.outcome], this.problem.targets[term.outcome]];
    const rows = this.problem.rowsOf(term);
    let gradient = -regularization * term.points;
    let hessian = regularization;
    for (let index = 0; index < rows.length && rows[index] < fitCount; index++) {
      const row = rows[index];
      const chance = odds[row] / totals[row];
      const expected = weights[row] * chance;
      gradient += targets[row] - expected;
      hessian += expected * (1 - chance);
    }
    const step = Math.min(Math.max(gradient / hessian, -LONGEST_STEP), LONGEST_STEP);
    if (Math.abs(step) < LEAST_STEP) return term;
    this.addPoints(term, step);
    return { ...term, points: term.points + step };
  }
}
