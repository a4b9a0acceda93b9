// CGP's targets: the paper's accuracy, the defaults', speed against native vector code, and memory.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import {
  type CgpOptions,
  cgpPaper,
  createDataset,
  type Dataset,
  evaluate,
  getColumn,
  parseTable,
  selectRows,
  summarize,
  tableFromColumns,
  trainCgp,
} from "evo-ids";
import { loadTask, readData, type TaskName } from "../support/tasks.js";
import {
  freshNode,
  matrixFile,
  percent,
  percentSpread,
  printTable,
  runSections,
  seeds,
  timed,
} from "./harness.js";
import { shapedTask } from "./shapes.js";

/** Trains once for each seed, and scores each rule on the test rows. */
function trials(name: TaskName, options: CgpOptions, count: number) {
  const { train, test } = loadTask(name);
  const runs = seeds(count).map((seed) => {
    const { result, seconds } = timed(() => trainCgp(train, { ...options, seed }));
    return { ...evaluate(result, test), seconds, nodes: result.model.nodes.length };
  });
  const mean = (key: "detectionRate" | "balancedErrorRate" | "nodes" | "seconds") =>
    summarize(runs.map((run) => run[key])).mean;
  return {
    task: name,
    accuracy: percentSpread(runs.map(({ accuracy }) => accuracy)),
    "detection rate": percent(mean("detectionRate")),
    FAR: percent(mean("balancedErrorRate")),
    nodes: mean("nodes").toFixed(0),
    "seconds a run": mean("seconds").toFixed(1),
  };
}

function paper() {
  const published = [
    {
      name: "phishing",
      figure: "91.88",
      target: "≥ 91.4",
      data: "the paper's",
      generations: 10_000,
    },
    {
      name: "unsw",
      figure: "87.31",
      target: "≥ 87.3",
      data: "an easier split",
      generations: 10_000,
    },
    { name: "kyoto", figure: "99.35", target: "", data: "one other day", generations: 10_000 },
    { name: "ddos", figure: "97.19", target: "", data: "the first 1%", generations: 2000 },
  ] as const;
  printTable(
    "CGP with the paper's set-up: test results of 20 seeds, in percent",
    published.map(({ name, figure, target, data, generations }) => ({
      ...trials(name, { ...cgpPaper, generations }, 20),
      "paper's accuracy": figure,
      target,
      data,
    })),
  );
}

function defaults() {
  const targets = [
    ["phishing", "≥ 93"],
    ["unsw", "≥ 92"],
  ] as const;
  printTable(
    "CGP with the defaults: test results of 5 seeds, in percent",
    targets.map(([name, target]) => ({ ...trials(name, {}, 5), target })),
  );
}

/** Times `cgpPaper` and the native program in turn. Their searches differ, so single seeds say little. */
function race(task: string, train: Dataset, runs: number) {
  const program = process.env.IDS_NATIVE_CGP;
  if (!program) throw new Error("Set IDS_NATIVE_CGP to the compiled native-cgp.c");
  const numeric = train.features
    .map((feature) => getColumn(train.table, feature))
    .flatMap((column) => (column.kind === "numeric" ? [column.values] : []));
  const matrix = matrixFile("matrix", numeric, train.labels);
  let [ours, native] = [0, 0];
  for (const seed of seeds(runs)) {
    ours += timed(() => trainCgp(train, { ...cgpPaper, seed })).seconds;
    const args = [matrix, cgpPaper.generations, seed].map(String);
    native += JSON.parse(execFileSync(program, args, { encoding: "utf8" })).seconds;
  }
  printTable(`CGP with the paper's set-up against native vector code: ${runs} seeds summed`, [
    {
      task,
      "trainCgp, whole call (s)": ours.toFixed(1),
      "native C, search alone (s)": native.toFixed(1),
      ratio: `${(native / ours).toFixed(2)}×`,
    },
  ]);
}

/** 8,000 real flows of 77 columns. All are benign, so the task is to tell HTTPS from the rest. */
function wideFlows() {
  const all = parseTable(readData("cic-ids2017-benign.csv.gz"));
  const table = selectRows(
    all,
    Array.from({ length: 8000 }, (_, row) => row),
  );
  // The first column is the port and the last the label. The native program needs finite numbers.
  const [ports, ...columns] = table.columns
    .slice(0, -1)
    .map(({ values }) => values.map((value) => (Number.isFinite(value) ? value : 0)));
  const named = Object.fromEntries(columns.map((values, at) => [`x${at}`, values]));
  const label = ports.map((port) => +(port === 443));
  return createDataset(tableFromColumns({ ...named, label }), { features: Object.keys(named) });
}

const raceOn = (name: TaskName, runs: number) => race(name, loadTask(name).train, runs);

function memory() {
  const script = fileURLToPath(new URL("cgp-memory.ts", import.meta.url));
  printTable(
    "CGP's peak memory on kdd, from text to model, in a process of its own",
    ["paper", "defaults"].map((preset) => ({
      options: preset,
      "peak (MB)": execFileSync(...freshNode("--import", "tsx", script, preset), {
        encoding: "utf8",
      }).trim(),
      target: "≤ 1,000",
    })),
  );
}

await runSections({
  paper,
  defaults,
  phishing: () => raceOn("phishing", 15),
  unsw: () => raceOn("unsw", 5),
  wide: () => race("8,000 flows, 77 columns", wideFlows(), 20),
  // No value repeats and errors stay common, so that few rows can be skipped.
  noisy() {
    const { train } = shapedTask({ rows: 8000, numeric: 77, categorical: 0, attackShare: 0.3 });
    race("8,000 rows, 77 columns of which 68 are noise", train, 10);
  },
  // The native program takes about half an hour over these two.
  large() {
    for (const name of ["nsl", "kdd"] as const) raceOn(name, 5);
  },
  memory,
});
