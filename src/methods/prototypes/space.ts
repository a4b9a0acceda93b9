// Distances between rows that mix numbers and categories, with one axis for each feature.
import type { Feature } from "../../data/encoding/features.js";
import { compress } from "../../data/encoding/inputs.js";

/** The training range of a numeric feature, in its own units. */
export type AxisRange = readonly [least: number, most: number];

/** A feature as a dimension. A number's training range is 1 long, and any two categories are 1 apart. */
export interface Axis {
  readonly isNumeric: boolean;
  /** The coordinate of an encoded value. */
  place(value: number): number;
}

/** A numeric axis is compressed, for heavy tails, and ends one range beyond the training values. */
export function axisOf({ kind }: Feature, [least, most]: AxisRange): Axis {
  if (kind !== "numeric") return { isNumeric: false, place: (code) => code };
  const offset = compress(least);
  const span = compress(most) - offset || 1;
  return {
    isNumeric: true,
    place: (value) => Math.min(Math.max((compress(value) - offset) / span, -1), 2),
  };
}

/** Adds one axis's part, times `sign`, to the squared distances from `value` to many points. */
export function addGaps(
  { isNumeric }: Axis,
  coordinates: Float64Array,
  value: number,
  sign: number,
  distances: Float64Array,
): void {
  if (isNumeric) {
    for (let point = 0; point < distances.length; point++) {
      const gap = coordinates[point] - value;
      distances[point] += sign * gap * gap;
    }
  } else {
    for (let point = 0; point < distances.length; point++) {
      distances[point] += sign * +(coordinates[point] !== value);
    }
  }
}

/** The squared distances from `origin` to points that are stored axis by axis. */
export function measureFrom(
  axes: readonly Axis[],
  coordinates: readonly Float64Array[],
  origin: readonly number[],
  distances: Float64Array,
): Float64Array {
  distances.fill(0);
  for (let axis = 0; axis < axes.length; axis++) {
    addGaps(axes[axis], coordinates[axis], origin[axis], 1, distances);
  }
  return distances;
}
