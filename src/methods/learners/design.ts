import { compress, fitInputs, type Input, inputValue } from "../../data/encoding/inputs.js";
import type { TrainingRows } from "../../fitting/training-rows.js";
import { extremesOf } from "../../internal/vectors.js";

/**
 * Training rows as model inputs, without the zeros of one-hot encoding. A row has one entry for each
 * feature, and a last one for the bias, which is the input after all others.
 */
export interface Design {
  readonly inputs: readonly Input[];
  /** The number of entries in a row. */
  readonly width: number;
  readonly indices: Int32Array;
  /** Single precision halves the memory, and is far finer than a fit. */
  readonly values: Float32Array;
}

const MAX_CATEGORIES = 128;
/** A column that is nearly always one value is scaled so that its extremes stay within this. */
const MAX_DEVIATIONS = 16;

/** Leaves out a constant column, whose weights would never be trained, and scales a nearly constant one down. */
function bounded(input: Input, values: Float64Array): Input[] {
  const [least, most] = extremesOf(values);
  if (least === most) return [];
  if ("category" in input) return [input];
  const reach = Math.max(compress(most) - input.offset, input.offset - compress(least));
  return [{ ...input, factor: Math.min(input.factor, MAX_DEVIATIONS / reach) }];
}

/** Compresses and standardises numbers, and makes a 0/1 input of each frequent category. */
export function fitDesign(rows: TrainingRows): Design {
  const { columns, rowCount } = rows;
  const scaling = { scaling: "standard", compressed: true, maxCategories: MAX_CATEGORIES } as const;
  const inputs: Input[] = [];
  const spans: { first: number; count: number }[] = [];
  for (const [feature, column] of columns.entries()) {
    // Scaled by distinct rows, so that one flood of repeats does not set every column's spread.
    const alone = { features: [rows.features[feature]], columns: [column] };
    const own = fitInputs(alone, scaling).map((input) => ({ ...input, feature }));
    const [head] = bounded(own[0], column);
    if (!head) continue;
    spans.push({ first: inputs.length, count: own.length });
    inputs.push(head, ...own.slice(1));
  }

  const width = spans.length + 1;
  const indices = new Int32Array(rowCount * width).fill(inputs.length);
  const values = new Float32Array(rowCount * width).fill(1);
  for (const [entry, { first, count }] of spans.entries()) {
    const head = inputs[first];
    const column = columns[head.feature];
    for (let row = 0; row < rowCount; row++) {
      // A category with no input of its own takes the nearest, whose value for it is 0.
      const step =
        "category" in head ? Math.min(Math.max(column[row] - head.category, 0), count - 1) : 0;
      indices[row * width + entry] = first + step;
      values[row * width + entry] = inputValue(inputs[first + step], column[row]);
    }
  }
  return { inputs, width, indices, values };
}

/** A row's inputs times the weights that start at `offset`. */
export function dotRow(design: Design, row: number, weights: Float64Array, offset: number): number {
  const { width, indices, values } = design;
  let sum = 0;
  for (let entry = row * width, end = entry + width; entry < end; entry++) {
    sum += values[entry] * weights[offset + indices[entry]];
  }
  return sum;
}

/** Adds `factor` times a row's inputs to the sums that start at `offset`. */
export function addRow(
  design: Design,
  row: number,
  factor: number,
  sums: Float64Array,
  offset: number,
): void {
  const { width, indices, values } = design;
  for (let entry = row * width, end = entry + width; entry < end; entry++) {
    sums[offset + indices[entry]] += factor * values[entry];
  }
}
