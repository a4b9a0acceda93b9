import { createRandom } from "evo-ids";
import { expect, test } from "vitest";
import { bootstrapper } from "../../src/methods/learners/forest.js";

const ROWS = 40_000;
const mean = (values) => values.reduce((total, value) => total + value, 0) / values.length;
const sampleOf = (copies) => bootstrapper(new Float64Array(ROWS).fill(copies))(createRandom(1));

test.each([1, 2, 15])("draws a row of %i copies as the Poisson distribution does", (copies) => {
  const drawn = sampleOf(copies);
  expect(mean(drawn) / copies).toBeCloseTo(1, 1);
  expect(mean(drawn.map((times) => (times - copies) ** 2)) / copies).toBeCloseTo(1, 1);
  expect(mean(drawn.map((times) => +(times === 0)))).toBeCloseTo(Math.exp(-copies), 2);
});

test.each([1.3, 500])("keeps a weight of %d on average", (weight) => {
  expect(mean(sampleOf(weight)) / weight).toBeCloseTo(1, 1);
});

test("draws neighbouring rows independently", () => {
  const drawn = sampleOf(1);
  const products = drawn.subarray(1).map((times, row) => (times - 1) * (drawn[row] - 1));
  expect(mean(products)).toBeCloseTo(0, 1);
});
