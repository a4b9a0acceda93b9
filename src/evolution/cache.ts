import { checkInteger, checkOptions } from "../internal/errors.js";
import { toJson } from "../internal/json.js";

/** Options of {@link cachedFitness}. */
export interface CacheOptions<Genotype> {
  /** Genotypes with the same key have the same fitness. Default: the genotype as JSON. */
  readonly key?: (genotype: Genotype) => string | number;
  /** At least this many recently used genotypes are kept, and at most twice that. Default 50,000. */
  readonly size?: number;
}

/**
 * Remembers a costly fitness function's results, promises included. It changes how often the
 * function is called, but nothing in a search's states.
 *
 * @example
 * const fitness = cachedFitness((mask: BitChromosome) => trainAndScore(mask));
 */
export function cachedFitness<Genotype, Fitness = number>(
  fitness: (genotype: Genotype) => Fitness,
  options: CacheOptions<Genotype> = {},
): (genotype: Genotype) => Fitness {
  checkOptions("cachedFitness", options, ["key", "size"]);
  const { key = (genotype) => JSON.stringify(toJson(genotype)), size = 50_000 } = options;
  checkInteger("size", size, 1, 10_000_000);
  // Dropping a whole older map is a least-recently-used policy that needs no order of use.
  let recent = new Map<string | number, Fitness>();
  let older = new Map<string | number, Fitness>();
  return (genotype) => {
    const name = key(genotype);
    const result = recent.get(name) ?? older.get(name) ?? fitness(genotype);
    recent.set(name, result);
    if (recent.size >= size) [older, recent] = [recent, new Map()];
    return result;
  };
}
