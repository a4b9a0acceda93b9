// The best next condition for a rule, estimated from histograms of a sample of the rows it would see.
import { countWordOnes, lowestOne } from "../../evolution/chromosomes/bits.js";
import type { Random } from "../../evolution/random/random.js";
import { Histograms } from "../../fitting/bins.js";
import type { RowSet } from "../../fitting/row-sets.js";
import type { LabelledBins } from "./coverage.js";
import { missingBin, type SignatureCondition } from "./genotype.js";

/** A condition, with the gain of the sampled rows that pass it, less the price of any further values. */
export interface Proposal {
  readonly condition: SignatureCondition;
  readonly gain: number;
}

/** What a proposal must keep to. */
export interface ProposalLimits {
  /** A row that must pass. */
  readonly seed?: number;
  /** The most values in a list. */
  readonly room: number;
  /** The gain that each value after a list's first must bring. */
  readonly price: number;
}

/** Gathers a weighted sample of rows, and proposes conditions on it. */
export class Proposer {
  private readonly histograms: Histograms;
  private readonly histogram: Float64Array;
  /** Each word's claim on a sample: the root of its heaviest row's weight. */
  private readonly claims: Float64Array;
  private readonly sample: Int32Array;
  private size = 0;
  private total = 0;

  constructor(private readonly rows: LabelledBins) {
    this.histograms = new Histograms(rows);
    this.histogram = this.histograms.create();
    this.claims = new Float64Array(rows.rowCount / 32).map((_, word) =>
      Math.sqrt(rows.weights[32 * word]),
    );
    this.sample = new Int32Array(rows.rowCount);
  }

  /** Empties the sample. */
  clear(): void {
    this.size = this.total = 0;
  }

  /**
   * Adds about `size` of the attacks (`factor` above 0) or the normal rows (below 0) that are in both
   * sets, with gains that stand for all of them. It draws whole words, so it never visits the other rows.
   */
  add(a: RowSet, b: RowSet, factor: number, size: number, random: Random): void {
    const { claims, sample } = this;
    const { amounts } = this.histograms;
    const { weights, attackWords } = this.rows;
    const start = factor > 0 ? 0 : attackWords;
    const end = factor > 0 ? attackWords : a.length;
    let count = 0;
    let claimed = 0;
    for (let index = start; index < end; index++) {
      const ones = countWordOnes(a[index] & b[index]);
      count += ones;
      claimed += ones * claims[index];
    }
    const scale = count <= size ? Infinity : size / claimed;
    let credit = random.next();
    let { size: filled, total } = this;
    for (let index = start; index < end; index++) {
      let word = a[index] & b[index];
      if (word === 0) continue;
      const chance = Math.min(claims[index] * scale, 1);
      credit += chance;
      if (credit < 1) continue;
      credit -= 1;
      for (const each = factor / chance; word !== 0; word &= word - 1) {
        const row = 32 * index + lowestOne(word);
        sample[filled++] = row;
        total += amounts[2 * row] = each * weights[row];
      }
    }
    this.size = filled;
    this.total = total;
  }

  /** One of the sampled rows that have any weight, if there is one. */
  pick(random: Random): number | undefined {
    const rows = this.sample.subarray(0, this.size).filter((row) => this.rows.weights[row] > 0);
    return rows.length > 0 ? random.pick(rows) : undefined;
  }

  /** The gain of the sampled rows that are in a set. */
  gainOf(set: RowSet): number {
    const { amounts } = this.histograms;
    let gain = 0;
    for (let index = 0; index < this.size; index++) {
      const row = this.sample[index];
      gain += ((set[row >> 5] >>> row) & 1) * amounts[2 * row];
    }
    return gain;
  }

  /** The sample's gain in each bin of the features. Bin b of one is at `offsets[feature] + 2 × b`. */
  tally(features: Int32Array): { gains: Float64Array; offsets: Int32Array } {
    const { histogram, histograms } = this;
    const { offsets } = histograms;
    for (const feature of features) histogram.fill(0, offsets[feature], offsets[feature + 1]);
    histograms.add(histogram, features, this.sample, 0, this.size);
    return { gains: histogram, offsets };
  }

  /** The best condition on each of the features, the best first. */
  propose(features: Int32Array, limits: ProposalLimits): Proposal[] {
    this.tally(features);
    const proposals: Proposal[] = [];
    for (const feature of features) {
      const best = this.bestOn(feature, limits);
      if (best) proposals.push(best);
    }
    return proposals.sort((a, b) => b.gain - a.gain);
  }

  private bestOn(feature: number, limits: ProposalLimits): Proposal | undefined {
    const { histogram: gains } = this;
    const { fields, bins, rowCount } = this.rows;
    const { isOrdered, values, excludable } = fields[feature];
    const at = this.histograms.offsets[feature];
    const missing = missingBin(fields[feature]);
    const seed = limits.seed === undefined ? -1 : bins[feature * rowCount + limits.seed];
    const ofMissing = gains[at + 2 * missing];
    const ofPresent = this.total - ofMissing;
    const orMissing = ofMissing > 0 || seed === missing;
    const extra = orMissing ? ofMissing : 0;
    const isFree = seed < 0 || seed === missing;
    let gain = -Infinity;
    let test: SignatureCondition["test"] = "in";
    let best = missing;
    if (ofMissing !== 0) {
      test = seed === missing || (seed < 0 && ofMissing > ofPresent) ? "in" : "!=";
      gain = test === "in" ? ofMissing : ofPresent;
    }
    // Each bin offers two sides: the values up to it or equal to it, and the other present ones.
    for (let bin = 0, below = 0; bin < values.length; bin++) {
      below += gains[at + 2 * bin];
      const own = isOrdered ? below + extra : gains[at + 2 * bin];
      const other = ofPresent + extra - (isOrdered ? below : own);
      if (own > gain && (isOrdered ? isFree || seed <= bin : seed < 0 || seed === bin)) {
        gain = own;
        test = isOrdered ? "<=" : "in";
        best = bin;
      }
      if (
        other > gain &&
        (isOrdered ? isFree || seed > bin : seed !== bin && excludable?.[bin] !== false)
      ) {
        gain = other;
        test = isOrdered ? ">" : "!=";
        best = bin;
      }
    }
    if (gain === -Infinity) return undefined;
    const takesMissing = orMissing && test !== "in" && best !== missing;
    const single = { condition: { feature, test, bins: [best], orMissing: takesMissing }, gain };
    if (isOrdered || limits.room === 1) return single;
    const list = this.bestList(feature, limits);
    return list.gain > gain ? list : single;
  }

  /** The values of a feature that each gain more than their price, as many as there is room for. */
  private bestList(feature: number, { room, price }: ProposalLimits): Proposal {
    const at = this.histograms.offsets[feature];
    const missing = missingBin(this.rows.fields[feature]);
    const gainOf = (bin: number) => this.histogram[at + 2 * bin] - price;
    const paying: number[] = [];
    // The bin before the missing one holds the rare values, which have no names.
    for (let bin = 0; bin <= missing; bin++)
      if (gainOf(bin) > 0 && bin !== missing - 1) paying.push(bin);
    const bins = paying.sort((a, b) => gainOf(b) - gainOf(a)).slice(0, room);
    const gain = bins.reduce((sum, bin) => sum + gainOf(bin), bins.length > 0 ? price : -Infinity);
    return {
      condition: { feature, test: "in", bins: bins.sort((a, b) => a - b), orMissing: false },
      gain,
    };
  }
}
