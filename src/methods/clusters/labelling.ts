import type { TrainingRows } from "../../fitting/training-rows.js";
import { sumOf } from "../../internal/vectors.js";
import { type Centers, splitCenters } from "./genotype.js";
import { nearestCenters } from "./iteration.js";
import type { LabelledCluster } from "./model.js";
import type { Points } from "./points.js";
import { rounded } from "./space.js";

/** The name of the attack class that weighs most in a tally. */
function commonestAttack(tally: Float64Array, classNames: readonly string[]): string {
  return classNames[tally.indexOf(Math.max(...tally.subarray(1)), 1)];
}

/**
 * Labels each cluster by the majority of the rows that belong to it most, and drops those that have
 * no rows. If one side wins them all, the other gets the cluster where it is strongest, so that rare
 * attacks never give a detector that cannot alarm. `rows` and `points` are the same rows.
 */
export function labelClusters(
  rows: TrainingRows,
  points: Points,
  centers: Centers,
): LabelledCluster[] {
  const { classes, classNames, weights } = rows;
  const located = splitCenters(centers, points.dimensions).map((center) => ({
    center: center.map(rounded),
    tally: new Float64Array(classNames.length),
  }));
  nearestCenters(points, centers).forEach((cluster, row) => {
    located[cluster].tally[classes[row]] += weights[row];
  });
  const filled = located.filter(({ tally }) => sumOf(tally) > 0);
  // Where all rows coincide, two copies of their centre score every row 0.
  if (filled.length === 1) filled.push(filled[0]);
  const total = sumOf(filled.map(({ tally }) => sumOf(tally)));
  return filled
    .map((cluster) => ({ ...cluster, attackShare: 1 - cluster.tally[0] / sumOf(cluster.tally) }))
    .sort((a, b) => a.attackShare - b.attackShare)
    .map(({ center, tally, attackShare }, rank) => {
      const isAttack = rank > 0 && (attackShare > 0.5 || rank === filled.length - 1);
      return {
        center,
        attackClass: isAttack ? commonestAttack(tally, classNames) : null,
        share: rounded(sumOf(tally) / total),
        attackShare: rounded(attackShare),
      };
    })
    .sort((a, b) => b.share - a.share);
}
