export { type NoveltyDetector, noveltyKind } from "./detector.js";
export type {
  CategoryCosts,
  IndependentFeatures,
  KnownValues,
  NormalCluster,
  NoveltyModel,
} from "./model.js";
export { type NoveltyOptions, noveltyTraining, trainNovelty } from "./trainer.js";
