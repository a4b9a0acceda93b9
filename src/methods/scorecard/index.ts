export {
  type ScorecardClass,
  type ScorecardDetector,
  type ScorecardRule,
  scorecardDetector,
  scorecardKind,
} from "./detector.js";
export type { Formula as ScorecardFormula } from "./formula.js";
export type { ScorecardModel } from "./model.js";
export type { ScorecardOptions } from "./options.js";
export { type ScorecardState, scorecardTraining, trainScorecard } from "./trainer.js";
