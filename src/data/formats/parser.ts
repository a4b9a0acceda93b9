// What the parsers of all formats have in common.

import { InputError } from "../../internal/errors.js";
import type { FieldType } from "../layouts/layout.js";
import type { Cell } from "../table/cells.js";
import { checkTableSize } from "../table/table.js";

/** One column of a file. Without a type, its values decide. */
export interface Field {
  readonly name: string;
  readonly type?: FieldType;
}

/** Turns the lines of one format into rows. It does not know whether they make a table or a stream. */
export interface LineParser {
  /** The columns of the latest row. When they change, this is a new array. */
  readonly fields: readonly Field[];
  /** How many lines held something that is neither a row nor a header, such as another event. */
  readonly skipped: number;
  /** A line's row, if it completes one. A bad line throws an `InputError` and the next may follow. */
  parse(line: string): Cell[] | undefined;
  /** Throws if the text may not end here. */
  end?(): void;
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
