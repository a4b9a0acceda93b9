import {
  concatTables,
  createDataset,
  evaluate,
  getColumn,
  labelRows,
  parseTable,
  selectColumns,
  subsetDataset,
  trainScorecard,
  trainSignatures,
} from "evo-ids";
import { describe, expect, test } from "vitest";
import { dataFolder, readData } from "../support/tasks.js";

const read = (file) => parseTable(readData(file));
const unlabelled = (table) =>
  selectColumns(
    table,
    table.columnNames.filter((name) => !name.includes("label")),
  );

const ticketEnd = 1_533_042_911 + 6 * 3600;
const ticket = `alert controller as "C&C"
  when id.resp_h in (198.18.0.7, 198.18.0.8) and ts < ${new Date(1000 * ticketEnd).toISOString()}`;

describe.skipIf(!dataFolder)("a ticket for the first six hours of iot23-8-1", () => {
  describe.each(Object.entries({ trainScorecard, trainSignatures }))("with %s", (_, train) => {
    function trained(...others) {
      const log = read("iot23-8-1.csv.gz");
      const data = createDataset(concatTables(labelRows(unlabelled(log), ticket), ...others));
      expect(data.features.filter((name) => /^ts$|_h$/.test(name))).toEqual([]);
      const detector = train(data);
      const { values } = getColumn(log, "ts");
      const later = subsetDataset(
        createDataset(log),
        [...values.keys()].filter((row) => values[row] >= ticketEnd),
      );
      expect(evaluate(detector, later).detectionRate).toBeGreaterThanOrEqual(0.99);
      return detector;
    }

    test("finds the later controller flows", () => {
      expect(trained().features).not.toContain("id.resp_h");
    });

    test("stays quiet on another day of a device whose traffic was added", () => {
      const detector = trained(unlabelled(read("ctu50-008.conn.log.gz")));
      expect(detector.features).not.toContain("local_orig");
      const { falsePositiveRate } = evaluate(
        detector,
        createDataset(read("ctu50-010.conn.log.gz")),
      );
      expect(falsePositiveRate).toBeLessThanOrEqual(0.001);
    });
  });
});

describe.skipIf(!dataFolder)("the public files", () => {
  test.each([
    ["phishing.arff.gz", 30],
    ["UNSW_NB15_testing-set.csv.gz", 42],
    ["kyoto-20061101.txt.gz", 14],
    ["ddos2016-sample.csv.gz", 18],
    ["KDDTest+.txt.gz", 41],
    ["cic-ids2017-benign.csv.gz", 78],
    ["iot23-8-1.csv.gz", 15],
    ["ctu50-008.conn.log.gz", 15],
    ["zeek-conn.log.labeled.gz", 15],
  ])("%s keeps its %i measurements", (file, features) => {
    expect(createDataset(read(file)).features).toHaveLength(features);
  });
});
