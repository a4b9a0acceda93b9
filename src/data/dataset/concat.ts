import { InputError, showValue, showValues } from "../../internal/errors.js";
import { spacedIndices } from "../../internal/vectors.js";
import { covers, type Layout } from "../layouts/layout.js";
import { recognizeLayout } from "../layouts/layouts.js";
import { appendColumns } from "../table/append.js";
import {
  type Column,
  cellAt,
  checkTable,
  checkTableSize,
  createTable,
  getColumn,
  selectColumns,
  selectRows,
  storageOf,
  type Table,
} from "../table/table.js";
import { mayBeUnset } from "./choose-features.js";
import { readLabels } from "./create-dataset.js";
import { findClassColumn, obviousLabelColumn } from "./find-label.js";
import { ENOUGH_OF_EACH, gapsTellSides, spellingTellsSides } from "./label-leaks.js";
import { NORMAL_CLASS } from "./labels.js";
import { findLeak, measurementName } from "./leaks.js";

/** The most values that a setting of a sensor or a network, such as a VLAN, is taken to have. */
const FEW_VALUES = 8;

const SAMPLED_ROWS = 1000;

function constantColumn(cell: number | string | null, rowCount: number): Column {
  return typeof cell === "string"
    ? { kind: "categorical", codes: new Int32Array(rowCount), categories: [cell] }
    : { kind: "numeric", values: new Float64Array(rowCount).fill(cell ?? NaN) };
}

/** What labelled tables call a normal row. */
function normalLabelOf(labelled: readonly Table[], label: string): number | string | null {
  const parts = labelled.map((table) => getColumn(table, label));
  if (parts.every((part) => part.namesAttacks)) return NORMAL_CLASS;
  const column = appendColumns(parts);
  try {
    const row = readLabels(createTable([label], [column]), { label }).classes.indexOf(0);
    if (row >= 0) return cellAt(column, row);
    return column.kind === "numeric" ? 0 : NORMAL_CLASS;
  } catch (cause) {
    if (!(cause instanceof InputError)) throw cause;
    throw new InputError(
      `concatTables: only some tables have ${showValue(label)}, and it does not show what to call the others' normal rows. Give every table that column`,
      { cause },
    );
  }
}

/** For the label and the attack class, what a table that lacks the column gets in its place. */
function labelFills(tables: readonly Table[]): Map<string, number | string | null> {
  const labels = tables.map((table) => obviousLabelColumn(table));
  const names = [...new Set(labels)].filter((name) => name !== undefined);
  const isShared = (name: string) => tables.every(({ columnNames }) => columnNames.includes(name));
  const fills = new Map<string, number | string | null>();
  for (const table of tables) {
    const attackClass = findClassColumn(table, names);
    if (attackClass !== undefined && names.length > 0) fills.set(attackClass, null);
  }
  if (names.length === 0 || names.some(isShared)) return fills;
  if (names.length > 1) {
    throw new InputError(
      `concatTables: the tables' labels are in ${showValues(names)}. Give them one name with renameColumns`,
    );
  }
  const labelled = tables.filter((_, index) => labels[index]);
  return fills.set(names[0], normalLabelOf(labelled, names[0]));
}

/** Whether each side has a few values, at most `most`, and none of the other's. */
function valuesTellSides(column: Column, sides: Int32Array, most: number): boolean {
  const values = storageOf(column);
  const seen = [new Set<number>(), new Set<number>()];
  return sides.every(
    (side, row) => seen[side].add(values[row]).size <= most && !seen[1 - side].has(values[row]),
  );
}

/** Whether a column marks the rows on side 1 by something other than what the traffic did. */
function tellsSides(joined: Table, name: string, sides: Int32Array, layout?: Layout): boolean {
  const column = getColumn(joined, name);
  if (spellingTellsSides(column, sides)) return true;
  if (mayBeUnset(name, layout)) return false;
  if (gapsTellSides(joined, column, sides, false)) return true;
  // A capture of one scan may well have a port, a size or a state that the other traffic lacks.
  if (covers(measurementName, name) || covers(/state|flag|history|port|^tcp/, name)) return false;
  return valuesTellSides(
    column,
    sides,
    column.kind === "numeric" && !covers(/id$|vlan/, name) ? 1 : FEW_VALUES,
  );
}

/** Sets a sample of each part of a joined table against a sample of the rest. */
function columnsThatTellApart(joined: Table, sizes: readonly number[]): string[] {
  const layout = recognizeLayout(joined.columnNames);
  // Ids and addresses are left out anyway, and their many texts would be slow to compare.
  const names = joined.columnNames.filter((name, at) => !findLeak(name, joined.columns[at]));
  const sampleOf = (rows: number) => spacedIndices(rows, Math.min(rows, SAMPLED_ROWS));
  let end = 0;
  return sizes.flatMap((size) => {
    const start = end;
    end += size;
    const own = sampleOf(size).map((row) => start + row);
    const rest = sampleOf(joined.rowCount - size).map((row) => (row < start ? row : row + size));
    if (Math.min(own.length, rest.length) < ENOUGH_OF_EACH) return [];
    const sample = selectRows(selectColumns(joined, names), [...own, ...rest]);
    const sides = new Int32Array(sample.rowCount).fill(1, 0, own.length);
    return names.filter((name) => tellsSides(sample, name, sides, layout));
  });
}

/**
 * The rows of all the tables, in the columns that all have. Labels are kept even if only some tables
 * have them: the others' rows are then normal. A column that shows only which table a row came from
 * is marked, so that it does not become a feature.
 *
 * @example
 * createDataset(concatTables(labelRows(capture, ticket), ownTraffic));
 */
export function concatTables(...tables: Table[]): Table {
  if (tables.length === 0) throw new InputError("concatTables needs at least one table");
  for (const table of tables) checkTable(table);
  const fills = labelFills(tables);
  const sets = tables.map(({ columnNames }) => new Set(columnNames));
  const shared = tables[0].columnNames.filter((name) => sets.every((set) => set.has(name)));
  if (shared.length === 0) {
    throw new InputError(
      "concatTables: no column is in every table. renameColumns can match their names",
    );
  }
  const names = [...new Set([...shared, ...fills.keys()])];
  const rowCount = tables.reduce((rows, table) => rows + table.rowCount, 0);
  checkTableSize(rowCount, names.length);
  const parts = names.map((name) =>
    tables.map((table, index) =>
      sets[index].has(name)
        ? getColumn(table, name)
        : constantColumn(fills.get(name) ?? null, table.rowCount),
    ),
  );
  const joined = createTable(names, parts.map(appendColumns));

  const sizes = tables.map((table) => table.rowCount);
  const telling = columnsThatTellApart(selectColumns(joined, shared), sizes);
  const columns = joined.columns.map((column, at) => {
    const own = parts[at].filter((_, index) => sets[index].has(names[at]));
    const tells = telling.includes(names[at]) || own.some((part) => part.tellsTablesApart);
    if (own.every((part) => part.namesAttacks)) return { ...column, namesAttacks: true };
    return tells ? { ...column, tellsTablesApart: true } : column;
  });
  return { ...joined, columns };
}
