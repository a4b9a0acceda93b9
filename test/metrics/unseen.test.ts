import {
  createDataset,
  type Dataset,
  defineDetector,
  encodeTable,
  evaluateUnseenClasses,
  numericFeature,
  tableFromColumns,
} from "evo-ids";
import { describe, expect, it } from "vitest";

const sizes = { normal: 100, scan: 10, flood: 20 };
const label = Object.entries(sizes).flatMap(([name, rows]) => new Array<string>(rows).fill(name));
const table = tableFromColumns({ x: label.map((_, row) => row), label });
const data = createDataset(table, { features: ["x"] });
const features = [numericFeature("x")];

/** Alarms from the lowest attack that it has seen: scans give floods away, but not the reverse. */
function trainCutoff({ table: rows, labels }: Dataset) {
  const lowest = Math.min(...encodeTable(features, rows)[0].filter((_, row) => labels[row]));
  return defineDetector({ features, score: ([x]) => x - lowest + 0.5 });
}

describe("evaluateUnseenClasses", () => {
  it("scores all of each class with a detector that was trained without it", () => {
    expect(evaluateUnseenClasses(data, trainCutoff)).toMatchObject({
      meanDetectionRate: 0.5,
      meanFalsePositiveRate: 0,
      byClass: [
        { name: "flood", rows: 20, detected: 20, detectionRate: 1, falsePositiveRate: 0 },
        { name: "scan", rows: 10, detected: 0, detectionRate: 0, falsePositiveRate: 0 },
      ],
    });
  });

  it("measures false positives on normal rows that training never saw", () => {
    const memorise = (rows: Dataset) => {
      const [seen] = encodeTable(features, rows.table);
      return defineDetector({ features, score: ([x]) => (seen.includes(x) ? -1 : 1) });
    };
    const found = evaluateUnseenClasses(data, memorise, { classes: ["scan"] });
    expect(found.byClass).toMatchObject([{ name: "scan", detected: 10, falsePositiveRate: 1 }]);
  });

  it("names a class that is not there", () => {
    expect(() => evaluateUnseenClasses(data, trainCutoff, { classes: ["worm"] })).toThrow(
      /"worm".*"flood", "scan"/,
    );
  });
});
