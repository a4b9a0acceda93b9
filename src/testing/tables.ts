import fc from "fast-check";
import { type Column, cellAt, checkTable, createTable, type Table } from "../data/table/table.js";
import { checkOptions, InputError } from "../internal/errors.js";

/** How many rows an arbitrary table has. */
export interface TableSize {
  /** Default 1. */
  readonly minRows?: number;
  /** Default 8, or `minRows` if that is more. */
  readonly maxRows?: number;
}

type Value = number | string | null;

function valueArbitrary(kind: Column["kind"]): fc.Arbitrary<Value> {
  return kind === "numeric"
    ? fc.oneof(fc.nat(1000), fc.double(), fc.constantFrom(null, Infinity, -Infinity, -1, 0.5))
    : fc.oneof(fc.constantFrom("a", "b", "__proto__", null), fc.string({ minLength: 1 }));
}

function columnOf(kind: Column["kind"], values: readonly Value[]): Column {
  if (kind === "numeric") {
    return { kind, values: Float64Array.from(values, (value) => Number(value ?? NaN)) };
  }
  const categories = [...new Set(values.filter((value) => typeof value === "string"))];
  const codes = Int32Array.from(values, (value) => (categories as Value[]).indexOf(value));
  return { kind, codes, categories };
}

function tablesOf(
  names: readonly string[],
  kinds: readonly Column["kind"][],
  row: fc.Arbitrary<Value[]>,
  size: TableSize,
): fc.Arbitrary<Table> {
  checkOptions("An arbitrary of tables", size, ["minRows", "maxRows"]);
  const { minRows = 1, maxRows = Math.max(minRows, 8) } = size;
  return fc.array(row, { minLength: minRows, maxLength: maxRows, size: "max" }).map((rows) => {
    const valuesAt = (column: number) => rows.map((values) => values[column]);
    const columns = kinds.map((kind, column) => columnOf(kind, valuesAt(column)));
    return { ...createTable(names, columns), rowCount: rows.length };
  });
}

/**
 * Tables with the given columns. They hold missing values, infinities and odd categories.
 *
 * @example
 * tableArbitrary({ bytes: "numeric", service: "categorical" }, { maxRows: 50 });
 */
export function tableArbitrary(
  columns: Readonly<Record<string, Column["kind"]>>,
  size: TableSize = {},
): fc.Arbitrary<Table> {
  const kinds = Object.values(columns);
  return tablesOf(Object.keys(columns), kinds, fc.tuple(...kinds.map(valueArbitrary)), size);
}

/**
 * Tables of a sample's rows, with some cells replaced by values like those of
 * {@link tableArbitrary}. They shrink towards the sample's own rows.
 */
export function tableLikeArbitrary(sample: Table, size: TableSize = {}): fc.Arbitrary<Table> {
  checkTable(sample);
  if (sample.rowCount === 0) throw new InputError("The sample table has no rows");
  const kinds = sample.columns.map(({ kind }) => kind);
  const edit = fc.record({
    column: fc.nat(Math.max(kinds.length - 1, 0)),
    numeric: valueArbitrary("numeric"),
    categorical: valueArbitrary("categorical"),
  });
  const edits = fc.array(edit, { maxLength: Math.min(kinds.length, 6) });
  const row = fc.tuple(fc.nat(sample.rowCount - 1), edits).map(([source, changes]) => {
    const values = sample.columns.map((column) => cellAt(column, source));
    for (const change of changes) values[change.column] = change[kinds[change.column]];
    return values;
  });
  return tablesOf(sample.columnNames, kinds, row, size);
}
