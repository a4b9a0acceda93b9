// What a rule is worth: the fall in the loss that one Newton step on its points promises (the gain
// of a leaf in gradient boosting), less a price for its length.

import { listRows, type RowSet } from "../../fitting/row-sets.js";
import { type BinnedRows, binnedRowsOf, MAX_BINS } from "./bins.js";
import { type Condition, conditionsOf, type Formula } from "./formula.js";
import { RowMatcher } from "./row-sets.js";

/** For each row, how the loss falls as it gets points, and how fast that slope flattens. */
export interface Residuals {
  readonly slopes: Float64Array;
  /** All above 0. */
  readonly curvatures: Float64Array;
}

/** What holds rules back. */
export interface Penalties {
  /** The weight of squared points in the loss. */
  readonly regularization: number;
  /** The share of a rule's gain that each condition must add. */
  readonly conditionPrice: number;
}

/** The gain that a condition must add in any case, since the best of thousands gains some by luck. */
const CHANCE_GAIN = 0.1;

/** An "or" between different features makes two thoughts of one, and reads like two more conditions. */
const OR_LENGTH = 2;

/** Newton's promise is believed up to this many points. Past that it would chase a few outliers. */
const TRUSTED_STEP = 2;

/** Opposites stand side by side, so that their keys differ in the lowest bit alone. */
const TESTS = ["=", "!=", "<=", ">"] as const;

/** The effort of reading a formula, in conditions. */
function lengthOf(formula: Formula): number {
  if (!("gate" in formula)) return 1;
  const length = formula.parts.reduce((total, part) => total + lengthOf(part), 0);
  if (formula.gate === "and") return length;
  const features = new Set(conditionsOf(formula).map(({ feature }) => feature));
  return length + OR_LENGTH * (features.size - 1);
}

function keyOf({ feature, test, value }: Condition): number {
  return (feature * MAX_BINS + value) * TESTS.length + TESTS.indexOf(test);
}

/** Judges formulas by the residuals of some rows. */
export class RuleJudge {
  private readonly matcher: RowMatcher;
  private readonly listed: Int32Array;
  /** A slope and a curvature for each bin of each feature. All 0 between uses. */
  private readonly histogram: Float64Array;
  /** Where each feature starts in the histogram. */
  private readonly firstCells: Int32Array;

  constructor(
    readonly rows: BinnedRows,
    private readonly residuals: Residuals,
    private readonly penalties: Penalties,
  ) {
    const known = new Map<number, RowSet>();
    this.matcher = new RowMatcher(rows.rowCount, (condition) => {
      const key = keyOf(condition);
      if (!known.has(key)) known.set(key, binnedRowsOf(rows, condition));
      return known.get(key) as RowSet;
    });
    this.listed = new Int32Array(rows.rowCount);
    this.firstCells = new Int32Array(rows.scales.length + 1);
    rows.scales.forEach(({ values }, feature) => {
      this.firstCells[feature + 1] = this.firstCells[feature] + 2 * (values.length + 1);
    });
    this.histogram = new Float64Array(this.firstCells[rows.scales.length]);
  }

  /** A formula's worth. Having none is worth 0. */
  fitness(formula: Formula | undefined): number {
    if (!formula) return 0;
    const length = lengthOf(formula);
    const gain = this.gain(...this.sums(this.list(this.matcher.match(formula))));
    return gain / (1 + this.penalties.conditionPrice) ** length - CHANCE_GAIN * length;
  }

  /**
   * The condition on one of `features` that gains most in the place of `blank`, a condition of the
   * formula. One pass over the rows that it decides weighs every threshold and category at once.
   */
  bestCondition(formula: Formula, blank: Condition, features: Int32Array): Condition | null {
    const { settled, open } = this.matcher.split(formula, blank);
    const [leastSlope, leastCurvature] = this.sums(this.list(settled));
    const openRows = this.list(open);
    const [openSlope, openCurvature] = this.sums(openRows);
    this.fillHistogram(openRows, features);
    const taken = conditionsOf(formula).map((condition) => keyOf(condition) >> 1);
    const { histogram, firstCells } = this;
    let best: Condition | null = null;
    let bestGain = 0;
    for (const feature of features) {
      const { isNumeric, values } = this.rows.scales[feature];
      // The sums over the rows that pass `<=` or `=`.
      let slope = 0;
      let curvature = 0;
      for (let value = 0, cell = firstCells[feature]; value < values.length; value++, cell += 2) {
        if (histogram[cell + 1] === 0) continue;
        slope = histogram[cell] + (isNumeric ? slope : 0);
        curvature = histogram[cell + 1] + (isNumeric ? curvature : 0);
        const inside = this.gain(leastSlope + slope, leastCurvature + curvature);
        const outside = this.gain(
          leastSlope + openSlope - slope,
          leastCurvature + openCurvature - curvature,
        );
        if (inside <= bestGain && outside <= bestGain) continue;
        const condition = { feature, test: TESTS[2 * +isNumeric + +(outside > inside)], value };
        if (taken.includes(keyOf(condition) >> 1)) continue;
        best = condition;
        bestGain = Math.max(inside, outside);
      }
      histogram.fill(0, firstCells[feature], firstCells[feature + 1]);
    }
    return best;
  }

  private gain(slope: number, curvature: number): number {
    const stiffness = curvature + this.penalties.regularization;
    const step = Math.min(Math.abs(slope) / stiffness, TRUSTED_STEP);
    return step * (2 * Math.abs(slope) - step * stiffness);
  }

  private list(set: RowSet): Int32Array {
    return listRows(set, this.rows.rowCount, this.listed);
  }

  private sums(rows: Int32Array): [slope: number, curvature: number] {
    const { slopes, curvatures } = this.residuals;
    let slope = 0;
    let curvature = 0;
    for (let index = 0; index < rows.length; index++) {
      slope += slopes[rows[index]];
      curvature += curvatures[rows[index]];
    }
    return [slope, curvature];
  }

  private fillHistogram(rows: Int32Array, features: Int32Array): void {
    const { histogram, firstCells } = this;
    const { slopes, curvatures } = this.residuals;
    const { bins, scales } = this.rows;
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index];
      const start = row * scales.length;
      const slope = slopes[row];
      const curvature = curvatures[row];
      for (let place = 0; place < features.length; place++) {
        const feature = features[place];
        const cell = firstCells[feature] + 2 * bins[start + feature];
        histogram[cell] += slope;
        histogram[cell + 1] += curvature;
      }
    }
  }
}
