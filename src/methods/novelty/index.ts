export { type NoveltyDetector, noveltyDetector, noveltyKind } from "./detector.js";
export type { CategoryCosts, KnownValues, NormalCluster, NoveltyModel } from "./model.js";
export { type NoveltyOptions, noveltyTraining, trainNovelty } from "./trainer.js";
