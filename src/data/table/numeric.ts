// For methods that take a table's numbers as they are, with no encoding.
import { InputError, showValue } from "../../internal/errors.js";
import { MAX_MAGNITUDE } from "../encoding/features.js";
import { checkTable, getColumn, type Table } from "./table.js";

/** The named columns' values, without a copy. Categories, gaps and infinities are errors. */
export function finiteColumns(table: Table, names?: readonly string[]): Float64Array[] {
  checkTable(table);
  if (table.columns.length === 0) throw new InputError("The table has no columns");
  return (names ?? table.columnNames).map((name) => {
    const column = getColumn(table, name);
    if (column.kind !== "numeric") {
      throw new InputError(
        `Column ${showValue(name)} holds categories, not numbers: leave it out with selectColumns`,
      );
    }
    const { values } = column;
    for (let row = 0; row < values.length; row++) {
      if (Math.abs(values[row]) <= MAX_MAGNITUDE) continue;
      const found = Number.isNaN(values[row]) ? "a missing value" : values[row];
      throw new InputError(
        `Column ${showValue(name)}, row ${row + 1}: expected a number within ±${MAX_MAGNITUDE}, but found ${found}`,
      );
    }
    return values;
  });
}

/** Checks a `weights` option and returns it as an array. Without one, every row weighs 1. */
export function rowWeights(weights: ArrayLike<number> | undefined, rowCount: number): Float64Array {
  if (weights === undefined) return new Float64Array(rowCount).fill(1);
  if (weights?.length !== rowCount) {
    throw new InputError(`weights must be an array of ${rowCount} numbers, one for each row`);
  }
  const checked = Float64Array.from(weights);
  const bad = checked.findIndex((weight) => !(weight >= 0 && weight <= MAX_MAGNITUDE));
  if (bad >= 0) {
    throw new InputError(
      `weights must be from 0 to ${MAX_MAGNITUDE}, but row ${bad + 1} has ${showValue(weights[bad])}`,
    );
  }
  if (!checked.some((weight) => weight > 0)) throw new InputError("weights are all 0");
  return checked;
}
