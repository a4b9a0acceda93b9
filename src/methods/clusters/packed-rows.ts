/** Rows of numbers, one after another. */
export interface RowMajor {
  readonly dimensions: number;
  readonly values: Float64Array;
}

/**
 * Rows with their axes reordered, so that those which are mostly 0 come last. Rare events and rare
 * categories make many such axes, and a loop over a row can end where only zeros are left.
 */
export interface PackedRows extends RowMajor {
  /** The axis that each place in a row holds. */
  readonly axes: Int32Array;
  /** Each row's length without the zeros at its end. */
  readonly lengths: Int32Array;
}

const SURVEYED_ROWS = 1024;

/** Axes that are not 0 in half the rows keep their order. The others follow, the emptiest last. */
function axesByUse({ values, dimensions }: RowMajor): Int32Array {
  const step = dimensions * Math.ceil(values.length / dimensions / SURVEYED_ROWS);
  const half = values.length / step / 2;
  const axes = new Int32Array(dimensions).map((_, axis) => axis);
  const uses = Array.from(axes, (axis) => {
    let count = 0;
    for (let at = axis; at < values.length; at += step) count += +(values[at] !== 0);
    return Math.min(count, half);
  });
  return axes.sort((a, b) => uses[b] - uses[a]);
}

function reordered(values: Float64Array, axes: Int32Array): Float64Array {
  if (axes.every((axis, place) => axis === place)) return values;
  const copy = new Float64Array(values.length);
  const width = axes.length;
  for (let from = 0; from < values.length; from += width) {
    for (let place = 0; place < width; place++) copy[from + place] = values[from + axes[place]];
  }
  return copy;
}

/** Packs rows. They are copied only if an axis has to move. */
export function packRows(rows: RowMajor): PackedRows {
  const { dimensions } = rows;
  const axes = axesByUse(rows);
  const values = reordered(rows.values, axes);
  const lengths = new Int32Array(values.length / dimensions);
  for (let row = 0; row < lengths.length; row++) {
    let length = dimensions;
    while (length > 0 && values[row * dimensions + length - 1] === 0) length--;
    lengths[row] = length;
  }
  return { dimensions, values, axes, lengths };
}
