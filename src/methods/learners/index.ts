export { type BoostingOptions, boostingTraining, trainBoosting } from "./boosting.js";
export {
  extraTreesTraining,
  type ForestOptions,
  forestTraining,
  type TreeTraining,
  trainExtraTrees,
  trainForest,
} from "./forest.js";
export { type LogisticOptions, logisticTraining, trainLogistic } from "./logistic.js";
export { logisticKind } from "./logistic-detector.js";
export { type NetworkOptions, networkTraining, trainNetwork } from "./network.js";
export { networkKind } from "./network-detector.js";
export type { LearnerOptions } from "./rows.js";
export { boostingKind, extraTreesKind, forestKind } from "./tree-detector.js";
