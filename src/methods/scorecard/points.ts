// Points are the coefficients of a softmax regression on the rules: an outcome's odds on a row are e
// to the power of its points there. With two outcomes this is logistic regression.

import { listRows } from "../../fitting/row-sets.js";
import { binnedRowsOf } from "./bins.js";
import type { Residuals } from "./fitness.js";
import type { Formula } from "./formula.js";
import { decodeRule, type RuleGenotype } from "./genotype.js";
import type { Problem } from "./problem.js";
import { RowMatcher } from "./row-sets.js";

/** Points for one outcome on the rows where a genotype's rule holds. Without one, this is a base. */
export interface Term {
  readonly genotype: RuleGenotype | null;
  readonly outcome: number;
  readonly points: number;
}

/** The rows, in ascending order, that a term gives points to. */
export type RowsOfTerm = (term: Term) => Int32Array;

/** Newton's step overshoots where the loss is nearly straight, as it is for a rare outcome. */
const LONGEST_STEP = 2;

/** Just enough to keep a base finite where its outcome has nothing at stake. */
const BASE_REGULARIZATION = 0.01;

/** Finds the rows of terms, and remembers them for as long as their genotypes are in use. */
export function termRowFinder(problem: Problem): RowsOfTerm {
  const { rowCount } = problem;
  const everyRow = Int32Array.from(problem.classes.keys());
  const listed = new Int32Array(rowCount);
  const matcher = new RowMatcher(rowCount, (condition) => binnedRowsOf(problem, condition));
  const known = new WeakMap<RuleGenotype, Int32Array>();
  return ({ genotype }) => {
    if (!genotype) return everyRow;
    if (!known.has(genotype)) {
      known.set(
        genotype,
        listRows(matcher.match(decodeRule(genotype) as Formula), rowCount, listed).slice(),
      );
    }
    return known.get(genotype) as Int32Array;
  };
}

/** The odds of each outcome on each row of a problem, kept up to date as points change. */
export class Odds {
  private readonly odds: Float64Array[];
  private readonly totals: Float64Array;

  /** The odds that `terms` give. Only the first `fitCount` rows will move points. */
  constructor(
    private readonly problem: Problem,
    private readonly rowsOf: RowsOfTerm,
    private readonly fitCount: number,
    terms: readonly Term[],
  ) {
    this.odds = problem.stakes.map(() => new Float64Array(problem.rowCount).fill(1));
    for (const term of terms) {
      const [rows, odds, factor] = [rowsOf(term), this.odds[term.outcome], Math.exp(term.points)];
      for (let index = 0; index < rows.length; index++) odds[rows[index]] *= factor;
    }
    const totals = new Float64Array(problem.rowCount);
    for (const odds of this.odds)
      for (let row = 0; row < odds.length; row++) totals[row] += odds[row];
    this.totals = totals;
  }

  /** Coordinate descent: in each sweep, one Newton step on each term, which these odds must hold. */
  refit(terms: readonly Term[], sweeps: number, regularization: number): readonly Term[] {
    let fitted = terms;
    for (let sweep = 0; sweep < sweeps; sweep++) {
      fitted = fitted.map((term) =>
        this.improve(term, term.genotype ? regularization : BASE_REGULARIZATION),
      );
    }
    return fitted;
  }

  /** What more points for an outcome would do for each of the rows that are fitted. */
  residuals(outcome: number): Residuals {
    const { totals } = this;
    const { classes, weights, masses } = this.problem;
    const [odds, stakes] = [this.odds[outcome], this.problem.stakes[outcome]];
    const slopes = new Float64Array(this.fitCount);
    const curvatures = new Float64Array(this.fitCount);
    for (let row = 0; row < slopes.length; row++) {
      const chance = odds[row] / totals[row];
      slopes[row] = weights[row] * stakes[classes[row]] - masses[row] * chance;
      curvatures[row] = masses[row] * Math.max(chance * (1 - chance), Number.EPSILON);
    }
    return { slopes, curvatures };
  }

  /**
   * The squared error of an outcome's chance (Brier's score) on the rows from `start` to before
   * `end`. Unlike the loss that points are fitted to, it cannot be swayed by a few confident errors.
   */
  squaredError(outcome: number, start: number, end: number): number {
    const { totals } = this;
    const { classes, weights, masses } = this.problem;
    const [odds, stakes] = [this.odds[outcome], this.problem.stakes[outcome]];
    let error = 0;
    for (let row = start; row < end; row++) {
      const miss = weights[row] * stakes[classes[row]] - (masses[row] * odds[row]) / totals[row];
      error += (miss * miss) / masses[row];
    }
    return error;
  }

  private improve(term: Term, regularization: number): Term {
    const { totals, fitCount } = this;
    const { classes, weights, masses } = this.problem;
    const [odds, stakes] = [this.odds[term.outcome], this.problem.stakes[term.outcome]];
    const rows = this.rowsOf(term);
    let slope = -regularization * term.points;
    let curvature = regularization;
    for (let index = 0; index < rows.length && rows[index] < fitCount; index++) {
      const row = rows[index];
      const chance = odds[row] / totals[row];
      slope += weights[row] * stakes[classes[row]] - masses[row] * chance;
      curvature += masses[row] * chance * (1 - chance);
    }
    const step = Math.min(Math.max(slope / curvature, -LONGEST_STEP), LONGEST_STEP);
    const growth = Math.expm1(step);
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index];
      const added = odds[row] * growth;
      odds[row] += added;
      totals[row] += added;
    }
    return { ...term, points: term.points + step };
  }
}
