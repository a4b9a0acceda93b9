import {
  createRandom,
  crowdingReplacement,
  fittest,
  type Goal,
  generationalReplacement,
  type Replacement,
  steadyStateReplacement,
} from "evo-ids";
import { fitnessArbitrary } from "evo-ids/testing";
import fc from "fast-check";
import { expect, it } from "vitest";
import { bestFirst } from "../../src/evolution/fitness.js";

/** Members are written as a letter and their fitness. */
function survivors(replace: Replacement<string>, parents: string, children: string) {
  const membersOf = (text: string) =>
    text.split(" ").map((genotype) => ({ genotype, fitness: Number(genotype.slice(1)) }));
  const context = { goal: "maximize", random: createRandom(1), generation: 1 } as const;
  const next = replace(membersOf(parents), membersOf(children), context);
  return next
    .map(({ genotype }) => genotype)
    .sort()
    .join(" ");
}

it("fittest keeps what a stable sort would put first", () => {
  const goals = fc.constantFrom<Goal>("maximize", "minimize");
  const property = fc.property(
    fc.array(fitnessArbitrary()),
    fc.nat(8),
    goals,
    (values, count, goal) => {
      const members = values.map((fitness, index) => ({ fitness, index }));
      const expected = [...members].sort(bestFirst(goal)).slice(0, count);
      expect(fittest(members, count, goal)).toEqual(expected.sort((a, b) => a.index - b.index));
    },
  );
  fc.assert(property, { numRuns: 500 });
});

it("generational replacement keeps only the elites, unless children are too few", () => {
  const withElites = (elites: number) => generationalReplacement<string>({ elites });
  expect(survivors(withElites(0), "p7 p8 p9", "c1 c2 c3")).toBe("c1 c2 c3");
  expect(survivors(withElites(1), "p7 p8 p9", "c1 c2 c3")).toBe("c2 c3 p9");
  expect(survivors(withElites(0), "p7 p8 p9", "c1")).toBe("c1 p8 p9");
  expect(() => survivors(withElites(3), "p7 p8 p9", "c1")).toThrow(/elites/);
});

it("steady-state replacement drops the worst, and a child wins a tie", () => {
  expect(survivors(steadyStateReplacement(), "p2 p5 p9", "c1 c2")).toBe("c2 p5 p9");
});

it("crowding replacement sets a child against the member most like it", () => {
  const replace = crowdingReplacement<string>((a, b) => +(a[0] !== b[0]));
  expect(survivors(replace, "a1 b5 c7", "b4 c9")).toBe("a1 b5 c9");
});
