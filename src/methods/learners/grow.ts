// The one tree builder of random forests, extra trees and boosting.

import type { Random } from "../../evolution/random/random.js";
import type { TrainingRows } from "../../fitting/training-rows.js";
import { type BinnedRows, type Binning, binRows } from "./bins.js";
import { type Bud, CutFinder, type CutRules, createBud } from "./cuts.js";
import { fitBinnings } from "./fit-bins.js";
import { Histograms } from "./histogram.js";
import { NodeSampler, type Splitter, TreeSampler } from "./splitters.js";
import { LEAF, RowSorter, type Tree, VALUE_UNIT } from "./tree.js";

/** A Newton step on rows that were thought certain can be huge. No output is larger than this. */
const MAX_OUTPUT = 16;

/** How trees are grown. */
export interface Growth extends CutRules {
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
function pushBud(heap: Bud[], bud: Bud): void {
  if (bud.feature === LEAF) return;
  let place = heap.length;
  for (; place > 0 && heap[(place - 1) >> 1].gain < bud.gain; place = (place - 1) >> 1) {
    heap[place] = heap[(place - 1) >> 1];
  }
  heap[place] = bud;
}

function popBud(heap: Bud[]): Bud {
  const best = heap[0];
  const last = heap.pop() as Bud;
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

function storedTree(root: Bud, size: number, l2: number): Tree {
  const features = new Int16Array(size).fill(LEAF);
  const cuts = new Int16Array(size);
  const values = new Int16Array(size);
  const nodes = [root];
  for (let index = 0; index < size; index++) {
    const { pull, mass, feature, cut, children } = nodes[index];
    const output = mass > 0 ? pull / (mass + l2) : 0;
    values[index] = Math.round(Math.min(Math.max(output, -MAX_OUTPUT), MAX_OUTPUT) / VALUE_UNIT);
    if (!children) continue;
    features[index] = feature;
    cuts[index] = cut;
    nodes.push(children[0], children[1]);
  }
  return { features, cuts, values };
}

/** Bins rows once, and grows regression trees on them: {@link include} some rows, then {@link grow}. */
export class TreeBuilder {
  readonly binnings: readonly Binning[];
  readonly binned: BinnedRows;
  private readonly sorter: RowSorter;
  private readonly targets: Float64Array;
  private readonly splitter: Splitter;
  private included = 0;

  constructor(
    rows: TrainingRows,
    private readonly growth: Growth,
  ) {
    this.binnings = fitBinnings(rows);
    this.binned = binRows(this.binnings, rows.columns, rows.rowCount);
    this.sorter = new RowSorter(this.binned, rows.rowCount);
    const histograms = new Histograms(this.binnings, this.sorter);
    const finder = new CutFinder(this.binnings, histograms, growth);
    const count = Math.max(1, Math.round(growth.featureShare * this.binnings.length));
    this.targets = histograms.targets;
    this.splitter =
      growth.drawFor === "tree"
        ? new TreeSampler(histograms, finder, count)
        : new NodeSampler(histograms, finder, count, growth.randomCuts === true);
  }

  /** Gives the next tree a row, if it has any mass. Its output should be near `pull / mass`. */
  include(row: number, pull: number, mass: number): void {
    this.sorter.rows[this.included] = row;
    this.included += +(mass > 0);
    this.targets[2 * row] = pull;
    this.targets[2 * row + 1] = mass;
  }

  /** Grows a tree on the rows included since the last, always splitting the leaf that gains most. */
  grow(random: Random): Tree {
    const { maxLeaves, maxDepth, l2 } = this.growth;
    const root = this.takeRoot();
    this.splitter.splitRoot(root, random);
    const open: Bud[] = [];
    pushBud(open, root);
    let leaves = 1;
    for (; leaves < maxLeaves && open.length > 0; leaves++) {
      const node = popBud(open);
      const { start, end, depth, pull, mass, leftPull, leftMass } = node;
      const middle = this.sorter.partition(node.feature, node.cut, start, end);
      const left = createBud(start, middle, depth + 1, leftPull, leftMass);
      const right = createBud(middle, end, depth + 1, pull - leftPull, mass - leftMass);
      node.children = [left, right];
      if (depth + 1 === maxDepth) continue;
      this.splitter.splitChildren(node, left, right, random);
      pushBud(open, left);
      pushBud(open, right);
    }
    return storedTree(root, 2 * leaves - 1, l2);
  }

  private takeRoot(): Bud {
    const { included, targets } = this;
    let pull = 0;
    let mass = 0;
    for (let index = 0; index < included; index++) {
      pull += targets[2 * this.sorter.rows[index]];
      mass += targets[2 * this.sorter.rows[index] + 1];
    }
    this.included = 0;
    return createBud(0, included, 0, pull, mass);
  }
}
