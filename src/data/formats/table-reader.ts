import * as z from "zod/mini";
import { InputError, showValue } from "../../internal/errors.js";
import { limits } from "../../internal/limits.js";
import { parseWith } from "../../internal/schemas.js";
import { checkCategorical, tableFromColumns } from "../table/build.js";
import { ColumnBuilder } from "../table/column-builder.js";
import {
  type Column,
  cellAt,
  checkTableSize,
  createTable,
  getColumn,
  type Table,
} from "../table/table.js";
import type { Field, LineParser, ReadOptions, Row } from "./parser.js";
import { PlainRows } from "./plain-rows.js";
import { type ReadCounts, RowReader, readOptionsShape } from "./row-reader.js";

/** Builds a table from text that comes in chunks. */
export interface TableReader {
  /** Reads the next chunk, which may be cut anywhere. The first bad line throws. */
  write(chunk: string): void;
  /** Reads what is left, and returns the table. */
  end(): Table;
  readonly counts: ReadCounts;
}

/** `PlainRows` is quick once the columns' kinds are known, which takes this many rows. */
const SHORT_TEXT = 501;

/** Adds the column `label` to EVE's flows: the signature of a flow's alert, or `normal`. */
function labelByAlerts(table: Table, { alerts }: LineParser): Table {
  const names = table.columnNames;
  if (!alerts?.size || !names.includes("flow.alerted") || names.includes("label")) return table;
  const [ids, alerted] = ["flow_id", "flow.alerted"].map((name) => getColumn(table, name));
  const label = Array.from({ length: table.rowCount }, (_, row) => {
    // A flow whose alert is in another file is neither normal nor of a known class.
    const otherwise = cellAt(alerted, row) === "true" ? null : "normal";
    return alerts.get(Number(cellAt(ids, row) ?? NaN))?.signature ?? otherwise;
  });
  const { columns } = tableFromColumns({ label }, { categorical: ["label"] });
  return createTable([...names, "label"], [...table.columns, ...columns]);
}

function checkRoom(rows: number, columns: number): void {
  checkTableSize(rows, columns);
  if (rows * columns <= limits.cells) return;
  throw new InputError(`A table may have at most ${limits.cells} cells`);
}

/** Collects rows in columns. */
class TableBuilder extends RowReader {
  private readonly byName = new Map<string, ColumnBuilder>();
  private fields: readonly Field[] = [];
  /** The builder of each of `fields`. */
  private builders: ColumnBuilder[] = [];
  private plain?: PlainRows;
  private readonly categorical = this.options.categorical ?? [];
  private readonly place = () => `row ${this.rows + 1} (line ${this.line})`;

  constructor(options: ReadOptions, subject: string) {
    super(parseWith(z.strictObject(readOptionsShape()), options, subject), false);
  }

  protected override readonly dropRows = () => {
    this.byName.clear();
    this.fields = [];
    this.skipped += this.rows;
    this.rows = 0;
  };

  protected addRow(cells: Row, fields: readonly Field[]): void {
    this.plain?.flush();
    checkRoom(this.rows + 1, fields.length);
    if (fields !== this.fields) this.adopt(fields);
    const { builders } = this;
    for (let column = 0; column < builders.length; column++) {
      builders[column].add(cells[column] ?? null);
    }
  }

  protected override addLines(text: string, start: number): number {
    const syntax = this.parser.plainSyntax?.();
    const isWorthIt = this.rows >= SHORT_TEXT && text.length <= limits.lineLength;
    if (!isWorthIt || syntax?.fields !== this.fields) return start;
    this.plain ??= new PlainRows(syntax, this.builders, this);
    const end = this.plain.add(text, start);
    checkRoom(this.rows, this.fields.length);
    return end;
  }

  finish(): Table {
    this.end();
    this.plain?.flush();
    if (this.rows === 0) this.adopt(this.parser.fields);
    if (this.byName.size === 0) throw new InputError("The text holds no table: it is empty");
    for (const name of this.options.optional ?? []) {
      if (!this.byName.has(name)) this.addColumn({ name });
    }
    const columns = Array.from(this.byName.values(), (builder) => builder.finish());
    const table = labelByAlerts(createTable([...this.byName.keys()], columns), this.parser);
    checkCategorical(this.categorical, table.columnNames);
    return table;
  }

  /** Columns may be added or reordered on the way. Losing one means that another log has begun. */
  private adopt(fields: readonly Field[]): void {
    this.fields = fields;
    this.plain = undefined;
    this.builders = fields.map((field) => this.byName.get(field.name) ?? this.addColumn(field));
    if (this.byName.size === fields.length) return;
    const lost = [...this.byName.keys()].find((name) => !fields.some((one) => one.name === name));
    throw new InputError(
      `The columns change at ${this.place()}, which lacks ${showValue(lost)}. Read each kind of log on its own`,
    );
  }

  private addColumn({ name, type, isQuoted }: Field): ColumnBuilder {
    const isText = type === "text" || type === "boolean" || this.categorical.includes(name);
    const kind: Column["kind"] | undefined = isText ? "categorical" : type && "numeric";
    const builder = new ColumnBuilder(name, kind, this.place, isQuoted);
    for (let row = 0; row < this.rows; row++) builder.add(null);
    this.byName.set(name, builder);
    return builder;
  }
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
  const builder = new TableBuilder(options, "createTableReader");
  return {
    write: (chunk) => builder.write(chunk),
    end: () => builder.finish(),
    get counts() {
      return builder.counts;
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
  const builder = new TableBuilder(options, "parseTable");
  builder.write(text);
  return builder.finish();
}
