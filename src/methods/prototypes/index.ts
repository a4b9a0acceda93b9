export {
  type Prototype,
  type PrototypesDetector,
  type PrototypesModel,
  prototypesDetector,
  prototypesKind,
} from "./detector.js";
export type { PrototypesState } from "./growth.js";
export {
  type PrototypesOptions,
  prototypesTraining,
  trainPrototypes,
} from "./trainer.js";
