// The incidents of a whole log.
import * as z from "zod/mini";
import { cellToCategory } from "../../data/table/cells.js";
import {
  cellAt,
  checkTable,
  getColumn,
  recordAt,
  selectColumns,
  type Table,
} from "../../data/table/table.js";
import { type FlowFields, findFlowFields } from "../../data/windows/fields.js";
import { readTimes, timeOrder } from "../../data/windows/table.js";
import { InputError, showValue } from "../../internal/errors.js";
import { parseWith } from "../../internal/schemas.js";
import type { Detector } from "../detector.js";
import { windowsOf, withWindowFeatures } from "../windowed.js";
import { IncidentGrouper } from "./grouping.js";
import {
  compareIncidents,
  type Incident,
  type IncidentOptions,
  incidentOptionsShape,
} from "./incident.js";

/** A log that is ready to be scored and grouped. */
export interface Log {
  /** With the window features that the detector reads. */
  readonly table: Table;
  readonly fields: FlowFields;
  readonly times: Float64Array;
  /** The rows in order of time. */
  readonly order: Int32Array;
  readonly settings: { readonly quietSeconds: number; readonly floodSources: number };
}

/** Checks the options, reads the times and adds the windows. Errors start with `subject`. */
export function readLog(
  detector: Detector,
  raw: Table,
  options: IncidentOptions,
  subject: string,
): Log {
  checkTable(raw);
  const { fields: given, ...settings } = parseWith(
    z.strictObject(incidentOptionsShape()),
    options,
    subject,
  );
  const fields = findFlowFields(raw.columnNames, { ...windowsOf(detector)?.fields, ...given });
  const times = readTimes(raw, fields.time);
  if (Number.isNaN(times[0]))
    throw new InputError(`No row has a time in ${showValue(fields.time)}`);
  const table = withWindowFeatures(detector, raw, given);
  return { table, fields, times, order: timeOrder(times), settings };
}

/** The incidents of the rows that alarm, worst first. */
export function groupAlerts(
  detector: Detector,
  { table, fields, times, order, settings }: Log,
  isAlert: (row: number) => boolean,
): Incident[] {
  const incidents: Incident[] = [];
  const grouper = new IncidentGrouper({
    ...settings,
    maxOpen: Infinity,
    onClose: (incident) => incidents.push(incident),
  });
  const [sources, destinations] = [
    getColumn(table, fields.source),
    getColumn(table, fields.destination),
  ];
  const inputs = selectColumns(table, detector.features);
  for (const row of order) {
    grouper.advance(times[row]);
    if (!isAlert(row)) continue;
    const record = recordAt(inputs, row);
    grouper.add({
      time: times[row],
      source: cellToCategory(cellAt(sources, row)),
      destination: cellToCategory(cellAt(destinations, row)),
      verdict: detector.detect(record),
      reasons: () => detector.explain(record).reasons,
      record: () => recordAt(table, row),
    });
  }
  grouper.end();
  return incidents.sort(compareIncidents);
}

/**
 * Scores a log, and groups its alerts by host and by rule or class, worst first. The rows may be in
 * any order. Window features that the detector reads and the table lacks are added first.
 *
 * @example
 * for (const { host, name, flows } of findIncidents(detector, parseTable(log))) console.log(host, name, flows);
 */
export function findIncidents(
  detector: Detector,
  table: Table,
  options: IncidentOptions = {},
): Incident[] {
  const log = readLog(detector, table, options, "findIncidents");
  const alarms = detector.predict(log.table);
  return groupAlerts(detector, log, (row) => alarms[row] === 1);
}
