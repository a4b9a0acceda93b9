// One spelling for each value, whichever format it came in.

import { InputError, showValue } from "../../internal/errors.js";
import { type Cell, parseNumber } from "../table/cells.js";
import type { Field } from "./parser.js";

const isoTime =
  /^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])[T ]([01]\d|2[0-3]):[0-5]\d:[0-6]\d(\.\d+)?(Z|[+-]\d\d:?\d\d)?$/;
const hexadecimal = /^0x[\da-f]+$/i;

/** Later than the year 5000 in seconds, so such a time is in milliseconds. */
const MILLISECOND_TIMES = 1e11;

/** Zeek's TSV has six decimals and its JSON has more. Rounding makes the two equal. */
export function toSixDecimals(value: number): number {
  // From here up, a double has no digits to spare.
  return Math.abs(value) < 9e9 ? Math.round(value * 1e6) / 1e6 : value;
}

function hasDigitAt(text: string, at: number): boolean {
  const code = at < text.length ? text.charCodeAt(at) : 0;
  return code >= 48 && code <= 57;
}

function twoDigits(text: string, at: number): number {
  return (text.charCodeAt(at) - 48) * 10 + text.charCodeAt(at + 1) - 48;
}

/** Seconds since 1970. `Date.parse` would drop the microseconds, and take no zone as local time. */
function parseIsoTime(text: string): number {
  let end = text[19] === "." ? 20 : 19;
  while (hasDigitAt(text, end)) end++;
  const hasOffset = end < text.length - 1;
  const offset = hasOffset ? 60 * twoDigits(text, end + 1) + twoDigits(text, text.length - 2) : 0;
  const milliseconds = Date.UTC(
    100 * twoDigits(text, 0) + twoDigits(text, 2),
    twoDigits(text, 5) - 1,
    twoDigits(text, 8),
    twoDigits(text, 11),
    twoDigits(text, 14) + (text[end] === "-" ? offset : -offset),
  );
  return (milliseconds * 1000 + Math.round(Number(parseNumber(text.slice(17, end))) * 1e6)) / 1e6;
}

function refuse({ name }: Field, value: Cell, expected: string): never {
  throw new InputError(`column ${showValue(name)} needs ${expected}, but has ${showValue(value)}`);
}

function readNumber(field: Field, value: Cell): number | null {
  const text = String(value);
  const number = parseNumber(text) ?? (hexadecimal.test(text) ? Number(text) : undefined);
  if (number === undefined) refuse(field, value, field.type === "time" ? "a time" : "a number");
  return Number.isNaN(number) ? null : number;
}

function readBoolean(field: Field, value: Cell): string {
  if (value === "T" || value === "true" || value === 1 || value === "1") return "true";
  if (value === "F" || value === "false" || value === 0 || value === "0") return "false";
  return refuse(field, value, "a Boolean");
}

/** A value of a typed field as tables and records hold it. Zeek's `-` and `(empty)` are missing. */
export function readTyped(field: Field, value: Cell): Cell {
  const { type } = field;
  if (value === null) return null;
  if (typeof value === "string") {
    if (value === "-" || value === "" || value === "(empty)") return null;
    if (type === "text") return value;
    if (type === "time" && isoTime.test(value)) return parseIsoTime(value);
  }
  if (type === "text") return String(value);
  if (type === "boolean") return readBoolean(field, value);
  const number = typeof value === "number" ? value : readNumber(field, value);
  if (number === null || type === "number") return number;
  return toSixDecimals(type === "time" && number > MILLISECOND_TIMES ? number / 1000 : number);
}

/** The gaps and Booleans of spreadsheets, R and pandas. A line without one needs no `readUntyped`. */
export const foreignSpelling = /\?|NaN|#N\/A|\(empty\)|(True|TRUE|False|FALSE)/;

/** A text of an untyped field, respelt if it is a {@link foreignSpelling}. */
export function readUntyped(text: string): string | null {
  const match = foreignSpelling.exec(text);
  return match?.[0] === text ? (match[1]?.toLowerCase() ?? null) : text;
}
