import { createDataset, createRandom, tableFromColumns, trainingRows } from "evo-ids";
import { describe, expect, it } from "vitest";
import { drawRows, drawWithRepeats } from "../../src/fitting/sampling.js";
import { classTotals, temperedWeights } from "../../src/fitting/weights.js";

const random = createRandom(1);

describe("sampling", () => {
  it("draws the weighty rows for certain, and keeps sums true", () => {
    const importance = new Float64Array(5000).map((_, row) =>
      row % 500 === 0 ? 1000 : (row % 3) * random.next(),
    );
    const draw = drawRows(importance, 200, random);
    const estimate = draw.factors.reduce(
      (total, factor, index) => total + factor * importance[draw.rows[index]],
      0,
    );
    expect(draw.rows.filter((row) => row % 500 === 0)).toHaveLength(10);
    expect(draw.rows.length).toBeGreaterThan(180);
    expect(estimate / importance.reduce((total, value) => total + value)).toBeCloseTo(1, 1);
  });

  it.each([2, 4, 5, 20])("does not fall in step with a period of %i rows", (period) => {
    for (const draw of [drawRows, drawWithRepeats]) {
      const { rows } = draw(new Float64Array(40_000).fill(1), 2000, random);
      const share = rows.filter((row) => row % period === 0).length / rows.length;
      expect(Math.abs(share - 1 / period)).toBeLessThan(0.04);
    }
  });

  it("repeats a row as often as its importance says", () => {
    expect([...drawWithRepeats(Float64Array.of(3, 0, 1), 8, random).rows]).toEqual([
      0, 0, 0, 0, 0, 0, 2, 2,
    ]);
  });
});

it("tempers repeats, attack classes and labels by their powers", () => {
  const label = [...Array(16).fill("normal"), ...Array(9).fill("flood"), "probe"];
  const rows = trainingRows(
    createDataset(tableFromColumns({ x: label.map(() => 1), label }), { features: ["x"] }),
  );
  const totals = (tempering: object) => classTotals(rows, temperedWeights(rows, tempering));
  expect(totals({ repeats: 0.5 })).toEqual([4, 3, 1]);
  expect(totals({ attacks: 0.5 })).toEqual([16, 7.5, 2.5]);
  expect(totals({ labels: 0, attacks: 0 })).toEqual(
    [13, 6.5, 6.5].map((total) => expect.closeTo(total)),
  );
});
