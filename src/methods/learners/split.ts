// Choosing a node's split from its histograms. With G and H the sums of the loss's negative gradient and
// Hessian over some rows, their best output is G / (H + λ), and a split gains
// G_left² / (H_left + λ) + G_right² / (H_right + λ) − G² / (H + λ) (Chen and Guestrin, 2016, equation 7).
// In a forest G is attacks less normal rows and H is all rows, so the gain is the fall in Gini impurity.
import { lowestOne } from "../../evolution/chromosomes/bits.js";
import type { Random } from "../../evolution/random/random.js";
import { type Histograms, MAX_BINS } from "../../fitting/bins.js";
import type { Binning } from "./binning.js";
import { LEAF } from "./tree.js";

/** Below this, a bin's H is what rounding left after a subtraction. */
const EMPTY = 1e-9;

/** A node of a growing tree, with the best split found for it so far. */
export interface TreeNode {
  /** Its range of the builder's rows. */
  readonly start: number;
  readonly end: number;
  /** G and H. */
  readonly gradient: number;
  readonly hessian: number;
  readonly depth: number;
  feature: number;
  cut: number;
  gain: number;
  leftGradient: number;
  leftHessian: number;
  /** Kept, if at all, until the node is split. */
  histogram: Float64Array | undefined;
  children: readonly [TreeNode, TreeNode] | undefined;
}

/** A node for which no split has been found yet. */
export function createNode(
  start: number,
  end: number,
  depth: number,
  gradient: number,
  hessian: number,
): TreeNode {
  return {
    start,
    end,
    depth,
    gradient,
    hessian,
    feature: LEAF,
    cut: 0,
    gain: 0,
    leftGradient: 0,
    leftHessian: 0,
    histogram: undefined,
    children: undefined,
  };
}

/** What a split must respect. */
export interface SplitLimits {
  /** The least H on either side. */
  readonly minHessian: number;
  /** The least gain that is worth a split. */
  readonly minGain: number;
  /** λ, which shrinks each output towards 0. */
  readonly l2: number;
}

/** Tries a node's splits, one feature at a time. The node keeps the best. */
export class SplitFinder {
  private readonly isCategorical: readonly boolean[];
  /** What {@link listFilled} found. */
  private readonly filled = new Int32Array(MAX_BINS);
  private readonly marks = new Int32Array(MAX_BINS / 32);

  constructor(
    binnings: readonly Binning[],
    readonly histograms: Histograms,
    private readonly rows: Int32Array,
    private readonly limits: SplitLimits,
  ) {
    this.isCategorical = binnings.map((binning) => "bins" in binning);
  }

  /** Adds a node's rows to the bins of some features. */
  add(histogram: Float64Array, node: TreeNode, features: Int32Array): void {
    this.histograms.add(histogram, features, this.rows, node.start, node.end);
  }

  /** Lists the feature's bins that hold any of the node's rows, ascending, and returns their count. */
  listFilled(histogram: Float64Array, node: TreeNode, feature: number): number {
    const { filled } = this;
    const offset = this.histograms.offsets[feature];
    const binTotal = (this.histograms.offsets[feature + 1] - offset) >> 1;
    if (4 * (node.end - node.start) < binTotal) return this.listFromRows(node, feature);
    let count = 0;
    for (let bin = 0; bin < binTotal; bin++) {
      if (histogram[offset + 2 * bin + 1] > EMPTY) filled[count++] = bin;
    }
    return count;
  }

  /** Most of a deep tree's nodes have far fewer rows than there are bins. */
  private listFromRows(node: TreeNode, feature: number): number {
    const { filled, marks, rows } = this;
    const { bins, rowCount } = this.histograms.binned;
    for (let index = node.start; index < node.end; index++) {
      const bin = bins[feature * rowCount + rows[index]];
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
    const offset = this.histograms.offsets[feature];
    for (let index = 0; index < count; index++) {
      const at = offset + 2 * filled[index];
      whole[at] -= part[at];
      whole[at + 1] -= part[at + 1];
    }
  }

  /** Tries a cut after each of the `count` filled bins and, of a category, each bin by itself. */
  tryAll(node: TreeNode, histogram: Float64Array, feature: number, count: number): void {
    this.tryCuts(node, histogram, feature, 0, count - 1);
    if (this.isCategorical[feature] && count > 2) {
      this.trySingles(node, histogram, feature, 1, count - 1);
    }
  }

  /** Tries one of those splits, drawn at random (Geurts et al., 2006). */
  tryOne(
    node: TreeNode,
    histogram: Float64Array,
    feature: number,
    count: number,
    random: Random,
  ): void {
    if (count < 2) return;
    const index = random.int(count - 1);
    if (this.isCategorical[feature] && random.chance(0.5)) {
      this.trySingles(node, histogram, feature, index, index + 1);
    } else {
      this.tryCuts(node, histogram, feature, index, index + 1);
    }
  }

  private tryCuts(
    node: TreeNode,
    histogram: Float64Array,
    feature: number,
    from: number,
    to: number,
  ) {
    const { filled } = this;
    const { offsets } = this.histograms;
    const { l2 } = this.limits;
    const offset = offsets[feature];
    const totalGradient = node.gradient;
    const totalHessian = node.hessian + l2;
    const unsplit = (totalGradient * totalGradient) / totalHessian;
    let toBeat = unsplit + node.gain;
    let gradient = 0;
    let hessian = 0;
    for (let index = 0; index < to; index++) {
      const at = offset + 2 * filled[index];
      gradient += histogram[at];
      hessian += histogram[at + 1];
      // The test of `improves` multiplied out, which rejects most cuts without a division.
      const left = hessian + l2;
      const right = totalHessian - hessian;
      const rest = totalGradient - gradient;
      if (index < from || gradient * gradient * right + rest * rest * left <= toBeat * left * right)
        continue;
      if (!this.improves(node, gradient, hessian)) continue;
      toBeat = unsplit + node.gain;
      node.feature = feature;
      // Halfway across any empty bins, for the widest margin.
      node.cut = (filled[index] + filled[index + 1] - 1) >> 1;
    }
  }

  private trySingles(
    node: TreeNode,
    histogram: Float64Array,
    feature: number,
    from: number,
    to: number,
  ) {
    const { filled } = this;
    const { offsets } = this.histograms;
    for (let index = from; index < to; index++) {
      const at = offsets[feature] + 2 * filled[index];
      if (this.improves(node, histogram[at], histogram[at + 1])) {
        node.feature = feature;
        node.cut = ~filled[index];
      }
    }
  }

  /** Whether a left side with these sums is the node's best yet. If so, the node takes them. */
  private improves(node: TreeNode, gradient: number, hessian: number): boolean {
    const { minHessian, minGain, l2 } = this.limits;
    const rightGradient = node.gradient - gradient;
    const rightHessian = node.hessian - hessian;
    const gain =
      (gradient * gradient) / (hessian + l2) +
      (rightGradient * rightGradient) / (rightHessian + l2) -
      (node.gradient * node.gradient) / (node.hessian + l2);
    if (!(gain > node.gain) || gain < minGain || hessian < minHessian || rightHessian < minHessian)
      return false;
    node.gain = gain;
    node.leftGradient = gradient;
    node.leftHessian = hessian;
    return true;
  }
}
