// Every trainer and every interface, with default options, on tables of very different shapes.
import {
  type Dataset,
  evaluate,
  loadDetector,
  parseTable,
  recordAt,
  selectRows,
  toJavaScript,
  toSql,
  trainCgp,
  trainClusters,
  trainFuzzyRules,
  trainNovelty,
  trainPrototypes,
  trainScorecard,
  trainSignatures,
  trainStack,
} from "evo-ids";
import { csvOf } from "../support/csv.js";
import { blackBoxes } from "./black-box.js";
import { medianSeconds, percent, printTable, runSections, timed } from "./harness.js";
import { type Shape, shapedTask } from "./shapes.js";

const trainers = {
  trainSignatures,
  trainScorecard,
  trainCgp,
  trainStack,
  trainFuzzyRules,
  trainPrototypes,
  trainClusters,
  // 200 rows are too few to measure the default budget of 1%.
  trainNovelty: (data: Dataset) =>
    trainNovelty(data, data.rowCount < 1000 ? { falsePositiveRate: 0.05 } : {}),
};
const milliseconds = (work: () => unknown) => (1000 * medianSeconds(3, work)).toFixed(1);
const thousands = (rate: number) => Math.round(rate / 1000).toLocaleString("en");

function measure(title: string, shape: Partial<Shape>) {
  const task = shapedTask({
    rows: 50_000,
    numeric: 16,
    categorical: 4,
    attackShare: 0.2,
    ...shape,
  });
  const { train, test } = task;
  const records = JSON.parse(
    JSON.stringify(Array.from({ length: 2000 }, (_, row) => recordAt(test.table, row))),
  );
  const rows: Record<string, string>[] = Object.entries(trainers).map(([name, trainer]) => {
    const { result: detector, seconds } = timed(() => trainer(train));
    const { accuracy, detectionRate } = evaluate(detector, test);
    const stored = JSON.stringify(detector);
    const detectAll = () => records.map((record) => detector.detect(record));
    const exportBoth = () => [toSql(detector), toJavaScript(detector)];
    return {
      method: name,
      "train, s": seconds.toFixed(2),
      accuracy: percent(accuracy),
      detected: percent(detectionRate),
      "predict, k/s": thousands(
        test.rowCount / medianSeconds(3, () => detector.predict(test.table)),
      ),
      "detect, k/s": thousands(records.length / medianSeconds(5, detectAll)),
      "evaluate, ms": milliseconds(() => evaluate(detector, test)),
      "load, ms": milliseconds(() => loadDetector(JSON.parse(stored))),
      "export, ms": detector.graph() ? milliseconds(exportBoth) : "",
    };
  });
  const peer = blackBoxes(task)("lightgbm");
  rows.push({
    ...Object.fromEntries(Object.keys(rows[0]).map((column) => [column, ""])),
    method: "LightGBM",
    "train, s": peer.fitSeconds.toFixed(2),
    accuracy: percent(peer.accuracy),
    "predict, k/s": thousands(peer.rowsPerSecond),
  });
  const text = csvOf(
    selectRows(
      train.table,
      Array.from({ length: Math.min(train.rowCount, 10_000) }, (_, row) => row),
    ),
  );
  const parsing = text.length / 1e6 / medianSeconds(3, () => parseTable(text));
  printTable(`${title} (parsed at ${parsing.toFixed(0)} MB/s)`, rows);
}

await runSections({
  tiny: () => measure("200 rows, 20 columns", { rows: 200 }),
  usual: () => measure("50,000 rows, 20 columns", {}),
  narrow: () => measure("50,000 rows, 5 columns", { numeric: 4, categorical: 1 }),
  wide: () => measure("50,000 rows, 500 columns", { numeric: 490, categorical: 10 }),
  categories: () =>
    measure("50,000 rows, 18 of 20 columns categories", { numeric: 2, categorical: 18 }),
  rare: () => measure("50,000 rows, 1 attack in 1,000", { attackShare: 0.001 }),
  long: () => measure("5 million rows, 10 columns", { rows: 5e6, numeric: 9, categorical: 1 }),
});
