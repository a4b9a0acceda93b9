import fc from "fast-check";
import { type Centers, type Points, subsetPoints } from "../methods/clusters/points.js";

/** Centre vectors whose centres lie on the given points, sometimes several on one. */
export function centersArbitrary(points: Points, clusters: number): fc.Arbitrary<Centers> {
  return fc
    .array(fc.nat(points.rowCount - 1), { minLength: clusters, maxLength: clusters })
    .map((rows) => subsetPoints(points, rows).values);
}
