import {
  evaluate,
  fitFeatures,
  tableFromColumns,
  trainClusters,
  trainLogistic,
  trainNetwork,
  trainScorecard,
} from "evo-ids";
import { expect, it } from "vitest";
import { usualRange } from "../../src/data/encoding/fit-features.js";
import { invent } from "../scorecard/support.js";

it("a usual range leaves out isolated values at both ends, and keeps a long tail", () => {
  const middle = Array.from({ length: 300 }, (_, value) => value);
  expect(usualRange(Float64Array.of(1e30, -1e9, ...middle, 1e12))).toEqual([0, 299]);
  expect(usualRange(Float64Array.of(...middle, 2e3, 1e4, 5e4))).toEqual([0, 5e4]);
});

it("the median does not follow a period in the rows", () => {
  const x = Array.from({ length: 8192 }, (_, row) => (row % 4 === 0 ? 100 : 1));
  expect(fitFeatures(tableFromColumns({ x }))).toMatchObject([{ fill: 1 }]);
});

it.each([trainLogistic, trainNetwork, trainClusters, trainScorecard])(
  "one huge value does not ruin %o",
  (train) => {
    for (const huge of [1e6, -(2 ** 64)]) {
      const data = invent(300, (random, row) => ({
        bytes: row === 7 ? huge : random.int(300) + (row % 2) * 900,
        noise: random.next(),
        label: row % 2,
      }));
      expect(evaluate(train(data), data).accuracy).toBeGreaterThan(0.98);
    }
  },
);
