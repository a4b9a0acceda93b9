// The meaning of one raw value, shared by tables and `detect` so that they cannot disagree.
import { InputError, showValue } from "../../internal/errors.js";

/** A raw value. `null`, NaN and `""` are missing; Booleans are `"true"` and `"false"`, or 1 and 0. */
export type Cell = number | string | boolean | bigint | null;

/** One flow, connection or event, by field name. Fields that no feature names may hold anything. */
export type DataRecord = object;

/** How trimmed text spells a number. Exported JavaScript carries these same patterns. */
export const numberSpellings = {
  decimal: /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i,
  infinity: /^[+-]?inf(?:inity)?$/i,
  gap: /^(?:[+-]?nan|n\/?a|null|\?|-|)$/i,
};

/** 1 or 0 for a text that spells a Boolean. A small `t` or `f` does not: Zeek's `history` has those. */
export function parseBoolean(text: string): number | undefined {
  if (text === "true" || text === "T" || text === "True" || text === "TRUE") return 1;
  return text === "false" || text === "F" || text === "False" || text === "FALSE" ? 0 : undefined;
}

const ZERO = 48;
const POINT = 46;

/**
 * The value of plain digits such as `12` or `0.25`, or NaN for any other text. It is exact: the
 * digits and the power of ten are both exact doubles, and one division rounds correctly (Clinger).
 */
function plainNumber(text: string): number {
  const { length } = text;
  let digits = 0;
  let scale = 0;
  if (length === 0 || length > 20) return NaN;
  for (let at = 0; at < length; at++) {
    const code = text.charCodeAt(at);
    if (code >= ZERO && code <= ZERO + 9) {
      digits = digits * 10 + (code - ZERO);
      scale *= 10;
    } else if (code === POINT && scale === 0 && at > 0) scale = 1;
    else return NaN;
  }
  if (digits > Number.MAX_SAFE_INTEGER) return NaN;
  return scale > 1 ? digits / scale : digits;
}

/** The number that a text spells, NaN if it spells a gap, and `undefined` if it is a word. */
export function parseNumber(text: string): number | undefined {
  // Half of all the cells in flow records are this one.
  if (text.length === 1 && text === "0") return 0;
  const plain = plainNumber(text);
  return plain >= 0 ? plain : spelledNumber(text);
}

function spelledNumber(text: string): number | undefined {
  const { decimal, infinity, gap } = numberSpellings;
  const trimmed = text.trim();
  if (decimal.test(trimmed)) return Number(trimmed);
  if (infinity.test(trimmed)) return trimmed[0] === "-" ? -Infinity : Infinity;
  return gap.test(trimmed) ? NaN : undefined;
}

/** A cell as a number: NaN if it is missing, `undefined` if it is a word. */
export function cellToNumber(cell: Cell): number | undefined {
  if (cell === null) return NaN;
  if (typeof cell !== "string") return Number(cell);
  return parseNumber(cell) ?? parseBoolean(cell);
}

/** A cell as a category, or `null` if it is missing. */
export function cellToCategory(cell: Cell): string | null {
  return cell === null || cell === "" || Number.isNaN(cell) ? null : String(cell);
}

/** Whether a value can stand in a table. */
export function isCell(value: unknown): value is Cell {
  const type = typeof value;
  return (
    type === "number" ||
    type === "string" ||
    value === null ||
    type === "boolean" ||
    type === "bigint"
  );
}

/** A record's field. An absent key is an error, since reading it as missing would hide a typo. */
export function readField(record: DataRecord, name: string, subject = "The record"): Cell {
  const value = (record as Record<string, unknown> | undefined)?.[name];
  if (isCell(value)) return value;
  throw new InputError(
    value !== undefined && Object.hasOwn(record, name)
      ? `${subject} has ${showValue(value)} for ${showValue(name)}: expected a number, text, a Boolean or null`
      : `${subject} lacks ${showValue(name)}. Pass null where a value is missing`,
  );
}

/** A copy of a text that does not keep alive the large one that it was cut from, as V8's slices do. */
export function ownText(text: string): string {
  return text.length < 13 ? text : ` ${text}`.slice(1);
}
