// A detector never remembers a record. One that needs windows only carries their definition, and
// refuses rows that lack their features: worked out over part of a log, those would differ from training.
import type { DataRecord } from "../data/table/cells.js";
import {
  isWindowFeature,
  parseWindows,
  type WindowDefinition,
  windowFeatureNames,
  windowName,
} from "../data/windows/definition.js";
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

/** Throws if the detector reads a window feature that the definition does not give. */
export function checkWindowFeatures({ features }: Detector, definition?: WindowDefinition): void {
  const given = definition ? windowFeatureNames(definition) : [];
  const other = features.find((name) => isWindowFeature(name) && !given.includes(name));
  if (other === undefined) return;
  throw new InputError(
    `The detector reads ${showValue(other)}, but has no such window: call withWindows with the definition that it was trained with`,
  );
}

function lacksWindows(name: string): InputError {
  return new InputError(
    `The window feature ${showValue(name)} is absent. Score a stream with createMonitor(detector), and a whole log after addWindows(table, windowsOf(detector))`,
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
  checkWindowFeatures(detector, windows);
  const needed = detector.features.filter(isWindowFeature);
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

/**
 * The windows that a detector or any of its members needs, as one definition, or `undefined` if there
 * are none. Members may differ in their windows, but not in how they read a flow.
 */
export function windowsOf(detector: Detector): WindowDefinition | undefined {
  const definitions = definitionsIn(detector);
  if (definitions.length === 0) return undefined;
  const readings = definitions.map((definition) =>
    canonicalText(toJson({ ...definition, windows: [] })),
  );
  if (new Set(readings).size > 1) {
    throw new InputError(
      "The members' windows differ in their fields, failedStates or maxFlows, so one set of features cannot serve them all",
    );
  }
  const all = definitions.flatMap(({ windows }) => windows);
  const distinct = new Map(all.map((window) => [windowName(window), window]));
  return { ...definitions[0], windows: [...distinct.values()] };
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
