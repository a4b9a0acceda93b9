// The scorecard beside LightGBM: accuracy, a false-alarm budget, KDD Cup 99's costs, and speed.
import {
  classConfusion,
  type Dataset,
  evaluate,
  groupClasses,
  kddCategories,
  kddCosts,
  meanCost,
  recordAt,
  selectColumns,
  subsetDataset,
  summarize,
  trainScorecard,
} from "evo-ids";
import { loadTask, type TaskName } from "../support/tasks.js";
import { blackBoxes } from "./black-box.js";
import {
  mean,
  medianSeconds,
  percent,
  percentSpread,
  printTable,
  runSections,
  seeds,
  timed,
} from "./harness.js";
import { shapedTask } from "./shapes.js";

const SEEDS = seeds(3);
const accuracyTargets = {
  phishing: 96,
  unsw: 96.8,
  ddos: 98.5,
  kyoto: 98.3,
  kdd: 92.5,
  nsl: "none",
};

const whole = (value: number) => Math.round(value).toLocaleString("en");

/** The test rows that have no identical training row. */
function unseenRows(train: Dataset, test: Dataset) {
  const keysOf = ({ table, features, labels }: Dataset) => {
    const columns = selectColumns(table, features);
    return Array.from(labels, (_, row) => Object.values(recordAt(columns, row)).join());
  };
  const seen = new Set(keysOf(train));
  return subsetDataset(
    test,
    keysOf(test).flatMap((key, row) => (seen.has(key) ? [] : row)),
  );
}

function measure(task: TaskName) {
  const { train, test } = loadTask(task);
  const runs = SEEDS.map((seed) => timed(() => trainScorecard(train, { seed })));
  const detectors = runs.map(({ result }) => result);
  const blackBox = blackBoxes({ train, test });
  const peers = SEEDS.map((seed) => blackBox("lightgbm", seed));
  const unseen = unseenRows(train, test);
  const records = Array.from({ length: Math.min(test.rowCount, 20_000) }, (_, row) =>
    recordAt(test.table, row),
  );
  const rate = (rows: number, work: (detector: (typeof detectors)[0]) => unknown) =>
    mean(detectors.map((detector) => rows / medianSeconds(5, () => work(detector))));
  const rules = detectors.flatMap((detector) => detector.rules);
  return {
    task,
    accuracies: detectors.map((detector) => evaluate(detector, test).accuracy),
    unseenAccuracies: detectors.map((detector) => evaluate(detector, unseen).accuracy),
    unseenShare: unseen.rowCount / test.rowCount,
    rules: rules.length / SEEDS.length,
    namingRules: mean(detectors.map(({ classes }) => classes.flatMap((card) => card.rules).length)),
    conditions: mean(rules.map(({ text }) => text.split(/ and | or |, /).length)),
    seconds: mean(runs.map(({ seconds }) => seconds)),
    predicted: rate(test.rowCount, (detector) => detector.predict(test.table)),
    detected: rate(records.length, (detector) => records.map(detector.detect)),
    peerAccuracy: mean(peers.map(({ accuracy }) => accuracy)),
    peerSeconds: mean(peers.map(({ fitSeconds }) => fitSeconds)),
    peerPredicted: mean(peers.map(({ rowsPerSecond }) => rowsPerSecond)),
  };
}

/** SCORECARD_TASKS may name some of the tasks, with commas. */
function tasks() {
  const names = process.env.SCORECARD_TASKS?.split(",") ?? Object.keys(accuracyTargets);
  const results = (names as TaskName[]).map(measure);
  printTable(
    "Scorecard accuracy (%), 3 seeds",
    results.map((result) => ({
      task: result.task,
      scorecard: percentSpread(result.accuracies),
      target: accuracyTargets[result.task],
      LightGBM: percent(result.peerAccuracy),
      "ratio of errors": ((1 - mean(result.accuracies)) / (1 - result.peerAccuracy)).toFixed(2),
      "on unseen rows": percentSpread(result.unseenAccuracies),
      "unseen rows": percent(result.unseenShare),
      "rules + naming rules": `${whole(result.rules)} + ${whole(result.namingRules)}`,
      "conditions a rule": result.conditions.toFixed(1),
    })),
  );
  printTable(
    "Scorecard training, in seconds",
    results.map(({ task, seconds, peerSeconds }) => ({
      task,
      scorecard: seconds.toFixed(2),
      LightGBM: peerSeconds.toFixed(2),
      ratio: (seconds / peerSeconds).toFixed(1),
    })),
  );
  printTable(
    "Scorecard verdicts, in rows a second (target: `predict` at least 5 times LightGBM)",
    results.map(({ task, predicted, peerPredicted, detected }) => ({
      task,
      "`predict`": whole(predicted),
      LightGBM: whole(peerPredicted),
      ratio: (predicted / peerPredicted).toFixed(1),
      "`detect`": whole(detected),
    })),
  );
}

function speed() {
  const wide = shapedTask({ rows: 8000, numeric: 70, categorical: 7, attackShare: 0.3 });
  const cases = [
    ["unsw", loadTask("unsw"), 1.5],
    ["phishing", loadTask("phishing"), 3],
    ["8,000 rows of 77 columns", wide, 3],
  ] as const;
  const rows = cases.map(([name, task, target]) => {
    const blackBox = blackBoxes(task);
    const ours = mean(
      SEEDS.map((seed) => timed(() => trainScorecard(task.train, { seed })).seconds),
    );
    const theirs = mean(SEEDS.map((seed) => blackBox("lightgbm", seed).fitSeconds));
    const ratio = (ours / theirs).toFixed(1);
    return { task: name, scorecard: ours.toFixed(2), LightGBM: theirs.toFixed(2), ratio, target };
  });
  printTable("Scorecard training beside LightGBM, in seconds, 3 seeds", rows);
}

function budget() {
  const { train, test } = loadTask("unsw");
  const results = SEEDS.map((seed) =>
    evaluate(trainScorecard(train, { seed, falsePositiveRate: 0.01 }), test),
  );
  printTable("Scorecard on unsw with a false-positive budget of 1%, 3 seeds", [
    {
      rate: "detection (%)",
      scorecard: percentSpread(results.map((result) => result.detectionRate)),
      target: "at least 93",
    },
    {
      rate: "false positives (%)",
      scorecard: percentSpread(results.map((result) => result.falsePositiveRate)),
      target: "at most 1.5",
    },
  ]);
}

function costs() {
  const task = loadTask("kdd");
  const [train, test] = [task.train, task.test].map((data) => groupClasses(data, kddCategories));
  const variants = { costs: {}, "costs, rareClassLift: 1": { rareClassLift: 1 } };
  const rows = Object.entries(variants).map(([name, options]) => {
    const { mean, standardDeviation } = summarize(
      SEEDS.map((seed) => {
        const detector = trainScorecard(train, { ...options, seed, costs: kddCosts });
        return meanCost(classConfusion(test, detector.classify(test.table)), kddCosts);
      }),
    );
    return {
      options: name,
      scorecard: `${mean.toFixed(4)} ± ${standardDeviation.toFixed(4)}`,
      target: "at most 0.240",
      "the contest's winner, as published": 0.2331,
    };
  });
  printTable("Scorecard on kdd's five categories: mean cost of a row, 3 seeds", rows);
}

await runSections({ tasks, speed, budget, costs });
