// What is done to an evolved set before anyone reads it: pruning, rounding and, for a budget, tightening.
import { createRowSet, listRows, type RowSet } from "../../fitting/row-sets.js";
import { surprise } from "../../fitting/screen.js";
import { sumOf } from "../../internal/vectors.js";
import type { Prices } from "./fitness.js";
import {
  conditionKey,
  replaced,
  type Signature,
  type SignatureCondition,
  type SignatureSet,
  signatureSize,
  without,
} from "./genotype.js";
import type { SignatureProblem } from "./problem.js";

/** The rules that are one condition, or one listed value, shorter. */
function shortenings(signature: Signature): Signature[] {
  return signature.flatMap((condition, index) => [
    ...(signature.length > 1 ? [without(signature, index)] : []),
    ...(condition.bins.length > 1 ? condition.bins : []).map((_, place) =>
      replaced(signature, index, { ...condition, bins: without(condition.bins, place) }),
    ),
  ]);
}

/** The one rule that holds where either does, if the two differ only in the values of one list. */
function union(a: Signature, b: Signature): Signature | undefined {
  const [ownOfA, ownOfB] = [
    [a, b],
    [b, a],
  ].map(([one, other]) =>
    one.filter((condition) => !other.map(conditionKey).includes(conditionKey(condition))),
  );
  const [[first], [second]] = [ownOfA, ownOfB];
  if (ownOfA.length !== 1 || ownOfB.length !== 1 || first.feature !== second.feature)
    return undefined;
  if (first.test !== "in" || second.test !== "in") return undefined;
  const bins = [...new Set([...first.bins, ...second.bins])].sort((x, y) => x - y);
  return replaced(a, a.indexOf(first), { ...first, bins });
}

/** Joins rules into lists, as far as one rule has room. */
function withListsJoined(set: SignatureSet, maxConditions: number): SignatureSet {
  for (const [later, signature] of set.entries()) {
    for (let earlier = 0; earlier < later; earlier++) {
      const joined = union(set[earlier], signature);
      if (!joined || signatureSize(joined) > maxConditions) continue;
      return withListsJoined(without(replaced(set, earlier, joined), later), maxConditions);
    }
  }
  return set;
}

function significantDigits(value: number): number {
  return value.toExponential().replace(/e.*|\D/g, "").length;
}

/** A rule that alone catches more attacks than this is not tested for chance. */
const FEW_ATTACKS = 50;

/** Neighbouring thresholds are much the same choice, so only this share of ln(choices) is asked for. */
const CHANCE_SHARE = 0.6;

/** Where a threshold can move for a small loss: from bin `low` to bin `high`. */
interface Leeway {
  readonly low: number;
  readonly high: number;
  /** The weight of the normal rows up to each bin, among those that the threshold decides. */
  readonly normal: Float64Array;
}

/** Finishes the sets of one problem. No method changes the set that it is given. */
export class Tidier {
  /** The rows that the other rules leave, and those of them that pass the rule's other conditions. */
  private readonly open: RowSet;
  private readonly reached: RowSet;
  private readonly listed: Int32Array;

  constructor(private readonly problem: SignatureProblem) {
    const { rowCount } = problem.coverage.rows;
    [this.open, this.reached] = [createRowSet(rowCount), createRowSet(rowCount)];
    this.listed = new Int32Array(rowCount);
  }

  /** A rule's gain on the open rows, less the price of its conditions. */
  private net(signature: Signature, prices: Prices): number {
    const { coverage } = this.problem;
    const rows = coverage.narrow(this.open, signature, this.reached);
    return (
      coverage.gain(rows, rows, prices.falseAlarm) - prices.condition * signatureSize(signature)
    );
  }

  /** Takes out rules, conditions and listed values until each that is left gains more than its price. */
  private pruned(set: SignatureSet, prices: Prices): SignatureSet {
    for (const [index, signature] of set.entries()) {
      this.problem.coverage.unmatched(set, this.open, index);
      const own = this.net(signature, prices);
      if (own <= 0) return this.pruned(without(set, index), prices);
      const shorter = shortenings(signature).find((other) => this.net(other, prices) >= own);
      if (shorter) return this.pruned(replaced(set, index, shorter), prices);
    }
    return set;
  }

  /**
   * Whether a rule of few rows may be an accident of a mixed region: one of its conditions alone has so
   * many attacks that, among all the choices for the others, some would look this pure by chance.
   */
  private isChance(signature: Signature): boolean {
    const { coverage, fields } = this.problem;
    const countsOf = (conditions: Signature) => {
      const counts = coverage.classCounts(coverage.narrow(this.open, conditions, this.reached));
      return { attacks: sumOf(counts) - counts[0], normal: counts[0] };
    };
    const { attacks, normal } = countsOf(signature);
    if (attacks > FEW_ATTACKS || signature.length === 1) return false;
    const logChoices = ({ feature, bins }: SignatureCondition) =>
      bins.length * Math.log(fields.length * (fields[feature].values.length + 1));
    return signature.some((condition, place) => {
      const region = countsOf([condition]);
      const scale = (attacks + normal) / (region.attacks + region.normal);
      const evidence =
        surprise(attacks, scale * region.attacks) + surprise(normal, scale * region.normal);
      return evidence < CHANCE_SHARE * sumOf(without(signature, place).map(logChoices));
    });
  }

  /** A set without the rules that may be accidents. */
  significant(set: SignatureSet): SignatureSet {
    return set.filter((signature, index) => {
      this.problem.coverage.unmatched(set, this.open, index);
      return !this.isChance(signature);
    });
  }

  /** How far a threshold on the reached rows can move, either way, and lose no more than `slack`. */
  private leeway(
    { feature, test, bins: [own] }: SignatureCondition,
    prices: Prices,
    slack: number,
  ): Leeway {
    const { rowCount, bins, weights, attackWords, fields } = this.problem.coverage.rows;
    const { length } = fields[feature].values;
    const [attacks, normal] = [new Float64Array(length + 2), new Float64Array(length + 2)];
    const rows = listRows(this.reached, rowCount, this.listed);
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index];
      (row < 32 * attackWords ? attacks : normal)[bins[feature * rowCount + row]] += weights[row];
    }
    for (let bin = 1; bin <= length; bin++) {
      attacks[bin] += attacks[bin - 1];
      normal[bin] += normal[bin - 1];
    }
    const gainUpTo = (bin: number) => attacks[bin] - prices.falseAlarm * normal[bin];
    const willDo = (bin: number) =>
      (test === ">" ? 1 : -1) * (gainUpTo(bin) - gainUpTo(own)) <= slack;
    let [low, high] = [own, own];
    while (low > 0 && willDo(low - 1)) low--;
    while (high < length - 1 && willDo(high + 1)) high++;
    return { low, high, normal };
  }

  /** Moves each threshold in turn to the bin that `choose` picks from its leeway. */
  private moveThresholds(
    given: SignatureSet,
    prices: Prices,
    slack: number,
    choose: (condition: SignatureCondition, leeway: Leeway) => number,
  ): SignatureSet {
    const { coverage } = this.problem;
    const set = [...given];
    for (const index of set.keys()) {
      coverage.unmatched(set, this.open, index);
      for (const [place, condition] of set[index].entries()) {
        if (condition.test === "in" || condition.test === "!=") continue;
        coverage.narrow(this.open, without(set[index], place), this.reached);
        const bin = choose(condition, this.leeway(condition, prices, slack));
        set[index] = replaced(set[index], place, { ...condition, bins: [bin] });
      }
    }
    return this.pruned(set, prices);
  }

  /**
   * A set with nothing that is not needed, in which each threshold is short and has a wide margin, at a
   * loss of at most `slack`. Values come before thresholds, and a lower bound before its upper one.
   */
  tidy(set: SignatureSet, prices: Prices, slack = 0): SignatureSet {
    const { fields } = this.problem;
    const rounded = this.moveThresholds(
      this.pruned(set, prices),
      prices,
      slack + 1e-9,
      (condition, { low, high }) => {
        const values = fields[condition.feature].values as readonly number[];
        // An end of the leeway is a little worse than one more digit in its middle.
        const flaw = (bin: number) =>
          significantDigits(values[bin]) +
          (1.2 * Math.abs(2 * bin - low - high)) / (high - low + 1);
        let best = low;
        for (let bin = low; bin <= high; bin++) if (flaw(bin) < flaw(best)) best = bin;
        return best;
      },
    );
    const inReadingOrder = (a: SignatureCondition, b: SignatureCondition) =>
      +(b.test === "in") - +(a.test === "in") ||
      a.feature - b.feature ||
      +(b.test === ">") - +(a.test === ">");
    return withListsJoined(rounded, this.problem.maxConditions).map((signature) =>
      [...signature].sort(inReadingOrder),
    );
  }

  /**
   * A stricter set, for when new normal rows alarm too often. Each threshold that has normal rows near it
   * backs away from them, at a loss of up to `margin`. A rule goes if a condition of it gains no more.
   */
  tighten(set: SignatureSet, prices: Prices, margin: number): SignatureSet {
    const stricter = this.moveThresholds(
      set,
      prices,
      margin,
      ({ test, bins: [own] }, { low, high, normal }) => {
        const tight = test === ">" ? high : low;
        // With one rule left, the alarms are surely its own, whether or not normal rows were seen near it.
        if (set.length === 1) return tight;
        const outside = own + 2 * (own - tight);
        return normal[Math.min(Math.max(outside, 0), normal.length - 2)] === normal[tight]
          ? own
          : tight;
      },
    );
    const kept = [...stricter];
    for (let index = kept.length - 1; index >= 0; index--) {
      this.problem.coverage.unmatched(kept, this.open, index);
      if (this.net(kept[index], { ...prices, condition: margin }) <= 0) kept.splice(index, 1);
    }
    return kept;
  }
}
