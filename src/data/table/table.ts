import { InputError, nearestHint, showValue, showValues } from "../../internal/errors.js";
import { limits } from "../../internal/limits.js";
import { gather } from "../../internal/vectors.js";

/** A column of numbers. NaN is a missing value. */
export interface NumericColumn {
  readonly kind: "numeric";
  readonly values: Float64Array;
}

/** A column of texts, each stored once. A code indexes `categories`, and −1 is a missing value. */
export interface CategoricalColumn {
  readonly kind: "categorical";
  readonly codes: Int32Array;
  readonly categories: readonly string[];
}

/** One column of a table. */
export type Column = (NumericColumn | CategoricalColumn) & {
  /** Set by `concatTables` on a column that shows only which table a row came from. */
  readonly tellsTablesApart?: boolean;
  /** Set by `labelRows` on its labels: any but "normal" is an attack, whatever it is called. */
  readonly namesAttacks?: boolean;
};

/** Named columns of equal length. Tables are plain data, share their arrays and are never changed. */
export interface Table {
  readonly rowCount: number;
  readonly columnNames: readonly string[];
  readonly columns: readonly Column[];
}

/** The array that holds a column's rows. */
export function storageOf(column: Column): Float64Array | Int32Array {
  return column.kind === "numeric" ? column.values : column.codes;
}

/** Throws if a table of this shape would pass the {@link limits}. */
export function checkTableSize(rows: number, columns: number): void {
  if (rows > limits.rows) throw new InputError(`A table may have at most ${limits.rows} rows`);
  if (columns > limits.columns) {
    throw new InputError(`A table may have at most ${limits.columns} columns, not ${columns}`);
  }
}

/** Throws unless `table` is one, since records and datasets are easily passed in its place. */
export function checkTable(table: Table): void {
  if (Array.isArray(table?.columns)) return;
  throw new InputError(
    `Expected a table but found ${showValue(table)}: use tableFromRecords for records, and .table of a dataset`,
  );
}

/** Makes a table of ready columns, without copying them. */
export function createTable(columnNames: readonly string[], columns: readonly Column[]): Table {
  const rowCount = columns.length > 0 ? storageOf(columns[0]).length : 0;
  checkTableSize(rowCount, columns.length);
  const seen = new Set<string>();
  columnNames.forEach((name, index) => {
    if (seen.has(name)) throw new InputError(`Two columns are named ${showValue(name)}`);
    seen.add(name);
    const { length } = storageOf(columns[index]);
    if (length !== rowCount) {
      throw new InputError(
        `Column ${showValue(name)} has ${length} rows, but ${showValue(columnNames[0])} has ${rowCount}`,
      );
    }
  });
  return { rowCount, columnNames, columns };
}

/** The column of that name. If there is none, the error lists the columns that there are. */
export function getColumn(table: Table, name: string): Column {
  const index = table.columnNames.indexOf(name);
  if (index >= 0) return table.columns[index];
  throw new InputError(
    `The table has no column ${showValue(name)}.${nearestHint(String(name), table.columnNames)} It has ${showValues(table.columnNames)}`,
  );
}

/** The named columns, in that order, without a copy. */
export function selectColumns(table: Table, names: readonly string[]): Table {
  const columns = names.map((name) => getColumn(table, name));
  return { rowCount: table.rowCount, columnNames: names, columns };
}

function checkRow({ rowCount }: Table, row: number): void {
  if (row >>> 0 === row && row < rowCount) return;
  throw new InputError(`A table of ${rowCount} rows has no row index ${row}`);
}

/** A copy of the given rows, counted from 0, in that order. */
export function selectRows(table: Table, rows: ArrayLike<number>): Table {
  for (let index = 0; index < rows.length; index++) checkRow(table, rows[index]);
  const columns = table.columns.map(
    (column): Column =>
      column.kind === "numeric"
        ? { ...column, values: gather(column.values, rows, new Float64Array(rows.length)) }
        : { ...column, codes: gather(column.codes, rows, new Int32Array(rows.length)) },
  );
  return { ...table, rowCount: rows.length, columns };
}

/** One cell, or `null` where it is missing. */
export function cellAt(column: Column, row: number): number | string | null {
  if (column.kind === "categorical") return column.categories[column.codes[row]] ?? null;
  return Number.isNaN(column.values[row]) ? null : column.values[row];
}

/** One row, counted from 0, as a record for `detect`. */
export function recordAt(table: Table, row: number): Record<string, number | string | null> {
  checkRow(table, row);
  return Object.fromEntries(
    table.columnNames.map((name, index) => [name, cellAt(table.columns[index], row)]),
  );
}
