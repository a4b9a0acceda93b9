import * as z from "zod/mini";
import type { Seed } from "../../evolution/random/random.js";
import type { RunOptions } from "../../evolution/run.js";
import type { SearchState } from "../../evolution/types.js";
import { limits } from "../../internal/limits.js";
import { integerSchema, parseWith, seedSchema } from "../../internal/schemas.js";

/** The options that both genetic searches for intrusions take. */
export interface MisuseSearchOptions<State extends SearchState> extends RunOptions<State> {
  /** The same seed, problem and options give the same answer. Default 1. */
  readonly seed?: Seed;
  /** Default 100. */
  readonly populationSize?: number;
  readonly generations?: number;
}

/** Checks a search's own options, in `shape`, and the shared ones. An unknown option is an error. */
export function parseSearchOptions<Shape extends z.core.$ZodShape>(
  search: string,
  shape: Shape,
  options: object,
) {
  const shared = {
    seed: seedSchema(),
    populationSize: z._default(integerSchema(1, limits.population), 100),
  };
  return parseWith(z.strictObject({ ...shared, ...shape }), options, search);
}
