export {
  type ScorecardClass,
  type ScorecardDetector,
  type ScorecardModel,
  scorecardDetector,
  scorecardKind,
} from "./detector.js";
export type { ScorecardOptions } from "./options.js";
export { type ScorecardState, scorecardTraining, trainScorecard } from "./trainer.js";
