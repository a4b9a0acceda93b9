import { createRandom } from "evo-ids";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  chooseThresholds,
  entropyCuts,
  quantileThresholds,
  sortColumn,
} from "../../src/fitting/cuts.js";
import { roundestBetween } from "../../src/internal/rounding.js";

describe("thresholds", () => {
  it.each([
    [519, 1032, 1000],
    [5, 6, 5],
    [-3, 2, 0],
    [-1, 0, -1],
    [0.28, 0.31, 0.3],
    [120, 190, 160],
    [1, 1 + Number.EPSILON, 1],
  ])("the roundest from %d to below %d is %d", (low, high, expected) => {
    expect(roundestBetween(low, high)).toBe(expected);
  });

  it("always part the two values", () => {
    const value = fc.double({ min: -1e30, max: 1e30, noNaN: true });
    fc.assert(
      fc.property(value, value, (low, high) => {
        fc.pre(low < high);
        const threshold = roundestBetween(low, high);
        return low <= threshold && threshold < high;
      }),
    );
  });

  it("cover the tail of a column that is nearly all 0", () => {
    const values = new Float64Array(10_000).map((_, row) => Math.max(row - 9900, 0));
    const thresholds = quantileThresholds(values, 20);
    expect(thresholds.length).toBeGreaterThan(8);
    expect(thresholds.length).toBeLessThanOrEqual(20);
  });

  it("are finite and ignore gaps", () => {
    const values = Float64Array.of(NaN, Infinity, 5, -Infinity, 7, NaN);
    expect(quantileThresholds(values, 20)).toEqual([0, 6, 10]);
  });

  it("part labels that a column separates, though no typical row is near the border", () => {
    const values = new Float64Array(5000).map((_, row) => row);
    const labels = Uint8Array.from(values, (value) => +(value > 3210));
    expect(chooseThresholds(values, labels, Int32Array.of(0, 4999), 8)).toContain(3210);
  });
});

it("entropy cuts fall where the classes change", () => {
  const random = createRandom(1);
  const values = new Float64Array(300).map(() => random.int(30));
  const classes = values.map((value) => +(value >= 7) + +(value >= 22));
  const column = sortColumn(values, classes, new Float64Array(300).fill(1));
  expect(entropyCuts(column, 2).map(({ at }) => column.values[at])).toEqual([7, 22]);
});
