// A tree as it is stored, and the ways down it.
import type { BinnedRows } from "../../fitting/bins.js";

/** The feature of a node that has no split. */
export const LEAF = -1;

/** The most splits from the root to a leaf. */
export const MAX_DEPTH = 64;

/** Values are whole thousandths: they store compactly, and their sum is exact in any order. */
export const VALUE_UNIT = 0.001;

/**
 * A binary tree, level by level: the children of the k-th split, counted from 0, are nodes 2k + 1 and
 * 2k + 2. With no links stored, there can be no cycle.
 */
export interface Tree {
  /** Each node's feature, or −1 for a leaf. */
  readonly features: Int16Array;
  /** Bins up to this one go left. A negative cut sends the one bin `~cut` left. */
  readonly cuts: Int16Array;
  /** The node's output, in thousandths. Those above the leaves serve explanations. */
  readonly values: Int16Array;
}

/** A tree with each node's left child worked out. The right child follows the left. */
export interface LinkedTree extends Tree {
  readonly lefts: Int32Array;
}

/** Works out where each node's children are. */
export function linkTree({ features, cuts, values }: Tree): LinkedTree {
  const lefts = new Int32Array(features.length);
  for (let node = 0, next = 1; node < features.length; node++) {
    if (features[node] === LEAF) continue;
    lefts[node] = next;
    next += 2;
  }
  return { features, cuts, values, lefts };
}

/** The child of a split that a row goes to. */
export function childOf(tree: LinkedTree, node: number, binned: BinnedRows, row: number): number {
  const bin = binned.bins[tree.features[node] * binned.rowCount + row];
  const cut = tree.cuts[node];
  return tree.lefts[node] + (cut < 0 ? +(bin !== ~cut) : +(bin > cut));
}

/** A list of rows that is sorted, a range at a time, into the nodes of a tree. */
export class RowSorter {
  readonly binned: BinnedRows;
  readonly rows: Int32Array;
  private readonly spare: Int32Array;

  constructor(binned: BinnedRows, capacity: number) {
    this.binned = binned;
    this.rows = new Int32Array(capacity);
    this.spare = new Int32Array(capacity);
  }

  /**
   * Moves the range's rows that go left to its front, in order, and returns where the rest begin.
   * Each row is written to both sides and counted on one, so there is no branch to mispredict. The
   * sides of 32 rows are read first, so that no write waits for a read.
   */
  partition(feature: number, cut: number, start: number, end: number): number {
    const { rows, spare } = this;
    const { bins, rowCount } = this.binned;
    const column = feature * rowCount;
    const low = cut < 0 ? ~cut : 0;
    const span = Math.max(cut, 0);
    let left = start;
    let right = 0;
    for (let first = start; first < end; first += 32) {
      const count = Math.min(32, end - first);
      let sides = 0;
      for (let bit = 0; bit < count; bit++) {
        const bin = bins[column + rows[first + bit]];
        sides |= ((span - ((bin - low) & 255)) >>> 31) << bit;
      }
      for (let bit = 0; bit < count; bit++) {
        const goesRight = (sides >> bit) & 1;
        rows[left] = spare[right] = rows[first + bit];
        left += 1 - goesRight;
        right += goesRight;
      }
    }
    for (let index = 0; index < right; index++) rows[left + index] = spare[index];
    return left;
  }

  /** Adds the tree's output for each of the first `count` rows to `sums`. */
  addOutputs(tree: LinkedTree, count: number, sums: Float64Array): void {
    for (let row = 0; row < count; row++) this.rows[row] = row;
    this.descend(tree, 0, 0, count, sums);
  }

  private descend(tree: LinkedTree, node: number, start: number, end: number, sums: Float64Array) {
    const { features, cuts, values, lefts } = tree;
    // A few rows are quicker walked one by one.
    if (features[node] !== LEAF && end - start > 4) {
      const middle = this.partition(features[node], cuts[node], start, end);
      this.descend(tree, lefts[node], start, middle, sums);
      this.descend(tree, lefts[node] + 1, middle, end, sums);
      return;
    }
    for (let index = start; index < end; index++) {
      const row = this.rows[index];
      let leaf = node;
      while (features[leaf] !== LEAF) leaf = childOf(tree, leaf, this.binned, row);
      sums[row] += values[leaf];
    }
  }
}

/**
 * Makes a function from trees to each row's sum of their outputs. It remembers its last answer, so a
 * list that has grown by a tree costs one tree. The array that it returns is reused.
 */
export function runningSums(binned: BinnedRows, rowCount: number) {
  const sorter = new RowSorter(binned, rowCount);
  const sums = new Float64Array(rowCount);
  let summed: readonly Tree[] = [];
  return (trees: readonly Tree[]): Float64Array => {
    if (summed.some((tree, index) => tree !== trees[index])) {
      summed = [];
      sums.fill(0);
    }
    for (const tree of trees.slice(summed.length))
      sorter.addOutputs(linkTree(tree), rowCount, sums);
    summed = trees;
    return sums;
  };
}
