// What a condition means for one raw value. Records, tables and exports all go by this.
import {
  type Cell,
  cellToNumber,
  isMissing,
  parseBoolean,
  parseNumber,
} from "../data/table/cells.js";
import { cellToSeconds, parseTime } from "../data/table/times.js";
import { InputError, showValue } from "../internal/errors.js";
import {
  type AddressRange,
  type AddressReader,
  addressReader,
  parseRange,
  rangeTest,
} from "./addresses.js";
import type { Condition, Literal } from "./formula.js";

/** A condition with `<`, `<=`, `>` or `>=`. */
export type Comparison = Condition & { readonly test: "<" | "<=" | ">" | ">=" };

/** Whether a condition compares with a threshold. */
export function isComparison(condition: Condition): condition is Comparison {
  return condition.test[0] === "<" || condition.test[0] === ">";
}

/** The next double above (`direction` 1) or below (−1) a finite one. */
function adjacent(value: number, direction: 1 | -1): number {
  if (value === 0) return direction * Number.MIN_VALUE;
  const double = Float64Array.of(value);
  new BigInt64Array(double.buffer)[0] += BigInt(Math.sign(value) * direction);
  return double[0];
}

/** The closed interval of the numbers that pass a comparison. NaN, a missing value, is in none. */
export function intervalOf({ test, value }: Comparison): [low: number, high: number] {
  const threshold = typeof value === "string" ? (parseTime(value) as number) : value;
  if (test[0] === ">") return [test === ">" ? adjacent(threshold, 1) : threshold, Infinity];
  return [-Infinity, test === "<" ? adjacent(threshold, -1) : threshold];
}

/** Whether a comparison's threshold is a time, so that its field is read as seconds since 1970. */
export function comparesTimes({ value }: Comparison): boolean {
  return typeof value === "string";
}

/** A cell as a comparison reads it: NaN if it is missing, `undefined` if it is a word. */
export function comparedValue(comparison: Comparison, cell: Cell): number | undefined {
  return comparesTimes(comparison) ? cellToSeconds(cell) : cellToNumber(cell);
}

/** The error for a word under a comparison. `place` says where it stood. */
export function notComparable(comparison: Comparison, cell: Cell, place: string): InputError {
  const expected = comparesTimes(comparison) ? "a time" : "a number";
  return new InputError(
    `A rule compares ${showValue(comparison.field)} with ${expected}, but ${place} has ${showValue(cell)}`,
  );
}

/** What `=`, `!=` or `in` looks for, sorted by how a cell is held against it. */
export interface ValueSet {
  /** Numbers and Booleans. They match by value, however a cell spells them. */
  readonly numbers: readonly number[];
  /** They match that text alone. */
  readonly texts: readonly string[];
  /** The values of texts such as `"003"`. They match a cell that is a number: its spelling is lost. */
  readonly spelled: readonly number[];
  readonly ranges: readonly AddressRange[];
}

/** The number that a literal matches by value, if it is one, a Boolean, or a number's own spelling. */
export function literalNumber(literal: Literal): number | undefined {
  if (typeof literal === "number") return literal;
  const isPlain = Number.isFinite(Number(literal)) && String(Number(literal)) === literal;
  return isPlain ? Number(literal) : parseBoolean(literal);
}

/** The values of a condition with `=`, `!=` or `in`. */
export function valueSetOf({ test, value }: Condition): ValueSet {
  const literals = [value].flat();
  const texts = literals.filter((text): text is string => literalNumber(text) === undefined);
  return {
    numbers: literals.flatMap((literal) => literalNumber(literal) ?? []),
    texts,
    spelled: texts.flatMap((text) => parseNumber(text) ?? []).filter((x) => !Number.isNaN(x)),
    ranges: test === "in" ? texts.map(parseRange).filter((range) => range !== undefined) : [],
  };
}

function membershipTest(
  { numbers, texts, spelled, ranges }: ValueSet,
  read: AddressReader,
): (cell: Cell) => boolean {
  const [ofTexts, ofNumbers] = [new Set(numbers), new Set([...numbers, ...spelled])];
  const exact = new Set(texts);
  const isInRange = rangeTest(ranges);
  return (cell) => {
    if (typeof cell !== "string") return cell !== null && ofNumbers.has(Number(cell));
    if (exact.has(cell)) return true;
    if (ofTexts.size > 0 && ofTexts.has(cellToNumber(cell) ?? NaN)) return true;
    return ranges.length > 0 && isInRange(read(cell));
  };
}

/** Makes a function that says whether a condition holds for a cell. A word fails a comparison. */
export function cellTest(condition: Condition, read = addressReader()): (cell: Cell) => boolean {
  if (condition.test === "is") return isMissing;
  if (isComparison(condition)) {
    const [low, high] = intervalOf(condition);
    return (cell) => {
      const value = comparedValue(condition, cell) ?? NaN;
      return value >= low && value <= high;
    };
  }
  const isListed = membershipTest(valueSetOf(condition), read);
  return condition.test === "!=" ? (cell) => !isListed(cell) && !isMissing(cell) : isListed;
}
