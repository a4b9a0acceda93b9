import { type Breeding, selectAndVary } from "../../evolution/breeding.js";
import { bestFirst } from "../../evolution/fitness.js";
import { rouletteSelection } from "../../evolution/selection.js";
import type { Crossover, Mutation, Selection } from "../../evolution/types.js";
import { checkRange } from "../../internal/errors.js";
import { identified, identityOf } from "../../internal/identity.js";

/** The paper does not say how many count as the worst, nor how much more often they mutate. */
const WORST_SHARE = 0.1;
const WORST_MUTATION_FACTOR = 2;

/** Options of {@link tieredBreeding}. */
export interface TieredBreedingOptions<Genotype> {
  readonly crossover: Crossover<Genotype>;
  /** The chance that a pair is crossed. */
  readonly crossoverRate: number;
  readonly mutate: Mutation<Genotype>;
  /** The chance that a child is mutated. */
  readonly mutationRate: number;
}

/** Roulette over the paper's fitness, 1 / (1 + cost). */
const selectByCost: Selection = (costs, count, _goal, random) => {
  const fitness = Array.from(costs, (cost) => 1 / (1 + cost));
  return rouletteSelection()(fitness, count, "maximize", random);
};

/**
 * The breeding of Ye and Han (2013, 3.1.3), for costs of at least 0. The best member is left alone.
 * The worst tenth are not crossed, and mutate twice as often. The rest are picked by roulette. Only
 * children that differ from their parents are returned, so use it with `steadyStateReplacement`.
 */
export function tieredBreeding<Genotype>(
  options: TieredBreedingOptions<Genotype>,
): Breeding<Genotype> {
  const { crossover, crossoverRate, mutate, mutationRate } = options;
  checkRange("mutationRate", mutationRate, 0, 1);
  const breedMiddle = selectAndVary<Genotype>({
    select: selectByCost,
    crossover,
    crossoverRate,
    mutate: (parent, random) => (random.chance(mutationRate) ? mutate(parent, random) : parent),
  });
  const id = `tieredBreeding(${[crossover, mutate].map(identityOf)}, ${crossoverRate}, ${mutationRate})`;
  return identified<Breeding<Genotype>>(id, (population, context) => {
    const { goal, random } = context;
    const ranked = [...population].sort(bestFirst(goal));
    const worst = ranked.splice(-Math.ceil(WORST_SHARE * ranked.length));
    const children = ranked.length > 1 ? breedMiddle(ranked.slice(1), context) : [];
    const mutants = worst
      .filter(() => random.chance(WORST_MUTATION_FACTOR * mutationRate))
      .map(({ genotype }) => ({ genotype: mutate(genotype, random) }));
    return [...children.filter(({ fitness }) => fitness === undefined), ...mutants];
  });
}
