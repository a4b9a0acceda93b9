// Trees and rules are searched on bins, not values: one byte for each feature of each row.
import { createRowSet, type RowSet } from "./row-sets.js";

/** The most bins of one feature. */
export const MAX_BINS = 256;

/** Rows as bins, one feature after another: a row's bin is at `feature × rowCount + row`. */
export interface BinnedRows {
  readonly bins: Uint8Array;
  readonly rowCount: number;
  /** How many bins each feature has. */
  readonly binCounts: readonly number[];
}

/** Room for that many rows, all in bin 0. */
export function createBinnedRows(binCounts: readonly number[], rowCount: number): BinnedRows {
  return { bins: new Uint8Array(binCounts.length * rowCount), rowCount, binCounts };
}

/** One feature's bins, without a copy. */
export function binColumn({ bins, rowCount }: BinnedRows, feature: number): Uint8Array {
  return bins.subarray(feature * rowCount, (feature + 1) * rowCount);
}

/** A copy of the given rows, in that order. */
export function selectBinnedRows<Rows extends BinnedRows>(binned: Rows, rows: Int32Array): Rows {
  const selected = createBinnedRows(binned.binCounts, rows.length);
  binned.binCounts.forEach((_, feature) => {
    const [from, to] = [binColumn(binned, feature), binColumn(selected, feature)];
    for (let index = 0; index < rows.length; index++) to[index] = from[rows[index]];
  });
  return { ...binned, ...selected };
}

/** The rows whose bin of a feature passes. `passes` has 1 or 0 for each bin. */
export function rowsInBins(binned: BinnedRows, feature: number, passes: Uint8Array): RowSet {
  const { rowCount } = binned;
  const bins = binColumn(binned, feature);
  const set = createRowSet(rowCount);
  for (let first = 0; first < rowCount; first += 32) {
    let word = 0;
    let row = Math.min(first + 32, rowCount) - 1;
    for (; row >= first + 3; row -= 4) {
      const high = (passes[bins[row]] << 3) | (passes[bins[row - 1]] << 2);
      word = (word << 4) | high | (passes[bins[row - 2]] << 1) | passes[bins[row - 3]];
    }
    for (; row >= first; row--) word = (word << 1) | passes[bins[row]];
    set[first >> 5] = word;
  }
  return set;
}

/** How many features a histogram sums in one pass. Fewer cost as much. */
export const LANES = 6;

function addToBin(histogram: Float64Array, at: number, first: number, second: number): void {
  histogram[at] += first;
  histogram[at + 1] += second;
}

/**
 * Sums two amounts of each row by bin: a gradient and a Hessian, say, or the weights of attack and
 * normal. In a histogram, a bin's two sums are at `offsets[feature] + 2 × bin` and the next place.
 */
export class Histograms {
  /** Where each feature starts in a histogram, and then where the last one ends. */
  readonly offsets: Int32Array;
  /** Where each feature of a pass starts in the binned rows, and then in a histogram. */
  private readonly lanes = new Int32Array(2 * LANES);

  /** `amounts` holds each row's two side by side. It may change between calls. */
  constructor(
    readonly binned: BinnedRows,
    readonly amounts: Float64Array = new Float64Array(2 * binned.rowCount),
  ) {
    this.offsets = new Int32Array(binned.binCounts.length + 1);
    for (const [feature, count] of binned.binCounts.entries()) {
      this.offsets[feature + 1] = this.offsets[feature] + 2 * count;
    }
  }

  /** A histogram of no rows. It ends in a spare feature's bins, which nothing reads. */
  create(): Float64Array {
    return new Float64Array(this.offsets[this.offsets.length - 1] + 2 * MAX_BINS);
  }

  /**
   * Adds `rows[start..end]` to the bins of `features`, six features in a pass. A load may have to wait
   * for the last store, so reading six bins before writing any is some five times as fast as a loop
   * over features. Lanes that are left over write to the spare bins.
   */
  add(
    histogram: Float64Array,
    features: Int32Array,
    rows: Int32Array,
    start = 0,
    end = rows.length,
  ) {
    const { lanes, offsets } = this;
    for (let slot = 0; slot < features.length; slot += LANES) {
      for (let lane = 0; lane < LANES; lane++) {
        const isUsed = slot + lane < features.length;
        lanes[lane] = features[isUsed ? slot + lane : slot] * this.binned.rowCount;
        lanes[LANES + lane] = offsets[isUsed ? features[slot + lane] : offsets.length - 1];
      }
      this.addLanes(histogram, rows, start, end);
    }
  }

  private addLanes(histogram: Float64Array, rows: Int32Array, start: number, end: number): void {
    const { amounts, lanes } = this;
    const { bins } = this.binned;
    // biome-ignore format: where features a to f start in the rows, and in the histogram
    const inA = lanes[0], inB = lanes[1], inC = lanes[2], inD = lanes[3], inE = lanes[4], inF = lanes[5],
          toA = lanes[6], toB = lanes[7], toC = lanes[8], toD = lanes[9], toE = lanes[10], toF = lanes[11];
    for (let index = start; index < end; index++) {
      const row = rows[index];
      const first = amounts[2 * row];
      const second = amounts[2 * row + 1];
      const a = toA + 2 * bins[inA + row];
      const b = toB + 2 * bins[inB + row];
      const c = toC + 2 * bins[inC + row];
      const d = toD + 2 * bins[inD + row];
      const e = toE + 2 * bins[inE + row];
      const f = toF + 2 * bins[inF + row];
      addToBin(histogram, a, first, second);
      addToBin(histogram, b, first, second);
      addToBin(histogram, c, first, second);
      addToBin(histogram, d, first, second);
      addToBin(histogram, e, first, second);
      addToBin(histogram, f, first, second);
    }
  }
}
