export {
  type CgpDetector,
  type CgpLoadOptions,
  cgpDetector,
  cgpKind,
  cgpKindWith,
} from "./detector.js";
export { type CgpInputOptions, fitCgpInputs } from "./fit-inputs.js";
export { type CgpFitnessOptions, cgpConfusion, cgpFitness } from "./fitness.js";
export type { CgpFunction } from "./functions/function.js";
export { cgpFunctions } from "./functions/sets.js";
export {
  activeCgpGenes,
  activeCgpNodes,
  type CgpGenotype,
  type CgpNode,
  type CgpProgram,
  type CgpShape,
  type CgpShapeOptions,
  cgpShape,
  decodeCgp,
  isValidCgpGenotype,
  randomCgpAllele,
  randomCgpGenotype,
} from "./genotype.js";
export type { CgpInput, CgpVocabulary } from "./inputs.js";
export type { CgpModel } from "./model.js";
export {
  cgpPointMutation,
  cgpProbabilisticMutation,
  cgpSingleActiveMutation,
  cgpStructuralMutation,
} from "./operators.js";
export { type CgpOptions, cgpPaper } from "./options.js";
export { cgpModel } from "./phenotype.js";
export { cgpTraining, trainCgp } from "./trainer.js";
