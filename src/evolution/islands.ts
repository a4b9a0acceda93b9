import { checkFunction, checkInteger, checkOptions, InputError } from "../internal/errors.js";
import { identified } from "../internal/identity.js";
import { limits } from "../internal/limits.js";
import { bestFirst, isBetter } from "./fitness.js";
import { jointProgress } from "./progress.js";
import { restoreRandom } from "./random/random.js";
import { finalState, type RunOptions, runSearchAsync } from "./run.js";
import type { Goal, PopulationState, Search, SearchState } from "./types.js";

/** Says which islands send migrants to island `to`. */
export type Topology = (to: number, islands: number) => readonly number[];

/** Each island hears from the one before it. Good genes spread slowly, so the islands stay diverse. */
export const ring: Topology = /* @__PURE__ */ identified("ring", (to: number, islands: number) => [
  (to + islands - 1) % islands,
]);

/** Each island hears from all the others. */
export const allToAll: Topology = /* @__PURE__ */ identified(
  "allToAll",
  (_: number, islands: number) => Array.from({ length: islands }, (_, from) => from),
);

/** Options of {@link islandSearch}. */
export interface IslandOptions {
  readonly islands: number;
  /** Generations between migrations. Default 100. */
  readonly epoch?: number;
  /** How many of its best members an island offers, and the most that it takes in. Default 1. */
  readonly migrants?: number;
  /** Default {@link ring}. */
  readonly topology?: Topology;
}

/** The state of all islands between epochs. `generation` counts an island's generations. */
export interface IslandsState<Genotype> extends SearchState {
  readonly islands: readonly PopulationState<Genotype>[];
}

/** A search whose step, an epoch, splits into one unit of work for each island. */
export interface IslandSearch<Genotype, Result> extends Search<IslandsState<Genotype>, Result> {
  /** The unit of work: runs one island to the end of its epoch. It is pure, so any worker may run it, twice if need be. */
  evolve(island: PopulationState<Genotype>): PopulationState<Genotype>;
  /** Like `evolve`, but lets the event loop run, so that a worker can keep its hold on a queued job. */
  evolveAsync(island: PopulationState<Genotype>): Promise<PopulationState<Genotype>>;
  /** Ends an epoch, given every island's result in the islands' order. */
  join(evolved: readonly PopulationState<Genotype>[]): IslandsState<Genotype>;
}

/** Each island takes the best that its neighbours offer, in place of members that are worse. */
export function migrate<Genotype>(
  goal: Goal,
  islands: readonly PopulationState<Genotype>[],
  { migrants = 1, topology = ring }: Pick<IslandOptions, "migrants" | "topology"> = {},
): PopulationState<Genotype>[] {
  const order = bestFirst(goal);
  const offers = islands.map(({ population }) => [...population].sort(order).slice(0, migrants));
  return islands.map((island, to) => {
    const sources = topology(to, islands.length).filter((from) => from !== to);
    const arrivals = sources.flatMap((from) => offers[from]).sort(order);
    // The sort is stable, so residents win ties and equally fit islands keep their own genes.
    const population = [...island.population, ...arrivals.slice(0, migrants)]
      .sort(order)
      .slice(0, island.population.length);
    const [best] = population;
    if (!isBetter(goal, best.fitness, island.bestFitness)) return { ...island, population };
    return {
      ...island,
      population,
      best,
      bestFitness: best.fitness,
      improvedAt: island.generation,
    };
  });
}

/** Island options with their defaults, checked. */
export function islandSettings(options: IslandOptions): Required<IslandOptions> {
  checkOptions("islandSearch", options, ["islands", "epoch", "migrants", "topology"]);
  const { islands, epoch = 100, migrants = 1, topology = ring } = options;
  checkInteger("islands", islands, 1, limits.population);
  checkInteger("epoch", epoch, 1);
  checkInteger("migrants", migrants, 0);
  return { islands, epoch, migrants, topology: checkFunction("topology", topology) };
}

/**
 * Runs copies of a search side by side, and lets their best members migrate after each epoch. The
 * result depends on the search's seed alone: not on who runs which island, nor in what order.
 *
 * @example
 * const search = islandSearch(geneticAlgorithm(options), { islands: 8 });
 * runSearch(search); // here, or the same on workers that call search.evolve:
 * await runSearchAsync(search, {
 *   step: async ({ islands }) => search.join(await Promise.all(islands.map(onWorker))),
 * });
 */
export function islandSearch<Genotype, Result>(
  search: Search<PopulationState<Genotype>, Result>,
  options: IslandOptions,
): IslandSearch<Genotype, Result> {
  const { goal, generations } = search;
  const settings = islandSettings(options);

  function leader(islands: readonly PopulationState<Genotype>[]): PopulationState<Genotype> {
    return islands.reduce((best, island) => {
      const isFirstThere =
        island.bestFitness === best.bestFitness && island.improvedAt < best.improvedAt;
      return isFirstThere || isBetter(goal, island.bestFitness, best.bestFitness) ? island : best;
    });
  }

  function stateOf(islands: readonly PopulationState<Genotype>[]): IslandsState<Genotype> {
    const { bestFitness, improvedAt } = leader(islands);
    return { ...jointProgress(islands, bestFitness), improvedAt, islands };
  }

  function epochOf(island: PopulationState<Genotype>): RunOptions<PopulationState<Genotype>> {
    const end = (Math.floor(island.generation / settings.epoch) + 1) * settings.epoch;
    return { from: island, stop: ({ generation }) => generation >= end };
  }

  const evolve = (island: PopulationState<Genotype>) => finalState(search, epochOf(island));

  function join(evolved: readonly PopulationState<Genotype>[]): IslandsState<Genotype> {
    if (evolved.length !== settings.islands) {
      throw new InputError(`Expected ${settings.islands} islands, but found ${evolved.length}`);
    }
    // No migration after a last, short epoch: a resumed run must match a longer one.
    const isEpochEnd = evolved.every(({ generation }) => generation % settings.epoch === 0);
    return stateOf(isEpochEnd ? migrate(goal, evolved, settings) : evolved);
  }

  return {
    goal,
    generations,
    evolve,
    evolveAsync: (island) =>
      runSearchAsync({ ...search, finish: (state) => state }, epochOf(island)),
    join,
    start(random) {
      const first = search.start(random);
      if (!Array.isArray(first.population)) {
        throw new InputError("Islands need a search over one population, such as CGP or a GA");
      }
      const root = restoreRandom(first.random);
      return stateOf(
        Array.from({ length: settings.islands }, (_, index) =>
          index === 0 ? first : search.start(root.fork(index)),
        ),
      );
    },
    step: ({ islands }) => join(islands.map(evolve)),
    isDone: ({ islands }) => islands.some((island) => search.isDone?.(island)),
    finish: ({ islands }) => search.finish(leader(islands)),
  };
}
