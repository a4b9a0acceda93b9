export {
  type Breeding,
  type BreedingOptions,
  type Candidate,
  childOf,
  type GenerationContext,
  selectAndVary,
} from "./breeding.js";
export { type CacheOptions, cachedFitness } from "./cache.js";
export { isBetter } from "./fitness.js";
export {
  type AskAndTell,
  type AskAndTellOptions,
  askAndTell,
  type Brood,
  type GeneticOptions,
  geneticAlgorithm,
} from "./genetic.js";
export {
  allToAll,
  type IslandOptions,
  type IslandSearch,
  type IslandsState,
  islandSearch,
  ring,
  type Topology,
} from "./islands.js";
export { type Nsga2Options, nsga2, type ParetoSolution, type ParetoState } from "./nsga2.js";
export {
  crowdingReplacement,
  fittest,
  generationalReplacement,
  type Replacement,
  steadyStateReplacement,
} from "./replacement.js";
export {
  type Abortable,
  type AsyncOptions,
  afterGenerations,
  afterStagnation,
  atTarget,
  finalState,
  hasEnded,
  type RunOptions,
  runSearch,
  runSearchAsync,
  type StopRule,
  searchStates,
} from "./run.js";
export {
  rankSelection,
  rouletteSelection,
  stochasticUniversalSelection,
  type TournamentOptions,
  tournamentSelection,
  truncationSelection,
} from "./selection.js";
export {
  type StepOutcome,
  type StepwiseOptions,
  type StepwiseState,
  stepwiseSearch,
} from "./stepwise.js";
export {
  evolutionStrategy,
  type FitnessHint,
  type PopulationOptions,
  type PopulationSearch,
  type StrategyOptions,
} from "./strategy.js";
export type {
  Crossover,
  Goal,
  Individual,
  Mutation,
  PopulationState,
  Search,
  SearchState,
  Selection,
} from "./types.js";
