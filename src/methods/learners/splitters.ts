// The two ways to find nodes' splits: a forest's and boosting's.
import type { Random } from "../../evolution/random/random.js";
import { permutation } from "../../evolution/random/shuffle.js";
import type { Bud, CutFinder } from "./cuts.js";
import type { Histograms } from "./histogram.js";
import { LEAF } from "./tree.js";

/** Finds the splits of one tree after another. */
export interface Splitter {
  /** Begins a tree, and finds its root's split. */
  splitRoot(root: Bud, random: Random): void;
  /** Finds the splits of a node's two children. */
  splitChildren(parent: Bud, left: Bud, right: Bud, random: Random): void;
}

/** The numbers that may be kept in histograms at once: 256 MB. */
const HISTOGRAM_BUDGET = 2 ** 25;
/** With fewer rows than this, summing them again costs less than keeping a histogram. */
const FEW_ROWS = 128;

/** Draws `count` features for each node, and more for as long as none of them can split it. */
export class NodeSampler implements Splitter {
  private readonly histogram: Float64Array;
  private readonly features: Int32Array;

  constructor(
    private readonly histograms: Histograms,
    private readonly finder: CutFinder,
    private readonly count: number,
    private readonly randomCuts: boolean,
  ) {
    this.histogram = histograms.create();
    this.features = new Int32Array(histograms.offsets.length - 1);
  }

  splitRoot(root: Bud, random: Random): void {
    this.features.set(permutation(this.features.length, random));
    this.split(root, random);
  }

  splitChildren(_parent: Bud, left: Bud, right: Bud, random: Random): void {
    this.split(left, random);
    this.split(right, random);
  }

  private split(node: Bud, random: Random): void {
    const { histograms, histogram, finder, features } = this;
    const isPure = Math.abs(node.pull) >= node.mass * (1 - 1e-12);
    if (isPure) return;
    for (let from = 0; from < features.length && node.feature === LEAF; from += this.count) {
      const to = Math.min(from + this.count, features.length);
      for (let slot = from; slot < to; slot++) {
        const other = slot + random.int(features.length - slot);
        const drawn = features[other];
        features[other] = features[slot];
        features[slot] = drawn;
      }
      histograms.add(histogram, node, features, from, to);
      for (let slot = from; slot < to; slot++) {
        const filled = histograms.listFilled(histogram, node, features[slot]);
        if (this.randomCuts) finder.tryOne(node, histogram, features[slot], filled, random);
        else finder.tryAll(node, histogram, features[slot], filled);
        histograms.subtractFilled(histogram, histogram, features[slot], filled);
      }
    }
  }
}

/**
 * Draws `count` features for each tree. Only the smaller child's rows are read: the larger one's
 * histogram is its parent's less its sibling's (Ke et al., 2017).
 */
export class TreeSampler implements Splitter {
  private readonly pool: Float64Array[] = [];
  /** For nodes that keep no histogram. It is empty between them. */
  private readonly scratch: Float64Array;
  private used = 0;
  private features: Int32Array = new Int32Array(0);

  constructor(
    private readonly histograms: Histograms,
    private readonly finder: CutFinder,
    private readonly count: number,
  ) {
    this.scratch = histograms.create();
  }

  splitRoot(root: Bud, random: Random): void {
    const width = this.histograms.offsets.length - 1;
    this.features = permutation(width, random).slice(0, this.count).sort();
    this.used = 0;
    this.splitFromRows(root);
  }

  splitChildren({ histogram }: Bud, left: Bud, right: Bud): void {
    const { histograms, features } = this;
    const isLeftSmaller = left.end - left.start < right.end - right.start;
    const larger = isLeftSmaller ? right : left;
    this.splitFromRows(isLeftSmaller ? left : right, histogram);
    if (!histogram) {
      this.splitFromRows(larger);
      return;
    }
    larger.histogram = histogram;
    for (let slot = 0; slot < features.length; slot++) {
      const filled = histograms.listFilled(histogram, larger, features[slot]);
      this.finder.tryAll(larger, histogram, features[slot], filled);
    }
  }

  /** Sums the node's own rows, and takes the sums off its parent's histogram. */
  private splitFromRows(node: Bud, parent?: Float64Array): void {
    const { histograms, features, pool, scratch } = this;
    if (node.end - node.start >= FEW_ROWS && this.used * scratch.length < HISTOGRAM_BUDGET) {
      pool[this.used] ??= histograms.create();
      node.histogram = pool[this.used++].fill(0);
    }
    const histogram = node.histogram ?? scratch;
    histograms.add(histogram, node, features, 0, features.length);
    for (let slot = 0; slot < features.length; slot++) {
      const feature = features[slot];
      const filled = histograms.listFilled(histogram, node, feature);
      this.finder.tryAll(node, histogram, feature, filled);
      if (parent) histograms.subtractFilled(parent, histogram, feature, filled);
      if (histogram === scratch) histograms.subtractFilled(scratch, scratch, feature, filled);
    }
  }
}
