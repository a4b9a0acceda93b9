// CSV, TSV and their relatives, as people and spreadsheets write them.

import { nameKey } from "../layouts/layout.js";
import { recognizeLayout } from "../layouts/layouts.js";
import type { Cell } from "../table/cells.js";
import { type DecimalMark, NumberSpelling, provenMark } from "./decimal-mark.js";
import type { ReadOptions } from "./options.js";
import {
  checkWidth,
  type Field,
  hasJoinedLabels,
  type LineParser,
  splitJoinedLabels,
  uniqueNames,
} from "./parser.js";
import { RowSplitter } from "./row-splitter.js";
import { type Shape, sniffShape } from "./sniff.js";
import { foreignSpelling, readTyped, readUntyped } from "./values.js";

/** A row's width without the empty values at its end. */
function usedWidth(row: readonly string[]): number {
  let width = row.length;
  while (row[width - 1] === "") width--;
  return width;
}

function fieldsOf(shape: Shape): Field[] {
  const given = [...shape.names];
  if (hasJoinedLabels(shape.names)) splitJoinedLabels(given);
  // A delimiter at the end of every line makes no column.
  const used = shape.rows.reduce((most, row) => Math.max(most, usedWidth(row)), usedWidth(given));
  given.length = Math.min(given.length, used);
  const names = uniqueNames(given);
  const types = Object.entries(recognizeLayout(names)?.types ?? {});
  const typeOf = new Map(types.map(([name, type]) => [nameKey(name), type]));
  return names.map((name) => ({ name, type: typeOf.get(nameKey(name)) }));
}

function firstProvenMark({ rows }: Shape, columns: readonly number[]): DecimalMark | undefined {
  for (const row of rows) {
    for (const column of columns) {
      const mark = provenMark(row[column] ?? "");
      if (mark) return mark;
    }
  }
  return undefined;
}

/** Reads delimited text. It learns the shape from `sample`, whose lines must then be parsed too. */
export class DelimitedParser implements LineParser {
  readonly fields: readonly Field[];
  skipped = 0;
  private readonly header?: readonly string[];
  private readonly hasJoinedLabels: boolean;
  private readonly splitter: RowSplitter;
  private readonly numbers: NumberSpelling;
  /** The columns that may hold numbers. */
  private readonly numberColumns: readonly number[];
  private readonly typedColumns: readonly number[];
  private titleRows: number;

  constructor(sample: readonly string[], options: ReadOptions, mayWrap: boolean) {
    const shape = sniffShape(sample, options, mayWrap);
    this.fields = fieldsOf(shape);
    this.header = shape.header;
    this.hasJoinedLabels = hasJoinedLabels(shape.names);
    this.titleRows = shape.titleRows;
    this.splitter = new RowSplitter(shape.delimiter, mayWrap);
    this.numberColumns = this.fields.flatMap(({ name, type }, column) =>
      type === "text" || options.categorical?.includes(name) ? [] : [column],
    );
    this.typedColumns = this.fields.flatMap(({ type }, column) => (type ? [column] : []));
    const proven = firstProvenMark(shape, this.numberColumns);
    this.numbers = new NumberSpelling(options.decimal, proven, shape.delimiter);
  }

  parse(line: string): Cell[] | undefined {
    const { fields, numbers } = this;
    const texts = this.splitter.split(line);
    if (texts === undefined) return undefined;
    if (this.titleRows-- > 0 || (texts.length < fields.length && texts[0][0] === "#")) {
      this.skipped++;
      return undefined;
    }
    if (this.isHeader(texts)) return undefined;
    if (this.hasJoinedLabels) splitJoinedLabels(texts);
    if (texts.length > fields.length) texts.length = Math.max(fields.length, usedWidth(texts));
    checkWidth(texts, fields);
    if (numbers.concerns(line)) {
      for (const column of this.numberColumns) {
        texts[column] = numbers.respell(texts[column], fields[column].name);
      }
    }
    const cells: Cell[] = foreignSpelling.test(line) ? texts.map(readUntyped) : texts;
    for (const column of this.typedColumns) {
      cells[column] = readTyped(fields[column], cells[column]);
    }
    return cells;
  }

  end(): void {
    this.splitter.end();
  }

  private isHeader(texts: readonly string[]): boolean {
    const { header } = this;
    if (header === undefined || texts[0] !== header[0]) return false;
    return texts.length === header.length && header.every((name, at) => name === texts[at]);
  }
}
