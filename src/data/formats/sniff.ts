// What the first lines of delimited text show: its delimiter, and where and whether it has a header.

import { InputError } from "../../internal/errors.js";
import { namesForRow } from "../layouts/headerless.js";
import { parseNumber } from "../table/cells.js";
import { provenMark } from "./decimal-mark.js";
import type { ReadOptions } from "./options.js";
import { RowSplitter } from "./row-splitter.js";

/** The shape of one delimited file. */
export interface Shape {
  readonly delimiter: string;
  /** How many rows stand above the header, or above the data if there is no header. */
  readonly titleRows: number;
  /** The header row, if the file has one. */
  readonly header?: readonly string[];
  /** The columns' names, which may be empty or repeated. */
  readonly names: readonly string[];
  /** The sample's rows of data. */
  readonly rows: readonly (readonly string[])[];
}

/** In a tie the earlier wins, since a comma is the likeliest to stand inside values. */
const delimiters = ["\t", ";", "|", ","];

/** How many rows a possible header is compared with. */
const ROWS_BELOW = 50;

function splitSample(lines: readonly string[], delimiter: string, mayWrap: boolean): string[][] {
  let splitter = new RowSplitter(delimiter, mayWrap);
  return lines.flatMap((line) => {
    try {
      const row = splitter.split(line);
      return row ? [row] : [];
    } catch (error) {
      // The line is reported when it is read in earnest.
      if (!(error instanceof InputError)) throw error;
      splitter = new RowSplitter(delimiter, mayWrap);
      return [];
    }
  });
}

/** The commonest number of values above one, and how many rows have it. */
function usualWidth(rows: readonly string[][]): { width: number; count: number } {
  const counts = new Map<number, number>();
  for (const { length } of rows) if (length > 1) counts.set(length, (counts.get(length) ?? 0) + 1);
  const [width, count] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? [1, 0];
  return count > 1 || rows[0]?.length > 1 ? { width, count } : { width: 1, count: 0 };
}

function isNumber(text = ""): boolean {
  const number = parseNumber(text);
  if (number !== undefined) return !Number.isNaN(number);
  return provenMark(text) !== undefined || /^\d+,\d+$/.test(text);
}

/** The share of numbers among the last row's values. A wrong delimiter tends to spoil some. */
function numberShare(rows: readonly string[][]): number {
  const row = rows.at(-1) ?? [""];
  return row.filter(isNumber).length / row.length;
}

function filled(row: readonly string[]): number {
  return row.filter((text) => text !== "").length;
}

/** A spreadsheet pads a title with empty cells. An index column leaves the first cell empty. */
function isTitle(row: readonly string[], width: number): boolean {
  if (row.length !== width || row[0].startsWith("# ")) return true;
  return row[0] !== "" && filled(row) <= width / 2 && !isNumber(row[0]);
}

/** A header has no numbers, or has a word above a column of them, or counts its columns from 0. */
function isHeader(row: readonly string[], below: readonly string[][]): boolean {
  if (namesForRow(row)) return false;
  if (!row.some(isNumber) || (row.length > 2 && row.slice(0, 3).join() === "0,1,2")) return true;
  return row.some(
    (text, column) =>
      parseNumber(text) === undefined &&
      !isNumber(text) &&
      below.filter((other) => isNumber(other[column])).length > below.length / 2,
  );
}

/** Finds the shape of delimited text from its first lines, where the options leave it open. */
export function sniffShape(
  lines: readonly string[],
  options: ReadOptions,
  mayWrap: boolean,
): Shape {
  const [{ delimiter, rows, width }] = (options.delimiter ? [options.delimiter] : delimiters)
    .map((delimiter) => {
      const rows = splitSample(lines, delimiter, mayWrap);
      return { delimiter, rows, numbers: numberShare(rows), ...usualWidth(rows) };
    })
    .sort((a, b) => b.count - a.count || b.numbers - a.numbers || b.width - a.width);
  if (rows.length === 0) return { delimiter, titleRows: 0, names: [], rows };
  const first = Math.max(
    rows.findIndex((row) => !isTitle(row, width)),
    0,
  );
  const withHeaderAt = (at: number): Shape => {
    const header = rows[at];
    return { delimiter, titleRows: at, header, names: header, rows: rows.slice(at + 1) };
  };
  const { header } = options;
  if (
    header === true ||
    (header === undefined && isHeader(rows[first], rows.slice(first + 1, first + 1 + ROWS_BELOW)))
  ) {
    return withHeaderAt(first);
  }
  const known = namesForRow(rows[first]);
  // Words right above the data are its header. If they do not fit, an error beats a guess.
  const above = rows[first - 1];
  const isComment = above?.[0].startsWith("#") && above.length !== width;
  if (header === undefined && !known && above && !above.some(isNumber) && !isComment) {
    return withHeaderAt(first - 1);
  }
  // Without a header, a row with a number in it is a damaged row and no title.
  const titleRows = rows.findIndex((row, at) => at === first || row.some(isNumber));
  const names = typeof header === "object" ? header : (known ?? rows[first].map(() => ""));
  return { delimiter, titleRows, names, rows: rows.slice(first) };
}

/** Whether the first two lines are already enough to go by: a full header, and a row with a number. */
export function startsPlainly(lines: readonly string[], options: ReadOptions): boolean {
  const { titleRows, header, names, rows } = sniffShape(lines, options, false);
  const isNamed = names.length > 1 && filled(names) === names.length;
  const fits = rows.length > 0 && rows.every(({ length }) => length === names.length);
  return titleRows === 0 && isNamed && fits && (!header || rows[0].some(isNumber));
}
