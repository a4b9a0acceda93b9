// Times as seconds since 1970, however a log writes them.
import { type Cell, cellToNumber } from "./cells.js";
import type { Column } from "./table.js";

const isoTime =
  /^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])[T ]([01]\d|2[0-3]):[0-5]\d:[0-6]\d(\.\d+)?(Z|[+-]\d\d:?\d\d)?$/;

/** The dates that read one way only. In 02/03/2018, day and month cannot be told apart. */
const dates = [
  /^(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)/,
  /^(?<day>\d\d?)\.(?<month>\d\d?)\.(?<year>\d{4})/,
  /^(?:[a-z]{3},? )?(?<day>\d\d?)[-/ ](?<month>[a-z]{3})[a-z]*[-/ ](?<year>\d{4})/i,
  /^(?:[a-z]{3},? )?(?<month>[a-z]{3})[a-z]* +(?<day>\d\d?),? (?<year>\d{4})/i,
];
const timeOfDay =
  /^(?:(?:[T.:-]| +)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(?:Z|UTC|GMT)? ?(?:([+-]\d\d):?(\d\d)?)?)?$/i;
const months = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/** Respells Argus's `2011/08/10 09:46:59`, tshark's `Aug 10, 2011 09:46:59 UTC` and the like. */
function toIso(text: string): string {
  for (const pattern of dates) {
    const date = pattern.exec(text);
    const time = date && timeOfDay.exec(text.slice(date[0].length));
    if (!date?.groups || !time) continue;
    const pad = (part: string | number = 0) => String(part).padStart(2, "0");
    const { year, month, day } = date.groups;
    const [, hour, minute, second, fraction = 0, zoneHours = "+00", zoneMinutes] = time;
    const monthNumber = Number(month) || months.indexOf(month.toLowerCase()) + 1;
    const clock = `${pad(hour)}:${pad(minute)}:${pad(second)}.${fraction}`;
    return `${year}-${pad(monthNumber)}-${pad(day)}T${clock}${zoneHours}${pad(zoneMinutes)}`;
  }
  return "";
}

function hasDigitAt(text: string, at: number): boolean {
  const code = at < text.length ? text.charCodeAt(at) : 0;
  return code >= 48 && code <= 57;
}

function twoDigits(text: string, at: number): number {
  return (text.charCodeAt(at) - 48) * 10 + text.charCodeAt(at + 1) - 48;
}

/**
 * A time in ISO 8601 or another spelling that reads one way only, or `undefined`. Without a zone it
 * is UTC. `Date.parse` would drop the microseconds, and take the machine's zone.
 */
export function parseTime(text: string): number | undefined {
  if (isoTime.test(text)) return isoSeconds(text);
  const respelt = toIso(text.trim());
  return isoTime.test(respelt) ? isoSeconds(respelt) : undefined;
}

/** A duration as nfdump writes it, `00:01:05.250` or `2d 00:01:05.250`, in seconds. */
export function parseDuration(text: string): number | undefined {
  const parts = /^(?:(\d+)d )?(\d+):([0-5]\d):([0-5]\d(?:\.\d+)?)$/.exec(text);
  if (!parts) return undefined;
  const [days, hours, minutes, seconds] = parts.slice(1).map((part = "0") => Number(part));
  return ((days * 24 + hours) * 60 + minutes) * 60 + seconds;
}

/** The latest date, as yyyymmdd, and its start in seconds. `Date.UTC` is slow, and dates repeat. */
const latest = { date: 0, start: NaN };

function startOfDay(year: number, month: number, day: number): number {
  const date = (year * 100 + month) * 100 + day;
  if (date !== latest.date) {
    const start = Date.UTC(year, month - 1, day);
    latest.start = start < Date.UTC(year, month, 1) ? start / 1000 : NaN;
    latest.date = date;
  }
  return latest.start;
}

function isoSeconds(text: string): number | undefined {
  const year = 100 * twoDigits(text, 0) + twoDigits(text, 2);
  const start = startOfDay(year, twoDigits(text, 5), twoDigits(text, 8));
  if (Number.isNaN(start)) return undefined;
  let end = text[19] === "." ? 20 : 19;
  let microseconds = 0;
  for (let unit = 1e5; hasDigitAt(text, end); end++, unit /= 10) {
    microseconds += unit * (text.charCodeAt(end) - 48);
  }
  const hasOffset = end < text.length - 1;
  const offset = hasOffset ? 60 * twoDigits(text, end + 1) + twoDigits(text, text.length - 2) : 0;
  const minutes =
    60 * twoDigits(text, 11) + twoDigits(text, 14) + (text[end] === "-" ? offset : -offset);
  return ((start + 60 * minutes + twoDigits(text, 17)) * 1e6 + Math.round(microseconds)) / 1e6;
}

/** 1e11 seconds is past the year 5000, so a larger time is in milli-, micro- or nanoseconds. */
export function epochSeconds(time: number): number {
  if (time <= 1e11) return time;
  return time / (time > 1e17 ? 1e9 : time > 1e14 ? 1e6 : 1e3);
}

/** A cell as a time: NaN if it is missing, `undefined` if it is neither a number nor a date. */
export function cellToSeconds(cell: Cell): number | undefined {
  const number = cellToNumber(cell);
  return number === undefined ? parseTime(String(cell)) : epochSeconds(number);
}

/** Each row's time in seconds, or NaN where it has none. */
export function secondsIn(column: Column): Float64Array {
  if (column.kind === "numeric") return column.values.map((time) => cellToSeconds(time) ?? NaN);
  const seconds = column.categories.map(cellToSeconds);
  return Float64Array.from(column.codes, (code) => seconds[code] ?? NaN);
}
