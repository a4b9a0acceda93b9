// What a detector's fields hold on the rows that it passes as normal. Attacks are left out, since
// their share changes from day to day without any drift.
import { rowsWhere } from "../data/dataset/dataset.js";
import { isMissing } from "../data/table/cells.js";
import { type Column, selectColumns, selectRows, type Table } from "../data/table/table.js";
import { withThreshold } from "../detector/assemble.js";
import type { Detector } from "../detector/detector.js";
import { countRows } from "../fitting/row-sets.js";
import { toDigits } from "../internal/rounding.js";
import { spacedIndices } from "../internal/vectors.js";
import type { Condition, Formula } from "./formula.js";
import { tableMatcher } from "./match-table.js";
import type { UsualShare } from "./rule-set.js";

const SAMPLE_ROWS = 8192;
const QUANTILES = [0.1, 0.5, 0.9];
const COMMON_CATEGORIES = 3;

/** A sample of the rows on which a detector is quiet, whatever its threshold, in its own fields. */
export function quietRows(detector: Detector, table: Table): Table {
  const rows = spacedIndices(table.rowCount, Math.min(table.rowCount, SAMPLE_ROWS));
  const sample = selectRows(selectColumns(table, detector.features), rows);
  const alarms = withThreshold(detector, 0).predict(sample);
  return selectRows(
    sample,
    rowsWhere(sample.rowCount, (row) => alarms[row] === 0),
  );
}

/** Makes a function that counts the rows of a table where a formula holds. */
export function rowCounter(table: Table): (formula: Formula) => number {
  const match = tableMatcher(table);
  return (formula) => countRows(match(formula), table.rowCount);
}

function landmarks(field: string, column: Column): Condition[] {
  if (column.kind === "numeric") {
    const sorted = column.values.filter(Number.isFinite).sort();
    if (sorted.length === 0) return [];
    const values = QUANTILES.map((share) => sorted[Math.floor(share * sorted.length)]);
    const round = values.map((value) => (Number.isInteger(value) ? value : toDigits(value, 3)));
    return [...new Set(round)].map((value) => ({ field, test: "<=", value: value + 0 }));
  }
  const counts = new Map<string, number>();
  for (const code of column.codes) {
    const value = column.categories[code] ?? "";
    if (!isMissing(value)) counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  const commonest = [...counts].sort((a, b) => b[1] - a[1]).slice(0, COMMON_CATEGORIES);
  return commonest.map(([value]) => ({ field, test: "=", value }));
}

/** For each field, the shares of quiet rows that lack it, and that are under a few quantiles or in its commonest categories. */
export function usualShares(detector: Detector, table: Table): UsualShare[] {
  const quiet = quietRows(detector, table);
  if (quiet.rowCount === 0) return [];
  const count = rowCounter(quiet);
  return quiet.columnNames
    .flatMap((field, place): Condition[] => [
      { field, test: "is", value: "missing" },
      ...landmarks(field, quiet.columns[place]),
    ])
    .map((formula) => ({
      formula,
      share: Math.round((100 * count(formula)) / quiet.rowCount) / 100,
    }));
}
