// The truth of rules over encoded columns. Training and detection both compute it here.
import type { Feature } from "../../data/encoding/features.js";
import { InputError, showValue, showValues } from "../../internal/errors.js";
import { clausesOf, type FuzzyCondition } from "./rules.js";
import { cornersOf, trapezoidAt } from "./sets.js";

/** A condition on an encoded column. A category is a trapezoid too, with all corners on its code. */
interface BoundCondition {
  readonly column: number;
  readonly a: number;
  readonly b: number;
  readonly c: number;
  readonly d: number;
  readonly negated: boolean;
  /** Where it is at all true, a value is above one and below the other or, if negated, either. */
  readonly above: number;
  readonly below: number;
  /** Whether it is fully true there. */
  readonly isCrisp: boolean;
}

/** A rule's clauses, ready to run. */
export type BoundRule = readonly (readonly BoundCondition[])[];

/** A step that is just large enough to change a value. */
function gapAt(value: number): number {
  return Math.abs(value) * Number.EPSILON + Number.MIN_VALUE;
}

/** Finds the column that a condition reads. A category that `features` lack is never true. */
export function bindCondition(
  { feature: name, term, negated }: Omit<FuzzyCondition, "connective">,
  features: readonly Feature[],
): BoundCondition {
  const isCategory = "category" in term;
  const named = features.filter((feature) => feature.name === name);
  if (named.length === 0) {
    const known = showValues([...new Set(features.map((feature) => feature.name))]);
    throw new InputError(`A rule reads ${showValue(name)}, but the features are ${known}`);
  }
  const feature = named.find(({ kind }) => (kind !== "numeric") === isCategory) ?? named[0];
  const fits = isCategory
    ? feature.kind === "categorical" || term.category === null
    : feature.kind === "numeric";
  if (!fits) {
    const reading = isCategory ? "a category" : "a number";
    throw new InputError(`A rule reads ${showValue(name)} as ${reading}, which it is not`);
  }
  const categories: readonly (string | null)[] =
    feature.kind === "numeric" ? [] : feature.categories;
  const code = isCategory ? categories.indexOf(term.category) : -1;
  const at = code >= 0 ? code : Infinity;
  const [a, b, c, d] = isCategory ? [at, at, at, at] : cornersOf(term);
  // A vertical edge belongs to its set, so the bound lies a little outside it.
  const [from, to] = [a === b ? a - gapAt(a) : a, c === d ? d + gapAt(d) : d];
  const [above, below] = negated ? [c, b] : [from, to];
  const column = features.indexOf(feature);
  return { column, a, b, c, d, negated, above, below, isCrisp: isCategory };
}

/** Binds each of a rule's conditions. */
export function bindRule(
  conditions: readonly FuzzyCondition[],
  features: readonly Feature[],
): BoundRule {
  return clausesOf(conditions).map((clause) =>
    clause.map((condition) => bindCondition(condition, features)),
  );
}

/** A condition's truth for one encoded value. */
function conditionTruth(condition: BoundCondition, value: number): number {
  const degree = trapezoidAt(condition.a, condition.b, condition.c, condition.d, value);
  return condition.negated ? 1 - degree : degree;
}

/** A rule's truth for one encoded row. */
export function ruleTruth(rule: BoundRule, row: Float64Array): number {
  const truthOf = (condition: BoundCondition) => conditionTruth(condition, row[condition.column]);
  return Math.max(...rule.map((clause) => Math.min(...clause.map(truthOf))));
}

/** Lifts each of the first `count` strengths to `weight` times the rule's truth, if that is more. */
type RaiseStrengths = (
  rule: BoundRule,
  weight: number,
  columns: readonly Float64Array[],
  count: number,
  strengths: Float64Array,
) => void;

/** Lists the first `count` rows at which a condition is at all true, and returns how many there are. */
function seek(condition: BoundCondition, values: Float64Array, count: number, rows: Int32Array) {
  const { above, below } = condition;
  const spare = +condition.negated;
  let kept = 0;
  // Writing every row, and moving on only past those that pass, spares the loop a branch.
  for (let row = 0; row < count; row++) {
    const value = values[row];
    rows[kept] = row;
    kept = (kept + ((+(value > above) + +(value < below) + spare) >> 1)) | 0;
  }
  return kept;
}

/** Like {@link seek}, among the `count` rows that are listed already. */
function sift(condition: BoundCondition, values: Float64Array, count: number, rows: Int32Array) {
  const { above, below } = condition;
  const spare = +condition.negated;
  let kept = 0;
  for (let index = 0; index < count; index++) {
    const row = rows[index];
    const value = values[row];
    rows[kept] = row;
    kept = (kept + ((+(value > above) + +(value < below) + spare) >> 1)) | 0;
  }
  return kept;
}

/** Lowers the truth of each listed row to a condition's. */
function lower(
  { a, b, c, d, negated }: BoundCondition,
  values: Float64Array,
  count: number,
  rows: Int32Array,
  truths: Float64Array,
): void {
  for (let index = 0; index < count; index++) {
    const degree = trapezoidAt(a, b, c, d, values[rows[index]]);
    const truth = negated ? 1 - degree : degree;
    if (truth < truths[index]) truths[index] = truth;
  }
}

/**
 * Makes a {@link RaiseStrengths} for up to `capacity` rows. Comparisons alone find the rows where a
 * clause holds at all, which are usually few, and only their truth is computed.
 */
export function strengthRaiser(capacity: number): RaiseStrengths {
  const rows = new Int32Array(capacity);
  const truths = new Float64Array(capacity);
  return (rule, weight, columns, count, strengths) => {
    for (const clause of rule) {
      let live = seek(clause[0], columns[clause[0].column], count, rows);
      for (let at = 1; at < clause.length; at++) {
        live = sift(clause[at], columns[clause[at].column], live, rows);
      }
      truths.fill(1, 0, live);
      for (const condition of clause) {
        if (!condition.isCrisp) lower(condition, columns[condition.column], live, rows, truths);
      }
      raiseListed(weight, live, rows, truths, strengths);
    }
  };
}

function raiseListed(
  weight: number,
  count: number,
  rows: Int32Array,
  truths: Float64Array,
  strengths: Float64Array,
): void {
  for (let index = 0; index < count; index++) {
    const strength = weight * truths[index];
    if (strength > strengths[rows[index]]) strengths[rows[index]] = strength;
  }
}
