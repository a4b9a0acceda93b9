export {
  type CMeansOptions,
  type CMeansResult,
  type CMeansSettings,
  type CMeansState,
  cMeansSearch,
  fuzzyCMeans,
  kMeansPlusPlus,
} from "./c-means.js";
export {
  type ClustersDetector,
  type ClustersModel,
  clustersKind,
  type LabelledCluster,
} from "./detector.js";
export {
  type CenterEvolution,
  type CenterSearchOptions,
  centerSearch,
  type GeneticCMeansOptions,
  geneticCMeans,
} from "./genetic.js";
export { cMeansObjective, cMeansStep } from "./iteration.js";
export {
  alignedCrossover,
  nudgeMutation,
  relocateMutation,
  type TieredBreedingOptions,
  tailCrossover,
  tieredBreeding,
} from "./operators.js";
export { type ClustersOptions, clustersPaper } from "./options.js";
export {
  clusterMemberships,
  type FuzzyClusters,
  partitionCoefficient,
  xieBeniIndex,
} from "./partition.js";
export {
  type Centers,
  joinCenters,
  type PackedRows,
  type Points,
  pointsFromTable,
  type RowMajor,
  splitCenters,
} from "./points.js";
export { clustersTraining, netDetectionRate, trainClusters } from "./trainer.js";
