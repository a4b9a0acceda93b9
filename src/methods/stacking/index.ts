export type { CombinerOptions } from "./combiner.js";
export { type StackDetector, type StackMember, type StackParts, stackKind } from "./detector.js";
export { defaultStackLearners, type StackLearner, type StackTrainer } from "./learners.js";
export { type StackOptions, stackPaper } from "./options.js";
export type { StackState } from "./search.js";
export { planStack, type StackPlan, stackTraining, trainStack } from "./trainer.js";
