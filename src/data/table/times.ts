// Times as seconds since 1970, however a log writes them.
import { type Cell, cellToNumber, parseNumber } from "./cells.js";

const isoTime =
  /^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])[T ]([01]\d|2[0-3]):[0-5]\d:[0-6]\d(\.\d+)?(Z|[+-]\d\d:?\d\d)?$/;

function hasDigitAt(text: string, at: number): boolean {
  const code = at < text.length ? text.charCodeAt(at) : 0;
  return code >= 48 && code <= 57;
}

function twoDigits(text: string, at: number): number {
  return (text.charCodeAt(at) - 48) * 10 + text.charCodeAt(at + 1) - 48;
}

/**
 * An ISO 8601 time, or `undefined` for any other text. Without a zone it is UTC. `Date.parse` would
 * drop the microseconds, and take the machine's zone.
 */
export function parseTime(text: string): number | undefined {
  if (!isoTime.test(text)) return undefined;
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

/** 1e11 seconds is past the year 5000, so a larger time is in milli-, micro- or nanoseconds. */
export function epochSeconds(time: number): number {
  if (time <= 1e11) return time;
  return time / (time > 1e17 ? 1e9 : time > 1e14 ? 1e6 : 1e3);
}

/** A cell as a time: NaN if it is missing, `undefined` if it is neither a number nor ISO 8601. */
export function cellToSeconds(cell: Cell): number | undefined {
  const number = cellToNumber(cell);
  return number === undefined ? parseTime(String(cell)) : epochSeconds(number);
}
