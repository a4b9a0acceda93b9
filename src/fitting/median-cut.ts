/** The most that a cut at the median may be off a half. Further, and one value fills the middle. */
const UNEVEN = 0.05;

/**
 * Whether a column should be cut at its median, where `share` of it lies below, and not at its best
 * cut. A column that says nothing alone may matter beside another, as in an exclusive or, and its best
 * cut is then an accident near one end. The bar is the Bayesian information criterion for two
 * parameters: the cut's place and its effect.
 */
export function prefersMedian(share: number, bestChiSquared: number, rowCount: number): boolean {
  return Math.abs(share - 0.5) <= UNEVEN && bestChiSquared <= 2 * Math.log(rowCount);
}
