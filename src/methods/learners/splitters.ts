// Which features a node may split on: a forest's way, boosting's, and that of a tree that is grown again.
import type { Random } from "../../evolution/random/random.js";
import { permutation } from "../../evolution/random/shuffle.js";
import type { SplitFinder, TreeNode } from "./split.js";
import { LEAF, linkTree, type Tree } from "./tree.js";

/** Finds the splits of one tree after another. */
export interface Splitter {
  /** Begins a tree, and finds its root's split. */
  splitRoot(root: TreeNode, random: Random): void;
  /** Finds the splits of a node's two children. */
  splitChildren(parent: TreeNode, left: TreeNode, right: TreeNode, random: Random): void;
}

/** The numbers that may be kept in histograms at once: 256 MB. */
const HISTOGRAM_BUDGET = 2 ** 25;
/** With fewer rows than this, summing them again costs less than keeping a histogram. */
const FEW_ROWS = 128;

/** Draws `count` features for each node, and more for as long as none of them can split it. */
export class PerNodeSplitter implements Splitter {
  private readonly histogram: Float64Array;
  private readonly features: Int32Array;
  private readonly drawn: Int32Array;

  constructor(
    private readonly finder: SplitFinder,
    private readonly count: number,
    private readonly randomCuts: boolean,
  ) {
    this.histogram = finder.histograms.create();
    this.features = Int32Array.from(finder.histograms.binned.binCounts.keys());
    this.drawn = new Int32Array(count);
  }

  splitRoot(root: TreeNode, random: Random): void {
    this.features.set(permutation(this.features.length, random));
    this.split(root, random);
  }

  splitChildren(_parent: TreeNode, left: TreeNode, right: TreeNode, random: Random): void {
    this.split(left, random);
    this.split(right, random);
  }

  split(node: TreeNode, random: Random): void {
    const { histogram, finder, features, drawn } = this;
    const isPure = Math.abs(node.gradient) >= node.hessian * (1 - 1e-12);
    if (isPure) return;
    for (let from = 0; from < features.length && node.feature === LEAF; from += this.count) {
      const to = Math.min(from + this.count, features.length);
      for (let slot = from; slot < to; slot++) {
        const other = slot + random.int(features.length - slot);
        const feature = features[other];
        features[other] = features[slot];
        features[slot] = drawn[slot - from] = feature;
      }
      finder.add(histogram, node, to - from < drawn.length ? drawn.subarray(0, to - from) : drawn);
      for (let slot = from; slot < to; slot++) {
        const filled = finder.listFilled(histogram, node, features[slot]);
        if (this.randomCuts) finder.tryOne(node, histogram, features[slot], filled, random);
        else finder.tryAll(node, histogram, features[slot], filled);
        finder.subtractFilled(histogram, histogram, features[slot], filled);
      }
    }
  }
}

/**
 * Draws `count` features for each tree. Only the smaller child's rows are read: the larger one's
 * histogram is its parent's less its sibling's (Ke et al., 2017).
 */
export class PerTreeSplitter implements Splitter {
  private readonly pool: Float64Array[] = [];
  /** For nodes that keep no histogram. It is empty between them. */
  private readonly scratch: Float64Array;
  private used = 0;
  private features: Int32Array = new Int32Array(0);

  constructor(
    private readonly finder: SplitFinder,
    private readonly count: number,
  ) {
    this.scratch = finder.histograms.create();
  }

  splitRoot(root: TreeNode, random: Random): void {
    const width = this.finder.histograms.binned.binCounts.length;
    this.features = permutation(width, random).slice(0, this.count).sort();
    this.used = 0;
    this.splitFromRows(root);
  }

  splitChildren({ histogram }: TreeNode, left: TreeNode, right: TreeNode): void {
    const { finder, features } = this;
    const isLeftSmaller = left.end - left.start < right.end - right.start;
    const larger = isLeftSmaller ? right : left;
    this.splitFromRows(isLeftSmaller ? left : right, histogram);
    if (!histogram) {
      this.splitFromRows(larger);
      return;
    }
    larger.histogram = histogram;
    for (let slot = 0; slot < features.length; slot++) {
      const filled = finder.listFilled(histogram, larger, features[slot]);
      finder.tryAll(larger, histogram, features[slot], filled);
    }
  }

  /** Sums the node's own rows, and takes the sums off its parent's histogram. */
  private splitFromRows(node: TreeNode, parent?: Float64Array): void {
    const { finder, features, pool, scratch } = this;
    if (node.end - node.start >= FEW_ROWS && this.used * scratch.length < HISTOGRAM_BUDGET) {
      pool[this.used] ??= finder.histograms.create();
      node.histogram = pool[this.used++].fill(0);
    }
    const histogram = node.histogram ?? scratch;
    finder.add(histogram, node, features);
    for (let slot = 0; slot < features.length; slot++) {
      const feature = features[slot];
      const filled = finder.listFilled(histogram, node, feature);
      finder.tryAll(node, histogram, feature, filled);
      if (parent) finder.subtractFilled(parent, histogram, feature, filled);
      if (histogram === scratch) finder.subtractFilled(scratch, scratch, feature, filled);
    }
  }
}

/**
 * Splits each node on the feature that its counterpart in `tree` has, and as `otherwise` does where
 * that fails. A version 1 checkpoint kept no record of its bins, so its trees are grown again this way.
 */
export function splitterLike(
  tree: Tree,
  finder: SplitFinder,
  otherwise: PerNodeSplitter,
): Splitter {
  const { features, lefts } = linkTree(tree);
  const leftOf = new Map<TreeNode, number>();
  const histogram = finder.histograms.create();
  function split(node: TreeNode, counterpart: number, random: Random): void {
    const feature = features[counterpart] ?? LEAF;
    if (feature !== LEAF) {
      finder.add(histogram, node, Int32Array.of(feature));
      const filled = finder.listFilled(histogram, node, feature);
      finder.tryAll(node, histogram, feature, filled);
      finder.subtractFilled(histogram, histogram, feature, filled);
    }
    if (node.feature === LEAF) otherwise.split(node, random);
    else leftOf.set(node, lefts[counterpart]);
  }
  return {
    splitRoot: (root, random) => split(root, 0, random),
    splitChildren(parent, left, right, random) {
      const first = leftOf.get(parent) ?? features.length;
      split(left, first, random);
      split(right, first + 1, random);
    },
  };
}
