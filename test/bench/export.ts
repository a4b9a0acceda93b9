// How fast exported detectors run.
import { toSql, trainCgp, trainNovelty, trainScorecard, trainSignatures } from "evo-ids";
import {
  importDetect,
  loadColumns,
  openEngine,
  recordsOf,
  sqlColumns,
  sqlDialects,
} from "../support/engines.js";
import { loadTask } from "../support/tasks.js";
import { medianSeconds, printTable, runSections } from "./harness.js";

const perSecond = (count: number, seconds: number) =>
  Math.round(count / seconds).toLocaleString("en");

async function exported() {
  const { train, test } = loadTask("unsw");
  const detectors = [
    trainSignatures(train),
    trainCgp(train),
    trainScorecard(train),
    trainNovelty(train),
  ];
  // Through JSON, as records arrive in a real program.
  const records: object[] = JSON.parse(JSON.stringify(recordsOf(test.table)));
  const rate = (work: () => unknown) => perSecond(test.rowCount, medianSeconds(9, work));
  const rows: Record<string, string>[] = [];
  for (const detector of detectors) {
    const detect = await importDetect(detector);
    rows.push({
      model: detector.kind,
      predict: rate(() => detector.predict(test.table)),
      detect: rate(() => records.filter((record) => detector.detect(record).attack)),
      "exported JavaScript": rate(() => records.filter((record) => detect(record).attack)),
    });
  }
  for (const dialect of sqlDialects) {
    const engine = await openEngine[dialect]();
    await loadColumns(engine, sqlColumns(test.table));
    for (const [index, detector] of detectors.entries()) {
      const query = `SELECT COUNT(category), SUM(score) FROM (${toSql(detector, { dialect })}) AS verdicts`;
      await engine.query(query);
      const start = performance.now();
      await engine.query(query);
      rows[index][dialect] = perSecond(test.rowCount, (performance.now() - start) / 1000);
    }
    await engine.close();
  }
  printTable(
    "Rows a second on the unsw test set: one thread, planning included, SQLite and PostgreSQL as WebAssembly",
    rows,
  );
}

await runSections({ exported });
