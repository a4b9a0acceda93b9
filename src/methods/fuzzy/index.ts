export { type FuzzyRulesDetector, fuzzyRulesDetector, fuzzyRulesKind } from "./detector.js";
export {
  type FuzzyFitness,
  fuzzyConfusion,
  netGainFitness,
  supportConfidenceFitness,
  weightedRuleFitness,
} from "./fitness.js";
export {
  decodeFuzzyChromosome,
  type FuzzyChromosome,
  type FuzzyGene,
  type FuzzyVocabulary,
  type FuzzyWord,
  fuzzyVocabulary,
  randomFuzzyChromosome,
} from "./genotype.js";
export { fuzzyMutation } from "./operators.js";
export { type FuzzyRulesOptions, fuzzyPaperFeatures, fuzzyRulesPaper } from "./options.js";
export {
  entropyPartition,
  evenPartition,
  type FuzzyPartition,
  quantilePartition,
  type SortedColumn,
} from "./partitions.js";
export { type FuzzyProblem, fuzzyProblem } from "./problem.js";
export {
  membershipValue,
  type ReferenceBand,
  type ReferencedSet,
  referencedComplement,
  referencedIntersection,
  referencedSet,
  referencedUnion,
} from "./reference.js";
export type { ClassOptions } from "./rows.js";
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
export { type FuzzyEdge, type FuzzySet, membership, trapezoidSet, triangleSet } from "./sets.js";
export { fuzzyRulesTraining, trainFuzzyRules } from "./trainer.js";
export {
  addFuzzyRules,
  removeFuzzyRules,
  type WrittenCondition,
  type WrittenRule,
} from "./update.js";
export { type FuzzyVariableOptions, fitFuzzyVariables } from "./variables.js";
