// The incidents of a whole log, and a threshold that keeps them few.
import * as z from "zod/mini";
import { cellToCategory } from "../../data/table/cells.js";
import {
  cellAt,
  checkTable,
  getColumn,
  recordAt,
  selectColumns,
  selectRows,
  type Table,
} from "../../data/table/table.js";
import { type FlowFields, findFlowFields } from "../../data/windows/fields.js";
import { addWindows, errorInRow } from "../../data/windows/table.js";
import { flowTime } from "../../data/windows/tracker.js";
import { checkRange, InputError, showValue } from "../../internal/errors.js";
import { parseWith } from "../../internal/schemas.js";
import { withThreshold } from "../assemble.js";
import type { Detector } from "../detector.js";
import { windowsOf, windowsToCount } from "../windowed.js";
import {
  compareIncidents,
  type Incident,
  IncidentGrouper,
  type IncidentOptions,
  incidentOptionsShape,
} from "./grouping.js";

const DAY = 86_400;

/** A log that is ready to be scored and grouped. */
interface Log {
  /** With the window features that the detector reads. */
  readonly table: Table;
  readonly fields: FlowFields;
  readonly times: Float64Array;
  /** The rows in order of time. */
  readonly order: Int32Array;
  readonly settings: { readonly quietSeconds: number; readonly floodSources: number };
}

/** Each row's time. One that is missing is taken from the row before it, so that its alert is not lost. */
function readTimes(table: Table, name: string): Float64Array {
  const column = getColumn(table, name);
  const times = new Float64Array(table.rowCount).map((_, row) => {
    try {
      return flowTime(cellAt(column, row), name);
    } catch (error) {
      throw errorInRow(error, row);
    }
  });
  let known = times.find((time) => !Number.isNaN(time));
  for (let row = 0; row < times.length; row++) {
    if (known === undefined) throw new InputError(`No row has a time in ${showValue(name)}`);
    if (!Number.isNaN(times[row])) known = times[row];
    times[row] = known;
  }
  return times;
}

/**
 * Whether rows stand as a sensor writes them: in order of time, but for flows logged late. In a
 * shuffled table, the mean row is a third of the table away from its place.
 */
function isSensorOrder(order: Int32Array): boolean {
  const distance = order.reduce((sum, row, place) => sum + Math.abs(row - place), 0);
  return distance <= 0.1 * order.length ** 2;
}

function readLog(detector: Detector, raw: Table, options: IncidentOptions, subject: string): Log {
  checkTable(raw);
  const { fields: given, ...settings } = parseWith(
    z.strictObject(incidentOptionsShape()),
    options,
    subject,
  );
  const fields = findFlowFields(raw.columnNames, { ...windowsOf(detector)?.fields, ...given });
  const times = readTimes(raw, fields.time);
  const order = new Int32Array(raw.rowCount)
    .map((_, row) => row)
    .sort((a, b) => times[a] - times[b] || a - b);
  const lacking = detector.features.filter((name) => !raw.columnNames.includes(name));
  const windows = windowsToCount(detector, lacking, raw.columnNames, given);
  if (!windows) return { table: raw, fields, times, order, settings };
  // A sensor's own order gives the features that training and a monitor see. Any other would give none.
  if (isSensorOrder(order))
    return { table: addWindows(raw, windows), fields, times, order, settings };
  return {
    table: addWindows(selectRows(raw, order), windows),
    fields,
    times: times.sort(),
    order: order.sort(),
    settings,
  };
}

function group(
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
  return group(detector, log, (row) => alarms[row] === 1);
}

/** How many days a log covers. A silence of over a day is a break in it, or a wrong time. */
function daysOf({ times, order }: Log): number {
  let seconds = 0;
  for (let place = 1; place < order.length; place++) {
    const gap = times[order[place]] - times[order[place - 1]];
    if (gap <= DAY) seconds += gap;
  }
  return seconds / DAY;
}

/**
 * Raises the threshold, if it must, until like traffic gives at most `incidentsPerDay`. Pass a log
 * without attacks that the detector was not trained on.
 */
export function withIncidentsPerDay<Kind extends Detector>(
  detector: Kind,
  quietLog: Table,
  incidentsPerDay: number,
  options: IncidentOptions = {},
): Kind {
  checkRange("incidentsPerDay", incidentsPerDay, Number.MIN_VALUE, Number.MAX_VALUE);
  const log = readLog(detector, quietLog, options, "withIncidentsPerDay");
  const expected = incidentsPerDay * daysOf(log);
  if (expected < 1) {
    const hours = (days: number) => Number((24 * days).toPrecision(3));
    throw new InputError(
      `${incidentsPerDay} incidents a day take at least ${hours(1 / incidentsPerDay)} hours of log to measure, but this one has ${hours(daysOf(log))}`,
    );
  }
  // The lower tenth of a Poisson count (normal approximation): a rate over budget rarely gives so few.
  const allowed = Math.max(Math.floor(expected - 1.28 * Math.sqrt(expected) - 0.5), 0);
  const scores = withThreshold(detector, 0).score(log.table);
  const alerts = scores
    .filter((score) => score > detector.threshold)
    .sort()
    .reverse();
  const thresholds = [...new Set(alerts), detector.threshold];
  const incidentsAbove = (threshold: number) =>
    group(withThreshold(detector, threshold), log, (row) => scores[row] > threshold);
  const fits = (place: number) => incidentsAbove(thresholds[place]).length <= allowed;
  // From the top in doubling steps, then by halving: very many alerts run together into few incidents.
  let [good, bad] = [0, 1];
  while (bad < thresholds.length && fits(bad)) {
    [good, bad] = [bad, Math.max(bad + 1, Math.min(2 * bad, thresholds.length - 1))];
  }
  while (bad - good > 1) {
    const middle = (good + bad) >> 1;
    if (fits(middle)) good = middle;
    else bad = middle;
  }
  if (good === 0 && alerts.length > 0 && isHighestScore(detector, alerts)) {
    const [worst] = incidentsAbove(thresholds[1]);
    throw new InputError(
      `Only a threshold that silences every alert gives ${incidentsPerDay} incidents a day. Mend the detector or allow what is harmless, such as ${showValue(worst.name)} on ${showValue(worst.host)}`,
    );
  }
  return withThreshold(detector, thresholds[good]);
}

/** Whether the top alert's score is as high as the detector's go: its best rule's, or one that is tied. */
function isHighestScore(detector: Detector, descending: Float64Array): boolean {
  const { rules } = detector as { rules?: readonly { action?: string; score?: number }[] };
  const alerting = rules?.filter(({ action }) => action === "alert") ?? [];
  if (alerting.length === 0)
    return descending[0] === descending[1] && descending[0] === descending.at(-1);
  return alerting.every(({ score = 1 }) => score <= descending[0]);
}
