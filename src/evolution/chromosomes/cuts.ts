// A cut at i lies just before gene i.
import type { Random } from "../random/random.js";

/** A cut with genes on both sides of it, or at the end if there are too few for that. */
export function oneCut(length: number, random: Random): number {
  return length < 2 ? length : 1 + random.int(length - 1);
}

/** Two different cuts, in order. They enclose at least one gene, but never the first. */
export function twoCuts(length: number, random: Random): [number, number] {
  if (length < 2) return [length, length];
  const first = 1 + random.int(length);
  const second = 1 + random.int(length - 1);
  return second < first ? [second, first] : [first, second + 1];
}
