import {
  bitsFrom,
  evolveIntrusions,
  finalState,
  findIntrusions,
  fromJson,
  gassataFitness,
  type HypothesisAudit,
  type Intrusions,
  intrusionSearch,
  type MisuseProblem,
  misusePaper,
  riskiestIntrusions,
  toJson,
  violationFitness,
} from "evo-ids";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  canHappenTogether,
  type GeneratedProblem,
  generateProblem,
  optimalRisk,
} from "../support/misuse.js";

const three = (most: number) => fc.array(fc.nat(most), { minLength: 3, maxLength: 3 });
const row = fc.tuple(
  three(3).filter((counts) => counts.some(Boolean)),
  fc.nat(9),
);
const problems = fc.tuple(fc.array(row, { maxLength: 10 }), three(6)).map(
  ([rows, activity]): GeneratedProblem => ({
    patterns: rows.map(([pattern]) => pattern),
    risks: rows.map(([, risk]) => risk),
    activity,
  }),
);

const riskOf = ({ risks }: GeneratedProblem, some: number[]) =>
  some.reduce((total, one) => total + risks[one], 0);

/** What holds of any method's answer. */
function expectSound(problem: GeneratedProblem, answer: Intrusions<number>) {
  const { possible, compatible, exclusive, exclusions, risk } = answer;
  const groups = [compatible, ...exclusive];
  expect(groups.flat().sort((a, b) => a - b)).toEqual(possible);
  expect(groups.every((group) => canHappenTogether(problem, group))).toBe(true);
  expect(risk).toBe(riskOf(problem, compatible));
  expect(exclusions.map(({ pattern }) => pattern)).toEqual(
    possible.filter((one) => !compatible.includes(one)),
  );
  for (const { pattern, overspends } of exclusions) {
    const spent = (type: number) =>
      [...compatible, pattern].reduce((total, one) => total + problem.patterns[one][type], 0);
    expect(overspends).toEqual(
      [...problem.activity.keys()].filter((type) => spent(type) > problem.activity[type]),
    );
    expect(overspends).not.toEqual([]);
  }
}

describe("findIntrusions", () => {
  /** The paper's process: one pass over what is left for each group. */
  function groupsByPasses(problem: GeneratedProblem) {
    const groups: number[][] = [];
    let rest = [...problem.patterns.keys()].filter((one) => canHappenTogether(problem, [one]));
    do {
      const group: number[] = [];
      for (const one of rest) if (canHappenTogether(problem, [...group, one])) group.push(one);
      rest = rest.filter((one) => !group.includes(one));
      groups.push(group);
    } while (rest.length > 0);
    return groups;
  }

  it("gives the groups of the plain process", () => {
    const property = fc.property(problems, (problem) => {
      const answer = findIntrusions(problem);
      expect([answer.compatible, ...answer.exclusive]).toEqual(groupsByPasses(problem));
      expectSound(problem, answer);
    });
    fc.assert(property, { examples: [[generateProblem(1008, 1)]] });
  });

  it("answers by name, whatever the names are", () => {
    const patterns = JSON.parse(
      '{"guess":{"login":3},"__proto__":{"login":2,"toString":1},"wipe":{"constructor":1}}',
    );
    expect(findIntrusions({ patterns, activity: { login: 4, toString: 1, print: 9 } })).toEqual({
      possible: ["guess", "__proto__"],
      compatible: ["guess"],
      exclusive: [["__proto__"]],
      exclusions: [{ pattern: "__proto__", overspends: ["login"] }],
      risk: 1,
    });
  });

  it("copes with 100,000 patterns that all exclude one another", () => {
    const patterns = Array.from({ length: 100_000 }, () => [1, 2]);
    expect(findIntrusions({ patterns, activity: [9, 3] }).exclusive).toHaveLength(99_999);
  });
});

it.each<[unknown, RegExp]>([
  [{ patterns: [[1, -1]], activity: [1, 1] }, /Pattern 0 has -1 for activity 1/],
  [{ patterns: { a: { b: 0.5 } }, activity: {} }, /Pattern "a" has 0.5 for activity "b"/],
  [{ patterns: [[1]], activity: [NaN] }, /The activity has NaN for activity 0/],
  [{ patterns: { a: { b: 1 } }, activity: { c: "2" } }, /The activity has "2" for activity "c"/],
  [{ patterns: [[1, 1], [1]], activity: [1, 1] }, /Pattern 1 has 1 values, but there are 2/],
  [{ patterns: [[1, 1]], activity: [1] }, /The activity has 1 values, but there are 2/],
  [{ patterns: [[1], [0]], activity: [1] }, /Pattern 1 is all zeros/],
  [{ patterns: { a: {} }, activity: {} }, /Pattern "a" is all zeros/],
  [{ patterns: [[1]], activity: { a: 1 } }, /The activity must be an array/],
  [{ patterns: { a: { b: 1 } }, activity: new Map([["b", 1]]) }, /must be a plain object/],
  [{ patterns: [[1]], activity: [1], risks: [-1] }, /risk of pattern 0/],
  [{ patterns: { a: { b: 1 } }, activity: {}, risks: {} }, /risk of pattern "a"/],
  [{ patterns: { a: { b: 1 } }, activity: {}, risks: { a: 1, z: 1 } }, /no pattern "z"/],
  [undefined, /takes an object/],
])("every method refuses %j", (problem, message) => {
  for (const method of [findIntrusions, evolveIntrusions, riskiestIntrusions]) {
    expect(() => method(problem as MisuseProblem)).toThrow(message);
  }
});

describe("evolveIntrusions", () => {
  it.each([violationFitness, gassataFitness])("reports nothing impossible under %o", (fitness) => {
    const options = { fitness: fitness(), generations: 10, populationSize: 5, density: 0.5 };
    fc.assert(
      fc.property(problems, (problem) => expectSound(problem, evolveIntrusions(problem, options))),
    );
  });

  it.each([
    ["its defaults", {}],
    ["the paper's settings", misusePaper],
  ])("finds every possible intrusion among 48 with %s", (_, options) => {
    const problem = generateProblem(48, 1);
    expect(evolveIntrusions(problem, options).possible).toEqual(findIntrusions(problem).possible);
  });

  it("audits a hypothesis for both fitness functions", () => {
    const problem = {
      patterns: [
        [2, 1, 0],
        [2, 0, 1],
        [0, 1, 1],
      ],
      activity: [3, 1, 2],
      risks: [1, 2, 4],
    };
    const all = { density: 1, populationSize: 1 };
    const fitnessUnder = (fitness: (audit: HypothesisAudit) => number) =>
      intrusionSearch(problem, { ...all, fitness }).start().bestFitness;
    expect(fitnessUnder(violationFitness())).toBe(3 - 4);
    expect(fitnessUnder(gassataFitness({ alpha: 50, beta: 7 }))).toBe(50 + 7 - 7 * 2 ** 2);
    expect(fitnessUnder(gassataFitness())).toBe(7 - 8 * 2 ** 2);
    expect(intrusionSearch(problem, all).start().found).toEqual(bitsFrom([0, 0, 0]));
  });

  it("makes the riskiest hypothesis the compatible set under Mé's fitness", () => {
    const problem = { patterns: [[3], [2], [2]], activity: [4], risks: [5, 3, 3] };
    expect(evolveIntrusions(problem, { fitness: gassataFitness() }).compatible).toEqual([1, 2]);
  });

  it("continues exactly through JSON", () => {
    const searchOf = (generations: number) =>
      intrusionSearch(generateProblem(144, 1), { generations });
    const half = finalState(searchOf(5));
    const from = fromJson(JSON.parse(JSON.stringify(toJson(half)))) as typeof half;
    expect(finalState(searchOf(10), { from })).toEqual(finalState(searchOf(10)));
  });

  it("names a bad or unknown option", () => {
    const problem = generateProblem(5, 1);
    expect(() => evolveIntrusions(problem, { crossoverRate: 2 })).toThrow(/crossoverRate/);
    expect(() => evolveIntrusions(problem, { population: 9 } as never)).toThrow(/population/);
  });
});

describe("riskiestIntrusions", () => {
  it("finds the optimum of small problems", () => {
    const property = fc.property(problems, (problem) => {
      const subsets = Array.from({ length: 2 ** problem.patterns.length }, (_, mask) =>
        [...problem.patterns.keys()].filter((one) => (mask >> one) & 1),
      );
      const feasible = subsets.filter((subset) => canHappenTogether(problem, subset));
      const answer = riskiestIntrusions(problem);
      expect(answer.risk).toBe(Math.max(...feasible.map((subset) => riskOf(problem, subset))));
      expectSound(problem, answer);
    });
    fc.assert(property, { numRuns: 50 });
  });

  it("is never worse than the iterative answer, however short the search", () => {
    fc.assert(
      fc.property(problems, (problem) => {
        const { risk } = riskiestIntrusions(problem, { generations: 0, populationSize: 1 });
        expect(risk).toBeGreaterThanOrEqual(findIntrusions(problem).risk);
      }),
    );
  });

  it("comes within 1% of HiGHS on 1,008 patterns", async () => {
    const problem = generateProblem(1008, 5);
    const answer = riskiestIntrusions(problem);
    expectSound(problem, answer);
    expect(answer.risk).toBeGreaterThanOrEqual(0.99 * (await optimalRisk(problem)));
  });
});
