// One spelling for each value, whichever format it came in.

import { InputError, showValue } from "../../internal/errors.js";
import { type Cell, cellToNumber, parseNumber } from "../table/cells.js";
import { epochSeconds, parseDuration, parseTime } from "../table/times.js";
import type { Field } from "./parser.js";

/** A whole number as Argus and UNSW-NB15 write some ports. */
export const hexadecimal = /^0x[\da-f]+$/i;

/** Zeek's TSV has six decimals and its JSON has more. Rounding makes the two equal. */
export function toSixDecimals(value: number): number {
  // From here up, a double has no digits to spare.
  return Math.abs(value) < 9e9 ? Math.round(value * 1e6) / 1e6 : value;
}

function refuse({ name }: Field, value: Cell, expected: string): never {
  throw new InputError(`column ${showValue(name)} needs ${expected}, but has ${showValue(value)}`);
}

function readNumber(field: Field, value: Cell): number | null {
  const text = String(value);
  let number = parseNumber(text) ?? (hexadecimal.test(text) ? Number(text) : undefined);
  if (field.type === "time") number ??= parseTime(text);
  if (field.type === "interval") number ??= parseDuration(text);
  if (number === undefined) refuse(field, value, field.type === "time" ? "a time" : "a number");
  return Number.isNaN(number) ? null : number;
}

function readBoolean(field: Field, value: Cell): string | null {
  if (value === "true" || value === "T") return "true";
  if (value === "false" || value === "F") return "false";
  const number = cellToNumber(value);
  if (number === 0 || number === 1) return number === 1 ? "true" : "false";
  return Number.isNaN(number) ? null : refuse(field, value, "a Boolean");
}

/** A value of a typed field as tables and records hold it. Zeek's `-` and `(empty)` are missing. */
export function readTyped(field: Field, value: Cell): Cell {
  const { type } = field;
  if (value === null || (type === "number" && typeof value === "number")) return value;
  if (typeof value === "string") {
    if (value === "-" || value === "" || value === "(empty)") return null;
    if (type === "text") return value;
    const time = type === "time" && value.includes(":") ? parseTime(value) : undefined;
    if (time !== undefined) return time;
  }
  if (type === "text") return String(value);
  if (type === "boolean") return readBoolean(field, value);
  const number = typeof value === "number" ? value : readNumber(field, value);
  if (number === null || type === "number") return number;
  return toSixDecimals(type === "time" ? epochSeconds(number) : number);
}

/** A text of an untyped field, without the gaps and Booleans of spreadsheets, R and pandas. */
export function readUntyped(text: string): string | null {
  if (text.length < 3) return text === "?" ? null : text;
  if (text === "NaN" || text === "#N/A" || text === "(empty)") return null;
  if (text === "True" || text === "TRUE") return "true";
  return text === "False" || text === "FALSE" ? "false" : text;
}
