// Partitions rows into small blocks of similar ones, the leaves of a k-d tree. Over such a block most
// nodes of a rule span a narrow interval, which often settles the verdict without reading a row.
import type { TrainingRows } from "../../../fitting/training-rows.js";

/** Rows of one label. */
export interface Block {
  readonly index: number;
  readonly rows: Int32Array;
  readonly size: number;
  readonly label: number;
  readonly weights: Float64Array;
  readonly weight: number;
}

/** Values that a pivot is the median of. */
const PIVOT_SAMPLE = 15;

/** The most rows in a block: more for large data, so that what is kept for each block stays small. */
export function blockCapacity(rowCount: number): number {
  return Math.max(256, Math.ceil(rowCount / 512));
}

/** Moves the rows whose key is at most `pivot` to the front, and returns how many they are. */
function partition(rows: Int32Array, key: ArrayLike<number>, pivot: number): number {
  let front = 0;
  for (let place = 0; place < rows.length; place++) {
    const row = rows[place];
    rows[place] = rows[front];
    rows[front] = row;
    front += +(key[row] <= pivot);
  }
  return front;
}

/** A value that parts a sample of the rows as evenly as ties allow, or NaN if all are equal. */
function pivotOf(rows: Int32Array, key: Float64Array, sample: Float64Array): number {
  for (let place = 0; place < PIVOT_SAMPLE; place++) {
    sample[place] = key[rows[Math.floor(((place + 0.5) * rows.length) / PIVOT_SAMPLE)]];
  }
  sample.sort();
  for (let offset = 0; offset < PIVOT_SAMPLE >> 1; offset++) {
    const above = (PIVOT_SAMPLE >> 1) + offset;
    const below = (PIVOT_SAMPLE >> 1) - offset - 1;
    if (sample[above] < sample[above + 1]) return sample[above];
    if (sample[below] < sample[below + 1]) return sample[below];
  }
  return NaN;
}

/**
 * Splits the rows by label, then by `isWrong`, then on each of `keys` in turn until every part fits
 * in a block.
 */
export function partitionIntoBlocks(
  { rowCount, labels, weights }: TrainingRows,
  isWrong: Uint8Array,
  keys: readonly Float64Array[],
): Block[] {
  const capacity = blockCapacity(rowCount);
  const sample = new Float64Array(PIVOT_SAMPLE);
  const parts: Int32Array[] = [];
  function split(rows: Int32Array, firstKey: number): void {
    if (rows.length <= capacity) {
      if (rows.length > 0) parts.push(rows);
      return;
    }
    let middle = Math.ceil(rows.length / capacity / 2) * capacity;
    let key = firstKey;
    while (key < firstKey + keys.length) {
      const values = keys[key++ % keys.length];
      const pivot = pivotOf(rows, values, sample);
      if (Number.isNaN(pivot)) continue;
      const front = partition(rows, values, pivot);
      // A sliver would cost a block's overhead for a handful of rows.
      if (Math.min(front, rows.length - front) < capacity / 4) continue;
      middle = front;
      break;
    }
    split(rows.subarray(0, middle), key);
    split(rows.subarray(middle), key);
  }
  const halves = (rows: Int32Array, flags: Uint8Array) => {
    const front = partition(rows, flags, 0);
    return [rows.subarray(0, front), rows.subarray(front)];
  };
  const order = new Int32Array(rowCount).map((_, row) => row);
  for (const rows of halves(order, labels).flatMap((half) => halves(half, isWrong))) split(rows, 0);

  const sorted = new Float64Array(rowCount);
  let start = 0;
  return parts.map((rows, index) => {
    const own = sorted.subarray(start, start + rows.length);
    start += rows.length;
    let weight = 0;
    for (let place = 0; place < rows.length; place++) {
      own[place] = weights[rows[place]];
      weight += own[place];
    }
    return { index, rows, size: rows.length, label: labels[rows[0]], weights: own, weight };
  });
}

/** Visiting a block takes about as long as reading this many more rows. */
const VISIT_WORK = 32;

/**
 * The order in which blocks are read, so that a losing child is found out early. A block's priority is
 * (the parent's errors there + the mean that children add) / its label's weight / the work to read it.
 */
export class BlockOrder {
  /** For each block, weighted sums of the errors that children have added, and of their visits. */
  private readonly addedErrors: Float64Array;
  private readonly visits: Float64Array;
  private readonly priorities: Float64Array;

  constructor(
    readonly blocks: Block[],
    /** The weight of the normal rows and of the attacks. */
    private readonly totals: readonly number[],
  ) {
    this.addedErrors = new Float64Array(blocks.length);
    this.visits = new Float64Array(blocks.length);
    this.priorities = new Float64Array(blocks.length);
  }

  /** Notes a child's visit to the block at `place`. A child that gets far costs more, so it weighs more. */
  record(place: number, addedErrors: number): void {
    const { index } = this.blocks[place];
    this.addedErrors[index] += (place + 1) * Math.max(addedErrors, 0);
    this.visits[index] += place + 1;
  }

  sort(parentErrors: Float64Array): void {
    const { addedErrors, visits, priorities } = this;
    for (const { index, label, size, weight } of this.blocks) {
      // The prior is ten visits that each add a tenth of the block.
      const expected = parentErrors[index] + (addedErrors[index] + weight) / (visits[index] + 10);
      priorities[index] = expected / this.totals[label] / (size + VISIT_WORK);
    }
    this.blocks.sort((a, b) => priorities[b.index] - priorities[a.index]);
  }
}
