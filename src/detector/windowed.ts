// A detector never remembers a record. One that needs windows only carries their definition, and
// refuses rows that lack their features: worked out over part of a log, those would differ from training.
import type { DataRecord } from "../data/table/cells.js";
import { checkTable, type Table } from "../data/table/table.js";
import {
  definitionForLog,
  isWindowFeature,
  mergeWindows,
  parseWindows,
  type WindowDefinition,
  windowFeatureNames,
  windowName,
  windowsForFeatures,
} from "../data/windows/definition.js";
import type { FlowFields } from "../data/windows/fields.js";
import { addWindows } from "../data/windows/table.js";
import { canonicalText } from "../internal/digest.js";
import { InputError, showValue } from "../internal/errors.js";
import { toJson } from "../internal/json.js";
import { assembleDetector, scorerOf, withThreshold } from "./assemble.js";
import type { Detector } from "./detector.js";
import type { ModelKind } from "./loader.js";

const KIND = "windowed";

/** A detector that is stored with the definition of its window features. */
export interface WindowedDetector extends Detector {
  readonly windows: WindowDefinition;
}

function lacksWindows(name: string): InputError {
  return new InputError(
    `The window feature ${showValue(name)} is absent. Score a stream with createMonitor(detector), and a whole log after withWindowFeatures(detector, log), which calls addWindows`,
  );
}

/**
 * Stores, with a detector, the windows that its training table was given by `addWindows`.
 *
 * @example
 * const detector = withWindows(trainScorecard(train), zeekWindows);
 */
export function withWindows<Kind extends Detector>(
  detector: Kind,
  definition: WindowDefinition,
): Kind & WindowedDetector {
  const inner = scorerOf(detector);
  const windows = parseWindows(definition, "withWindows");
  const needed = detector.features.filter(isWindowFeature);
  const given = windowFeatureNames(windows.windows);
  const other = needed.find((name) => !given.includes(name));
  if (other !== undefined) {
    throw new InputError(
      `The detector reads ${showValue(other)}, but has no such window: call withWindows with the definition that it was trained with`,
    );
  }
  const spans = windows.windows.map(windowName).join(", ");
  const { detect } = inner;
  function checked(record: DataRecord): DataRecord {
    for (const name of needed) if (!(name in Object(record))) throw lacksWindows(name);
    return record;
  }
  const windowed = assembleDetector(
    {
      ...inner,
      kind: KIND,
      members: [withThreshold(detector, 0)],
      scoreRecord: (record) => inner.scoreRecord(checked(record)),
      detect: detect && ((record, threshold) => detect(checked(record), threshold)),
      scoreTable(table) {
        for (const name of needed) if (!table.columnNames.includes(name)) throw lacksWindows(name);
        return inner.scoreTable(table);
      },
      describe: () =>
        `windows = ${spans} (their features are inputs)\n${inner.describe?.() ?? `score = a ${inner.kind} model`}`,
      save: () => windows,
    },
    detector.threshold,
  );
  return { ...detector, ...windowed, windows };
}

function definitionsIn(detector: Detector): WindowDefinition[] {
  const { kind, save, members = [] } = scorerOf(detector);
  const own = kind === KIND ? [save?.(0) as WindowDefinition] : [];
  return [...own, ...members.flatMap(definitionsIn)];
}

/** Members may differ in their windows and in the fields that those need, but not in how they read a flow. */
function storedWindows(detector: Detector): WindowDefinition | undefined {
  const definitions = definitionsIn(detector);
  if (definitions.length === 0) return undefined;
  const fields: FlowFields = Object.assign({}, ...definitions.map((one) => one.fields));
  const readings = definitions.map((one) =>
    canonicalText(
      toJson([{ ...fields, ...one.fields }, one.failedStates, "receivedFlags" in one.fields]),
    ),
  );
  if (new Set(readings).size > 1) {
    throw new InputError(
      "The members' windows differ in their fields or failedStates, so one set of features cannot serve them all",
    );
  }
  return {
    fields,
    failedStates: definitions[0].failedStates,
    windows: definitions.flatMap(({ windows }) => windows),
    maxFlows: Math.max(...definitions.map(({ maxFlows = 0 }) => maxFlows)),
  };
}

/** A definition with whatever more it needs to give the window features among `names`. */
export function coveringFeatures(
  definition: WindowDefinition,
  names: readonly string[],
): WindowDefinition {
  return {
    ...definition,
    windows: mergeWindows([...definition.windows, ...windowsForFeatures(names)]),
  };
}

/** The windows that a detector and its members are stored with, as one definition, if they have any. */
export function windowsOf(detector: Detector): WindowDefinition | undefined {
  const stored = storedWindows(detector);
  return stored && coveringFeatures(stored, detector.features);
}

/** The least definition that gives a log with these columns the window features among `names`. */
export function windowsToCount(
  detector: Detector,
  names: readonly string[],
  columnNames: readonly string[],
  given?: Partial<FlowFields>,
): WindowDefinition | undefined {
  const windows = windowsForFeatures(names);
  if (windows.length === 0) return undefined;
  const reading = storedWindows(detector) ?? definitionForLog(columnNames, given);
  return { ...reading, fields: { ...reading.fields, ...given }, windows };
}

/** A whole log, with the window features that a detector reads and the log lacks. */
export function withWindowFeatures(
  detector: Detector,
  log: Table,
  given?: Partial<FlowFields>,
): Table {
  checkTable(log);
  const lacking = detector.features.filter((name) => !log.columnNames.includes(name));
  const windows = windowsToCount(detector, lacking, log.columnNames, given);
  return windows ? addWindows(log, windows) : log;
}

/** Loads what {@link withWindows} saved. The loader needs the inner detector's kind too. */
export const windowedKind: ModelKind<WindowedDetector> = {
  kind: KIND,
  load(model, members) {
    const damaged = `The ${KIND} model is damaged`;
    if (members.length !== 1) throw new InputError(`${damaged}: it must have one member`);
    return withWindows(members[0], parseWindows(model, damaged));
  },
};
