import {
  afterStagnation,
  finalState,
  fromJson,
  type Nsga2Options,
  nsga2,
  polynomialMutation,
  type RealChromosome,
  randomReals,
  realBounds,
  runSearch,
  selectAndVary,
  simulatedBinaryCrossover,
  summarize,
  toJson,
} from "evo-ids";
import fc from "fast-check";
import { expect, it } from "vitest";
import { crowdingDistances, paretoFronts } from "../../src/evolution/pareto.js";

const bounds = realBounds(10, 0, 1);

/** ZDT1, whose true front is y = 1 − √x. */
const zdt1: Nsga2Options<RealChromosome> = {
  goals: ["minimize", "minimize"],
  objectives([x, ...rest]) {
    const g = 1 + rest.reduce((sum, gene) => sum + gene);
    return [x, g * (1 - Math.sqrt(x / g))];
  },
  create: randomReals(bounds),
  breed: selectAndVary({
    crossover: simulatedBinaryCrossover(bounds),
    mutate: polynomialMutation(bounds),
  }),
  populationSize: 40,
  generations: 10,
};

function peelFronts(points: number[][], rest = [...points.keys()]): number[][] {
  const beats = (a: number[], b: number[]) =>
    a.every((cost, at) => cost <= b[at]) && a.some((cost, at) => cost < b[at]);
  const front = rest.filter((one) => !rest.some((other) => beats(points[other], points[one])));
  const others = rest.filter((one) => !front.includes(one));
  return rest.length === 0 ? [] : [front, ...peelFronts(points, others)];
}

it("sorts fronts as the definition does", () => {
  const point = fc.array(fc.constantFrom(0, 1, 2, 3, Infinity), { minLength: 3, maxLength: 3 });
  fc.assert(
    fc.property(fc.array(point, { maxLength: 30, size: "max" }), (points) => {
      const fronts = paretoFronts(points).map((front) => front.sort((a, b) => a - b));
      expect(fronts).toEqual(peelFronts(points));
    }),
  );
});

it("measures crowding, and skips a constant cost", () => {
  const front = [
    [0, 8, 5],
    [3, 2, 5],
    [1, 4, 5],
    [4, 0, 5],
  ];
  expect(crowdingDistances(front)).toEqual([Infinity, 3 / 4 + 4 / 8, 3 / 4 + 6 / 8, Infinity]);
});

it("covers the true front of ZDT1", () => {
  const front = runSearch(nsga2({ ...zdt1, generations: 150 })).map(({ objectives }) => objectives);
  expect(summarize(front.map(([x, y]) => y - (1 - Math.sqrt(x)))).mean).toBeLessThan(0.01);
  const xs = [0, ...front.map(([x]) => x), 1];
  expect(Math.max(...xs.slice(1).map((x, at) => Math.abs(x - xs[at])))).toBeLessThan(0.1);
});

it("follows each goal, gives each point once, takes NaN for the worst, and stagnates", () => {
  const search = nsga2<number>({
    goals: ["maximize", "minimize"],
    objectives: (x) => (x > 5 ? [NaN, NaN] : [x, (x - 2) ** 2]),
    create: (random) => random.int(10),
    breed: selectAndVary({ mutate: (_, random) => random.int(10) }),
    populationSize: 9,
    generations: Infinity,
  });
  const state = finalState(search, { stop: afterStagnation(20) });
  expect(search.finish(state).map(({ genotype }) => genotype)).toEqual([5, 4, 3, 2]);
  expect(state.bestFitness).toBe(5);
});

it.each([1, 3, 40])("continues exactly through JSON with a population of %i", (populationSize) => {
  const search = nsga2({ ...zdt1, populationSize });
  const half = finalState(nsga2({ ...zdt1, populationSize, generations: 5 }));
  const from = fromJson(JSON.parse(JSON.stringify(toJson(half)))) as typeof half;
  expect(finalState(search, { from })).toEqual(finalState(search));
});

it("refuses bad goals and objectives", () => {
  expect(() => nsga2({ ...zdt1, goals: [] })).toThrow(/number of goals/);
  expect(() => nsga2({ ...zdt1, goals: ["up" as never] })).toThrow(/goal must be/);
  expect(() => nsga2({ ...zdt1, objectives: () => [1] }).start()).toThrow(/must return 2 numbers/);
});
