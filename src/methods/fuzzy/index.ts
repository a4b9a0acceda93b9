export type { SortedColumn } from "../../fitting/cuts.js";
export {
  decodeFuzzyChromosome,
  type FuzzyChromosome,
  type FuzzyGene,
  type FuzzyVocabulary,
  type FuzzyWord,
  fuzzyMutation,
  fuzzyVocabulary,
  randomFuzzyChromosome,
} from "./chromosome.js";
export type { ClassOptions } from "./classes.js";
export { type FuzzyRulesDetector, fuzzyRulesDetector, fuzzyRulesKind } from "./detector.js";
export {
  type FuzzyFitness,
  type FuzzyProblem,
  fuzzyConfusion,
  fuzzyProblem,
  netGainFitness,
  supportConfidenceFitness,
  weightedRuleFitness,
} from "./fitness.js";
export { type FuzzyRulesOptions, fuzzyPaperFeatures, fuzzyRulesPaper } from "./options.js";
export {
  type CategoryTerm,
  type FuzzyCondition,
  type FuzzyRule,
  type FuzzyRuleBase,
  type FuzzyTerm,
  type FuzzyVariable,
  fuzzyRuleText,
  type NumericTerm,
} from "./rules.js";
export {
  type FuzzyEdge,
  type FuzzySet,
  membership,
  membershipValue,
  type ReferenceBand,
  type ReferencedSet,
  referencedComplement,
  referencedIntersection,
  referencedSet,
  referencedUnion,
  trapezoidSet,
  triangleSet,
} from "./sets.js";
export { fuzzyRulesTraining, trainFuzzyRules } from "./trainer.js";
export {
  addFuzzyRules,
  removeFuzzyRules,
  type WrittenCondition,
  type WrittenRule,
} from "./update.js";
export {
  entropyPartition,
  evenPartition,
  type FuzzyPartition,
  type FuzzyVariableOptions,
  fitFuzzyVariables,
  quantilePartition,
} from "./variables.js";
