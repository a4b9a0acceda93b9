// No trained rule depends on a period in the row order, or is ruined by one huge value.
import {
  createDataset,
  createRandom,
  defaultStackLearners,
  evaluate,
  riskiestIntrusions,
  tableFromRecords,
  trainCgp,
  trainStack,
} from "evo-ids";
import { describe, expect, it } from "vitest";
import { spacedIndices } from "../../src/internal/vectors.js";

function separable(rows: number, period: number, huge?: number) {
  const random = createRandom(1);
  const records = Array.from({ length: rows }, (_, row) => {
    const label = +(row % period === 0);
    const bytes = 2000 * label + 100 + 400 * random.next();
    return { bytes: row === 1 ? (huge ?? bytes) : bytes, noise: random.next(), label };
  });
  return createDataset(tableFromRecords(records));
}

describe.each(
  Object.entries({
    CGP: (data) => trainCgp(data, { generations: 100, maxRows: 200 }),
    "a stack": (data) => trainStack(data, { learners: defaultStackLearners(1), generations: 20 }),
    "a stack of a column": (data) => trainStack(data, { learners: ["bytes"], generations: 20 }),
  }),
)("%s", (_, train) => {
  it.each([
    [2, undefined],
    [3, 1e30],
    [3, -Infinity],
  ])("learns attacks in every row %i, beside a value of %d", (period, huge) => {
    const data = separable(600, period, huge);
    expect(evaluate(train(data), data).accuracy).toBeGreaterThan(0.99);
  });
});

it("one huge risk or count leaves the rest of the riskiest set right", () => {
  const patterns = [
    [3, 0],
    [2, 0],
    [2, 0],
    [0, 1],
  ];
  const problem = { patterns, activity: [4, 2 ** 50], risks: [5, 3, 3, 1e14] };
  expect(riskiestIntrusions(problem).compatible).toEqual([1, 2, 3]);
});

it.each([2, 3, 4, 8, 40])(
  "a fixed sample meets every phase of period %i about evenly",
  (period) => {
    const counts = new Array(period).fill(0);
    for (const index of spacedIndices(4000 * 120, 4000)) counts[index % period]++;
    const expected = 4000 / period;
    for (const count of counts)
      expect(Math.abs(count - expected)).toBeLessThan(4 * expected ** 0.5);
  },
);
