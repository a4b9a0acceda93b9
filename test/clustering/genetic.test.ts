import {
  alignedCrossover,
  type Centers,
  centerSearch,
  cMeansSearch,
  createRandom,
  fuzzyCMeans,
  geneticCMeans,
  nudgeMutation,
  pointsFromTable,
  relocateMutation,
  summarize,
  tableFromColumns,
  tailCrossover,
  tieredBreeding,
} from "evo-ids";
import { centersArbitrary, checkCrossoverLaws, checkMutationLaws } from "evo-ids/testing";
import { describe, expect, it } from "vitest";
import { blobs, expectClose } from "./support.js";

describe("operators on centre vectors", () => {
  const points = pointsFromTable(blobs(3, 2, 5, 20).table);
  const laws = (clusters: number) => ({
    genotypes: centersArbitrary(points, clusters),
    isValid: (child: Centers) => child.length === 2 * clusters && child.every(Number.isFinite),
    numRuns: 25,
  });

  it.each([1, 5])("keep the laws with %i clusters", (clusters) => {
    checkCrossoverLaws(tailCrossover(points), laws(clusters));
    checkCrossoverLaws(alignedCrossover(points), laws(clusters));
    checkMutationLaws(nudgeMutation(points), laws(clusters));
    checkMutationLaws(relocateMutation(points), laws(clusters));
  });

  it("swap whole centres, paired by nearness if aligned", () => {
    const [mother, father] = [Float64Array.of(0, 0, 9, 9), Float64Array.of(8, 8, 1, 1)];
    const children = (cross: typeof tailCrossover) =>
      cross(points)(mother, father, createRandom(1)).map(String).sort();
    expect(children(tailCrossover)).toEqual(["0,0,1,1", "8,8,9,9"]);
    expect(children(alignedCrossover)).toEqual(["0,0,8,8", "1,1,9,9"]);
  });

  it("nudge one coordinate", () => {
    const parent = points.values.slice(0, 6);
    const child = nudgeMutation(points)(parent, createRandom(1));
    expect(child.filter((value, gene) => value !== parent[gene])).toHaveLength(1);
  });

  it("relocate mostly the spare centre, onto the row that has none", () => {
    const mutate = relocateMutation(pointsFromTable(tableFromColumns({ x: [0, 0, 50] })));
    const random = createRandom(1);
    const children = Array.from({ length: 100 }, () => `${mutate(Float64Array.of(0, -9), random)}`);
    expect(new Set(children)).toEqual(new Set(["0,50", "50,-9"]));
    expect(children.filter((child) => child === "0,50").length).toBeGreaterThan(75);
  });
});

describe("tieredBreeding", () => {
  it("spares the best, only mutates the worst and that more often, and favours low costs", () => {
    const [crossed, mutated] = [new Array(10).fill(0), new Array(10).fill(0)];
    const breed = tieredBreeding<number>({
      crossover(mother, father) {
        crossed[mother]++;
        crossed[father]++;
        return [mother, father];
      },
      crossoverRate: 0.3,
      mutate: (parent) => -1 - mutated[parent]++,
      mutationRate: 0.2,
    });
    const population = [3, 9, 0, 5, 1, 8, 2, 7, 4, 6].map((id) => ({ genotype: id, fitness: id }));
    const context = { goal: "minimize", random: createRandom(1), generation: 1 } as const;
    const children = Array.from({ length: 2000 }, () => breed(population, context)).flat();

    expect([crossed[0], mutated[0], crossed[9]]).toEqual([0, 0, 0]);
    expect(mutated[9] / 2000).toBeCloseTo(0.4, 1);
    // By 1 / (1 + cost), member 1 is twice as likely as member 3.
    expect(crossed[1] / crossed[3]).toBeCloseTo(2, 0);
    expect(children.every(({ genotype }) => genotype < 0)).toBe(true);
  });
});

describe("geneticCMeans", () => {
  const { table } = blobs(12, 2, 25, 40);

  it("reaches lower objectives than c-means alone, also when it searches on a sample", () => {
    const meanOf = (run: (seed: number) => { objective: number }) =>
      summarize([1, 2, 3, 4].map((seed) => run(seed).objective)).mean;
    const alone = meanOf((seed) => fuzzyCMeans(table, { clusters: 9, seed }));
    expect(meanOf((seed) => geneticCMeans(table, { clusters: 9, seed }))).toBeLessThan(alone);
    const sampled = meanOf((seed) => geneticCMeans(table, { clusters: 9, seed, searchRows: 200 }));
    expect(sampled).toBeLessThan(alone);
  });

  it.each([1, 2, 3, 5])("ends at a fixed point of c-means with a population of %i", (size) => {
    const options = { clusters: 3, populationSize: size, generations: 3 };
    const { centers, objective } = geneticCMeans(table, options);
    expectClose(fuzzyCMeans(table, { centers }).objective, objective);
  });

  it("refuses more clusters than rows", () => {
    expect(() => geneticCMeans(table, { clusters: 301 })).toThrow(/clusters is 301/);
  });
});

it("the searches and the breeding refuse an option that they would ignore", () => {
  const points = pointsFromTable(tableFromColumns({ x: [1, 2, 3] }));
  const wrong = { iterations: 5 } as object;
  expect(() => cMeansSearch(points, () => Float64Array.of(1), wrong)).toThrow(/iterations/);
  expect(() => centerSearch(points, { clusters: 2, ...wrong }, createRandom())).toThrow(
    /iterations/,
  );
  expect(() => tieredBreeding(wrong as never)).toThrow(/iterations/);
});
