import {
  type IslandOptions,
  type IslandSearch,
  type IslandsState,
  islandSearch,
  islandSettings,
} from "../../evolution/islands.js";
import type { PopulationState } from "../../evolution/types.js";
import { digestOptions } from "./checkpoint.js";
import type { Training } from "./training.js";

/**
 * {@link islandSearch} for a training, with progress and checkpoints like any other.
 *
 * @example
 * runTraining(islandTraining(cgpTraining(data, { seed: 1 }), { islands: 4 }));
 */
export function islandTraining<Genotype, Result>(
  training: Training<PopulationState<Genotype>, Result>,
  options: IslandOptions,
): IslandSearch<Genotype, Result> & Training<IslandsState<Genotype>, Result> {
  return {
    ...islandSearch(training, options),
    options: { ...training.options, ...options },
    findFault: training.findFault,
    migrate: (state: IslandsState<Genotype>) => ({
      ...state,
      islands: state.islands.map((island) => training.migrate?.(island) ?? island),
    }),
    fingerprint() {
      const single = training.fingerprint();
      return {
        ...single,
        method: `${single.method} islands`,
        options: { ...single.options, ...digestOptions(islandSettings(options)) },
      };
    },
  };
}
