import * as z from "zod/mini";
import { type ComponentChoice, componentChoiceShape } from "../../data/encoding/pca-fit.js";
import { parseTrainerOptions, type TrainerOptions } from "../../detector/training/options.js";
import { type ScreenOptions, screenOptionsShape } from "../../fitting/screen.js";
import { limits } from "../../internal/limits.js";
import { integerSchema, maxRowsSchema } from "../../internal/schemas.js";
import { type CMeansSettings, cMeansShape } from "./c-means.js";
import { type CenterEvolution, centerEvolutionShape } from "./genetic.js";
import { nudgeMutation, tailCrossover } from "./operators.js";

/** Options of `trainClusters`. Defaults: fuzzifier 1.25, 30 iterations, tolerance 0.01. */
export interface ClustersOptions
  extends TrainerOptions,
    ComponentChoice,
    ScreenOptions,
    Partial<CMeansSettings>,
    Partial<CenterEvolution> {
  /** The most clusters. One that wins no row is dropped. Default 48. */
  readonly clusters?: number;
  /** Whether heavy tails are compressed before numbers are scaled. Default true. */
  readonly compressed?: boolean;
  /** Whether attacks weigh as much as normal rows in placing centres, and rare ones are favoured. Default true. */
  readonly balanced?: boolean;
  /** With more distinct rows than this, a weighted sample of this many is fitted. Default 20,000. */
  readonly maxRows?: number;
}

/** The settings of Ye and Han (2013). Spread them into the options of `trainClusters`. */
export const clustersPaper = {
  components: 3,
  subsets: 10,
  clusters: 4,
  populationSize: 40,
  crossoverRate: 0.3,
  mutationRate: 0.5,
  generations: 100,
  /** Swaps whole centres, after one cut. */
  crossover: tailCrossover,
  /** Adds noise to one coordinate. */
  mutate: nudgeMutation,
  localIterations: 0,
  searchRows: 5000,
  fuzzifier: 2,
  maxIterations: 100,
  tolerance: 1e-4,
  screened: false,
  compressed: false,
  balanced: false,
} as const satisfies ClustersOptions;

/** Checks the options, and fills in the defaults that do not depend on the data. */
export function parseClustersOptions(options: ClustersOptions) {
  const shape = {
    ...componentChoiceShape(),
    ...cMeansShape({ fuzzifier: 1.25, maxIterations: 30, tolerance: 0.01 }),
    ...centerEvolutionShape(),
    clusters: z.optional(integerSchema(2, limits.clusters)),
    ...screenOptionsShape(),
    compressed: z._default(z.boolean(), true),
    balanced: z._default(z.boolean(), true),
    maxRows: maxRowsSchema(20_000),
  };
  return parseTrainerOptions("trainClusters", shape, options);
}
