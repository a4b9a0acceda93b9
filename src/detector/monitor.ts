import * as z from "zod/mini";
import {
  type Cell,
  cellToCategory,
  type DataRecord,
  ownText,
  readField,
} from "../data/table/cells.js";
import { isWindowFeature } from "../data/windows/definition.js";
import { type FlowFields, findFlowFields } from "../data/windows/fields.js";
import {
  createWindowTracker,
  flowTime,
  type WindowCounts,
  type WindowTracker,
} from "../data/windows/tracker.js";
import { checkRange, InputError } from "../internal/errors.js";
import { limits } from "../internal/limits.js";
import { functionSchema, integerSchema, parseWith } from "../internal/schemas.js";
import type { Detector, Explanation } from "./detector.js";
import { IncidentGrouper } from "./incidents/grouping.js";
import { type Incident, type IncidentOptions, incidentOptionsShape } from "./incidents/incident.js";
import { windowsOf, windowsToCount } from "./windowed.js";

/** Options of {@link createMonitor}. It groups alerts into incidents if it has `onOpen` or `onClose`. */
export interface MonitorOptions extends IncidentOptions {
  /** Called at an incident's first alert. */
  onOpen?(incident: Incident): void;
  /** Called with the whole incident when it ends. */
  onClose?(incident: Incident): void;
  /** With more incidents open than this, those that have been quiet longest close early. Default 10,000. */
  readonly maxOpen?: number;
}

/** A detector at work on one stream. Unlike a detector, it remembers: give it each flow once, in order. */
export interface Monitor {
  /** The raw fields that each record must have. Those found by their usual names join at the first record. */
  readonly fields: readonly string[];
  /** The verdict on the stream's next flow. An attack has its reasons, and normal traffic has none. */
  observe(record: DataRecord): Explanation;
  /** The incidents that are open, worst first. */
  openIncidents(): Incident[];
  /** Says what time it is, in seconds since 1970, so that incidents close even while no flow comes. */
  advance(time: number): void;
  /** Closes every open incident. Call it when the stream ends. */
  end(): void;
  /** What has happened to the windows so far, or `undefined` if the detector reads none. */
  windowCounts(): WindowCounts | undefined;
}

function parseOptions(options: MonitorOptions) {
  const listener = z.optional(functionSchema<(incident: Incident) => void>());
  const schema = z.strictObject({
    ...incidentOptionsShape(),
    onOpen: listener,
    onClose: listener,
    maxOpen: z._default(integerSchema(1, limits.openIncidents), 10_000),
  });
  const settings = parseWith(schema, options, "createMonitor");
  const hasIncidents = Boolean(settings.onOpen ?? settings.onClose);
  const unused = (["quietSeconds", "floodSources", "maxOpen"] as const).find(
    (name) => options[name] !== undefined,
  );
  if (hasIncidents || !unused) return { ...settings, hasIncidents };
  throw new InputError(
    `createMonitor: "${unused}" is for incidents, which need "onOpen" or "onClose"`,
  );
}

/** Makes a raw record into the detector's input, by counting it in the windows. The result is reused. */
function windowInputs(
  { features }: Detector,
  tracker: WindowTracker,
): (record: DataRecord) => DataRecord {
  const { featureNames } = tracker;
  const rawNames = features.filter((name) => !featureNames.includes(name));
  const inputs: Record<string, Cell> = Object.fromEntries(features.map((name) => [name, null]));
  return (record) => {
    const values = tracker.add(record);
    for (let index = 0; index < values.length; index++) inputs[featureNames[index]] = values[index];
    for (const name of rawNames) inputs[name] = readField(record, name);
    return inputs;
  };
}

/** A copy to keep, as a table's row would be: a reader's texts hold on to the chunk they were cut from. */
function keptRecord(record: DataRecord): DataRecord {
  const kept = (value: unknown) =>
    typeof value === "string" ? ownText(value) : Number.isNaN(value) ? null : value;
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, kept(value)]));
}

/** A stream's time is the median of its last three flows' times, so that one wrong time does not move it. */
function createClock(): (time: number) => number {
  let [older, old] = [-Infinity, -Infinity];
  return (time) => {
    if (Number.isNaN(time)) return Math.max(old, 0);
    const median = Math.max(Math.min(older, old), Math.min(Math.max(older, old), time));
    older = old;
    old = time;
    return median;
  };
}

/**
 * Starts watching a stream of raw records with any detector. It keeps the windows that the detector
 * reads, so each flow gets the features that it would have had in training.
 *
 * @example
 * const monitor = createMonitor(detector, { onOpen: page, onClose: file });
 * for (const record of records) monitor.observe(record);
 * monitor.end();
 */
export function createMonitor(detector: Detector, options: MonitorOptions = {}): Monitor {
  const { hasIncidents, fields: given, ...settings } = parseOptions(options);
  if (given && !hasIncidents && !detector.features.some(isWindowFeature)) {
    throw new InputError(
      'createMonitor: "fields" is for windows and incidents, but there are none',
    );
  }
  const stored = windowsOf(detector);
  const grouper = new IncidentGrouper(settings);
  const clock = createClock();
  let tracker: WindowTracker | undefined;
  let inputsOf = (record: DataRecord) => record;
  let flowFields: FlowFields | undefined;
  let isReady = false;

  /** Settles which fields to read, given the names that the log has. */
  function prepare(names: readonly string[]): void {
    if (hasIncidents) flowFields = findFlowFields(names, { ...stored?.fields, ...given });
    const lacking = detector.features.filter((name) => !names.includes(name));
    const windows = windowsToCount(detector, lacking, names, given);
    tracker = windows && createWindowTracker(windows);
    if (tracker) inputsOf = windowInputs(detector, tracker);
    isReady = true;
  }

  function judge(inputs: DataRecord): Explanation {
    const { attack, score } = detector.detect(inputs);
    return attack ? detector.explain(inputs) : { attack, score, reasons: [] };
  }

  function observe(record: DataRecord): Explanation {
    if (!isReady) prepare(Object.keys(Object(record)));
    if (!flowFields) return judge(inputsOf(record));
    const time = flowTime(readField(record, flowFields.time), flowFields.time);
    const source = readField(record, flowFields.source);
    const destination = readField(record, flowFields.destination);
    const inputs = inputsOf(record);
    const verdict = judge(inputs);
    const now = clock(time);
    grouper.advance(now);
    if (verdict.attack) {
      grouper.add({
        time: Number.isNaN(time) ? now : time,
        source: cellToCategory(source),
        destination: cellToCategory(destination),
        verdict,
        reasons: () => verdict.reasons,
        record: () => keptRecord({ ...record, ...inputs }),
      });
    }
    return verdict;
  }

  if (stored) prepare([]);
  return {
    get fields() {
      const raw = detector.features.filter(
        (name) => !isWindowFeature(name) || (isReady && !tracker),
      );
      const grouped = flowFields
        ? [flowFields.time, flowFields.source, flowFields.destination]
        : [];
      return [...new Set([...(tracker?.fields ?? []), ...grouped, ...raw])];
    },
    observe,
    openIncidents: () => grouper.list(),
    advance(time) {
      checkRange("time", time, -Number.MAX_VALUE, Number.MAX_VALUE);
      grouper.advance(flowTime(time, "time"));
    },
    end: () => grouper.end(),
    windowCounts: () => tracker?.counts(),
  };
}
