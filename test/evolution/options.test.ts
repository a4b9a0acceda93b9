import * as ids from "evo-ids";
import { bitsArbitrary, checkMutationLaws, checkSelectionLaws } from "evo-ids/testing";
import { describe, expect, it } from "vitest";

const bounds = ids.realBounds(4, 0, 1);
const create = ids.randomBits(8);
const mutate = ids.bitFlipMutation();
const breed = ids.selectAndVary({ mutate });
const base = { goal: "maximize", create, generations: 3 } as const;
const genetic = { ...base, breed, fitness: ids.countOnes };
const search = ids.geneticAlgorithm(genetic);
const problem = { patterns: [[1], [2]], activity: [2] };

/** Each factory with the arguments that come before its options. */
const factories = {
  mutate: {
    bitFlipMutation: [],
    geneMutation: [(gene) => gene],
    gaussianMutation: [bounds],
    polynomialMutation: [bounds],
    resetMutation: [bounds],
    cgpSingleActiveMutation: [],
    cgpStructuralMutation: [],
  },
  crossover: {
    onePointBitCrossover: [],
    twoPointBitCrossover: [],
    uniformBitCrossover: [],
    onePointCrossover: [],
    twoPointCrossover: [],
    uniformCrossover: [],
    blendCrossover: [bounds],
    simulatedBinaryCrossover: [bounds],
  },
  select: {
    tournamentSelection: [],
    rouletteSelection: [],
    stochasticUniversalSelection: [],
    rankSelection: [],
    truncationSelection: [],
  },
  replace: {
    generationalReplacement: [],
    steadyStateReplacement: [],
    crowdingReplacement: [ids.hammingDistance],
  },
  create: { randomBits: [8] },
};
const named = Object.entries(factories).flatMap(([option, group]) =>
  Object.entries(group).map(([name, before]) => ({ option, name, before })),
);

describe("an option that would be ignored", () => {
  it.each(named)("is refused by $name", ({ name, before }) => {
    expect(() => Reflect.get(ids, name)(...before, { odds: 1 })).toThrow(
      `${name} has no option "odds"`,
    );
  });

  it.each(
    Object.entries({
      geneticAlgorithm: (extra) => ids.geneticAlgorithm({ ...genetic, ...extra }),
      askAndTell: (extra) => ids.askAndTell({ ...base, breed, ...extra }),
      evolutionStrategy: (extra) =>
        ids.evolutionStrategy({ ...base, mutate, fitness: ids.countOnes, ...extra }),
      nsga2: (extra) =>
        ids.nsga2({
          goals: ["maximize"],
          objectives: () => [1],
          create,
          breed,
          generations: 1,
          ...extra,
        }),
      selectAndVary: (extra) => ids.selectAndVary(extra),
      islandSearch: (extra) => ids.islandSearch(search, { islands: 2, ...extra }),
      runSearch: (extra) => ids.runSearch(search, extra),
      cachedFitness: (extra) => ids.cachedFitness(ids.countOnes, extra),
      cgpShape: (extra) => ids.cgpShape({ inputs: 1, arities: [1], columns: 1, ...extra }),
      findIntrusions: (extra) => ids.findIntrusions({ ...problem, ...extra }),
      evolveIntrusions: (extra) => ids.evolveIntrusions(problem, extra),
      countActivity: (extra) => ids.countActivity([], { window: 1, ...extra }),
      checkSelectionLaws: (extra) => checkSelectionLaws(ids.rankSelection(), extra),
    }),
  )("is refused by %s", (_, call) => {
    expect(() => call({ odds: 1 })).toThrow(/(no option|unrecognized key) "odds"/);
  });

  it("is refused where it belongs to another entry point, or lacks its partner", async () => {
    expect(() => ids.askAndTell(genetic)).toThrow('no option "fitness"');
    expect(() => ids.runSearch(search, { signal: {} })).toThrow('no option "signal"');
    await expect(ids.runSearchAsync(search, { seed: 2 })).rejects.toThrow('no option "seed"');
    expect(() => ids.riskiestSearch(problem, { onState() {} })).toThrow('"onState"');
    expect(() => ids.selectAndVary({ mutate, crossoverRate: 1 })).toThrow('needs a "crossover"');
    expect(() => ids.rankSelection(1.2)).toThrow("takes an object of options, but got 1.2");
  });
});

describe("a factory that was not called", () => {
  const others = [
    { option: "mutate", name: "cgpPointMutation" },
    { option: "create", name: "randomReals" },
    { option: "breed", name: "selectAndVary" },
  ];
  it.each([...named, ...others])("is named: $name", ({ option, name }) => {
    const given = { [option]: Reflect.get(ids, name) };
    const isBreeding = ["mutate", "crossover", "select"].includes(option);
    const options = { ...genetic, ...(isBreeding ? { breed: ids.selectAndVary(given) } : given) };
    expect(() => ids.runSearch(ids.geneticAlgorithm(options))).toThrow(`${option}: ${name}(…)`);
  });

  it("is named as a stop rule, a cost, a user's own and the subject of a law", () => {
    const data = ids.createDataset(ids.generateTraffic({ rows: 200 }));
    const keep = () => (parent) => parent;
    const laws = { genotypes: bitsArbitrary(4), isValid: ids.isBitChromosome };
    expect(() => ids.runSearch(search, { stop: ids.atTarget })).toThrow("stop: atTarget(…)");
    expect(() => ids.trainCgp(data, { cost: ids.errorCost })).toThrow("cost: errorCost(…)");
    expect(() => checkMutationLaws(keep, laws)).toThrow("mutate: keep(…)");
  });

  it("is not mistaken for an operator that needs no random numbers", () => {
    const fill = ({ length }) => ids.bitsFrom(new Array(length).fill(1));
    const options = { ...genetic, breed: ids.selectAndVary({ mutate: fill }) };
    expect(ids.runSearch(ids.geneticAlgorithm(options)).fitness).toBe(8);
  });
});
