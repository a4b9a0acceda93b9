// `evo-ids train`: trains a detector, and shows it with its results on rows that it has not seen.
import { Command, Option } from "commander";
import {
  addWindows,
  auditDetector,
  type Dataset,
  type Detector,
  evaluate,
  generateTraffic,
  getColumn,
  InputError,
  loadDetector,
  ruleSetOf,
  type Table,
  toText,
  trainBoosting,
  usualWindowsFor,
  withIncidentsPerDay,
  withWindows,
} from "evo-ids";
import { count, positive, seed, share, shareOrZero } from "../shared/arguments.js";
import { withFile } from "../shared/files.js";
import { methods, type Settings } from "../shared/methods.js";
import { checkOutput, isRuleFile, labelled, readLogs, writeDetector } from "./data.js";
import { labelFlags, type ReadFlags, readFlags } from "./options.js";
import { type JobOptions, runAll } from "./pool.js";
import { auditReport, boostingReport, dataReport, resultReport, runsReport } from "./report.js";
import { type Rows, type SplitFlags, splitLogs } from "./split.js";

interface TrainFlags extends ReadFlags, SplitFlags, Omit<Settings, "seed">, JobOptions {
  readonly train?: string;
  readonly test?: string;
  readonly windows?: boolean;
  readonly quietLog?: string;
  readonly incidentsPerDay?: number;
  readonly compare: boolean;
}

const INTERRUPTED = 130;

function checkFlags(files: readonly string[], flags: TrainFlags): void {
  const { test, out, method, quietLog, incidentsPerDay } = flags;
  if (test && files.length === 0) throw new InputError("--test needs a file to train on");
  if (out && isRuleFile(out) && method !== "signatures" && method !== "scorecard") {
    throw new InputError(`--out: a ${method} model is not rule text, so name a .json file`);
  }
  if ((quietLog === undefined) !== (incidentsPerDay === undefined)) {
    throw new InputError("--incidents-per-day and --quiet-log need each other");
  }
}

async function readRows(files: string[], flags: TrainFlags, extend: (log: Table) => Table) {
  const logs =
    files.length > 0
      ? await readLogs(files, flags, extend)
      : [extend(generateTraffic({ seed: flags.seed }))];
  const { test: testFile } = flags;
  const rows: Rows = await withFile(files.join(", ") || "generated traffic", () =>
    splitLogs(logs, testFile ? { ...flags, testShare: 0 } : flags),
  );
  if (!testFile) return rows;
  // The training file decides which columns are categories, whatever the test file's look like.
  const { features, table } = rows.train;
  const categorical = features.filter((name) => getColumn(table, name).kind === "categorical");
  const [log] = await readLogs([testFile], { ...flags, categorical }, extend);
  const test = await withFile(testFile, () =>
    labelled(log, flags, { features, requireNormal: false }),
  );
  return { train: rows.train, test, how: testFile };
}

function printResults(detector: Detector, train: Dataset, test: Dataset, flags: TrainFlags): void {
  console.log(`\n${resultReport(detector, test, train)}`);
  if (!flags.compare || !ruleSetOf(detector)) return;
  const { seed, falsePositiveRate } = flags;
  try {
    const boosted = trainBoosting(train, { seed, falsePositiveRate });
    console.log(`\n${boostingReport(evaluate(boosted, test))}`);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    console.log(`\nNo boosted model could be trained to compare with: ${error.message}`);
  }
}

async function train(files: string[], flags: TrainFlags): Promise<void> {
  const { out, seed, falsePositiveRate, totalConditions, maxConditions, maxRules, fields } = flags;
  checkFlags(files, flags);
  await checkOutput(out, [...files, flags.test, flags.incidents, flags.quietLog]);
  const extend = (log: Table) =>
    flags.windows ? addWindows(log, usualWindowsFor(log, fields)) : log;
  const rows = await readRows(files, flags, extend);
  const { train, test } = rows;
  console.log(dataReport(rows));

  const given = Object.entries({ falsePositiveRate, totalConditions, maxConditions, maxRules });
  const settings = Object.fromEntries(given.filter(([, value]) => value !== undefined));
  const outcomes = await runAll(train, settings, { ...flags, train: files.join() } as TrainFlags);
  if (!outcomes) {
    process.exitCode = INTERRUPTED;
    return;
  }
  // The training's own fitness picks the run, so that the test rows stay a test.
  const best = outcomes.reduce((a, b) => (b.loss < a.loss ? b : a));
  let detector: Detector = loadDetector(best.model);
  if (flags.windows) detector = withWindows(detector, usualWindowsFor(train.table, fields));
  if (flags.quietLog && flags.incidentsPerDay) {
    const [quiet] = await readLogs([flags.quietLog], { ...flags, incidents: undefined }, extend);
    detector = withIncidentsPerDay(detector, quiet, flags.incidentsPerDay, { fields });
  }
  if (out) writeDetector(out, detector);
  if (outcomes.length > 1) {
    const results = test && outcomes.map(({ model }) => evaluate(loadDetector(model), test));
    if (results) console.log(`\n${runsReport(results, seed)}`);
    console.log(`\nSeed ${seed + outcomes.indexOf(best)} fits the training rows best:`);
  }
  console.log(`\n${toText(detector)}`);
  if (test) printResults(detector, train, test, flags);
  console.log(`\n${auditReport(auditDetector(detector, train, { fields }))}`);
  if (out) console.log(`\nSaved the model to ${out}`);
}

/** The `train` command. */
export function trainCommand(): Command {
  const methodList = Object.entries(methods).map(
    ([name, { summary }]) => `  ${name.padEnd(19)}${summary}`,
  );
  const command = new Command("train")
    .description("Trains a detector, and shows it with its results on rows that it has not seen.")
    .argument(
      "[files...]",
      "CSV, TSV, ARFF, Zeek or JSON lines, or their .gz (default: generated traffic)",
    )
    .option("--out <file>", "saves the model: as rule text if it is named .rules, else as JSON")
    .option("--train <file>", "one more file to train on");
  return labelFlags(readFlags(command))
    .optionsGroup("Features:")
    .option("--features <columns...>", "the only columns to learn from")
    .option("--ignore <columns...>", "columns not to learn from")
    .option("--windows", "adds each host's recent behaviour, which Sigma cannot state")
    .optionsGroup("Testing:")
    .addOption(
      new Option("--test <file>", "rows to test on").conflicts([
        "testShare",
        "order",
        "orderBy",
        "groupBy",
      ]),
    )
    .option("--test-share <share>", "the share to test on; 0 trains on all", shareOrZero, 0.2)
    .addOption(
      new Option("--order <order>", "default: by time if there are times, else stratified").choices(
        ["stratified", "in-order"],
      ),
    )
    .option("--order-by <column>", "the column of times")
    .option("--group-by <columns...>", "keeps each host, day or capture on one side")
    .option("--no-compare", "leaves out the boosted model that shows what readability costs")
    .optionsGroup("Training:")
    .addOption(
      new Option("--method <name>", "default: signatures, or cgp-paper with --runs").choices(
        Object.keys(methods),
      ),
    )
    .option("--seed <number>", "fixes the split and the model", seed, 1)
    .option("--false-positive-rate <share>", "the share of normal rows that may alarm", share)
    .option("--incidents-per-day <number>", "how many incidents the quiet log may raise", positive)
    .option("--quiet-log <file>", "a log without attacks, for --incidents-per-day")
    .option("--total-conditions <count>", "the most conditions of all signatures together", count)
    .option("--max-conditions <count>", "the most conditions of one rule", count)
    .option("--max-rules <count>", "the most rules", count)
    .optionsGroup("Long jobs:")
    .option("--runs <count>", "repeats the training with consecutive seeds", count, 1)
    .option("--workers <count>", "threads for the runs", count, 1)
    .option("--checkpoint <file>", "where Ctrl-C saves the job (default: named after the job)")
    .option("--resume", "continues the job from its checkpoint")
    .addHelpText("after", `\nMethods:\n${methodList.join("\n")}`)
    .action((files: string[], flags: Omit<TrainFlags, "method"> & { method?: string }) => {
      const { method = flags.runs > 1 ? "cgp-paper" : "signatures" } = flags;
      return train(flags.train ? [flags.train, ...files] : files, { ...flags, method });
    });
}
