import { lowestOne } from "../../evolution/chromosomes/bits.js";
import { type Binning, binCount, MAX_BINS } from "./bins.js";
import type { RowSorter } from "./tree.js";

/** Below this, a bin's mass is what rounding left after a subtraction. */
const EMPTY = 1e-9;
const LANES = 6;

/** A range of the sorter's rows, and their sums. A node's best output is `pull / mass`. */
export interface NodeRows {
  readonly start: number;
  readonly end: number;
  /** The sum of negative gradients. In a forest, attacks less normal rows. */
  readonly pull: number;
  /** The sum of second derivatives. In a forest, the number of rows. */
  readonly mass: number;
}

function addToBin(histogram: Float64Array, at: number, pull: number, mass: number): void {
  histogram[at] += pull;
  histogram[at + 1] += mass;
}

/** Sums rows' pull and mass by bin. A histogram holds the two side by side, feature after feature. */
export class Histograms {
  /** Each row's pull and mass, side by side. */
  readonly targets: Float64Array;
  /** Where each feature's bins start in a histogram, and then where the spare bins do. */
  readonly offsets: Int32Array;
  /** What {@link listFilled} found. */
  readonly filled = new Int32Array(MAX_BINS);
  private readonly sorter: RowSorter;
  private readonly marks = new Int32Array(MAX_BINS / 32);
  /** Where each feature of a pass starts in the binned rows, and then in a histogram. */
  private readonly lanes = new Int32Array(2 * LANES);

  constructor(binnings: readonly Binning[], sorter: RowSorter) {
    this.sorter = sorter;
    this.targets = new Float64Array(2 * sorter.rows.length);
    this.offsets = new Int32Array(binnings.length + 1);
    for (const [feature, binning] of binnings.entries()) {
      this.offsets[feature + 1] = this.offsets[feature] + 2 * binCount(binning);
    }
  }

  /** A histogram of no rows. It ends in a spare feature's bins, which nothing reads. */
  create(): Float64Array {
    return new Float64Array(this.offsets[this.offsets.length - 1] + 2 * MAX_BINS);
  }

  /**
   * Adds a node's rows to the histograms of `features[from..to]`, six features in a pass. A load may
   * have to wait for the last store, so reading six bins before writing any is some five times as
   * fast as a loop over features. Lanes that are left over write to the spare bins.
   */
  add(histogram: Float64Array, node: NodeRows, features: Int32Array, from: number, to: number) {
    const { lanes, offsets } = this;
    for (let slot = from; slot < to; slot += LANES) {
      for (let lane = 0; lane < LANES; lane++) {
        const isUsed = slot + lane < to;
        lanes[lane] = features[isUsed ? slot + lane : slot] * this.sorter.binned.stride;
        lanes[LANES + lane] = offsets[isUsed ? features[slot + lane] : offsets.length - 1];
      }
      this.addLanes(histogram, node.start, node.end);
    }
  }

  private addLanes(histogram: Float64Array, start: number, end: number): void {
    const { targets, lanes } = this;
    const { rows } = this.sorter;
    const { bins } = this.sorter.binned;
    // biome-ignore format: where features a to f start in the rows, and in the histogram
    const inA = lanes[0], inB = lanes[1], inC = lanes[2], inD = lanes[3], inE = lanes[4], inF = lanes[5],
          toA = lanes[6], toB = lanes[7], toC = lanes[8], toD = lanes[9], toE = lanes[10], toF = lanes[11];
    for (let index = start; index < end; index++) {
      const row = rows[index];
      const pull = targets[2 * row];
      const mass = targets[2 * row + 1];
      const a = toA + 2 * bins[inA + row];
      const b = toB + 2 * bins[inB + row];
      const c = toC + 2 * bins[inC + row];
      const d = toD + 2 * bins[inD + row];
      const e = toE + 2 * bins[inE + row];
      const f = toF + 2 * bins[inF + row];
      addToBin(histogram, a, pull, mass);
      addToBin(histogram, b, pull, mass);
      addToBin(histogram, c, pull, mass);
      addToBin(histogram, d, pull, mass);
      addToBin(histogram, e, pull, mass);
      addToBin(histogram, f, pull, mass);
    }
  }

  /** Lists the feature's bins that hold any of the node's rows, ascending, and returns their count. */
  listFilled(histogram: Float64Array, node: NodeRows, feature: number): number {
    const { filled } = this;
    const offset = this.offsets[feature];
    const binTotal = (this.offsets[feature + 1] - offset) >> 1;
    if (4 * (node.end - node.start) < binTotal) return this.listFromRows(node, feature);
    let count = 0;
    for (let bin = 0; bin < binTotal; bin++) {
      if (histogram[offset + 2 * bin + 1] > EMPTY) filled[count++] = bin;
    }
    return count;
  }

  /** Most of a deep tree's nodes have far fewer rows than there are bins. */
  private listFromRows(node: NodeRows, feature: number): number {
    const { filled, marks } = this;
    const { rows } = this.sorter;
    const { bins, stride } = this.sorter.binned;
    for (let index = node.start; index < node.end; index++) {
      const bin = bins[feature * stride + rows[index]];
      marks[bin >> 5] |= 1 << bin;
    }
    let count = 0;
    for (let word = 0; word < marks.length; word++) {
      for (let bits = marks[word]; bits !== 0; bits &= bits - 1) {
        filled[count++] = 32 * word + lowestOne(bits);
      }
      marks[word] = 0;
    }
    return count;
  }

  /** Takes `part` off `whole` in the `count` bins last listed. Taken off itself, it is emptied. */
  subtractFilled(whole: Float64Array, part: Float64Array, feature: number, count: number): void {
    const { filled } = this;
    const offset = this.offsets[feature];
    for (let index = 0; index < count; index++) {
      const at = offset + 2 * filled[index];
      addToBin(whole, at, -part[at], -part[at + 1]);
    }
  }
}
