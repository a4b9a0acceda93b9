import {
  afterGenerations,
  afterStagnation,
  askAndTell,
  atTarget,
  type BitChromosome,
  bitFlipMutation,
  cachedFitness,
  countOnes,
  createRandom,
  evolutionStrategy,
  finalState,
  fittest,
  fromJson,
  type GeneticOptions,
  generationalReplacement,
  geneticAlgorithm,
  hasEnded,
  type PopulationSearch,
  randomBits,
  runSearch,
  runSearchAsync,
  searchStates,
  selectAndVary,
  steadyStateReplacement,
  toJson,
  uniformBitCrossover,
} from "evo-ids";
import { describe, expect, it, vi } from "vitest";

type Options = Partial<GeneticOptions<BitChromosome>>;
const mutate = bitFlipMutation();
const oneMax = {
  goal: "maximize",
  create: randomBits(40),
  breed: selectAndVary({ crossover: uniformBitCrossover(), mutate }),
  fitness: countOnes,
  populationSize: 20,
  generations: 10,
} satisfies Options;

const genetic = (options?: Options) => geneticAlgorithm({ ...oneMax, ...options });
const throughCodec = <Data>(data: Data) =>
  fromJson(JSON.parse(JSON.stringify(toJson(data)))) as Data;

describe.each<[string, (options?: Options) => PopulationSearch<BitChromosome>]>([
  ["a generational GA", genetic],
  [
    "a GA without elites",
    (options) => genetic({ replace: generationalReplacement({ elites: 0 }), ...options }),
  ],
  [
    "a GA of all but one elite",
    (options) => {
      const elites = (options?.populationSize ?? oneMax.populationSize) - 1;
      return genetic({ replace: generationalReplacement({ elites }), ...options });
    },
  ],
  [
    "a steady-state GA",
    (options) =>
      genetic({
        breed: selectAndVary({ mutate, children: 2 }),
        replace: steadyStateReplacement(),
        ...options,
      }),
  ],
  [
    "an evolution strategy",
    (options) => {
      const { breed: _, populationSize: __, ...shared } = { ...oneMax, ...options };
      return evolutionStrategy({ ...shared, mutate, parents: options?.populationSize });
    },
  ],
])("%s", (_, searchWith) => {
  it.each([1, 3, 5])("returns the best ever seen from a population of %i", (populationSize) => {
    const fitness = vi.fn(countOnes);
    const state = finalState(searchWith({ populationSize, fitness, generations: 30 }));
    expect(state.best.fitness).toBe(Math.max(...fitness.mock.results.map(({ value }) => value)));
    expect(countOnes(state.best.genotype)).toBe(state.bestFitness);
    expect(state.evaluations).toBe(fitness.mock.calls.length);
    expect(state.population).toHaveLength(populationSize);
  });

  it.each([
    ["maximize", 40],
    ["minimize", 0],
  ] as const)("can %s, and ends at its target", (goal, target) => {
    const state = finalState(searchWith({ goal, target, generations: 5000 }));
    expect([state.bestFitness, state.generation]).toEqual([target, state.improvedAt]);
  });

  it.each([
    ["constant", () => 1],
    ["NaN", () => NaN],
    ["varying", countOnes],
  ])("continues exactly through JSON with %s fitness", (_, fitness) => {
    const from = throughCodec(finalState(searchWith({ fitness, generations: 5 })));
    expect(finalState(searchWith({ fitness }), { from })).toEqual(
      finalState(searchWith({ fitness })),
    );
  });

  it("changes no state, and follows its seed", () => {
    const search = searchWith();
    const first = search.start();
    const copy = throughCodec(first);
    expect(search.step(first)).toEqual(search.step(first));
    expect(first).toEqual(copy);
    expect(searchWith({ seed: 2 }).start()).not.toEqual(first);
    expect(search.start(createRandom(2))).toEqual(searchWith({ seed: 2 }).start());
  });

  it("takes NaN for the worst fitness", () => {
    const fitness = (bits: BitChromosome) => (countOnes(bits) % 2 ? NaN : -countOnes(bits));
    expect(runSearch(searchWith({ fitness })).fitness).toBeLessThan(0);
  });

  it("never guesses the goal, and names other bad options", () => {
    expect(() => searchWith({ goal: undefined })).toThrow(/goal must be/);
    expect(() => searchWith({ generations: 1.5 })).toThrow(/generations/);
    expect(() => searchWith({ fitness: (async () => 1) as never }).start()).toThrow(
      /return a number/,
    );
  });
});

describe("the genetic algorithm", () => {
  it("does not score unchanged children again", () => {
    expect(finalState(genetic({ breed: selectAndVary({}) })).evaluations).toBe(20);
  });

  it("lets a replacement shrink the population, but not empty it", () => {
    const search = genetic({
      replace: (parents, children, { goal }) => fittest(children, parents.length >> 1, goal),
    });
    const states = searchStates(search, { stop: ({ population }) => population.length === 1 });
    expect([...states].map(({ population }) => population.length)).toEqual([20, 10, 5, 2, 1]);
    expect(() => runSearch(search)).toThrow(/at least one member/);
  });

  it("remembers the best child, even if the replacement drops it", () => {
    const { bestFitness, population } = finalState(genetic({ replace: (parents) => parents }));
    expect(bestFitness).toBeGreaterThan(fittest(population, 1, "maximize")[0].fitness);
  });

  it("passes through the same states by ask and tell, with broods sent as JSON", async () => {
    const search = askAndTell({ ...oneMax, fitness: undefined });
    let state;
    do {
      const brood: ReturnType<typeof search.ask> = throughCodec(search.ask(state));
      state = search.tell(
        brood,
        await Promise.all(brood.genotypes.map(async (one) => countOnes(one))),
      );
    } while (!hasEnded(search, state));
    expect(state).toEqual(finalState(genetic()));
    expect(() => search.tell(search.ask(), [1])).toThrow(/each of the 20 genotypes, but got 1/);
  });
});

describe("the evolution strategy", () => {
  const counting = {
    goal: "minimize",
    create: () => 0,
    mutate: (x: number) => x + 1,
    generations: 3,
  } as const;

  it("lets a child win a tie", () => {
    expect(runSearch(evolutionStrategy({ ...counting, fitness: () => 1 })).genotype).toBe(3);
  });

  it("tells the fitness the parent, and the bound to beat", () => {
    const fitness = vi.fn((x: number) => -x);
    runSearch(evolutionStrategy({ ...counting, fitness, children: 2, generations: 1 }));
    const parent = { genotype: 0, fitness: -0 };
    expect(fitness.mock.calls).toEqual([
      [0],
      [1, { parent, bound: -0 }],
      [1, { parent, bound: -1 }],
    ]);
  });
});

describe("running a search", () => {
  const endless = genetic({ generations: Infinity });

  it("stops at the first rule that says so", () => {
    expect(finalState(endless, { stop: afterGenerations(0) }).generation).toBe(0);
    expect(
      finalState(endless, { stop: [afterGenerations(9), afterGenerations(4)] }).generation,
    ).toBe(4);
    const fitnesses = [...searchStates(endless, { stop: atTarget(35) })].map(
      (state) => state.bestFitness,
    );
    expect(fitnesses.findIndex((fitness) => fitness >= 35)).toBe(fitnesses.length - 1);
    const stuck = finalState(endless, { stop: afterStagnation(7) });
    expect(stuck.generation - stuck.improvedAt).toBe(7);
  });

  it("shows every state, and computes none ahead", () => {
    const seen: number[] = [];
    const states = searchStates(endless, { onState: ({ generation }) => seen.push(generation) });
    for (const { generation } of states) if (generation === 2) break;
    expect(seen).toEqual([0, 1, 2]);
  });

  it("gives the same result asynchronously, and its best so far when aborted", async () => {
    expect(await runSearchAsync(genetic())).toEqual(runSearch(genetic()));
    const best = await runSearchAsync(endless, { signal: AbortSignal.timeout(1) });
    expect(countOnes(best.genotype)).toBe(best.fitness);
  });
});

describe("a fitness cache", () => {
  it("saves calls, and changes no state", () => {
    const fitness = vi.fn(countOnes);
    const state = finalState(genetic({ fitness: cachedFitness(fitness), generations: 60 }));
    expect(state).toEqual(finalState(genetic({ generations: 60 })));
    expect(fitness.mock.calls.length).toBeLessThan(state.evaluations * 0.9);
  });

  it("forgets what was used least recently", () => {
    const fitness = vi.fn((_: number) => 0);
    const cached = cachedFitness(fitness, { key: (x) => x, size: 2 });
    for (const x of [1, 2, 1, 3, 1, 4, 1, 2]) cached(x);
    expect(fitness.mock.calls.flat()).toEqual([1, 2, 3, 4, 2]);
  });
});
