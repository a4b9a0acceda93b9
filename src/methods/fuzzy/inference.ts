// The truth of rules over encoded columns, with Zadeh's operators: `and` is the minimum, `or` the
// maximum and `not` is 1 − x. Training and detection both compute it here.

import type { Feature } from "../../data/encoding/features.js";
import { InputError, showValue, showValues } from "../../internal/errors.js";
import { clausesOf, type FuzzyCondition } from "./rules.js";
import { cornersOf, trapezoidAt } from "./sets.js";

/** A trapezoid on an encoded column. A category's has all four corners on its code. */
interface BoundCondition {
  readonly column: number;
  readonly a: number;
  readonly b: number;
  readonly c: number;
  readonly d: number;
  readonly negated: boolean;
  /** The support, where the truth is not 0: above one bound and (if negated, or) below the other. */
  readonly above: number;
  readonly below: number;
  /** Whether the truth is 1 on all of the support. */
  readonly isCrisp: boolean;
}

/** A rule's clauses, ready to run. */
export type BoundRule = readonly (readonly BoundCondition[])[];

/** One or two units in the last place: just enough to change a value. */
function ulp(value: number): number {
  return Math.abs(value) * Number.EPSILON + Number.MIN_VALUE;
}

/** Finds the column that a condition reads. A category that `features` lack is never true. */
export function bindCondition(
  { feature: name, term, negated }: Omit<FuzzyCondition, "connective">,
  features: readonly Feature[],
): BoundCondition {
  const isCrisp = "category" in term;
  const named = features.filter((feature) => feature.name === name);
  if (named.length === 0) {
    const known = showValues([...new Set(features.map((feature) => feature.name))]);
    throw new InputError(`A rule reads ${showValue(name)}, but the features are ${known}`);
  }
  const feature = named.find(({ kind }) => (kind !== "numeric") === isCrisp) ?? named[0];
  const fits = isCrisp
    ? feature.kind === "categorical" || term.category === null
    : feature.kind === "numeric";
  if (!fits) {
    const reading = isCrisp ? "a category" : "a number";
    throw new InputError(`A rule reads ${showValue(name)} as ${reading}, which it is not`);
  }
  const categories: readonly (string | null)[] =
    feature.kind === "numeric" ? [] : feature.categories;
  const code = isCrisp ? categories.indexOf(term.category) : -1;
  const at = code >= 0 ? code : Infinity;
  const [a, b, c, d] = isCrisp ? [at, at, at, at] : cornersOf(term);
  // A vertical edge belongs to its set, so the bound lies just outside it.
  const [above, below] = negated ? [c, b] : [a === b ? a - ulp(a) : a, c === d ? d + ulp(d) : d];
  return { column: features.indexOf(feature), a, b, c, d, negated, above, below, isCrisp };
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

/** Copies to `target` those of `count` listed rows that are in a condition's support, and counts them. */
function filterSupport(
  { above, below, negated }: BoundCondition,
  values: Float64Array,
  source: Int32Array,
  count: number,
  target: Int32Array,
): number {
  const either = +negated;
  let kept = 0;
  // Writing every row, and moving on only past those that pass, spares the loop a branch.
  for (let index = 0; index < count; index++) {
    const row = source[index];
    const value = values[row];
    target[kept] = row;
    kept = (kept + ((+(value > above) + +(value < below) + either) >> 1)) | 0;
  }
  return kept;
}

/**
 * Makes a function that sets each of `count` strengths to max(strength, weight × truth), for up to
 * `capacity` rows. Only the rows in a clause's support, usually few, have their truth computed.
 */
export function ruleFirer(capacity: number) {
  const everyRow = new Int32Array(capacity).map((_, row) => row);
  const rows = new Int32Array(capacity);
  const truths = new Float64Array(capacity);

  function intersect({ a, b, c, d, negated }: BoundCondition, values: Float64Array, count: number) {
    for (let index = 0; index < count; index++) {
      const degree = trapezoidAt(a, b, c, d, values[rows[index]]);
      const truth = negated ? 1 - degree : degree;
      if (truth < truths[index]) truths[index] = truth;
    }
  }

  return (
    rule: BoundRule,
    weight: number,
    columns: readonly Float64Array[],
    count: number,
    strengths: Float64Array,
  ): void => {
    for (const clause of rule) {
      let kept = count;
      for (let at = 0; at < clause.length; at++) {
        const source = at === 0 ? everyRow : rows;
        kept = filterSupport(clause[at], columns[clause[at].column], source, kept, rows);
      }
      truths.fill(1, 0, kept);
      for (const condition of clause) {
        if (!condition.isCrisp) intersect(condition, columns[condition.column], kept);
      }
      for (let index = 0; index < kept; index++) {
        const strength = weight * truths[index];
        if (strength > strengths[rows[index]]) strengths[rows[index]] = strength;
      }
    }
  };
}
