/** A point to measure from. */
export interface Center {
  readonly center: ArrayLike<number>;
  /** What each axis's squared gap is multiplied by, such as 1 / variance. Default 1. */
  readonly precision?: ArrayLike<number>;
}

/** The index of the nearest centre, and the squared distance from it. */
export interface Nearest {
  readonly index: number;
  readonly distance: number;
}

/**
 * Makes a function that finds the centre with the least offset + Σ (x − c)² · precision. Terms are
 * added in that order, as in an export, and the first centre wins a tie. `offsets` default to 0.
 */
export function nearestCenter(
  centers: readonly Center[],
): (point: Float64Array, offsets?: Float64Array) => Nearest {
  const coordinates = centers.map(({ center }) => Float64Array.from(center));
  const precisions = centers.map(({ center, precision }) =>
    precision ? Float64Array.from(precision) : new Float64Array(center.length).fill(1),
  );
  const zeros = new Float64Array(centers.length);
  return (point, offsets = zeros) => {
    let index = 0;
    let distance = Infinity;
    for (let candidate = 0; candidate < coordinates.length; candidate++) {
      const center = coordinates[candidate];
      const precision = precisions[candidate];
      let sum = offsets[candidate];
      // Partial distance search: no term is negative, so stop once past the nearest so far.
      for (let axis = 0; axis < point.length && sum < distance; axis++) {
        const gap = point[axis] - center[axis];
        sum += gap * gap * precision[axis];
      }
      if (sum >= distance) continue;
      index = candidate;
      distance = sum;
    }
    return { index, distance };
  };
}
