// Matches one record against many rules by bit vectors (Lakshman and Stiliadis, 1998), with no `eval`.
// Each conjunction is a bit. A field's value selects the mask of the conjunctions that it does not
// rule out, and the masks of all fields are joined by `and`. The work grows with the fields, and
// only by a word for each 32 rules.
import {
  type Cell,
  cellToNumber,
  type DataRecord,
  fieldReader,
  ownText,
} from "../data/table/cells.js";
import { lowestOne } from "../evolution/chromosomes/bits.js";
import { createRowSet } from "../fitting/row-sets.js";
import { countBelow } from "../internal/vectors.js";
import { type AddressReader, addressReader } from "./addresses.js";
import {
  type Comparison,
  cellTest,
  comparedValue,
  comparesTimes,
  intervalOf,
  isComparison,
  notComparable,
  valueSetOf,
} from "./conditions.js";
import {
  type Condition,
  conditionsOf,
  type Formula,
  fieldsOf,
  type Junction,
  negate,
} from "./formula.js";

/** Tests a list of formulas on one record at a time. */
export interface RecordMatcher {
  /** Turns to a record. Every field is read, so that an absent one is an error whichever rule holds. */
  read(record: DataRecord): void;
  /** The first formula, from index `from` on, that holds for the record, or −1. */
  next(from: number): number;
}

/** The masks of this many texts of a field are kept. */
const REMEMBERED_TEXTS = 4096;

function formulaTest(formula: Formula, read: AddressReader): (cell: Cell) => boolean {
  if (!("gate" in formula)) return cellTest(formula, read);
  const parts = formula.parts.map((part) => formulaTest(part, read));
  if (formula.gate === "and") return (cell) => parts.every((part) => part(cell));
  return (cell) => parts.some((part) => part(cell)) === (formula.gate === "or");
}

/** The numbers just above which a condition's answer may change. */
function breakpoints(condition: Condition): number[] {
  if (condition.test === "is") return [];
  const { field } = condition;
  const below = (value: number) => intervalOf({ field, test: "<", value })[1];
  if (isComparison(condition)) {
    const [low, high] = intervalOf(condition);
    return [high < Infinity ? high : below(low)];
  }
  const { numbers, spelled } = valueSetOf(condition);
  return [...numbers, ...spelled].flatMap((value) => [below(value), value]);
}

/** The parts of the conjunctions that test one field, each with its conjunction's bit. */
type Parts = readonly (readonly [bit: number, formula: Formula])[];

/** Finds the mask for a value of one field. Each is worked out when a value first needs it. */
class FieldMasks {
  private readonly tests: readonly (readonly [bit: number, test: (cell: Cell) => boolean])[];
  private readonly edges: Float64Array;
  /** For the numbers between each two edges, and last for a missing one. */
  private readonly byRange: (Int32Array | undefined)[];
  private readonly byText = new Map<Cell, Int32Array>();
  private readonly comparison: Comparison | undefined;
  private readonly isTime: boolean;
  /** The texts that the conditions name. Beside `"003"`, the spelling of a number matters. */
  private readonly texts: ReadonlySet<Cell>;
  private readonly hasRanges: boolean;
  /** The one mask of all the words that no condition names. */
  private ofOtherWords: Int32Array | undefined;

  constructor(
    readonly place: number,
    parts: Parts,
    private readonly bitCount: number,
  ) {
    const conditions = parts.flatMap(([, formula]) => conditionsOf(formula));
    const read = addressReader();
    this.tests = parts.map(([bit, formula]) => [bit, formulaTest(formula, read)]);
    this.edges = Float64Array.from(new Set(conditions.flatMap(breakpoints))).sort();
    this.byRange = new Array(this.edges.length + 2).fill(undefined);
    this.comparison = conditions.find(isComparison);
    this.isTime = this.comparison !== undefined && comparesTimes(this.comparison);
    const listed = conditions
      .filter((one) => one.test !== "is" && !isComparison(one))
      .map(valueSetOf);
    this.texts = new Set(listed.flatMap(({ texts }) => texts));
    this.hasRanges = listed.some(({ ranges }) => ranges.length > 0);
  }

  find(cell: Cell): Int32Array {
    return typeof cell === "number" && !this.isTime
      ? this.ofNumber(cell, cell)
      : this.ofOther(cell);
  }

  private ofNumber(value: number, cell: Cell): Int32Array {
    const { edges, byRange } = this;
    const range = Number.isNaN(value) ? edges.length + 1 : countBelow(edges, value);
    byRange[range] ??= this.compute(cell);
    return byRange[range];
  }

  private ofOther(cell: Cell): Int32Array {
    const { comparison, byText } = this;
    if (comparison) {
      const value = comparedValue(comparison, cell);
      if (value === undefined) throw notComparable(comparison, cell, "the record");
      if (this.texts.size === 0) return this.ofNumber(value, cell);
    }
    let mask = byText.get(cell);
    if (mask) return mask;
    if (byText.size > REMEMBERED_TEXTS + this.texts.size) byText.clear();
    mask = this.ofNewText(cell);
    byText.set(typeof cell === "string" ? ownText(cell) : cell, mask);
    return mask;
  }

  private ofNewText(cell: Cell): Int32Array {
    if (typeof cell !== "string" || this.isTime || this.hasRanges || this.texts.has(cell))
      return this.compute(cell);
    const value = cellToNumber(cell);
    if (value !== undefined)
      return this.texts.size === 0 ? this.ofNumber(value, cell) : this.compute(cell);
    this.ofOtherWords ??= this.compute(cell);
    return this.ofOtherWords;
  }

  private compute(cell: Cell): Int32Array {
    const mask = createRowSet(this.bitCount).fill(-1);
    for (const [bit, test] of this.tests) if (!test(cell)) mask[bit >> 5] &= ~(1 << bit);
    return mask;
  }
}

/** How a formula reads its field, if it has just one: as a time, or as it is. */
function readingOf(formula: Formula): string | undefined {
  const readings = conditionsOf(formula).map(
    (one) => `${isComparison(one) && comparesTimes(one)} ${one.field}`,
  );
  return readings.every((reading) => reading === readings[0]) ? readings[0] : undefined;
}

/** The parts of a formula that `gate` joins, with `not` moved inwards by De Morgan's laws. */
function operandsOf(gate: "and" | "or", formula: Formula): Formula[] {
  if (!("gate" in formula) || readingOf(formula) !== undefined) return [formula];
  if (formula.gate === gate) return formula.parts.flatMap((part) => operandsOf(gate, part));
  if (formula.gate !== "not") return [formula];
  const inner = formula.parts[0] as Junction;
  if (inner.gate === "not") return operandsOf(gate, inner.parts[0]);
  const dual = inner.gate === "and" ? "or" : "and";
  return operandsOf(gate, { gate: dual, parts: inner.parts.map(negate) });
}

/** Compiles formulas for matching records. */
export function recordMatcher(formulas: readonly Formula[]): RecordMatcher {
  // Bit i is formula i. Where a conjunction has an `or` across fields, each alternative gets a later
  // bit, and `choices` lists the range of those bits.
  const conjunctions = [...formulas];
  const choices: number[][] = [];
  const byReading = new Map<string, [bit: number, formula: Formula][]>();
  for (let bit = 0; bit < conjunctions.length; bit++) {
    choices.push([]);
    for (const part of operandsOf("and", conjunctions[bit])) {
      const reading = readingOf(part);
      if (reading === undefined) {
        choices[bit].push(conjunctions.length);
        for (const alternative of operandsOf("or", part)) conjunctions.push(alternative);
        choices[bit].push(conjunctions.length);
      } else if (!byReading.get(reading)?.push([bit, part])) byReading.set(reading, [[bit, part]]);
    }
  }
  const names = fieldsOf(formulas);
  const readCells = fieldReader(names);
  const bitCount = 128 * Math.ceil(conjunctions.length / 128);
  const fields = Array.from(byReading.values(), (parts) => {
    const [name] = fieldsOf([parts[0][1]]);
    return new FieldMasks(names.indexOf(name), parts, bitCount);
  });
  const possible = createRowSet(bitCount);
  const masks = fields.map(() => possible);

  /** The first conjunction from bit `from` to before `end` that holds, or −1. */
  function firstHolding(from: number, end: number): number {
    for (let bit = from; bit < end; bit++) {
      const ahead = possible[bit >> 5] >>> bit;
      if (ahead === 0) {
        bit |= 31;
        continue;
      }
      bit += lowestOne(ahead);
      if (bit >= end) break;
      const ranges = choices[bit];
      let at = 0;
      while (at < ranges.length && firstHolding(ranges[at], ranges[at + 1]) >= 0) at += 2;
      if (at === ranges.length) return bit;
    }
    return -1;
  }

  return {
    read(record) {
      const cells = readCells(record);
      for (let index = 0; index < fields.length; index++) {
        masks[index] = fields[index].find(cells[fields[index].place]);
      }
      // Four words at a time, in registers: much faster than a word at a time in memory.
      for (let word = 0; word < possible.length; word += 4) {
        // biome-ignore format: the four words
        let a = -1, b = -1, c = -1, d = -1;
        for (let index = 0; index < masks.length; index++) {
          const mask = masks[index];
          a &= mask[word];
          b &= mask[word + 1];
          c &= mask[word + 2];
          d &= mask[word + 3];
        }
        possible[word] = a;
        possible[word + 1] = b;
        possible[word + 2] = c;
        possible[word + 3] = d;
      }
    },
    next: (from) => firstHolding(from, formulas.length),
  };
}
