export { type SignatureErrors, signatureErrors, signatureFitness } from "./fitness.js";
export type { FrontPoint } from "./front.js";
export {
  isValidSignatureSet,
  type Signature,
  type SignatureCondition,
  type SignatureField,
  type SignatureSet,
  type SignatureSpace,
  signatureFormula,
  signatureSetSize,
} from "./genotype.js";
export {
  dropRuleMutation,
  growRuleMutation,
  refineRuleMutation,
  ruleCrossover,
  signatureMutation,
} from "./operators.js";
export type { SignaturesOptions } from "./options.js";
export {
  type SignatureProblem,
  type SignatureProblemOptions,
  signatureProblem,
} from "./problem.js";
export {
  type Feedback,
  type RevisedDetector,
  reviseSignatures,
  type UnheededRow,
} from "./revise.js";
export { bestOfEachSize, type SignatureSearchOptions } from "./search.js";
export { type SignaturesDetector, signaturesTraining, trainSignatures } from "./trainer.js";
