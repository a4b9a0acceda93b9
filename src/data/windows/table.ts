import { InputError, showValue } from "../../internal/errors.js";
import type { Cell } from "../table/cells.js";
import {
  type Column,
  cellAt,
  checkTable,
  createTable,
  getColumn,
  type Table,
} from "../table/table.js";
import type { WindowDefinition } from "./definition.js";
import { createWindowTracker, type WindowCounts } from "./tracker.js";

/** A table with window features, and what happened while they were counted. */
export interface WindowedTable extends Table {
  readonly windowCounts: WindowCounts;
}

/** An error that says in which row, counted from 0, it arose. */
export function errorInRow(error: unknown, row: number): unknown {
  return error instanceof InputError ? new InputError(`Row ${row + 1}: ${error.message}`) : error;
}

/**
 * Adds window features to a log. Give it the whole log in its own order, before any row is left out,
 * split off or shuffled: then each row has the values that it would have had in a live stream.
 *
 * @example
 * const data = createDataset(addWindows(parseTable(text), zeekWindows));
 */
export function addWindows(table: Table, definition: WindowDefinition): WindowedTable {
  checkTable(table);
  const tracker = createWindowTracker(definition);
  const present = tracker.featureNames.find((name) => table.columnNames.includes(name));
  if (present !== undefined) {
    throw new InputError(`addWindows: the table has ${showValue(present)} already`);
  }
  const { sentFlags, receivedFlags } = definition.fields;
  const flags = table.columnNames.filter((name) => name === sentFlags || name === receivedFlags);
  const names = [...tracker.fields, ...flags];
  const sources = names.map((name) => getColumn(table, name));
  const added = tracker.featureNames.map(() => new Float64Array(table.rowCount));
  const record: Record<string, Cell> = Object.fromEntries(names.map((name) => [name, null]));
  for (let row = 0; row < table.rowCount; row++) {
    for (let index = 0; index < names.length; index++)
      record[names[index]] = cellAt(sources[index], row);
    try {
      const values = tracker.add(record);
      for (let index = 0; index < added.length; index++) added[index][row] = values[index];
    } catch (error) {
      throw errorInRow(error, row);
    }
  }
  const columns = added.map((values): Column => ({ kind: "numeric", values }));
  return {
    ...createTable([...table.columnNames, ...tracker.featureNames], [...table.columns, ...columns]),
    windowCounts: tracker.counts(),
  };
}
