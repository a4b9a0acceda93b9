export { type Checkpoint, type Fingerprint, loadCheckpoint, saveCheckpoint } from "./checkpoint.js";
export { anyOfTraining, type JointState } from "./combine.js";
export type { Budget } from "./hold-out.js";
export { islandTraining } from "./islands.js";
export {
  type Progress,
  parseTrainerOptions,
  type TrainerOptions,
  type TrainerSettings,
  type TrainingControls,
} from "./options.js";
export { runTraining, runTrainingAsync } from "./run.js";
export {
  defineTraining,
  type Migrating,
  type Training,
  type TrainingDefinition,
} from "./training.js";
