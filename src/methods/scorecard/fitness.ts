// A rule's fitness is the gain of a leaf in gradient boosting, G² / (H + λ), where G and H are the sums
// of the loss's gradient and Hessian over the rows that it holds on, less a price for its length.
import { lowestOne } from "../../evolution/chromosomes/bits.js";
import { Histograms } from "../../fitting/bins.js";
import { type BinnedFields, rowsOfCondition } from "../../fitting/field-bins.js";
import { createRowSet, listRows, type RowSet, rowsAt } from "../../fitting/row-sets.js";
import { type Condition, type Formula, fieldsOf, negate } from "../../rules/formula.js";
import { decodeScorecardRule, type ScorecardGenotype, withCondition } from "./genotype.js";
import { CachedMatcher } from "./matcher.js";

/** What holds rules back. */
export interface Penalties {
  /** λ, the weight of squared points in the loss. */
  readonly regularization: number;
  /** The share of a rule's gain that each condition must add. */
  readonly conditionPrice: number;
}

/** Judges rules by what a card's other rules leave unexplained. */
export interface ScorecardFitness {
  /** How many fields there are to test. */
  readonly fieldCount: number;
  /** A rule's worth, to be maximised. One without conditions is worth 0. */
  readonly fitness: (genotype: ScorecardGenotype) => number;
  /** The test of one of `fields`, by index, that gains most at an active input, or `null` if none gains. */
  bestCondition(genotype: ScorecardGenotype, input: number, fields: Int32Array): Formula | null;
}

/** The gain that a condition must add in any case, since the best of thousands gains some by luck. */
const CHANCE_GAIN = 0.1;

/** An "or" between different fields makes two thoughts of one, and reads like two more conditions. */
const OR_LENGTH = 2;

/** Newton's step is trusted up to this many points. Past that it would chase a few outliers. */
export const LONGEST_STEP = 2;

/** Stands in a formula while the condition for its place is chosen. */
const BLANK: Condition = { field: "", test: "=", value: 0 };

const TESTS = ["=", "!=", "<=", ">"] as const;

/** The bin of a {@link Split} that parts missing values from all others. */
const GAPS = -1;

/** A test on bins: of one bin or those up to it or, if `isAbove`, of the others. */
interface Split {
  gain: number;
  feature: number;
  bin: number;
  isAbove: boolean;
  passesGaps: boolean;
}

/** The effort of reading a formula, in conditions. */
function lengthOf(formula: Formula): number {
  if (!("gate" in formula)) return 1;
  const length = formula.parts.reduce((total, part) => total + lengthOf(part), 0);
  return formula.gate === "or" ? length + OR_LENGTH * (fieldsOf([formula]).length - 1) : length;
}

/** Twice the fall in the loss from a Newton step s = |G| / H of at most `LONGEST_STEP`: 2s|G| − s²H. */
function gainOf(gradient: number, hessian: number): number {
  const step = Math.min(Math.abs(gradient) / hessian, LONGEST_STEP);
  return step * (2 * Math.abs(gradient) - step * hessian);
}

/** The {@link ScorecardFitness} of some binned rows. */
export class BinnedFitness implements ScorecardFitness {
  readonly fieldCount: number;
  private readonly matcher: CachedMatcher;
  private readonly histograms: Histograms;
  /** All 0 between uses. */
  private readonly histogram: Float64Array;
  private readonly undecided: RowSet;
  private readonly listed: Int32Array;
  /** One object for each condition that was proposed, so that its rows are found once. */
  private readonly conditions = new Map<number, Condition>();
  /** G and H of the rows that {@link sumOver} was last given. */
  private readonly sums = new Float64Array(2);

  /** `derivatives` has the negative gradient and the Hessian, above 0, of each of the first rows. */
  constructor(
    readonly rows: BinnedFields,
    private readonly derivatives: Float64Array,
    private readonly penalties: Penalties,
  ) {
    this.fieldCount = rows.fields.length;
    this.matcher = new CachedMatcher(rows.rowCount, (one) => rowsOfCondition(rows, one));
    this.histograms = new Histograms(rows, derivatives);
    this.histogram = this.histograms.create();
    this.undecided = createRowSet(rows.rowCount);
    this.listed = new Int32Array(derivatives.length / 2);
  }

  readonly fitness = (genotype: ScorecardGenotype): number => {
    const formula = decodeScorecardRule(genotype);
    if (!formula) return 0;
    const { regularization, conditionPrice } = this.penalties;
    const sums = this.sumOver(this.matcher.match(formula));
    const length = lengthOf(formula);
    const gain = gainOf(sums[0], sums[1] + regularization);
    return gain / (1 + conditionPrice) ** length - CHANCE_GAIN * length;
  };

  /** One pass over the rows that the input decides weighs every threshold and category at once. */
  bestCondition(genotype: ScorecardGenotype, input: number, fields: Int32Array): Formula | null {
    const { histogram, histograms, matcher, undecided, listed } = this;
    const formula = decodeScorecardRule(withCondition(genotype, input, BLANK));
    if (!formula) return null;
    undecided.set(matcher.matchAssuming(formula, BLANK, true));
    const certain = matcher.matchAssuming(formula, BLANK, false);
    for (let word = 0; word < undecided.length; word++) undecided[word] &= ~certain[word];
    this.sumOver(certain)[1] += this.penalties.regularization;
    histograms.add(histogram, fields, listRows(undecided, listed.length, listed));
    const best = { gain: 0, feature: -1, bin: 0, isAbove: false, passesGaps: false };
    for (const feature of fields) {
      this.scanField(feature, best);
      histogram.fill(0, histograms.offsets[feature], histograms.offsets[feature + 1]);
    }
    return best.feature < 0 ? null : this.formulaOf(best);
  }

  /** Tries each bin of a field and its complement, and both with and without any missing values. */
  private scanField(feature: number, best: Split): void {
    const { histogram, sums } = this;
    const { isOrdered, values } = this.rows.fields[feature];
    const first = this.histograms.offsets[feature];
    const gaps = first + 2 * (values.length + 1);
    let presentG = 0;
    let presentH = 0;
    for (let at = first; at < gaps; at += 2) {
      presentG += histogram[at];
      presentH += histogram[at + 1];
    }
    for (let withGaps = 0; withGaps <= +(histogram[gaps + 1] > 0); withGaps++) {
      const baseG = sums[0] + withGaps * histogram[gaps];
      const baseH = sums[1] + withGaps * histogram[gaps + 1];
      const consider = (bin: number, isAbove: boolean, g: number, h: number) => {
        const gain = gainOf(g, h);
        if (gain <= best.gain) return;
        best.gain = gain;
        best.feature = feature;
        best.bin = bin;
        best.isAbove = isAbove;
        best.passesGaps = withGaps === 1;
      };
      if (withGaps === 1) {
        consider(GAPS, false, baseG, baseH);
        consider(GAPS, true, sums[0] + presentG, sums[1] + presentH);
      }
      // The sums over the rows that pass `<=` or `=`.
      let g = 0;
      let h = 0;
      for (let bin = 0, at = first; bin < values.length; bin++, at += 2) {
        if (histogram[at + 1] === 0) continue;
        g = histogram[at] + (isOrdered ? g : 0);
        h = histogram[at + 1] + (isOrdered ? h : 0);
        // No gain is above G² / H, which rules most bins out without a division.
        const inG = baseG + g;
        const outG = baseG + presentG - g;
        if (inG * inG > best.gain * (baseH + h)) consider(bin, false, inG, baseH + h);
        const outH = baseH + presentH - h;
        if (outG * outG > best.gain * outH) consider(bin, true, outG, outH);
      }
    }
  }

  private formulaOf({ feature, bin, isAbove, passesGaps }: Split): Formula {
    const { field, isOrdered, values } = this.rows.fields[feature];
    const missing: Condition = { field, test: "is", value: "missing" };
    if (bin === GAPS) return isAbove ? negate(missing) : missing;
    // A test that a gap passes is the negation of its opposite.
    const side = +(isAbove !== passesGaps);
    const key = this.histograms.offsets[feature] + 2 * bin + side;
    const test = TESTS[2 * +isOrdered + side];
    const condition = this.conditions.get(key) ?? { field, test, value: values[bin] };
    this.conditions.set(key, condition);
    return passesGaps ? negate(condition) : condition;
  }

  private sumOver(set: RowSet): Float64Array {
    const { derivatives, sums } = this;
    const count = derivatives.length / 2;
    let gradient = 0;
    let hessian = 0;
    for (let first = 0; first < count; first += 32) {
      for (let word = rowsAt(set, first, count); word !== 0; word &= word - 1) {
        const at = 2 * (first + lowestOne(word));
        gradient += derivatives[at];
        hessian += derivatives[at + 1];
      }
    }
    sums[0] = gradient;
    sums[1] = hessian;
    return sums;
  }
}
