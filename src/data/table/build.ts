import { InputError, showValue, showValues } from "../../internal/errors.js";
import { type Cell, type DataRecord, isCell, readField } from "./cells.js";
import { ColumnBuilder } from "./column-builder.js";
import { type Column, checkTableSize, createTable, type Table } from "./table.js";

/** Options of the functions that make a table. */
export interface TableOptions {
  /** Columns to read as categories even where their values look like numbers. */
  readonly categorical?: readonly string[];
}

/** Throws if `categorical` lists a column that is not among `names`. */
export function checkCategorical(categorical: readonly string[], names: readonly string[]): void {
  const unknown = categorical.find((name) => !names.includes(name));
  if (unknown === undefined) return;
  throw new InputError(
    `categorical: there is no column ${showValue(unknown)}. There are ${showValues(names)}`,
  );
}

function buildColumn(name: string, cells: ArrayLike<Cell>, isCategorical: boolean): Column {
  if (cells instanceof Float64Array && !isCategorical) return { kind: "numeric", values: cells };
  let row = 0;
  const place = () => `row ${row + 1}`;
  const builder = new ColumnBuilder(name, isCategorical ? "categorical" : undefined, place);
  for (; row < cells.length; row++) {
    if (!isCell(cells[row])) {
      throw new InputError(
        `Column ${showValue(name)}, ${place()}: expected a number, text, a Boolean or null, but found ${showValue(cells[row])}`,
      );
    }
    builder.add(cells[row]);
  }
  return builder.finish();
}

/**
 * Makes a table from arrays of equal length. Numbers, and texts that spell them, make a numeric
 * column; words and Booleans make a categorical one. A `Float64Array` is used without a copy.
 *
 * @example
 * tableFromColumns({ service: ["http", "dns"], bytes: [540, null] });
 */
export function tableFromColumns(
  columns: Readonly<Record<string, ArrayLike<Cell>>>,
  { categorical = [] }: TableOptions = {},
): Table {
  if (typeof columns !== "object" || columns === null || Array.isArray(columns)) {
    throw new InputError(`Expected an object of columns, but found ${showValue(columns)}`);
  }
  const names = Object.keys(columns);
  checkCategorical(categorical, names);
  const built = names.map((name) => {
    const cells = columns[name];
    if (!Array.isArray(cells) && !ArrayBuffer.isView(cells)) {
      throw new InputError(`Column ${showValue(name)} is ${showValue(cells)}, not an array`);
    }
    checkTableSize(cells.length, names.length);
    return buildColumn(name, cells, categorical.includes(name));
  });
  return createTable(names, built);
}

/**
 * Makes a table from records that all have the same keys, typed as in {@link tableFromColumns}.
 *
 * @example
 * tableFromRecords([{ service: "http", bytes: 540 }, { service: "dns", bytes: null }]);
 */
export function tableFromRecords(records: readonly DataRecord[], options?: TableOptions): Table {
  if (!Array.isArray(records)) {
    throw new InputError(`Expected an array of records, but found ${showValue(records)}`);
  }
  const columns = new Map<string, Cell[]>();
  for (const record of records) {
    for (const name in record) if (!columns.has(name)) columns.set(name, []);
    checkTableSize(records.length, columns.size);
  }
  const entries = [...columns];
  records.forEach((record, row) => {
    const subject = `Record ${row + 1}`;
    for (const [name, cells] of entries) cells.push(readField(record, name, subject));
  });
  return tableFromColumns(Object.fromEntries(entries), options);
}
