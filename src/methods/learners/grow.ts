// The one tree builder of random forests, extra trees and boosting.
import type { Detector } from "../../detector/detector.js";
import { createRandom, type Random } from "../../evolution/random/random.js";
import { type StepwiseState, stepwiseSearch } from "../../evolution/stepwise.js";
import { type BinnedRows, Histograms } from "../../fitting/bins.js";
import type { TrainingRows } from "../../fitting/training-rows.js";
import { type Binning, binRows, fitBinnings } from "./binning.js";
import { createNode, SplitFinder, type SplitLimits, type TreeNode } from "./split.js";
import { PerNodeSplitter, PerTreeSplitter, type Splitter, splitterLike } from "./splitters.js";
import { LEAF, RowSorter, type Tree, VALUE_UNIT } from "./tree.js";

/** A Newton step on rows that were thought certain can be huge. No output is larger than this. */
const MAX_OUTPUT = 16;

/** How trees are grown. */
export interface Growth extends SplitLimits {
  readonly maxLeaves: number;
  readonly maxDepth: number;
  /** The share of the features that is drawn to choose splits from. */
  readonly featureShare: number;
  /** Whether they are drawn once for each tree, or anew for each node. */
  readonly drawFor: "tree" | "node";
  /** Whether a node tries one random cut of each of its features, in place of all cuts. */
  readonly randomCuts?: boolean;
}

/** `heap` is a binary heap with the highest gain first. */
function pushNode(heap: TreeNode[], node: TreeNode): void {
  if (node.feature === LEAF) return;
  let place = heap.length;
  for (; place > 0 && heap[(place - 1) >> 1].gain < node.gain; place = (place - 1) >> 1) {
    heap[place] = heap[(place - 1) >> 1];
  }
  heap[place] = node;
}

function popNode(heap: TreeNode[]): TreeNode {
  const best = heap[0];
  const last = heap.pop() as TreeNode;
  let place = 0;
  for (let child = 1; child < heap.length; child = 2 * place + 1) {
    if (child + 1 < heap.length && heap[child + 1].gain > heap[child].gain) child++;
    if (heap[child].gain <= last.gain) break;
    heap[place] = heap[child];
    place = child;
  }
  if (heap.length > 0) heap[place] = last;
  return best;
}

function storedTree(root: TreeNode, size: number, l2: number): Tree {
  const features = new Int16Array(size).fill(LEAF);
  const cuts = new Int16Array(size);
  const values = new Int16Array(size);
  const nodes = [root];
  for (let index = 0; index < size; index++) {
    const { gradient, hessian, feature, cut, children } = nodes[index];
    const output = hessian > 0 ? gradient / (hessian + l2) : 0;
    values[index] = Math.round(Math.min(Math.max(output, -MAX_OUTPUT), MAX_OUTPUT) / VALUE_UNIT);
    if (!children) continue;
    features[index] = feature;
    cuts[index] = cut;
    nodes.push(children[0], children[1]);
  }
  return { features, cuts, values };
}

/** The learners of a stack share their rows, and so their bins. */
const knownBins = /* @__PURE__ */ new WeakMap<
  TrainingRows,
  Pick<TreeBuilder, "binnings" | "binned">
>();

/** Bins rows once, and grows regression trees on them: {@link include} some rows, then {@link grow}. */
export class TreeBuilder {
  readonly binnings: readonly Binning[];
  readonly binned: BinnedRows;
  private readonly sorter: RowSorter;
  private readonly derivatives: Float64Array;
  private readonly finder: SplitFinder;
  private readonly perNode: PerNodeSplitter;
  private readonly splitter: Splitter;
  private included = 0;

  constructor(
    rows: TrainingRows,
    private readonly growth: Growth,
  ) {
    this.binnings = knownBins.get(rows)?.binnings ?? fitBinnings(rows);
    this.binned =
      knownBins.get(rows)?.binned ?? binRows(this.binnings, rows.columns, rows.rowCount);
    knownBins.set(rows, { binnings: this.binnings, binned: this.binned });
    this.sorter = new RowSorter(this.binned, rows.rowCount);
    const histograms = new Histograms(this.binned);
    this.finder = new SplitFinder(this.binnings, histograms, this.sorter.rows, growth);
    const count = Math.max(1, Math.round(growth.featureShare * this.binnings.length));
    this.derivatives = histograms.amounts;
    this.perNode = new PerNodeSplitter(this.finder, count, growth.randomCuts === true);
    this.splitter =
      growth.drawFor === "tree" ? new PerTreeSplitter(this.finder, count) : this.perNode;
  }

  /** Gives the next tree a row, with the loss's negative gradient and Hessian there, if that is above 0. */
  include(row: number, gradient: number, hessian: number): void {
    this.sorter.rows[this.included] = row;
    this.included += +(hessian > 0);
    this.derivatives[2 * row] = gradient;
    this.derivatives[2 * row + 1] = hessian;
  }

  /**
   * Grows a tree on the rows included since the last, always splitting the leaf that gains most. Given
   * a tree to be `like`, it splits on that one's features.
   */
  grow(random: Random, like?: Tree): Tree {
    const splitter = like ? splitterLike(like, this.finder, this.perNode) : this.splitter;
    const { maxLeaves, maxDepth, l2 } = this.growth;
    const root = this.takeRoot();
    splitter.splitRoot(root, random);
    const open: TreeNode[] = [];
    pushNode(open, root);
    let leaves = 1;
    for (; leaves < maxLeaves && open.length > 0; leaves++) {
      const node = popNode(open);
      const { start, end, depth, gradient, hessian, leftGradient, leftHessian } = node;
      const middle = this.sorter.partition(node.feature, node.cut, start, end);
      const left = createNode(start, middle, depth + 1, leftGradient, leftHessian);
      const right = createNode(
        middle,
        end,
        depth + 1,
        gradient - leftGradient,
        hessian - leftHessian,
      );
      node.children = [left, right];
      if (depth + 1 === maxDepth) continue;
      splitter.splitChildren(node, left, right, random);
      pushNode(open, left);
      pushNode(open, right);
    }
    return storedTree(root, 2 * leaves - 1, l2);
  }

  private takeRoot(): TreeNode {
    const { included, derivatives } = this;
    let gradient = 0;
    let hessian = 0;
    for (let index = 0; index < included; index++) {
      gradient += derivatives[2 * this.sorter.rows[index]];
      hessian += derivatives[2 * this.sorter.rows[index] + 1];
    }
    this.included = 0;
    return createNode(0, included, 0, gradient, hessian);
  }
}

/** The state of a training in which each step adds a tree. */
export type TreesState = StepwiseState<{ fit: readonly Tree[] }>;

/** The search that adds `count` trees, each on the rows that `include` gives the builder for it. */
export function treeSearch(
  builder: TreeBuilder,
  method: {
    readonly count: number;
    include(trees: readonly Tree[], random: Random): void;
    loss(trees: readonly Tree[]): number;
    finish(trees: readonly Tree[]): Detector;
  },
) {
  const scored = (fit: readonly Tree[]) => ({ fit, fitness: method.loss(fit) });
  function withTree(trees: readonly Tree[], random: Random, like?: Tree): readonly Tree[] {
    method.include(trees, random);
    return [...trees, builder.grow(random, like)];
  }
  const search = stepwiseSearch<{ fit: readonly Tree[] }, Detector>({
    goal: "minimize",
    generations: method.count,
    start: () => scored([]),
    step: ({ fit }, random) => scored(withTree(fit, random)),
    finish: ({ fit }) => method.finish(fit),
  });
  function migrate(state: TreesState): TreesState {
    const random = createRandom();
    const none: readonly Tree[] = [];
    return { ...state, fit: state.fit.reduce((trees, old) => withTree(trees, random, old), none) };
  }
  return { ...search, migrate };
}
