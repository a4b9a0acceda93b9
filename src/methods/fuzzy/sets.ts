// Fuzzy sets: Zadeh's, which rules use, and Baruah's, which Hassan (2013) describes.

import { numberText } from "../../detector/expression/text.js";
import { checkRange } from "../../internal/errors.js";

/** Where a side of a set starts and ends, from left to right. If the two are equal it is vertical. */
export type FuzzyEdge = readonly [start: number, end: number];

/**
 * A trapezoid in the data's own units. Membership climbs from 0 to 1 over `rise` and drops back over
 * `fall`. Without one of them, the set is open on that side.
 */
export interface FuzzySet {
  readonly rise?: FuzzyEdge;
  readonly fall?: FuzzyEdge;
}

/** The set that rises from `a` to `b`, holds fully up to `c` and falls until `d`. */
export function trapezoidSet(a: number, b: number, c: number, d: number): FuzzySet {
  [a, b, c, d].forEach((corner, index, corners) => {
    const least = index > 0 ? corners[index - 1] : -Number.MAX_VALUE;
    checkRange(`corner ${index + 1}`, corner, least, Number.MAX_VALUE);
  });
  return { rise: [a, b], fall: [c, d] };
}

/** The set that rises from `a`, peaks at `b` and falls until `c`. */
export function triangleSet(a: number, b: number, c: number): FuzzySet {
  return trapezoidSet(a, b, b, c);
}

/** A set's four corners, with an open side at infinity. */
export function cornersOf({ rise, fall }: FuzzySet): [a: number, b: number, c: number, d: number] {
  return [...(rise ?? [-Infinity, -Infinity]), ...(fall ?? [Infinity, Infinity])];
}

/** {@link membership} for inner loops, which unpack the corners once. */
export function trapezoidAt(a: number, b: number, c: number, d: number, value: number): number {
  if (value < b) return value <= a ? 0 : (value - a) / (b - a);
  if (value <= c) return 1;
  return value >= d ? 0 : (d - value) / (d - c);
}

/**
 * How far a value belongs to a set, from 0 to 1.
 *
 * @example
 * membership(triangleSet(0, 10, 50), 30); // 0.5
 */
export function membership(set: FuzzySet, value: number): number {
  return trapezoidAt(...cornersOf(set), value);
}

/** A set's range in words, such as `above 20, fully from 80`. */
export function rangeText(set: FuzzySet): string {
  const [a, b, c, d] = cornersOf(set).map((corner) => numberText(corner, 15));
  const { rise, fall } = set;
  if (rise && fall) {
    const core = b === c ? `at ${b}` : `from ${b} to ${c}`;
    return a === b && c === d ? core : `between ${a} and ${d}, fully ${core}`;
  }
  if (rise) return a === b ? `from ${b}` : `above ${a}, fully from ${b}`;
  if (fall) return c === d ? `up to ${c}` : `below ${d}, fully up to ${c}`;
  return "any value";
}

// Baruah's sets have a reference function. The available text of the paper ("Fuzzy logic") lost the
// equations of their union and intersection, so those are reconstructed.

/** A band within 0 to 1. Its height, not its top, says how far a value belongs. */
export interface ReferenceBand {
  /** μ1, the top. */
  readonly membership: number;
  /** μ2, the level that it is counted from. */
  readonly reference: number;
}

/** A fuzzy set with a reference function: a band for each value. */
export type ReferencedSet = (value: number) => ReferenceBand;

/** An ordinary set, counted from the ground: (μ, 0). */
export function referencedSet(set: FuzzySet): ReferencedSet {
  return (value) => ({ membership: membership(set, value), reference: 0 });
}

/** How far a value belongs: μ1 − μ2, or 0 where an intersection has left nothing. */
export function membershipValue(set: ReferencedSet, value: number): number {
  const band = set(value);
  return Math.max(band.membership - band.reference, 0);
}

/**
 * What a set leaves of the range 0 to 1: (μ, 0) becomes (1, μ), and back. A band that touches
 * neither end leaves two pieces, which are joined into one band of their total height.
 */
export function referencedComplement(set: ReferencedSet): ReferencedSet {
  return (value) => {
    const band = set(value);
    return band.membership === 1 && band.reference > 0
      ? { membership: band.reference, reference: 0 }
      : { membership: 1, reference: Math.max(band.membership - band.reference, 0) };
  };
}

/** (min μ1, max μ2). Unlike Zadeh's, it leaves nothing of a set and its complement. */
export function referencedIntersection(first: ReferencedSet, second: ReferencedSet): ReferencedSet {
  return combine(first, second, Math.min, Math.max);
}

/**
 * (max μ1, min μ2). A set and its complement fill the whole range, but so do a set and any other's
 * complement. That is why rules combine values, and not bands.
 */
export function referencedUnion(first: ReferencedSet, second: ReferencedSet): ReferencedSet {
  return combine(first, second, Math.max, Math.min);
}

function combine(
  first: ReferencedSet,
  second: ReferencedSet,
  top: typeof Math.max,
  bottom: typeof Math.max,
): ReferencedSet {
  return (value) => {
    const [a, b] = [first(value), second(value)];
    return {
      membership: top(a.membership, b.membership),
      reference: bottom(a.reference, b.reference),
    };
  };
}
