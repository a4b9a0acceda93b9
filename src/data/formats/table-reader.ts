import * as z from "zod/mini";
import { InputError, showValue } from "../../internal/errors.js";
import { limits } from "../../internal/limits.js";
import { parseWith } from "../../internal/schemas.js";
import { checkCategorical } from "../table/build.js";
import type { Cell } from "../table/cells.js";
import { ColumnBuilder } from "../table/column-builder.js";
import { type Column, checkTableSize, createTable, type Table } from "../table/table.js";
import { type ReadOptions, readOptionsShape } from "./options.js";
import type { Field } from "./parser.js";
import { type ReadCounts, RowReader, type RowSink } from "./row-reader.js";

/** Builds a table from text that comes in chunks. */
export interface TableReader {
  /** Reads the next chunk, which may be cut anywhere. The first bad line throws. */
  write(chunk: string): void;
  /** Reads what is left, and returns the table. */
  end(): Table;
  readonly counts: ReadCounts;
}

class TableSink implements RowSink {
  readonly isStream = false;
  readonly reader: RowReader;
  private readonly byName = new Map<string, ColumnBuilder>();
  private fields: readonly Field[] = [];
  /** The builder of each of `fields`. */
  private builders: ColumnBuilder[] = [];
  private readonly categorical: readonly string[];
  private readonly place = () => `row ${this.reader.rows + 1} (line ${this.reader.line})`;

  constructor(options: ReadOptions) {
    this.reader = new RowReader(options, this);
    this.categorical = options.categorical ?? [];
  }

  row(cells: Cell[], fields: readonly Field[]): void {
    const rows = this.reader.rows + 1;
    checkTableSize(rows, fields.length);
    if (rows * fields.length > limits.cells) {
      throw new InputError(`A table may have at most ${limits.cells} cells`);
    }
    if (fields !== this.fields) this.adopt(fields);
    const { builders } = this;
    for (let column = 0; column < builders.length; column++) builders[column].add(cells[column]);
  }

  end(): Table {
    const fields = this.reader.end();
    if (this.reader.rows === 0) this.adopt(fields);
    const names = [...this.byName.keys()];
    if (names.length === 0) throw new InputError("The text holds no table: it is empty");
    checkCategorical(this.categorical, names);
    return createTable(
      names,
      Array.from(this.byName.values(), (builder) => builder.finish()),
    );
  }

  /** Columns may be added or reordered on the way. Losing one means that another log has begun. */
  private adopt(fields: readonly Field[]): void {
    this.fields = fields;
    this.builders = fields.map((field) => this.byName.get(field.name) ?? this.addColumn(field));
    if (this.byName.size === fields.length) return;
    const lost = [...this.byName.keys()].find((name) => !fields.some((one) => one.name === name));
    throw new InputError(
      `The columns change at ${this.place()}, which lacks ${showValue(lost)}. Read each kind of log on its own`,
    );
  }

  private addColumn({ name, type }: Field): ColumnBuilder {
    const isText = type === "text" || type === "boolean" || this.categorical.includes(name);
    const kind: Column["kind"] | undefined = isText ? "categorical" : type && "numeric";
    const builder = new ColumnBuilder(name, kind, this.place);
    for (let row = 0; row < this.reader.rows; row++) builder.add(null);
    this.byName.set(name, builder);
    return builder;
  }
}

function openTable(options: ReadOptions, subject: string): TableSink {
  return new TableSink(parseWith(z.strictObject(readOptionsShape()), options, subject));
}

/**
 * Reads a table in chunks, for files too large to be one string. It keeps the columns and none of
 * the text, and gives the table that {@link parseTable} would.
 *
 * @example
 * const reader = createTableReader();
 * for await (const chunk of createReadStream("conn.log", "utf8")) reader.write(chunk);
 * const table = reader.end();
 */
export function createTableReader(options: ReadOptions = {}): TableReader {
  const sink = openTable(options, "createTableReader");
  return {
    write: (chunk) => sink.reader.write(chunk),
    end: () => sink.end(),
    get counts() {
      return sink.reader.counts;
    },
  };
}

/**
 * Reads CSV, TSV, ARFF, a Zeek log or JSON lines into a table. The format is found from the text.
 * Whatever is damaged or ambiguous gets an error with its line and column.
 *
 * @example
 * parseTable("service,bytes\nhttp,540\ndns,?");
 */
export function parseTable(text: string, options: ReadOptions = {}): Table {
  const sink = openTable(options, "parseTable");
  sink.reader.write(text);
  return sink.end();
}
