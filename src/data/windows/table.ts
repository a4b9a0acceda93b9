import { InputError, showValue } from "../../internal/errors.js";
import { spacedValues } from "../../internal/vectors.js";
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
import { createWindowTracker, flowTime, type WindowCounts } from "./tracker.js";

/** A table with window features, and what happened while they were counted. */
export interface WindowedTable extends Table {
  readonly windowCounts: WindowCounts;
}

/** An error that says in which row, counted from 0, it arose. */
function errorInRow(error: unknown, row: number): unknown {
  return error instanceof InputError ? new InputError(`Row ${row + 1}: ${error.message}`) : error;
}

/** Each row's time. One that is missing is taken from the nearest row before it, or else after it. */
export function readTimes(table: Table, name: string): Float64Array {
  const column = getColumn(table, name);
  const times = new Float64Array(table.rowCount);
  for (let row = 0; row < times.length; row++) {
    try {
      times[row] = flowTime(cellAt(column, row), name);
    } catch (error) {
      throw errorInRow(error, row);
    }
  }
  let known = times.find((time) => !Number.isNaN(time)) ?? NaN;
  for (let row = 0; row < times.length; row++) {
    if (Number.isNaN(times[row])) times[row] = known;
    else known = times[row];
  }
  return times;
}

/** The rows in order of time. Ties keep their order. */
export function timeOrder(times: Float64Array): Int32Array {
  // An array's sort is stable, and takes about linear time on a log that is nearly in order.
  const rows = Array.from(times, (_, row) => row);
  return Int32Array.from(rows.sort((a, b) => (times[a] < times[b] ? -1 : +(times[a] > times[b]))));
}

/**
 * Whether rows stand as a sensor writes them: in order of time, but for flows logged late. The mean
 * row is a third of the table away from its place if they are shuffled, and half if newest first.
 */
function isSensorOrder(times: Float64Array): boolean {
  const order = timeOrder(spacedValues(times, Math.min(times.length, 2000)));
  const distance = order.reduce((sum, row, place) => sum + Math.abs(row - place), 0);
  return distance <= 0.1 * order.length ** 2;
}

/**
 * Adds window features to a log. Give it the whole log, before any row is left out or split off.
 * In a sensor's own order, each row has the values that it would have had in a live stream. A table
 * that is far from that, such as newest first or shuffled, is counted in order of time. No row moves.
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
  const times = readTimes(table, definition.fields.time);
  const order = isSensorOrder(times) ? undefined : timeOrder(times);
  for (let place = 0; place < table.rowCount; place++) {
    const row = order ? order[place] : place;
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
