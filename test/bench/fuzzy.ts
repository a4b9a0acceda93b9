// Fuzzy rules and prototypes: npm run bench -- fuzzy [accuracy] [categories] [paper] [predict] [prototypes]
import {
  classConfusion,
  type Dataset,
  encodeTable,
  evaluate,
  type FuzzyRulesDetector,
  fitFeatures,
  fuzzyPaperFeatures,
  fuzzyRulesPaper,
  groupClasses,
  kddCategories,
  kddCosts,
  meanCost,
  summarize,
  trainFuzzyRules,
  trainPrototypes,
} from "evo-ids";
import { loadTask, type TaskName } from "../support/tasks.js";
import { blackBoxes } from "./black-box.js";
import {
  matrixFile,
  mean,
  medianSeconds,
  percent,
  percentSpread,
  printTable,
  runPeer,
  runSections,
  seeds,
  timed,
} from "./harness.js";

const targets = { kdd: "≥ 92.0, with ≤ 2 false positives", phishing: "≥ 92.5", unsw: "≥ 90" };
const names = Object.keys(targets) as (keyof typeof targets)[];

function once<Result>(compute: (name: TaskName) => Result) {
  const known = new Map<TaskName, Result>();
  return (name: TaskName) => {
    if (!known.has(name)) known.set(name, compute(name));
    return known.get(name) as Result;
  };
}

const task = once(loadTask);
const lightGbm = once((name) => blackBoxes(task(name))("lightgbm"));
const defaultRuns = once((name) =>
  seeds(3).map((seed) => timed(() => trainFuzzyRules(task(name).train, { seed }))),
);

function ratesOf(runs: { result: FuzzyRulesDetector; seconds: number }[], test: Dataset) {
  const results = runs.map(({ result }) => evaluate(result, test));
  return {
    "accuracy %": percentSpread(results.map(({ accuracy }) => accuracy)),
    "detection %": percentSpread(results.map(({ detectionRate }) => detectionRate)),
    "false positives %": percentSpread(results.map(({ falsePositiveRate }) => falsePositiveRate)),
    rules: Math.max(...runs.map(({ result }) => result.rules.length)),
    seconds: mean(runs.map(({ seconds }) => seconds)).toFixed(1),
  };
}

function accuracy() {
  const rows = names.map((name) => ({
    task: name,
    ...ratesOf(defaultRuns(name), task(name).test),
    "LightGBM %": percent(lightGbm(name).accuracy),
    "target %": targets[name],
  }));
  printTable("Fuzzy rules with default options, 3 seeds", rows);
}

function categories() {
  const [train, test] = [task("kdd").train, task("kdd").test].map((part) =>
    groupClasses(part, kddCategories),
  );
  const [usual, priced] = [undefined, kddCosts].map((costs) =>
    seeds(3).map((seed) =>
      classConfusion(test, trainFuzzyRules(train, { seed, costs }).classify(test.table)),
    ),
  );
  printTable(
    "Fuzzy rules on kdd's five categories, 3 seeds",
    Object.entries({ defaults: usual, "costs: kddCosts": priced }).map(([options, matrices]) => {
      const cost = summarize(matrices.map((matrix) => meanCost(matrix, kddCosts)));
      const spread = `${cost.mean.toFixed(4)} ± ${cost.standardDeviation.toFixed(4)}`;
      return { options, "cost of a row": spread, target: "≤ 0.26", "contest's winner": 0.2331 };
    }),
  );
  const rows = test.classNames.map((name, actual) => {
    const counts = test.classNames.map((_, at) => mean(usual.map((run) => run.counts[actual][at])));
    const total = counts.reduce((a, b) => a + b);
    return {
      actual: name,
      ...Object.fromEntries(test.classNames.map((named, at) => [named, counts[at].toFixed(0)])),
      "named rightly %": percent(counts[actual] / total),
      "alarms %": percent(1 - counts[0] / total),
    };
  });
  printTable("Rows by the class that the defaults name, mean of 3 seeds", rows);
}

/** Run by itself, this section's peak memory is that of reading kdd and training on it. */
function paper() {
  const { test } = task("kdd");
  const train = { ...task("kdd").train, features: fuzzyPaperFeatures };
  const fitness: number[] = [];
  const runs = seeds(3).map((seed, run) =>
    timed(() =>
      trainFuzzyRules(train, {
        ...fuzzyRulesPaper,
        seed,
        onProgress({ bestFitness }) {
          fitness[run] = bestFitness;
        },
      }),
    ),
  );
  const megabytes = process.resourceUsage().maxRSS / 1024;
  printTable("fuzzyRulesPaper on kdd, 3 seeds (the paper's own table of results is lost)", [
    { "scored on": "training rows", ...ratesOf(runs, train) },
    { "scored on": "test rows", ...ratesOf(runs, test) },
  ]);

  const features = fitFeatures(train.table, train.features);
  const file = matrixFile("fuzzy-paper", encodeTable(features, train.table), train.labels);
  const numeric = features.map(({ kind }) => Number(kind === "numeric")).join("");
  const { generations } = fuzzyRulesPaper;
  const seconds = mean(runs.map((run) => run.seconds));
  const rows = Object.entries({ all: 100, merged: generations }).map(([mode, run]) => {
    const deap = runPeer("deap_fuzzy.py", file, numeric, mode, run, 1);
    const theirs = deap.seconds + (generations - run) * deap.secondsPerLateGeneration;
    return {
      "DEAP's rows": mode,
      "DEAP's generations": run < generations ? `${run}, the rest at its last 50's pace` : run,
      "DEAP's seconds": theirs.toFixed(1),
      ours: seconds.toFixed(2),
      "ratio (target ≥ 10)": (theirs / seconds).toFixed(1),
      "DEAP's best fitness": deap.fitness.toFixed(4),
      "our best fitness": mean(fitness).toFixed(4),
      "our peak MB (target ≤ 1,000)": megabytes.toFixed(0),
    };
  });
  printTable(`The paper's search of ${generations} generations on ${train.rowCount} rows`, rows);
}

function predict() {
  const rows = names.map((name) => {
    const { table } = task(name).test;
    const repeats = Math.ceil(2e6 / table.rowCount);
    const seconds = defaultRuns(name).map(({ result }) =>
      medianSeconds(repeats, () => result.predict(table)),
    );
    const [ours, theirs] = [table.rowCount / mean(seconds), lightGbm(name).rowsPerSecond];
    return {
      task: name,
      "rows a second": ours.toFixed(0),
      LightGBM: theirs.toFixed(0),
      "ratio (target ≥ 5)": (ours / theirs).toFixed(1),
    };
  });
  printTable("Fuzzy rules' predict", rows);
}

function prototypes() {
  const rows = (["phishing", "unsw", "nsl"] as const).flatMap((name) =>
    [undefined, 8].map((populationSize) => {
      const { train, test } = task(name);
      const { result: detector, seconds } = timed(() => trainPrototypes(train, { populationSize }));
      const { accuracy, falsePositiveRate } = evaluate(detector, test);
      return {
        task: name,
        "copies of a record": populationSize ?? "1 (default)",
        prototypes: detector.prototypes.length,
        "accuracy %": percent(accuracy),
        "false positives %": percent(falsePositiveRate),
        "training seconds": seconds.toFixed(1),
        "rows a second": (
          test.rowCount / medianSeconds(3, () => detector.predict(test.table))
        ).toFixed(0),
      };
    }),
  );
  printTable("Prototypes, seed 1", rows);
}

// The paper comes first, so that the other sections do not count towards its memory.
await runSections({ paper, accuracy, categories, predict, prototypes });
