import { InputError, showValue } from "../../internal/errors.js";
import { cellToCategory, cellToNumber, type DataRecord, readField } from "../table/cells.js";
import { parseWindows, type WindowDefinition, windowFeatureNames } from "./definition.js";
import { Side } from "./side.js";

/** What has happened to a stream's windows so far. */
export interface WindowCounts {
  readonly flows: number;
  /** Flows whose time was missing or behind the clock. They count as if they came at the clock. */
  readonly late: number;
  /** How often a window was full, and so dropped a flow before its time. */
  readonly evictions: number;
  /** How often the clock was found to be wrong, and the windows began again. */
  readonly restarts: number;
}

/** The windows of one stream. It remembers the flows that it is given. */
export interface WindowTracker {
  readonly featureNames: readonly string[];
  /** Counts the next flow, and gives its value of each feature. The array is reused: do not keep it. */
  add(record: DataRecord): Float64Array;
  /** What has happened to the windows so far. */
  counts(): WindowCounts;
}

// One flow dated next year would stop the clock for good. So would a log followed by an older one.
const RESTART_SECONDS = 3600;
const RESTART_FLOWS = 100;

function readTime(record: DataRecord, name: string): number {
  const cell = readField(record, name);
  const time = cellToNumber(cell);
  if (time !== undefined) return Number.isFinite(time) ? time : NaN;
  throw new InputError(`Windows need ${showValue(name)} in seconds, but it is ${showValue(cell)}`);
}

/**
 * Starts empty windows. Flows count in the order they arrive, and the clock is the latest time seen.
 * To score a stream, `createMonitor` does this for you.
 */
export function createWindowTracker(definition: WindowDefinition): WindowTracker {
  const { fields, failedStates, windows, maxFlows } = parseWindows(definition, "Windows");
  const featureNames = windowFeatureNames(definition);
  const failed = new Set<string | null>(failedStates);
  const values = new Float64Array(featureNames.length);
  const sources = new Side("source", windows, maxFlows, values);
  const destinations = new Side("destination", windows, maxFlows, values);
  const counts = { flows: 0, late: 0, restarts: 0 };
  let clock = -Infinity;
  let farBehind = 0;

  function advanceClock(time: number): void {
    farBehind = clock - time > RESTART_SECONDS ? farBehind + 1 : 0;
    if (farBehind === RESTART_FLOWS) {
      counts.restarts++;
      sources.clear();
      destinations.clear();
      clock = time;
    } else if (time >= clock) clock = time;
    else counts.late++;
  }

  function add(record: DataRecord): Float64Array {
    // Every field is read first, so that a bad record changes nothing.
    const source = cellToCategory(readField(record, fields.source));
    const destination = cellToCategory(readField(record, fields.destination));
    const portCell = readField(record, fields.port);
    const port = cellToNumber(portCell) ?? cellToCategory(portCell);
    const hasFailed = failed.has(cellToCategory(readField(record, fields.state))) ? 1 : 0;
    advanceClock(readTime(record, fields.time));
    counts.flows++;
    sources.add(clock, source, destination, port, hasFailed);
    destinations.add(clock, destination, source, port, hasFailed);
    return values;
  }

  return {
    featureNames,
    add,
    counts: () => ({ ...counts, evictions: sources.evictions + destinations.evictions }),
  };
}
