export { type TieredBreedingOptions, tieredBreeding } from "./breeding.js";
export {
  type CMeansOptions,
  type CMeansResult,
  type CMeansSettings,
  type CMeansState,
  cMeansSearch,
  fuzzyCMeans,
} from "./c-means.js";
export { type ClustersDetector, clustersDetector, clustersKind } from "./detector.js";
export {
  type CenterEvolution,
  centerSearch,
  type GeneticCMeansOptions,
  geneticCMeans,
} from "./genetic.js";
export { type Centers, joinCenters, splitCenters } from "./genotype.js";
export { cMeansObjective, cMeansStep } from "./iteration.js";
export type { ClustersModel, LabelledCluster } from "./model.js";
export { netDetectionRate } from "./net-detection-rate.js";
export { alignedCrossover, nudgeMutation, relocateMutation, tailCrossover } from "./operators.js";
export { type ClustersOptions, clustersPaper } from "./options.js";
export type { PackedRows, RowMajor } from "./packed-rows.js";
export {
  clusterMemberships,
  type FuzzyClusters,
  partitionCoefficient,
  xieBeniIndex,
} from "./partition.js";
export { type Points, pointsFromTable } from "./points.js";
export { kMeansPlusPlus } from "./seeding.js";
export { clustersTraining, trainClusters } from "./trainer.js";
