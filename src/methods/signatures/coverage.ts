// Which training rows a condition, a rule or a set holds on, and what those rows weigh.
import { countWordOnes, lowestOne } from "../../evolution/chromosomes/bits.js";
import { rowsInBins } from "../../fitting/bins.js";
import type { BinnedFields } from "../../fitting/field-bins.js";
import { createRowSet, keepRows, type RowSet, removeRows } from "../../fitting/row-sets.js";
import { sumOf } from "../../internal/vectors.js";
import {
  conditionKey,
  passingBins,
  type Signature,
  type SignatureCondition,
  type SignatureField,
  type SignatureSet,
} from "./genotype.js";

/** Binned rows, attacks first. Each label fills whole words of a row set, padded with weight 0. */
export interface LabelledBins extends BinnedFields {
  readonly fields: readonly SignatureField[];
  /** How many words the attacks fill. */
  readonly attackWords: number;
  /** What a wrong verdict on each row costs. Equal weights stand together. */
  readonly weights: Float64Array;
  /** How many of the dataset's rows each row stands for. */
  readonly counts: Float64Array;
  readonly classes: Int32Array;
  readonly classCount: number;
}

interface CoveredCondition {
  readonly rows: RowSet;
  readonly breadth: number;
}

const CACHE_BYTES = 2 ** 26;

/** Matches and weighs rules on fixed rows. What it remembers saves time, and changes no result. */
export class Coverage {
  readonly everyRow: RowSet;
  readonly totalAttacks: number;
  readonly totalNormal: number;
  /** The weight that a word's 32 rows share, or −1 if they differ. */
  private readonly wordWeights: Float64Array;
  private readonly conditions = new Map<string, CoveredCondition>();
  private readonly signatures = new WeakMap<Signature, RowSet>();

  constructor(readonly rows: LabelledBins) {
    const { rowCount, weights } = rows;
    this.everyRow = createRowSet(rowCount).fill(-1);
    this.wordWeights = Float64Array.from(this.everyRow, (_, word) =>
      weights[32 * word] === weights[32 * word + 31] ? weights[32 * word] : -1,
    );
    this.totalAttacks = this.attackWeight(this.everyRow);
    this.totalNormal = this.normalWeight(this.everyRow);
  }

  private covered(condition: SignatureCondition): CoveredCondition {
    const key = conditionKey(condition);
    let covered = this.conditions.get(key);
    if (covered) return covered;
    const passes = passingBins(condition, this.rows.fields[condition.feature]);
    const rows = rowsInBins(this.rows, condition.feature, passes);
    const breadth = this.normalWeight(rows) / this.totalNormal + sumOf(passes) / passes.length;
    covered = { rows, breadth };
    if (this.conditions.size * rows.byteLength > CACHE_BYTES) this.conditions.clear();
    this.conditions.set(key, covered);
    return covered;
  }

  /** The rows that pass a condition. The set is shared: do not change it. */
  passing(condition: SignatureCondition): RowSet {
    return this.covered(condition).rows;
  }

  /**
   * How much each condition lets through by itself, in all: its share of the normal rows, plus its
   * share of the field's bins. Of two rules that tie, the narrower risks less on another network.
   */
  breadth(signature: Signature): number {
    return signature.reduce((sum, condition) => sum + this.covered(condition).breadth, 0);
  }

  /** Writes to `target` those of `rows` that pass all the conditions. */
  narrow(rows: RowSet, conditions: Signature, target: RowSet): RowSet {
    target.set(rows);
    for (const condition of conditions) keepRows(target, this.passing(condition));
    return target;
  }

  /** The rows that a rule holds on. The set is shared: do not change it. */
  matching(signature: Signature): RowSet {
    let rows = this.signatures.get(signature);
    if (rows) return rows;
    rows = this.narrow(this.everyRow, signature, createRowSet(this.rows.rowCount));
    this.signatures.set(signature, rows);
    return rows;
  }

  /** Writes to `target` the rows that no rule holds on, the one at index `except` aside. */
  unmatched(set: SignatureSet, target: RowSet, except = -1): RowSet {
    target.fill(-1);
    for (let index = 0; index < set.length; index++) {
      if (index !== except) removeRows(target, this.matching(set[index]));
    }
    return target;
  }

  private weigh(a: RowSet, b: RowSet, start: number, end: number): number {
    const { wordWeights } = this;
    const { weights } = this.rows;
    let sum = 0;
    for (let index = start; index < end; index++) {
      let word = a[index] & b[index];
      if (wordWeights[index] >= 0) sum += wordWeights[index] * countWordOnes(word);
      else for (; word !== 0; word &= word - 1) sum += weights[32 * index + lowestOne(word)];
    }
    return sum;
  }

  /** The weight of the attacks that are in both sets. */
  attackWeight(a: RowSet, b = a): number {
    return this.weigh(a, b, 0, this.rows.attackWords);
  }

  /** The weight of the normal rows that are in both sets. */
  normalWeight(a: RowSet, b = a): number {
    return this.weigh(a, b, this.rows.attackWords, a.length);
  }

  /** How many of the dataset's rows of each class a set stands for. */
  classCounts(set: RowSet): Float64Array {
    const { classes, counts, classCount } = this.rows;
    const totals = new Float64Array(classCount);
    for (let index = 0; index < set.length; index++) {
      for (let word = set[index]; word !== 0; word &= word - 1) {
        const row = 32 * index + lowestOne(word);
        totals[classes[row]] += counts[row];
      }
    }
    return totals;
  }

  /** What alarming on the rows that are in both sets saves, at that price for a false alarm. */
  gain(a: RowSet, b: RowSet, falseAlarmPrice: number): number {
    return this.attackWeight(a, b) - falseAlarmPrice * this.normalWeight(a, b);
  }
}
