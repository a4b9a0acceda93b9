// The moves that the operators are made of. Each judges a rule only on the rows that no other rule
// holds on, which is what lets the rules of a set divide the work between them.
import type { Random } from "../../evolution/random/random.js";
import { permutation } from "../../evolution/random/shuffle.js";
import { createRowSet, keepRows, type RowSet, removeRows } from "../../fitting/row-sets.js";
import { BREADTH_PRICE, type Prices } from "./fitness.js";
import {
  replaced,
  type Signature,
  type SignatureCondition,
  type SignatureSet,
  signatureSetSize,
  signatureSize,
  without,
} from "./genotype.js";
import type { SignatureProblem } from "./problem.js";
import { Proposer } from "./proposals.js";

/** Sampled rows of each label when a rule grows, and of each label and verdict when it is refined. */
const SAMPLE_SIZE = 384;
/** How many of the best proposals are checked on all rows. */
const CHECKED = 3;
/** A proposal looks at this share of the features or, where there are few, at most of them. */
const FEATURE_SHARE = 0.3;
const FEWEST_FEATURES = 18;
/** Trimming is a little random, or a set at its bound would always lose the same rule. */
const TRIM_NOISE = 0.2;

/** Grows, refines and drops the rules of sets. No move changes the set that it is given. */
export class LocalSearch {
  private readonly proposer: Proposer;
  /** The rows that the other rules leave. */
  private readonly open: RowSet;
  /** Those of them that pass the rule's other conditions. */
  private readonly reached: RowSet;
  private readonly spare: RowSet;

  constructor(private readonly problem: SignatureProblem) {
    const { rows } = problem.coverage;
    this.proposer = new Proposer(rows);
    [this.open, this.reached, this.spare] = [0, 1, 2].map(() => createRowSet(rows.rowCount));
  }

  /** A random part of the features, as in a random forest, with `wanted` among them. */
  private someFeatures(random: Random, wanted?: number): Int32Array {
    const { length } = this.problem.fields;
    const count = Math.ceil(
      Math.max(FEATURE_SHARE * length, Math.min(0.7 * length, FEWEST_FEATURES)),
    );
    const features = permutation(length, random).subarray(0, count);
    if (wanted !== undefined && !features.includes(wanted)) features[0] = wanted;
    return features;
  }

  /**
   * A new rule around one missed attack, or an empty one if there is none. Each step adds the best
   * condition that this attack passes, with normal rows weighted down while they outweigh attacks.
   */
  private newRule(set: SignatureSet, prices: Prices, random: Random): Signature {
    const { proposer, reached } = this;
    const { coverage, maxConditions } = this.problem;
    coverage.unmatched(set, reached);
    proposer.clear();
    proposer.add(reached, reached, 1, SAMPLE_SIZE, random);
    const seed = proposer.pick(random);
    const signature: SignatureCondition[] = [];
    while (seed !== undefined && signature.length < maxConditions) {
      const [attacks, normal] = [coverage.attackWeight(reached), coverage.normalWeight(reached)];
      if (signature.length > 0 && prices.falseAlarm * normal <= prices.condition) break;
      proposer.clear();
      proposer.add(reached, reached, 1, SAMPLE_SIZE, random);
      proposer.add(
        reached,
        reached,
        -Math.min(prices.falseAlarm, attacks / normal),
        SAMPLE_SIZE,
        random,
      );
      const [best] = proposer.propose(this.someFeatures(random), { seed, room: 1, price: 0 });
      if (!best) break;
      signature.push(best.condition);
      keepRows(reached, coverage.passing(best.condition));
    }
    return signature;
  }

  /** The set with one more rule, if one is found that pays for its conditions. */
  grow(set: SignatureSet, prices: Prices, random: Random): SignatureSet {
    const signature = this.newRule(set, prices, random);
    return signature.length === 0
      ? set
      : this.refine([...set, signature], set.length, prices, random);
  }

  private priceOf(signature: Signature, prices: Prices): number {
    const breadth = this.problem.coverage.breadth(signature);
    return prices.condition * signatureSize(signature) + BREADTH_PRICE * breadth;
  }

  /**
   * Conditions that might do better beside `rest` than `current` does. The rule's mistakes are
   * sampled apart from its right verdicts, since they are few and are all that there is to gain.
   */
  private rivals(
    rest: Signature,
    current: SignatureCondition | undefined,
    prices: Prices,
    random: Random,
  ): SignatureCondition[] {
    const { proposer, reached, spare } = this;
    const { coverage, maxConditions } = this.problem;
    const passing = current ? coverage.passing(current) : reached;
    spare.set(reached);
    proposer.clear();
    for (const side of current ? [passing, removeRows(spare, passing)] : [passing]) {
      proposer.add(reached, side, 1, SAMPLE_SIZE, random);
      proposer.add(reached, side, -prices.falseAlarm, SAMPLE_SIZE, random);
    }
    const toBeat = proposer.gainOf(passing) - prices.condition * ((current?.bins.length ?? 0) - 1);
    const limits = { room: maxConditions - signatureSize(rest), price: prices.condition };
    return proposer
      .propose(this.someFeatures(random, current?.feature), limits)
      .slice(0, CHECKED)
      .filter(({ gain }) => gain >= toBeat - BREADTH_PRICE)
      .map(({ condition }) => condition);
  }

  /**
   * Coordinate ascent on one rule: each condition in turn is kept, dropped or replaced, and then one
   * more is tried. The rule goes if it does not pay for its conditions.
   */
  refine(set: SignatureSet, index: number, prices: Prices, random: Random): SignatureSet {
    const { open, reached } = this;
    const { coverage, maxConditions } = this.problem;
    const original = set[index];
    coverage.unmatched(set, open, index);
    let best = original;
    let most =
      coverage.gain(open, coverage.matching(best), prices.falseAlarm) - this.priceOf(best, prices);
    const consider = (signature: Signature, passing: RowSet) => {
      const net =
        coverage.gain(reached, passing, prices.falseAlarm) - this.priceOf(signature, prices);
      if (net > most + BREADTH_PRICE / 1000) [best, most] = [signature, net];
    };
    const inTurn = Array.from(permutation(original.length, random), (place) => original[place]);
    for (const current of [...inTurn, undefined]) {
      const rest = current ? without(best, best.indexOf(current)) : best;
      if (signatureSize(rest) >= maxConditions) break;
      coverage.narrow(open, rest, reached);
      if (current && rest.length > 0) consider(rest, reached);
      for (const rival of this.rivals(rest, current, prices, random)) {
        consider([...rest, rival], coverage.passing(rival));
      }
    }
    if (most <= 0) return without(set, index);
    return best === original ? set : replaced(set, index, best);
  }

  /** For each rule, the gain of the rows that it alone holds on. */
  soleGains(set: SignatureSet, falseAlarmPrice: number): number[] {
    const { coverage } = this.problem;
    const [once, again] = [this.open.fill(0), this.spare.fill(0)];
    for (const signature of set) {
      const rows = coverage.matching(signature);
      for (let word = 0; word < rows.length; word++) {
        again[word] |= once[word] & rows[word];
        once[word] |= rows[word];
      }
    }
    removeRows(once, again);
    return set.map((signature) =>
      coverage.gain(once, coverage.matching(signature), falseAlarmPrice),
    );
  }

  /** The set without the rule that gains least for its size. Gains are first multiplied by e^(noise × z). */
  drop(set: SignatureSet, prices: Prices, random: Random, noise = 0): SignatureSet {
    const worth = this.soleGains(set, prices.falseAlarm).map(
      (gain, index) => (gain / signatureSize(set[index])) * Math.exp(noise * random.normal()),
    );
    return without(set, worth.indexOf(Math.min(...worth)));
  }

  /** Drops the weakest rules until the set is within the bounds, and has at most `size` conditions. */
  trim(set: SignatureSet, prices: Prices, random: Random, size = Infinity): SignatureSet {
    const { maxRules, totalConditions } = this.problem;
    let kept = set;
    while (kept.length > maxRules || signatureSetSize(kept) > Math.min(size, totalConditions)) {
      kept = this.drop(kept, prices, random, TRIM_NOISE);
    }
    return kept;
  }
}
