import { type Cell, type DataRecord, readField } from "../data/table/cells.js";
import { createWindowTracker, type WindowCounts } from "../data/windows/tracker.js";
import type { Detector, Explanation } from "./detector.js";
import { checkWindowFeatures, windowsOf } from "./windowed.js";

/** A detector at work on one stream. Unlike a detector, it remembers: give it each flow once, in order. */
export interface Monitor {
  /** The raw fields that each record must have. */
  readonly fields: readonly string[];
  /** The verdict on the stream's next flow. An attack has its reasons, and normal traffic has none. */
  observe(record: DataRecord): Explanation;
  /** What has happened to the windows so far, or `undefined` if the detector has none. */
  windowCounts(): WindowCounts | undefined;
}

function judge(detector: Detector, record: DataRecord): Explanation {
  const { attack, score } = detector.detect(record);
  return attack ? detector.explain(record) : { attack, score, reasons: [] };
}

/**
 * Starts watching a stream of raw records with any detector. If it was stored with windows, the
 * monitor keeps them, and each flow gets the features that it would have had in training.
 *
 * @example
 * const monitor = createMonitor(loadDetector(stored));
 * for (const record of records) if (monitor.observe(record).attack) alert(record);
 */
export function createMonitor(detector: Detector): Monitor {
  const windows = windowsOf(detector);
  checkWindowFeatures(detector, windows);
  if (!windows) {
    return {
      fields: detector.features,
      observe: (record) => judge(detector, record),
      windowCounts: () => undefined,
    };
  }
  const { featureNames, add, counts } = createWindowTracker(windows);
  const rawNames = detector.features.filter((name) => !featureNames.includes(name));
  const used = featureNames.flatMap((name, index) =>
    detector.features.includes(name) ? index : [],
  );
  const joined: Record<string, Cell> = Object.fromEntries(
    detector.features.map((name) => [name, null]),
  );
  return {
    fields: [...new Set([...Object.values(windows.fields), ...rawNames])],
    observe(record) {
      const values = add(record);
      for (const index of used) joined[featureNames[index]] = values[index];
      for (const name of rawNames) joined[name] = readField(record, name);
      return judge(detector, joined);
    },
    windowCounts: counts,
  };
}
