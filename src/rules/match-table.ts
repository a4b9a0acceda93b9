// The rows of a table where a formula holds. Each condition looks only at the rows that the ones
// before it left undecided.
import {
  type CategoricalColumn,
  type Column,
  checkTable,
  getColumn,
  type Table,
} from "../data/table/table.js";
import { epochSeconds } from "../data/table/times.js";
import { lowestOne } from "../evolution/chromosomes/bits.js";
import { createRowSet, type RowSet, removeRows } from "../fitting/row-sets.js";
import { addressReader } from "./addresses.js";
import {
  type Comparison,
  cellTest,
  comparedValue,
  comparesTimes,
  intervalOf,
  isComparison,
  notComparable,
  valueSetOf,
} from "./conditions.js";
import type { Condition, Formula } from "./formula.js";

function keepBetween(rows: RowSet, values: Float64Array, low: number, high: number): void {
  for (let index = 0; index < rows.length; index++) {
    const first = 32 * index;
    let kept = 0;
    if (rows[index] === -1) {
      // Predictions spend their time here, so it has no branch and is unrolled.
      for (let bit = 0; bit < 32; bit += 2) {
        const a = values[first + bit];
        const b = values[first + bit + 1];
        kept |= ((+(a >= low) & +(a <= high)) | ((+(b >= low) & +(b <= high)) << 1)) << bit;
      }
    } else {
      for (let word = rows[index]; word !== 0; word &= word - 1) {
        const bit = lowestOne(word);
        kept |= (+(values[first + bit] >= low) & +(values[first + bit] <= high)) << bit;
      }
    }
    rows[index] = kept;
  }
}

/**
 * `passes` has 1 or 0 for a missing value, and then for each category. The set must not be named
 * `rows`: the minifier of Vite 8.4 would inline this function with `let rows = rows`.
 */
function keepCategories(set: RowSet, codes: Int32Array, passes: Uint8Array): void {
  for (let index = 0; index < set.length; index++) {
    let kept = 0;
    for (let word = set[index]; word !== 0; word &= word - 1) {
      const bit = lowestOne(word);
      kept |= passes[codes[32 * index + bit] + 1] << bit;
    }
    set[index] = kept;
  }
}

function keepPassing(rows: RowSet, values: Float64Array, test: (value: number) => boolean): void {
  // Traffic comes in bursts, so the last answer often serves again.
  let [last, passed] = [0, +test(0)];
  for (let index = 0; index < rows.length; index++) {
    let kept = 0;
    for (let word = rows[index]; word !== 0; word &= word - 1) {
      const bit = lowestOne(word);
      const value = values[32 * index + bit];
      if (value !== last) passed = +test(value);
      last = value;
      kept |= passed << bit;
    }
    rows[index] = kept;
  }
}

/** A column of texts as a comparison reads it. A word in any row is an error. */
function comparedColumn(comparison: Comparison, column: CategoricalColumn): Float64Array {
  const { codes, categories } = column;
  const byCode = [null, ...categories].map((cell) => comparedValue(comparison, cell));
  return new Float64Array(codes.length).map((_, row) => {
    const value = byCode[codes[row] + 1];
    if (value !== undefined) return value;
    throw notComparable(comparison, categories[codes[row]], `row ${row + 1}`);
  });
}

/**
 * Makes a function that gives, as a new set, the rows of a table where a formula holds: of all rows,
 * or of those `among`.
 */
export function tableMatcher(table: Table): (formula: Formula, among?: RowSet) => RowSet {
  checkTable(table);
  const everyRow = createRowSet(table.rowCount).fill(-1);
  if (table.rowCount % 32 !== 0) everyRow[everyRow.length - 1] = ~(-1 << table.rowCount);
  const converted = new Map<string, Float64Array>();

  function comparedValues(comparison: Comparison, column: Column): Float64Array {
    const isTime = comparesTimes(comparison);
    if (column.kind === "numeric" && !isTime) return column.values;
    const key = `${isTime} ${comparison.field}`;
    const values =
      converted.get(key) ??
      (column.kind === "numeric"
        ? column.values.map(epochSeconds)
        : comparedColumn(comparison, column));
    converted.set(key, values);
    return values;
  }

  const readAddress = addressReader(2 ** 20);
  const indexes = new Map<Column, Map<string, number>>();

  /** Listed texts are looked up, so that many rules on a column of many hosts do not each try them all. */
  function passingCategories(condition: Condition, column: CategoricalColumn): Uint8Array {
    const { categories } = column;
    const passes = new Uint8Array(categories.length + 1);
    const listed =
      condition.test === "=" || condition.test === "in" ? valueSetOf(condition) : undefined;
    if (listed?.numbers.length === 0 && listed.ranges.length === 0) {
      const index = indexes.get(column) ?? new Map(categories.map((text, code) => [text, code]));
      indexes.set(column, index);
      for (const text of listed.texts)
        if (index.has(text)) passes[(index.get(text) as number) + 1] = 1;
      return passes;
    }
    const test = cellTest(condition, readAddress);
    return passes.map((_, place) => +test(place === 0 ? null : categories[place - 1]));
  }

  function keepCondition(rows: RowSet, condition: Condition): void {
    const column = getColumn(table, condition.field);
    if (isComparison(condition)) {
      keepBetween(rows, comparedValues(condition, column), ...intervalOf(condition));
    } else if (column.kind === "categorical") {
      keepCategories(rows, column.codes, passingCategories(condition, column));
    } else {
      const [only] = condition.test === "=" ? valueSetOf(condition).numbers : [];
      if (only === undefined) keepPassing(rows, column.values, cellTest(condition));
      else keepBetween(rows, column.values, only, only);
    }
  }

  function keep(rows: RowSet, formula: Formula): RowSet {
    if (!("gate" in formula)) keepCondition(rows, formula);
    else if (formula.gate === "and") formula.parts.reduce(keep, rows);
    else {
      // The rows where no part holds are those of `not`, and the others those of `or`.
      const failing = formula.gate === "not" ? rows : rows.slice();
      for (const part of formula.parts) removeRows(failing, keep(failing.slice(), part));
      if (formula.gate === "or") removeRows(rows, failing);
    }
    return rows;
  }

  return (formula, among = everyRow) => keep(among.slice(), formula);
}
