// What the first lines of delimited text show: its delimiter, and where and whether it has a header.

import { namesForRow } from "../../layouts/headerless.js";
import { isMissing } from "../../table/cells.js";
import { parseTime } from "../../table/times.js";
import type { ReadOptions } from "../parser.js";
import { hexadecimal } from "../values.js";
import { isAlignedHeader, summaryLinesOf } from "./flow-tools.js";
import { isNumber } from "./numbers.js";
import { ALIGNED, delimiters, SPACES, splitSample } from "./splitter.js";

/** The shape of one delimited file. */
export interface Shape {
  readonly delimiter: string;
  /** How many rows stand above the header, or above the data if there is no header. */
  readonly titleRows: number;
  /** The header row, if the file has one. */
  readonly header?: readonly string[];
  /** The row of units or dashes under the header, if it has one. */
  readonly units?: readonly string[];
  /** The columns' names, which may be empty or repeated. */
  readonly names: readonly string[];
  /** The lines of the tool that wrote it that are no flows. */
  readonly summary?: RegExp;
  /** The sample's rows of data. */
  readonly rows: readonly (readonly string[])[];
}

/** How many rows a possible header is compared with. */
const ROWS_BELOW = 50;

/** How many lines the delimiters are tried on. */
const TRIAL_LINES = 100;

/** The commonest number of values above one, and how many rows have it. */
function usualWidth(rows: readonly string[][]): { width: number; count: number } {
  const counts = new Map<number, number>();
  for (const { length } of rows) if (length > 1) counts.set(length, (counts.get(length) ?? 0) + 1);
  const [width, count] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? [1, 0];
  return count > 1 || rows[0]?.length > 1 ? { width, count } : { width: 1, count: 0 };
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

/** Whether a line is a rule of dashes, or a spreadsheet's sums: `Total`, numbers and an empty cell. */
export function isDecoration(line: string): boolean {
  if (/^[\s|+]*:?---/.test(line)) return !/[^-+|:,;\s]/.test(line);
  const isTotal = /^"?(grand )?(totals?|sum):?"?(?=[,;\t|])[^a-z]*$/i.test(line);
  return isTotal && /[,;\t|]([,;\t|]|$)/.test(line);
}

/** Whether a row holds only dashes and units, such as `-`, `[ms]` or `bytes`. */
function isUnitsRow(row: readonly string[]): boolean {
  const unit =
    /^([-=+:#%]*|\[.*\]|\((?!empty).*\)|([mµun]?s|[kMG]?(B|bps)|sec(ond)?s?|bytes|packets|pkts|count)(\/s)?)$/i;
  return row.every((text) => unit.test(text));
}

/** What a value plainly is. Only words, and in rare files numbers or times, name columns. */
function kindOf(text = ""): "number" | "time" | "address" | "uid" | "gap" | "word" {
  if (isNumber(text) || hexadecimal.test(text) || /^[\d.]+ ?[KMGT]$/.test(text)) return "number";
  if (isMissing(text)) return "gap";
  if (parseTime(text) !== undefined || /^\d\d:\d\d:\d\d/.test(text)) return "time";
  if (/^(\d+\.){3}\d+|^[\da-f]*(:[\da-f]*){2,7}$/i.test(text)) return "address";
  // Zeek's ids of connections and files are 96 random bits in base 62.
  return /^[CF](?=.*\d[a-z]|.*[a-z][A-Z]{2})[\da-zA-Z]{14,18}$/.test(text) ? "uid" : "word";
}

/** Whether a column of a sample has more numbers than words. */
export function holdsNumbers(rows: Shape["rows"], column: number): boolean {
  const texts = rows.slice(0, ROWS_BELOW).map((row) => row[column]);
  return texts.filter(isNumber).length > texts.filter((text) => kindOf(text) === "word").length;
}

/** Whether a row in the middle of a text is all names: `known` ones, or distinct words. */
export function couldBeHeader(row: readonly string[], known?: ReadonlySet<string>): boolean {
  const isName = (text: string, at: number) =>
    text === ""
      ? at === 0
      : /^[\p{L}_@][^:"]*$/u.test(text) && !isMissing(text) && row.indexOf(text) === at;
  return row.every((text, at) => known?.has(text) || isName(text, at));
}

/** The delimiter and names of a line, if it could be a header of two columns or more. */
export function headerIn(line: string, known?: ReadonlySet<string>) {
  return delimiters
    .map((delimiter) => ({ delimiter, names: splitSample([line], delimiter, false)[0] ?? [] }))
    .find(({ names }) => names.length > 1 && couldBeHeader(names, known));
}

/** Whether the first row names the columns, judged against the rows below it. */
function isHeader(row: readonly string[], below: readonly string[][]): boolean {
  if (namesForRow(row)) return false;
  if (row.length > 2 && row.slice(0, 3).join() === "0,1,2") return true;
  const kinds = row.map((text) => kindOf(text));
  const standsOut = kinds.some((kind, column) => {
    if (kind === "gap" || kind === "number") return false;
    const others = below.map((other) => kindOf(other[column]));
    const unlike = others.filter((other) => other !== kind && other !== "word" && other !== "gap");
    // A uid may by chance look like a word.
    return unlike.length > others.length / 2 && !(unlike[0] === "uid" && row[column].length > 14);
  });
  if (standsOut) return true;
  const isValue = (text: string, column: number) => {
    const kind = kinds[column];
    if (kind === "uid") return kindOf(below[0]?.[column]) === kind;
    if (kind === "word")
      return /^(tcp|udp|icmp|S[0-3FH]|REJ|RST[OR]|OTH)$/.test(text) && below.length > 0;
    return kind !== "gap" || text === "-" || text === "(empty)";
  };
  if (row.some(isValue)) return false;
  // Among words alone, values come again further down, and names only in a repeated header.
  const rows = below.filter((other) => other.join() !== row.join());
  const repeated = row.filter((text, at) => text !== "" && rows.some((one) => one[at] === text));
  return repeated.length < Math.max(2, row.length / 2);
}

function findDelimiter(lines: readonly string[], mayWrap: boolean): string {
  if (lines.slice(0, 5).some(isAlignedHeader)) return ALIGNED;
  const tryOut = (delimiter: string) => {
    const rows = splitSample(lines, delimiter, mayWrap);
    return { delimiter, rows, numbers: numberShare(rows), ...usualWidth(rows) };
  };
  const [best] = delimiters
    .map(tryOut)
    .sort((a, b) => b.count - a.count || b.numbers - a.numbers || b.width - a.width);
  if (best.count > best.rows.length / 2) return best.delimiter;
  // Spaces also stand inside the values of a single column, so they must part numbers or addresses.
  const { rows, width, count } = tryOut(SPACES);
  const hasValues = rows.at(-1)?.some((text) => isNumber(text) || kindOf(text) === "address");
  const isTable = width > 2 ? rows[0].length > 1 || rows[0].some(isNumber) : rows[0]?.length === 2;
  return isTable && hasValues && count > Math.max(best.count, rows.length / 2)
    ? SPACES
    : best.delimiter;
}

/** Finds the shape of delimited text from its first lines, where the options leave it open. */
export function sniffShape(
  sample: readonly string[],
  options: ReadOptions,
  mayWrap: boolean,
): Shape {
  const summary = summaryLinesOf(sample);
  const flows = sample.filter((line) => !isDecoration(line) && !summary?.test(line));
  const lines = flows.length > 0 ? flows : sample;
  const shape = commonestShape(lines, options, mayWrap);
  if (shape.titleRows < 2) return { ...shape, summary };
  // What seems a title may be a short file with other columns, to which a longer one was joined.
  const title = lines.filter((line) => /\w/.test(line)).slice(0, shape.titleRows);
  const first = commonestShape(title, options, mayWrap);
  const isTable = first.rows.length > 0 && first.rows[0].length === first.names.length;
  const shared = first.header?.filter((name) => name !== "" && shape.names.includes(name)) ?? [];
  return { ...(isTable && shared.length > 1 ? first : shape), summary };
}

function commonestShape(lines: readonly string[], options: ReadOptions, mayWrap: boolean): Shape {
  const trial = lines.filter((line) => !/^(#|\W*$)/.test(line)).slice(0, TRIAL_LINES);
  const delimiter = options.delimiter ?? findDelimiter(trial.length > 1 ? trial : lines, mayWrap);
  const rows = splitSample(lines, delimiter, mayWrap);
  const { width } = usualWidth(rows);
  if (rows.length === 0) return { delimiter, titleRows: 0, names: [], rows };
  const untitled = rows.findIndex((row) => !isTitle(row, width));
  const first = Math.max(untitled, 0);
  const withHeaderAt = (at: number): Shape => {
    const [header, ...below] = rows.slice(at);
    // Where other rows are like it, it is a row of gaps or of values.
    const hasUnits = width > 1 && below.map(isUnitsRow).lastIndexOf(true) === 0 && below.length > 1;
    const units = hasUnits ? below.shift() : undefined;
    return { delimiter, titleRows: at, header, units, names: header, rows: below };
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
