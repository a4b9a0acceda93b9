export { checkDetectorLaws, type DetectorLawOptions } from "./detector-laws.js";
export {
  bitsArbitrary,
  confusionArbitrary,
  fitnessArbitrary,
  realsArbitrary,
} from "./evolution.js";
export {
  centersArbitrary,
  cgpGenotypeArbitrary,
  cgpShapeArbitrary,
  fuzzyChromosomeArbitrary,
  scorecardGenotypeArbitrary,
} from "./genotypes.js";
export type { LawOptions } from "./law.js";
export {
  checkCrossoverLaws,
  checkMutationLaws,
  checkSelectionLaws,
  type OperatorLawOptions,
} from "./operator-laws.js";
export { signatureSetArbitrary } from "./signatures.js";
export { type TableSize, tableArbitrary, tableLikeArbitrary } from "./tables.js";
