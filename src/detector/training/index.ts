export { type Checkpoint, loadCheckpoint, saveCheckpoint } from "./checkpoint.js";
export { anyOfTraining, type JointState } from "./combine.js";
export type { Fingerprint } from "./fingerprint.js";
export { islandTraining } from "./islands.js";
export type { Progress, TrainerOptions, TrainerSettings, TrainingControls } from "./options.js";
export { runTraining, runTrainingAsync } from "./run.js";
export { defineTraining, type Training, type TrainingDefinition } from "./training.js";
