export {
  type ClassConfusion,
  type CostMatrix,
  classConfusion,
  classCosts,
  kddCosts,
  meanCost,
} from "./classes.js";
export {
  accuracy,
  balancedErrorRate,
  type Confusion,
  confusionMatrix,
  detectionRate,
  f1Score,
  falseNegativeRate,
  falsePositiveRate,
  matthewsCorrelation,
  precision,
} from "./confusion.js";
export { type Cost, errorCost, monotoneCost, squaredRatesCost } from "./costs.js";
export {
  type Curve,
  detectionRateAt,
  type OperatingPoint,
  precisionRecallCurve,
  rocCurve,
} from "./curves.js";
export {
  type ClassDetection,
  type Evaluation,
  type EvaluationOptions,
  evaluate,
  evaluateVerdicts,
  type Interval,
} from "./evaluate.js";
export { type Summary, summarize } from "./summary.js";
export {
  evaluateUnseenClasses,
  type UnseenClass,
  type UnseenClassEvaluation,
  type UnseenClassOptions,
} from "./unseen.js";
