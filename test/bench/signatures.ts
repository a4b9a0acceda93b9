// Signatures beside RIPPER (Weka's JRip; WEKA_JAR names its jar), FIGS, CART and LightGBM.
// `ripper` and `plot` take minutes, nearly all of them RIPPER's on unsw.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import {
  type Dataset,
  type Detector,
  evaluate,
  formulaSize,
  getColumn,
  type RulesDetector,
  reviseSignatures,
  selectRows,
  trainScorecard,
  trainSignatures,
} from "evo-ids";
import { loadTask, type TaskName } from "../support/tasks.js";
import { blackBoxes, taskMatrices } from "./black-box.js";
import {
  freshNode,
  mean,
  medianSeconds,
  percent,
  percentSpread,
  printTable,
  runPeer,
  runSections,
  scratchFile,
  seeds,
} from "./harness.js";

function once<Result>(compute: (name: TaskName) => Result) {
  const known = new Map<TaskName, Result>();
  return (name: TaskName) => {
    if (!known.has(name)) known.set(name, compute(name));
    return known.get(name) as Result;
  };
}

const task = once(loadTask);
const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const accuracyOf = (detector: Detector, name: TaskName) =>
  evaluate(detector, task(name).test).accuracy;

function sizeOf({ rules }: RulesDetector) {
  return rules.reduce((size, { formula }) => size + formulaSize(formula), 0);
}

/** A dataset for Weka. Fields and categories go by number, so nothing needs quoting. */
function arffFile(name: string, { table, features, labels }: Dataset) {
  const columns = features.map((feature) => getColumn(table, feature));
  const header = columns.map(
    (column, index) =>
      `@attribute f${index} ${column.kind === "numeric" ? "numeric" : `{${[...column.categories.keys()]}}`}`,
  );
  const lines = Array.from(labels, (label, row) => {
    const cells = columns.map((column) =>
      column.kind === "numeric"
        ? column.values[row]
        : column.codes[row] < 0
          ? NaN
          : column.codes[row],
    );
    return [...cells.map((cell) => (Number.isFinite(cell) ? cell : "?")), label].join();
  });
  return scratchFile(
    `${name}.arff`,
    ["@relation task", ...header, "@attribute label {0,1}", "@data", ...lines].join("\n"),
  );
}

const ripper = once((name) => {
  const files = [
    "-t",
    arffFile("train", task(name).train),
    "-T",
    arffFile("test", task(name).test),
  ];
  const jar = process.env.WEKA_JAR ?? "/usr/share/java/weka.jar";
  const report = execFileSync("java", ["-cp", jar, "weka.classifiers.rules.JRip", ...files], {
    encoding: "utf8",
  });
  const shares = [...report.matchAll(/^Correctly Classified Instances +\d+ +([\d.]+)/gm)];
  return {
    conditions: report.match(/\(f\d+ /g)?.length ?? 0,
    accuracy: Number(shares.at(-1)?.[1]) / 100,
    seconds: Number(report.match(/Time taken to build model: ([\d.]+)/)?.[1]),
  };
});

function trees(method: "figs" | "cart", name: TaskName, sizes: number[]): [number, number][] {
  return runPeer("readable.py", method, ...taskMatrices(task(name)), ...sizes);
}

const names: TaskName[] = ["phishing", "unsw", "kyoto", "ddos"];

function accuracy() {
  const figures = (name: TaskName, totalConditions?: number) => {
    const detectors = seeds(3).map((seed) =>
      trainSignatures(task(name).train, { seed, totalConditions }),
    );
    const shares = detectors.map((detector) => accuracyOf(detector, name));
    return `${percentSpread(shares)} (${mean(detectors.map(sizeOf)).toFixed(0)})`;
  };
  printTable(
    "Signatures: test accuracy (conditions), 3 seeds",
    names.map((name) => ({
      task: name,
      "≤ 24": figures(name, 24),
      "≤ 48": figures(name, 48),
      default: figures(name),
    })),
  );
}

function peers() {
  const pair = (points: [number, number][]) =>
    points.map(([, share]) => percent(share)).join(" / ");
  printTable(
    "Peers: test accuracy",
    names.map((name) => ({
      task: name,
      "FIGS, 24 / 48": pair(trees("figs", name, [24, 48])),
      "CART, 24 / 48": pair(trees("cart", name, [24, 48])),
      LightGBM: percent(blackBoxes(task(name))("lightgbm").accuracy),
    })),
  );
}

const trainingSeconds = once((name) => medianSeconds(3, () => trainSignatures(task(name).train)));

function speed() {
  printTable(
    "Signatures: seconds to train, beside LightGBM",
    names.map((name) => {
      const [ours, theirs] = [trainingSeconds(name), blackBoxes(task(name))("lightgbm").fitSeconds];
      return {
        task: name,
        signatures: ours.toFixed(2),
        LightGBM: theirs.toFixed(2),
        ratio: (ours / theirs).toFixed(1),
      };
    }),
  );
}

function besideRipper() {
  printTable(
    "RIPPER",
    names.map((name) => ({
      task: name,
      "accuracy (conditions)": `${percent(ripper(name).accuracy)} (${ripper(name).conditions})`,
      seconds: ripper(name).seconds,
      "times as long as signatures": (ripper(name).seconds / trainingSeconds(name)).toFixed(1),
    })),
  );
}

function budget() {
  const { train, test } = task("unsw");
  printTable(
    "Signatures on unsw with a budget of 0.1%",
    seeds(3).map((seed) => {
      const detector = trainSignatures(train, { seed, falsePositiveRate: 0.001 });
      const { detectionRate, falsePositiveRate } = evaluate(detector, test);
      return {
        seed,
        detection: percent(detectionRate),
        "false positives": percent(falsePositiveRate),
        conditions: sizeOf(detector),
      };
    }),
  );
}

function feedback() {
  const { train, test } = task("unsw");
  printTable(
    "Revising with 20 false alarms from unsw's test rows",
    seeds(3).map((seed) => {
      const before = trainSignatures(train, { seed });
      const alarms = before.predict(test.table);
      const marked = [...alarms.keys()]
        .filter((row) => alarms[row] > test.labels[row])
        .slice(0, 20);
      const after = reviseSignatures(before, train, {
        falseAlarms: selectRows(test.table, marked),
      });
      return {
        seed,
        silenced: marked.length - after.unheeded.length,
        "new alarms": after.predict(test.table).filter((alarm, row) => alarm > alarms[row]).length,
        "points of detection lost": percent(
          evaluate(before, test).detectionRate - evaluate(after, test).detectionRate,
        ),
        "conditions added": sizeOf(after) - sizeOf(before),
      };
    }),
  );
}

function memory() {
  const peak = execFileSync(...freshNode("--import", "tsx", here("signatures-memory.ts")), {
    encoding: "utf8",
  });
  printTable("Signatures' peak memory on kdd, from text to model", [
    { "peak (MB)": peak.trim(), target: "≤ 1,000" },
  ]);
}

function plot() {
  const sizes = [6, 12, 24, 48, 96];
  const curvesOf = (name: TaskName) => {
    const { train } = task(name);
    const point = (detector: RulesDetector) => [sizeOf(detector), accuracyOf(detector, name)];
    return {
      signatures: sizes.map((totalConditions) =>
        point(trainSignatures(train, { totalConditions })),
      ),
      scorecard: [2, 4, 8, 16, 32, 64].map((maxRules) =>
        point(trainScorecard(train, { maxRules })),
      ),
      RIPPER: [[ripper(name).conditions, ripper(name).accuracy]],
      FIGS: trees("figs", name, sizes),
      CART: trees("cart", name, [...sizes, 192, 384]),
      LightGBM: [[0, blackBoxes(task(name))("lightgbm").accuracy]],
    };
  };
  const curves = { "Phishing Websites": curvesOf("phishing"), "UNSW-NB15": curvesOf("unsw") };
  runPeer(
    "plot_sizes.py",
    scratchFile("curves.json", JSON.stringify(curves)),
    here("../../docs/accuracy-by-size.svg"),
  );
  printTable(
    "Accuracy (conditions), as plotted in docs/accuracy-by-size.svg",
    Object.entries(curves).flatMap(([name, methods]) =>
      Object.entries(methods).map(([method, points]) => ({
        task: name,
        method,
        points: points
          .map(([size, share]) => `${percent(share)}${size > 0 ? ` (${size})` : ""}`)
          .join(", "),
      })),
    ),
  );
}

await runSections({ accuracy, peers, speed, budget, feedback, memory, ripper: besideRipper, plot });
