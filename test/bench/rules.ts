// Rule detectors beside their exported JavaScript, a set of 1,000 rules, and the command.
import { spawnSync } from "node:child_process";
import {
  auditDetector,
  createRandom,
  diffRules,
  loadDetector,
  measureRules,
  parseRules,
  printRules,
  toJavaScript,
  toSigma,
  toSql,
  trainScorecard,
  trainSignatures,
} from "evo-ids";
import { csvOf } from "../support/csv.js";
import { importDetect, recordsOf } from "../support/engines.js";
import { loadTask } from "../support/tasks.js";
import { medianSeconds, printTable, runSections, scratchFile, timed } from "./harness.js";
import { shapedTask } from "./shapes.js";

const shaped = (rows: number) =>
  shapedTask({ rows, numeric: 16, categorical: 4, attackShare: 0.2 });

/** Through JSON, as records arrive in a real program. */
const jsonRecords = (table) => JSON.parse(JSON.stringify(recordsOf(table).slice(0, 10_000)));

async function detect() {
  const rows = [];
  const tasks = { unsw: loadTask("unsw"), nsl: loadTask("nsl"), generated: shaped(20_000) };
  for (const [task, { train, test }] of Object.entries(tasks)) {
    const records = jsonRecords(test.table);
    for (const detector of [trainSignatures(train), trainScorecard(train)]) {
      const [own, exported] = [detector.detect, await importDetect(detector)].map((judge) =>
        medianSeconds(31, () => records.filter((record) => judge(record).attack)),
      );
      const predict = medianSeconds(15, () => detector.predict(test.table));
      rows.push({
        task,
        model: detector.kind,
        predict: (test.rowCount / predict / 1e6).toFixed(1),
        detect: (records.length / own / 1e6).toFixed(2),
        "exported JavaScript": (records.length / exported / 1e6).toFixed(2),
        "detect's time over JavaScript's": (own / exported).toFixed(1),
      });
    }
  }
  printTable("Millions of rows a second", rows);
}

function thousand() {
  const { test } = shaped(200);
  const random = createRandom();
  const condition = () =>
    random.chance(0.2)
      ? `x${16 + random.int(4)} in (v${random.int(20)}, v${random.int(20)})`
      : `x${random.int(16)} > ${1000 + random.int(9000)}`;
  const rule = (_, n) => `alert r${n} when ${Array.from({ length: 4 }, condition).join(" and ")}`;
  const text = Array.from({ length: 1000 }, rule).join("\n");
  const detector = measureRules(parseRules(text), test);
  const [stored, records] = [JSON.stringify(detector), jsonRecords(test.table)];
  const edited = parseRules(text.replace(" > ", " <= "));
  const jobs = {
    parseRules: () => parseRules(text),
    printRules: () => printRules(detector),
    loadDetector: () => loadDetector(JSON.parse(stored)),
    "predict, 20,000 rows": () => detector.predict(test.table),
    "detect, 10,000 records": () => records.map((record) => detector.detect(record)),
    "measureRules, 20,000 rows": () => measureRules(detector, test),
    "auditDetector, 20,000 rows": () => auditDetector(detector, test),
    "diffRules, 20,000 rows": () => diffRules(detector, edited, test),
    toSigma: () => toSigma(detector),
    toSql: () => toSql(detector),
    toJavaScript: () => toJavaScript(detector),
  };
  printTable(
    "1,000 rules of four conditions",
    Object.entries(jobs).map(([job, work]) => ({
      job,
      ms: (1000 * medianSeconds(3, work)).toFixed(0),
    })),
  );
}

function command() {
  const seconds = (...args: string[]) => {
    const { result, seconds } = timed(() =>
      spawnSync(process.execPath, ["dist/command/main.js", ...args]),
    );
    if (result.status !== 0) throw new Error(String(result.stderr));
    return seconds.toFixed(2);
  };
  const rows = [200, 20_000, 500_000].map((size) => {
    const [log, out] = [
      scratchFile("log.csv", csvOf(shaped(size).train.table)),
      scratchFile("d.rules", ""),
    ];
    return {
      rows: size.toLocaleString("en"),
      train: seconds("train", log, "--out", out),
      test: seconds("test", out, log),
      export: seconds("export", out, "--to", "sigma"),
    };
  });
  printTable("The whole command on 20 columns, in seconds", rows);
}

await runSections({ detect, thousand, command });
