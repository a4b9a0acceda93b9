export {
  type ScorecardClass,
  type ScorecardDetector,
  type ScorecardModel,
  scorecardDetector,
  scorecardKind,
} from "./detector.js";
export { scorecardMutation } from "./evolve-rule.js";
export type { ScorecardFitness } from "./fitness.js";
export {
  decodeScorecardRule,
  emptyScorecardGenotype,
  isValidScorecardGenotype,
  type ScorecardGenotype,
} from "./genotype.js";
export {
  type ScorecardOptions,
  type ScorecardState,
  scorecardFitness,
  scorecardTraining,
  trainScorecard,
} from "./trainer.js";
