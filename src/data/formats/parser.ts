// What the parsers of all formats have in common.

import { InputError } from "../../internal/errors.js";
import type { FieldType } from "../layouts/layout.js";
import type { TableOptions } from "../table/build.js";
import type { Cell } from "../table/cells.js";
import { checkTableSize } from "../table/table.js";

/** The character before a number's decimals. The other one may group its thousands. */
export type DecimalMark = "." | ",";

/** `"delimited"` is CSV and TSV, `"zeek"` Zeek's TSV, and `"json"` any JSON lines. */
export type TextFormat = "delimited" | "arff" | "zeek" | "json";

/** Options of the functions that read text. What is left out is found from the text. */
export interface ReadOptions extends TableOptions {
  readonly format?: TextFormat;
  /** What separates the values of delimited text. Commas, tabs, semicolons, `|` and spaces are found. */
  readonly delimiter?: string;
  /** Whether delimited text has a header, or the names for text that has none. */
  readonly header?: boolean | readonly string[];
  /** The decimal mark of delimited text. The other mark then groups thousands. */
  readonly decimal?: DecimalMark;
  /** Fields that lines may leave out, even all of them. They read as `null`. */
  readonly optional?: readonly string[];
}

/** One column of a file. Without a type, its values decide. */
export interface Field {
  readonly name: string;
  readonly type?: FieldType;
  /** Whether the format tells texts from numbers, as JSON does, so that `"003"` is no 3. */
  readonly isQuoted?: boolean;
}

/** A row's cells. `undefined` stands for a field that a line lacks without saying that it is unset. */
export type Row = (Cell | undefined)[];

/** A line's row. Comments and other events are `"skipped"`; headers and empty lines give nothing. */
export type Parsed = Row | "skipped" | undefined;

/** Lines that are nothing but values between single delimiters. Characters are given as codes. */
export interface PlainSyntax {
  readonly fields: readonly Field[];
  readonly delimiter: number;
  /** The decimal mark, or −1 while it is unknown. */
  readonly point: number;
  readonly hasQuotes: boolean;
  /** The cell that a trimmed value stands for. */
  read(column: number, text: string): Cell;
  /** Whether a line must go to the parser after all. */
  isSpecial?(line: string): boolean;
  /** Whether any line may be special, and not only one with a text that no row has had. */
  readonly isOfTool?: boolean;
}

/** Turns the lines of one format into rows. It does not know whether they make a table or a stream. */
export interface LineParser {
  readonly format: TextFormat;
  /** The columns of the latest row. When they change, this is a new array. */
  readonly fields: readonly Field[];
  /** A bad line throws an `InputError`, and the next may follow. */
  parse(line: string): Parsed;
  /** How the next rows are written, if a table may read them without `parse`. */
  plainSyntax?(): PlainSyntax | undefined;
  /** The most severe alert of each `flow_id`, in a table's log that has alerts. */
  readonly alerts?: ReadonlyMap<number, { readonly signature: string }>;
  /** Throws if the text may not end here. */
  end?(): void;
}

/**
 * The header that rows are read by. In a stream, what looks like a new header may be a damaged line,
 * so the old one stays in reserve until either is two rows ahead of the other.
 */
export class Headers<Header> {
  private previous?: Header;
  /** The rows that fitted the current header, less those that fitted only the previous one. */
  private lead = 0;

  constructor(
    public current: Header,
    private readonly isStream: boolean,
  ) {}

  announce(header: Header): void {
    if (this.isStream && (this.previous === undefined || this.lead > 0)) {
      this.previous = this.current;
    }
    this.current = header;
    this.lead = 0;
  }

  /** The header for the next row. */
  choose(fits: (header: Header) => boolean): Header {
    const { current, previous } = this;
    if (previous === undefined) return current;
    const chosen = [current, previous].find(fits);
    if (chosen === undefined) return current;
    this.lead += chosen === current ? 1 : -1;
    if (Math.abs(this.lead) === 2) [this.current, this.previous] = [chosen, undefined];
    return chosen;
  }
}

/** Throws unless a row has one value for each column. */
export function checkWidth(row: readonly unknown[], fields: readonly Field[]): void {
  if (row.length === fields.length) return;
  throw new InputError(`expected ${fields.length} values, but found ${row.length}`);
}

/** Names for columns: an empty one becomes `column_3`, and a repeated one `name.1`, as in pandas. */
export function uniqueNames(header: readonly string[]): string[] {
  checkTableSize(0, header.length);
  const taken = new Set(header);
  const repeats = new Map<string, number>();
  return header.map((text, index) => {
    const base = text === "" ? `column_${index + 1}` : text;
    let repeat = repeats.get(base) ?? 0;
    let name = base;
    if (repeats.has(base) || (text === "" && taken.has(base))) {
      while (taken.has(name)) name = `${base}.${++repeat}`;
    }
    repeats.set(base, repeat);
    taken.add(name);
    return name;
  });
}

/** Whether a header ends as IoT-23's does, in `tunnel_parents   label   detailed-label`. */
export function hasJoinedLabels(header: readonly string[]): boolean {
  return /^tunnel_parents +label|\S {2,}label\b/.test(header.at(-1) ?? "");
}

/** Splits a row's last value where IoT-23 has joined its labels to it with spaces. */
export function splitJoinedLabels(row: string[]): void {
  const last = (row.pop() ?? "").trim();
  for (const part of last.split(last.includes("  ") ? / {2,}/ : " ")) row.push(part);
}
