export type { RecordValue } from "../data/encoding/encode.js";
export { assembleDetector, type Scorer, withThreshold } from "./assemble.js";
export { anyOfWithin, budgetThreshold, withFalsePositiveRate } from "./budget.js";
export { allOf, allOfKind, anyOf, anyOfKind, type CombinedDetector } from "./combine.js";
export {
  type BlockFunction,
  type DetectorDefinition,
  defineDetector,
  type RowFunction,
} from "./define.js";
export type {
  Detector,
  Explanation,
  ModelGraph,
  Reason,
  StoredModel,
  Verdict,
} from "./detector.js";
export { expressionDetector } from "./from-expression.js";
export { withIncidentsPerDay } from "./incidents/budget.js";
export { findIncidents } from "./incidents/find.js";
export type { Incident, IncidentOptions } from "./incidents/incident.js";
export { createLoader, type ModelKind } from "./loader.js";
export { createMonitor, type Monitor, type MonitorOptions } from "./monitor.js";
export {
  type WindowedDetector,
  windowedKind,
  windowsOf,
  withWindowFeatures,
  withWindows,
} from "./windowed.js";
