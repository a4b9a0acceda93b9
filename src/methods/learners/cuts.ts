// Choosing a node's split from its histograms. The gain is that of Chen and Guestrin (2016), equation
// 7. For a forest's pull and mass it is the fall in Gini impurity.
import type { Random } from "../../evolution/random/random.js";
import type { Binning } from "./bins.js";
import type { Histograms, NodeRows } from "./histogram.js";
import { LEAF } from "./tree.js";

/** A node of a growing tree, with the best split found for it so far. */
export interface Bud extends NodeRows {
  readonly depth: number;
  feature: number;
  cut: number;
  gain: number;
  leftPull: number;
  leftMass: number;
  /** Kept, if at all, until the node is split. */
  histogram: Float64Array | undefined;
  children: readonly [Bud, Bud] | undefined;
}

/** A node for which no split has been found yet. */
export function createBud(
  start: number,
  end: number,
  depth: number,
  pull: number,
  mass: number,
): Bud {
  return {
    start,
    end,
    depth,
    pull,
    mass,
    feature: LEAF,
    cut: 0,
    gain: 0,
    leftPull: 0,
    leftMass: 0,
    histogram: undefined,
    children: undefined,
  };
}

/** What a split must respect. */
export interface CutRules {
  /** The least mass on either side. */
  readonly minMass: number;
  /** The least gain that is worth a split. */
  readonly minGain: number;
  /** Added to each side's mass, which shrinks its output towards 0. */
  readonly l2: number;
}

/** Tries cuts of one feature on a node, which keeps the best. */
export class CutFinder {
  private readonly isCategorical: readonly boolean[];

  constructor(
    binnings: readonly Binning[],
    private readonly histograms: Histograms,
    private readonly rules: CutRules,
  ) {
    this.isCategorical = binnings.map((binning) => "bins" in binning);
  }

  /** Tries a cut after each of the `count` filled bins and, of a category, each bin by itself. */
  tryAll(node: Bud, histogram: Float64Array, feature: number, count: number): void {
    this.tryCuts(node, histogram, feature, 0, count - 1);
    if (this.isCategorical[feature] && count > 2) {
      this.trySingles(node, histogram, feature, 1, count - 1);
    }
  }

  /** Tries one of those splits, drawn at random (Geurts et al., 2006). */
  tryOne(node: Bud, histogram: Float64Array, feature: number, count: number, random: Random): void {
    if (count < 2) return;
    const index = random.int(count - 1);
    if (this.isCategorical[feature] && random.chance(0.5)) {
      this.trySingles(node, histogram, feature, index, index + 1);
    } else {
      this.tryCuts(node, histogram, feature, index, index + 1);
    }
  }

  private tryCuts(node: Bud, histogram: Float64Array, feature: number, from: number, to: number) {
    const { filled, offsets } = this.histograms;
    const { l2 } = this.rules;
    const offset = offsets[feature];
    const totalPull = node.pull;
    const totalMass = node.mass + l2;
    const unsplit = (totalPull * totalPull) / totalMass;
    let toBeat = unsplit + node.gain;
    let pull = 0;
    let mass = 0;
    for (let index = 0; index < to; index++) {
      const at = offset + 2 * filled[index];
      pull += histogram[at];
      mass += histogram[at + 1];
      // The test of `improves` multiplied out, which rejects most cuts without a division.
      const left = mass + l2;
      const right = totalMass - mass;
      const rest = totalPull - pull;
      if (index < from || pull * pull * right + rest * rest * left <= toBeat * left * right)
        continue;
      if (!this.improves(node, pull, mass)) continue;
      toBeat = unsplit + node.gain;
      node.feature = feature;
      // Halfway across any empty bins, for the widest margin.
      node.cut = (filled[index] + filled[index + 1] - 1) >> 1;
    }
  }

  private trySingles(
    node: Bud,
    histogram: Float64Array,
    feature: number,
    from: number,
    to: number,
  ) {
    const { filled, offsets } = this.histograms;
    for (let index = from; index < to; index++) {
      const at = offsets[feature] + 2 * filled[index];
      if (this.improves(node, histogram[at], histogram[at + 1])) {
        node.feature = feature;
        node.cut = ~filled[index];
      }
    }
  }

  /** Whether a left side with these sums is the node's best yet. If so, the node takes them. */
  private improves(node: Bud, pull: number, mass: number): boolean {
    const { minMass, minGain, l2 } = this.rules;
    const rightPull = node.pull - pull;
    const rightMass = node.mass - mass;
    const gain =
      (pull * pull) / (mass + l2) +
      (rightPull * rightPull) / (rightMass + l2) -
      (node.pull * node.pull) / (node.mass + l2);
    if (!(gain > node.gain) || gain < minGain || mass < minMass || rightMass < minMass)
      return false;
    node.gain = gain;
    node.leftPull = pull;
    node.leftMass = mass;
    return true;
  }
}
