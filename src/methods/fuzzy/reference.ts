// Baruah's fuzzy sets, as Hassan (2013) uses them under "Fuzzy logic". The available text lost the
// equations of the union and the intersection, so those are reconstructed.
import { type FuzzySet, membership } from "./sets.js";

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
