import { InputError, showValue } from "../../internal/errors.js";
import {
  type Cell,
  cellToCategory,
  cellToNumber,
  type DataRecord,
  isMissing,
  parseNumber,
  readField,
} from "../table/cells.js";
import { cellAt, checkTable, getColumn, type Table } from "../table/table.js";
import type { CategoricalFeature, Feature, NumericFeature } from "./features.js";

/** Writes the encoded values of `count` rows, from row `start`, to the front of `target`. */
export type ColumnReader = (start: number, count: number, target: Float64Array) => void;

function encodeNumber({ fill, low, high }: NumericFeature, value: number): number {
  // Adding 0 turns −0 into 0, which is all that SQL engines and text formats reliably keep.
  if (value >= low) return value <= high ? value + 0 : high;
  return value < low ? low : fill;
}

/** {@link encodeNumber} for many values, with the bounds read once: nearly all are within them. */
function encodeNumbers(feature: NumericFeature, values: Float64Array, target: Float64Array): void {
  // The plus signs keep the engine from unboxing each bound for each row.
  const low = +feature.low;
  const high = +feature.high;
  for (let row = 0, end = values.length; row < end; row++) {
    const value = values[row];
    if (value >= low && value <= high) target[row] = value + 0;
    else target[row] = encodeNumber(feature, value);
  }
}

/**
 * The category that stands for each value when a cell spells none exactly: the first with that value,
 * so that `22.0` is `"22"` and `T` is `"true"`. Any gap, as NaN, is the category `null`.
 */
export function codesByValue({ categories }: CategoricalFeature): Map<number, number> {
  const codes = new Map<number, number>();
  categories.forEach((category, code) => {
    const value = cellToNumber(category);
    if (value === undefined || codes.has(value)) return;
    if (category === null || !Number.isNaN(value)) codes.set(value, code);
  });
  return codes;
}

/** Encodes raw values of one feature. A word where a number belongs gives NaN. */
export function cellEncoder(feature: Feature): (cell: Cell) => number {
  if (feature.kind === "categorical") {
    const codes = new Map(feature.categories.map((category, code) => [category, code]));
    const byValue: Map<number | undefined, number> = codesByValue(feature);
    return (cell) => codes.get(cellToCategory(cell)) ?? byValue.get(cellToNumber(cell)) ?? -1;
  }
  return (cell) => {
    const value = typeof cell === "number" ? cell : cellToNumber(cell);
    if (value === undefined) return NaN;
    return feature.kind === "numeric" ? encodeNumber(feature, value) : Number(Number.isNaN(value));
  };
}

/** The error for a word where a feature needs a number. `place` says where it stood. */
export function notANumber(feature: Feature, cell: Cell, place: string): InputError {
  return new InputError(
    `Feature ${showValue(feature.name)} is numeric, but ${place} has ${showValue(cell)}`,
  );
}

/** A record's value for each feature, as a finite number. The array is reused. */
export function recordEncoder(features: readonly Feature[]): (record: DataRecord) => Float64Array {
  const encoders = features.map(cellEncoder);
  const row = new Float64Array(features.length);
  return (record) => {
    for (let index = 0; index < features.length; index++) {
      const cell = readField(record, features[index].name);
      row[index] = encoders[index](cell);
      if (Number.isNaN(row[index])) throw notANumber(features[index], cell, "the record");
    }
    return row;
  };
}

/** A record's own value, before any fill or bound. It is `null` where it is missing. */
export type RecordValue = number | string | null;

/** What a record holds for a feature. A gap word that training saw as a category stays that category. */
export function recordValue(feature: Feature, record: DataRecord): RecordValue {
  const cell = readField(record, feature.name);
  if (feature.kind !== "categorical") return isMissing(cell) ? null : Number(cellToNumber(cell));
  const text = cellToCategory(cell);
  return isMissing(cell) && !feature.categories.includes(text) ? null : text;
}

/** Throws if a number could be either of two categories, as 2 could be `"2"` or `"02"`. */
function checkSpellings(feature: CategoricalFeature, values: Float64Array): void {
  const { name, categories } = feature;
  const encode = cellEncoder(feature);
  const spellings = new Map<number | undefined, string>();
  for (const category of categories) {
    const number = category === null ? undefined : parseNumber(category);
    if (number !== undefined && encode(number) !== encode(category)) {
      spellings.set(number, category as string);
    }
  }
  if (spellings.size === 0) return;
  const lost = spellings.get(values.find((value) => spellings.has(value)));
  if (lost === undefined || values.every(Number.isNaN)) return;
  throw new InputError(
    `Feature ${showValue(name)} has categories such as ${showValue(lost)}, but this table holds it as numbers. List it under "categorical" when making the table`,
  );
}

/** Binds a feature to the table's column of the same name. */
export function columnReader(feature: Feature, table: Table): ColumnReader {
  const column = getColumn(table, feature.name);
  if (column.kind === "numeric" && feature.kind === "numeric") {
    const { values } = column;
    return (start, count, target) =>
      encodeNumbers(feature, values.subarray(start, start + count), target);
  }
  const encode = cellEncoder(feature);
  if (column.kind === "numeric") {
    if (feature.kind === "categorical") checkSpellings(feature, column.values);
    return (start, count, target) => {
      for (let row = 0; row < count; row++) target[row] = encode(column.values[start + row]);
    };
  }
  const { codes } = column;
  const encoded = Float64Array.from([null, ...column.categories], encode);
  return (start, count, target) => {
    for (let row = 0; row < count; row++) {
      const value = encoded[codes[start + row] + 1];
      if (Number.isNaN(value)) {
        throw notANumber(feature, cellAt(column, start + row), `row ${start + row + 1}`);
      }
      target[row] = value;
    }
  };
}

/** The table as one array of finite numbers for each feature. */
export function encodeTable(features: readonly Feature[], table: Table): Float64Array[] {
  checkTable(table);
  return features.map((feature) => {
    const values = new Float64Array(table.rowCount);
    columnReader(feature, table)(0, table.rowCount, values);
    return values;
  });
}
