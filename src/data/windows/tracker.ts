import { mixWord } from "../../internal/digest.js";
import { InputError, showValue } from "../../internal/errors.js";
import { sumOf } from "../../internal/vectors.js";
import {
  type Cell,
  cellToCategory,
  cellToNumber,
  type DataRecord,
  readField,
} from "../table/cells.js";
import { cellToSeconds } from "../table/times.js";
import {
  type FlowWindow,
  measuresOf,
  parseWindows,
  type WindowDefinition,
  windowFeatureNames,
  windowName,
} from "./definition.js";
import type { FlowFields } from "./fields.js";
import { type Flow, SlidingWindows } from "./window.js";

/** What has happened to a stream's windows so far. */
export interface WindowCounts {
  readonly flows: number;
  /** Flows whose time was before that of the flow logged just before them. */
  readonly late: number;
  /** Flows whose time was missing. Each is alone in its windows of time. */
  readonly untimed: number;
  /** How often a window was full, and so dropped a flow before its time. */
  readonly evictions: number;
}

/** The windows of one stream. It remembers the flows that it is given. */
export interface WindowTracker {
  readonly featureNames: readonly string[];
  /** The fields that each record must have. */
  readonly fields: readonly string[];
  /** Counts the next flow, and gives its value of each feature. The array is reused: do not keep it. */
  add(record: DataRecord): Float64Array;
  /** What has happened to the windows so far. */
  counts(): WindowCounts;
}

/** A cell of the field `name` as a time in seconds, or NaN if it is missing. */
export function flowTime(cell: Cell, name: string): number {
  const time = cellToSeconds(cell);
  if (time !== undefined) return Number.isFinite(time) ? time : NaN;
  throw new InputError(
    `${showValue(name)} must be a time, in seconds since 1970 or ISO 8601, but it is ${showValue(cell)}`,
  );
}

/** A hash of 50 bits, so that sums of four are exact. `seed` keeps sources, destinations and ports apart. */
function hashOf(value: string | number, seed: number): number {
  const isWhole = typeof value === "number" && value === (value | 0);
  const text = isWhole ? "" : String(value);
  let low = mixWord(seed, isWhole ? value : 0x243f6a88);
  let high = mixWord(low, 0x13198a2e);
  for (let at = 0; at < text.length; at++) {
    low = mixWord(low, text.charCodeAt(at));
    high = mixWord(high + low, at);
  }
  return (high >>> 14) * 2 ** 32 + (mixWord(low, high) >>> 0);
}

function portOf(cell: Cell): string | number {
  return cellToNumber(cell) ?? String(cell);
}

function bytesOf(record: DataRecord, name: string): number {
  const cell = readField(record, name);
  const bytes = cellToNumber(cell);
  if (bytes !== undefined) return bytes > 0 ? Math.min(bytes, Number.MAX_SAFE_INTEGER) : 0;
  throw new InputError(
    `${showValue(name)} must be a number of bytes, but it is ${showValue(cell)}`,
  );
}

/** Whether hexadecimal TCP flags include SYN, or `undefined` if the flow has no flags. */
function hasSyn(record: DataRecord, name: string | undefined): boolean | undefined {
  const cell = name === undefined ? null : (record as Record<string, unknown>)[name];
  const flags = cell === null || cell === undefined ? NaN : Number.parseInt(String(cell), 16);
  return Number.isNaN(flags) ? undefined : (flags & 0x02) !== 0;
}

/** The name of a field, if some window reads it. */
function neededField(
  fields: FlowFields,
  part: keyof FlowFields,
  reader: FlowWindow | undefined,
): string | undefined {
  if (!reader || fields[part] !== undefined) return reader && fields[part];
  throw new InputError(
    `The window ${windowName(reader)} needs a flow's ${part}: name that field under "fields"`,
  );
}

/** Starts empty windows. To score a stream, `createMonitor` does this for you. */
export function createWindowTracker(definition: WindowDefinition): WindowTracker {
  const { fields, failedStates, windows, maxFlows } = parseWindows(definition, "Windows");
  const measuring = (measure: string) =>
    windows.find((window) => measuresOf(window).some((own) => own === measure));
  const port = neededField(
    fields,
    "port",
    windows.find(({ by }) => by === "channel") ?? measuring("port_count"),
  );
  const state = neededField(fields, "state", measuring("failed_rate"));
  const sent = neededField(fields, "sent", measuring("bytes_sent"));
  const received = neededField(fields, "received", measuring("bytes_received"));
  const failed = new Set(failedStates);
  const placeOf = (window: FlowWindow) =>
    windowFeatureNames(windows.slice(0, windows.indexOf(window))).length;
  const timed = windows.filter((window) => !("flows" in window));
  const sliding = [
    timed,
    ...windows.filter((window) => "flows" in window).map((window) => [window]),
  ]
    .filter((group) => group.length > 0)
    .map((group) => new SlidingWindows(group, maxFlows, placeOf));
  const featureNames = windowFeatureNames(windows);
  const features = new Float64Array(featureNames.length);
  const flow: Flow = {
    time: NaN,
    source: NaN,
    destination: NaN,
    port: 0,
    failed: 0,
    sent: 0,
    received: 0,
  };
  const counts = { flows: 0, late: 0, untimed: 0 };
  let previousTime = NaN;

  /** With TCP flags, a failure is a SYN that no SYN answered, as in Zeek's S0, REJ, RSTOS0 and SH. */
  function hasFailed(record: DataRecord, stateCell: Cell): boolean {
    const isAccepted = hasSyn(record, fields.receivedFlags);
    if (isAccepted === undefined) return failed.has(String(stateCell));
    return !isAccepted && hasSyn(record, fields.sentFlags) !== false;
  }

  function add(record: DataRecord): Float64Array {
    // Every field is read first, so that a bad record changes nothing.
    flow.source = hashOf(cellToCategory(readField(record, fields.source)) ?? "", 1);
    flow.destination = hashOf(
      cellToCategory(readField(record, fields.destination)) ?? "",
      0x4000_0000,
    );
    if (port !== undefined) flow.port = hashOf(portOf(readField(record, port)), 0x2000_0000);
    if (state !== undefined) flow.failed = Number(hasFailed(record, readField(record, state)));
    if (sent !== undefined) flow.sent = bytesOf(record, sent);
    if (received !== undefined) flow.received = bytesOf(record, received);
    flow.time = flowTime(readField(record, fields.time), fields.time);
    counts.flows++;
    if (flow.time < previousTime) counts.late++;
    if (Number.isNaN(flow.time)) counts.untimed++;
    previousTime = flow.time;
    for (const group of sliding) group.add(flow, features);
    return features;
  }

  const read = [fields.time, fields.source, fields.destination, port, state, sent, received];
  return {
    featureNames,
    fields: read.filter((name) => name !== undefined),
    add,
    counts: () => ({ ...counts, evictions: sumOf(sliding.map(({ evictions }) => evictions)) }),
  };
}
