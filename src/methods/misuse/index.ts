export {
  type ActivityOptions,
  type ActivityWindow,
  type AuditEvent,
  countActivity,
} from "./activity.js";
export { misuseDetector, misuseKind } from "./detector.js";
export {
  type EvolveIntrusionsOptions,
  evolveIntrusions,
  type IntrusionSearchState,
  intrusionSearch,
  misusePaper,
} from "./evolve.js";
export {
  gassataFitness,
  type HypothesisAudit,
  type MisuseFitness,
  violationFitness,
} from "./fitness.js";
export { type Exclusion, findIntrusions, type Intrusions } from "./intrusions.js";
export type { MisuseSearchOptions } from "./options.js";
export type {
  IndexedMisuseProblem,
  MisuseKey,
  MisuseProblem,
  NamedCounts,
  NamedMisuseProblem,
} from "./problem.js";
export { type RiskiestOptions, riskiestIntrusions, riskiestSearch } from "./riskiest.js";
