// One spelling for each value, whichever format it came in.

import { InputError, showValue } from "../../internal/errors.js";
import { type Cell, parseNumber } from "../table/cells.js";
import { epochSeconds, parseTime } from "../table/times.js";
import type { Field } from "./parser.js";

const hexadecimal = /^0x[\da-f]+$/i;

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
    const time = type === "time" ? parseTime(value) : undefined;
    if (time !== undefined) return time;
  }
  if (type === "text") return String(value);
  if (type === "boolean") return readBoolean(field, value);
  const number = typeof value === "number" ? value : readNumber(field, value);
  if (number === null || type === "number") return number;
  return toSixDecimals(type === "time" ? epochSeconds(number) : number);
}

/** The gaps and Booleans of spreadsheets, R and pandas. A line without one needs no `readUntyped`. */
export const foreignSpelling = /\?|NaN|#N\/A|\(empty\)|(True|TRUE|False|FALSE)/;

/** A text of an untyped field, respelt if it is a {@link foreignSpelling}. */
export function readUntyped(text: string): string | null {
  const match = foreignSpelling.exec(text);
  return match?.[0] === text ? (match[1]?.toLowerCase() ?? null) : text;
}
