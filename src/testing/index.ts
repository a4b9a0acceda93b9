export { centersArbitrary } from "./centers.js";
export { checkDetectorLaws, type DetectorLawOptions } from "./detector-laws.js";
export {
  bitsArbitrary,
  cgpGenotypeArbitrary,
  cgpShapeArbitrary,
  confusionArbitrary,
  fitnessArbitrary,
  realsArbitrary,
} from "./evolution.js";
export { fuzzyChromosomeArbitrary } from "./fuzzy.js";
export type { LawOptions } from "./law.js";
export {
  checkCrossoverLaws,
  checkMutationLaws,
  checkSelectionLaws,
  type OperatorLawOptions,
} from "./operator-laws.js";
export { scorecardGenotypeArbitrary } from "./scorecard.js";
export { signatureSetArbitrary } from "./signatures.js";
export { type TableSize, tableArbitrary, tableLikeArbitrary } from "./tables.js";
