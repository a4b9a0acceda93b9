// Bins of a table's raw fields, for trainers of rules. A missing value has its own bin and nothing is
// filled in, so any set of bins is a formula that holds on just the rows in those bins.
import { cellToNumber, parseBoolean } from "../data/table/cells.js";
import { type CategoricalColumn, getColumn, type Table } from "../data/table/table.js";
import { InputError, showValue } from "../internal/errors.js";
import { countBelow, gather } from "../internal/vectors.js";
import { cellTest } from "../rules/conditions.js";
import { type Condition, type Formula, join, type Literal, negate } from "../rules/formula.js";
import { type BinnedRows, binColumn, createBinnedRows, MAX_BINS, rowsInBins } from "./bins.js";
import { chooseThresholds } from "./cuts.js";
import type { RowSet } from "./row-sets.js";
import type { DistinctRows } from "./training-rows.js";

/**
 * How one field is binned. With n `values`, bin i < n holds the numbers up to threshold i or the value
 * i, bin n holds all other values, and bin n + 1 holds the missing ones.
 */
export type FieldBins = { readonly field: string } & (
  | { readonly isOrdered: true; readonly values: readonly number[] }
  | { readonly isOrdered: false; readonly values: readonly Literal[] }
);

/** Binned rows whose features are fields. */
export interface BinnedFields extends BinnedRows {
  readonly fields: readonly FieldBins[];
}

const MOST_VALUES = MAX_BINS - 2;

/** What conditions see of a value: its number if it spells one, NaN if it is missing, else its text. */
function keyOf(value: Literal): Literal {
  const number = cellToNumber(value);
  return number === undefined || Math.abs(number) === Infinity ? value : number;
}

/** For each key, the literal that matches all its spellings: as the log has it, where that does. */
function literalsByKey({ categories }: CategoricalColumn): Map<Literal, Literal> {
  const literals = new Map<Literal, Literal>();
  for (const text of categories) {
    const key = keyOf(text);
    const isNumber = String(key) === text || literals.has(key);
    literals.set(key, isNumber && parseBoolean(text) === undefined ? key : text);
  }
  return literals;
}

/** A bin for each of a field's commonest values in the `typical` rows. Numbers are read as codes. */
export function listedBins(
  rows: DistinctRows,
  field: string,
  typical: Int32Array,
  most = MOST_VALUES,
  fewestRows = 1,
): FieldBins {
  const column = getColumn(rows.table, field);
  const keys = column.kind === "numeric" ? [] : column.categories.map(keyOf);
  const counts = new Map<Literal, number>();
  for (const row of typical) {
    const source = rows.sources[row];
    const key = column.kind === "numeric" ? column.values[source] : keys[column.codes[source]];
    if (typeof key === "string" || Number.isFinite(key))
      counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  const literals = column.kind === "numeric" ? undefined : literalsByKey(column);
  const commonest = [...counts]
    .filter(([, count]) => count >= fewestRows)
    .sort((a, b) => b[1] - a[1])
    .slice(0, most);
  return { field, isOrdered: false, values: commonest.map(([key]) => literals?.get(key) ?? key) };
}

/** Up to `most` thresholds for each numeric column, and {@link listedBins} for the others. */
export function fitFieldBins(
  rows: DistinctRows,
  typical: Int32Array,
  most = MOST_VALUES,
): FieldBins[] {
  const values = new Float64Array(rows.rowCount);
  return rows.table.columns.map((column, index) => {
    const field = rows.table.columnNames[index];
    if (column.kind !== "numeric") return listedBins(rows, field, typical, most);
    gather(column.values, rows.sources, values);
    return { field, isOrdered: true, values: chooseThresholds(values, rows.labels, typical, most) };
  });
}

/** Makes the function from a value to its bin. */
function binFinder({ isOrdered, values }: FieldBins): (value: Literal) => number {
  const [other, missing] = [values.length, values.length + 1];
  const binOf = new Map(isOrdered ? [] : values.map((value, bin) => [keyOf(value), bin]));
  const thresholds = Float64Array.from(isOrdered ? values : []);
  return (value) => {
    const key = typeof value === "number" ? value : keyOf(value);
    if (Number.isNaN(key)) return missing;
    return isOrdered ? countBelow(thresholds, key as number) : (binOf.get(key) ?? other);
  };
}

/** Bins the given rows of the table that `fields` were fitted on, in that order. */
export function binFields(
  table: Table,
  fields: readonly FieldBins[],
  sources: Int32Array,
): BinnedFields {
  const binCounts = fields.map(({ values }) => values.length + 2);
  const binned = createBinnedRows(binCounts, sources.length);
  fields.forEach((field, feature) => {
    const column = getColumn(table, field.field);
    const [binOf, bins] = [binFinder(field), binColumn(binned, feature)];
    if (column.kind === "numeric") {
      for (let row = 0; row < bins.length; row++) bins[row] = binOf(column.values[sources[row]]);
    } else {
      const ofCode = Uint8Array.from([NaN, ...column.categories], binOf);
      for (let row = 0; row < bins.length; row++)
        bins[row] = ofCode[column.codes[sources[row]] + 1];
    }
  });
  return { ...binned, fields };
}

/**
 * The rows where a condition holds. That is exact for a threshold or value of its field's bins. Any
 * other is judged by each bin's last value.
 */
export function rowsOfCondition(binned: BinnedFields, condition: Condition): RowSet {
  const feature = binned.fields.findIndex(({ field }) => field === condition.field);
  if (feature < 0) throw new InputError(`There is no feature ${showValue(condition.field)}`);
  const { isOrdered, values } = binned.fields[feature];
  const passes = new Uint8Array(values.length + 2);
  const last = isOrdered ? values.indexOf(condition.value as number) : -1;
  if (last >= 0 && condition.test === "<=") passes.fill(1, 0, last + 1);
  else if (last >= 0 && condition.test === ">") passes.fill(1, last + 1, -1);
  else passes.set([...values, Infinity, null].map(cellTest(condition)).map(Number));
  return rowsInBins(binned, feature, passes);
}

/** One `low < x <= high` for each run of passing bins. */
function rangesFormula(field: string, thresholds: readonly number[], passes: Uint8Array): Formula {
  const ranges: Formula[] = [];
  for (let first = 0; first <= thresholds.length; first++) {
    if (!passes[first]) continue;
    const bounds: Formula[] = first > 0 ? [{ field, test: ">", value: thresholds[first - 1] }] : [];
    while (first < thresholds.length && passes[first + 1]) first++;
    if (first < thresholds.length) bounds.push({ field, test: "<=", value: thresholds[first] });
    ranges.push(join("and", bounds));
  }
  return join("or", ranges);
}

/**
 * The formula that holds on the bins that pass: `x > 5`, a range, a list, or with the missing bin
 * `not x <= 5`. `passes` has 1 or 0 for each bin, and must have both.
 */
export function formulaOfBins(bins: FieldBins, passes: Uint8Array): Formula {
  const { field, values } = bins;
  const [passesOther, passesMissing] = passes.subarray(values.length);
  const isMissing: Formula = { field, test: "is", value: "missing" };
  const unlikeOther = values.filter((_, bin) => passes[bin] !== passesOther);
  if (unlikeOther.length === 0) return passesMissing ? isMissing : negate(isMissing);
  if (bins.isOrdered) {
    const ranges = rangesFormula(
      field,
      bins.values,
      passes.map((bit) => bit ^ passesMissing),
    );
    return passesMissing ? negate(ranges) : ranges;
  }
  if (passesOther && !passesMissing) {
    return join(
      "and",
      unlikeOther.map((value) => ({ field, test: "!=", value })),
    );
  }
  const listed: Formula =
    unlikeOther.length === 1
      ? { field, test: "=", value: unlikeOther[0] }
      : { field, test: "in", value: unlikeOther };
  if (passesOther) return negate(listed);
  return passesMissing ? join("or", [listed, isMissing]) : listed;
}
