// Fuzzy c-means against its peers, the GA against restarts, and the cluster and novelty detectors.
import {
  anyOf,
  type Confusion,
  clustersPaper,
  confusionMatrix,
  createRandom,
  type Dataset,
  type Detector,
  detectionRate,
  encodeTable,
  evaluate,
  evaluateUnseenClasses,
  falseNegativeRate,
  falsePositiveRate,
  fitFeatures,
  fitInputs,
  fitPca,
  fuzzyCMeans,
  geneticCMeans,
  groupClasses,
  inputColumn,
  kddCategories,
  netDetectionRate,
  permutation,
  projectPca,
  recordAt,
  rocCurve,
  selectRows,
  subsetDataset,
  summarize,
  type Table,
  tableFromColumns,
  trainClusters,
  trainingRows,
  trainNovelty,
  trainScorecard,
} from "evo-ids";
import { loadTask } from "../support/tasks.js";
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
import { shapedTask } from "./shapes.js";

let loaded: ReturnType<typeof loadTask> | undefined;
function kdd() {
  loaded ??= loadTask("kdd");
  return loaded;
}

const shuffled = (rowCount: number) => permutation(rowCount, createRandom(1));
const columnsOf = (table: Table) =>
  table.columns.flatMap((column) => (column.kind === "numeric" ? [column.values] : []));

/** A dataset's distinct rows, scaled to 0..1, with that many of each feature's categories one-hot. */
function scaledRows(dataset: Dataset, maxCategories: number) {
  const rows = trainingRows(dataset);
  const inputs = fitInputs(rows, { scaling: "range", maxCategories });
  const columns = inputs.map((input, index) => [`x${index}`, inputColumn(input, rows.columns)]);
  return { ...rows, table: tableFromColumns(Object.fromEntries(columns)) };
}

/** 50,000 distinct rows of kdd, as their 38 numbers and as principal components, which have no zeros. */
function distinctRows() {
  const { table } = scaledRows(kdd().train, 0);
  const wide = selectRows(table, shuffled(table.rowCount).slice(0, 50_000));
  const projected = (components: number) => projectPca(fitPca(wide, { components }), wide);
  return { "3 components": projected(3), "38 numbers": wide, "38 components": projected(38) };
}

function iteration() {
  const iterations = 20;
  const cases = [
    { clusters: 4, fuzzifier: 2 },
    { clusters: 16, fuzzifier: 2 },
    { clusters: 4, fuzzifier: 1.5 },
  ];
  const rows = Object.entries(distinctRows()).flatMap(([name, table]) => {
    const file = matrixFile("rows", columnsOf(table), new Uint8Array(table.rowCount));
    return cases.map(({ clusters, fuzzifier }) => {
      const seconds = (maxIterations: number) =>
        timed(() => fuzzyCMeans(table, { clusters, fuzzifier, maxIterations, tolerance: 0 }))
          .seconds;
      seconds(iterations);
      const extra = seeds(3).map(() => seconds(2 + iterations) - seconds(2));
      const ours = summarize(extra).median / iterations;
      const [python, r] = ["c_means.py", "c_means.R"].map((script): number =>
        runPeer(script, file, clusters, fuzzifier, iterations),
      );
      return {
        dimensions: name,
        clusters,
        fuzzifier,
        "evo-ids (ms)": (1000 * ours).toFixed(2),
        "scikit-fuzzy (ms)": (1000 * python).toFixed(2),
        "e1071 (ms)": (1000 * r).toFixed(2),
        "against the faster": `${(Math.min(python, r) / ours).toFixed(1)}×`,
      };
    });
  });
  printTable("One iteration of c-means on 50,000 distinct rows of kdd", rows);
}

function call() {
  const table = distinctRows()["38 components"];
  const file = matrixFile("rows", columnsOf(table), new Uint8Array(table.rowCount));
  const rows = [4, 16].map((clusters) => {
    const ours = medianSeconds(3, () =>
      fuzzyCMeans(table, { clusters, maxIterations: 40, tolerance: 0 }),
    );
    const theirs: number = runPeer("c_means.py", file, clusters, 2, 40, "whole");
    return {
      clusters,
      "evo-ids (s)": ours.toFixed(2),
      "scikit-fuzzy (s)": theirs.toFixed(2),
      ratio: `${(theirs / ours).toFixed(1)}×`,
    };
  });
  printTable("A whole fuzzyCMeans call of 40 iterations on 50,000 rows of 38 dense columns", rows);
}

/** The best of as many runs as begin within the time. The last may overrun, in its favour. */
function restartFor(seconds: number, table: Table, seed: number) {
  const objectives: number[] = [];
  for (let used = 0; used < seconds; ) {
    const run = timed(() =>
      fuzzyCMeans(table, { clusters: 16, seed: `${seed}.${objectives.length}` }),
    );
    objectives.push(run.result.objective);
    used += run.seconds;
  }
  return { objective: Math.min(...objectives), runs: objectives.length };
}

function seeding() {
  const narrow = distinctRows()["3 components"];
  const rows = [5_000, 50_000].map((rowCount) => {
    const table = selectRows(narrow, shuffled(narrow.rowCount).slice(0, rowCount));
    const runs = seeds(10).map((seed) => {
      const { result, seconds } = timed(() => geneticCMeans(table, { clusters: 16, seed }));
      return { genetic: result.objective, seconds, ...restartFor(seconds, table, seed) };
    });
    const meanOf = (field: keyof (typeof runs)[0]) => mean(runs.map((run) => run[field]));
    return {
      rows: rowCount,
      "GA-seeded": meanOf("genetic").toFixed(2),
      "k-means++ restarts": meanOf("objective").toFixed(2),
      ratio: (meanOf("genetic") / meanOf("objective")).toFixed(4),
      "seconds each": meanOf("seconds").toFixed(2),
      restarts: meanOf("runs").toFixed(1),
    };
  });
  printTable("Mean objective of 16 clusters in the same time: kdd, 3 components, 10 seeds", rows);
}

function detectorRow(name: string, test: Dataset, detectors: Detector[], seconds: number[]) {
  const results = detectors.map((detector) => evaluate(detector, test));
  return {
    detector: name,
    accuracy: percentSpread(results.map((result) => result.accuracy)),
    detected: percentSpread(results.map((result) => result.detectionRate)),
    "false positives": percentSpread(results.map((result) => result.falsePositiveRate)),
    seconds: mean(seconds).toFixed(1),
  };
}

function trainSeeds(count: number, train: (seed: number) => Detector) {
  const runs = seeds(count).map((seed) => timed(() => train(seed)));
  return { detectors: runs.map(({ result }) => result), seconds: runs.map((run) => run.seconds) };
}

function clusters() {
  const { train, test } = kdd();
  const rows = Object.entries({ defaults: {}, clustersPaper }).map(([name, options]) => {
    const { detectors, seconds } = trainSeeds(5, (seed) =>
      trainClusters(train, { ...options, seed }),
    );
    return detectorRow(name, test, detectors, seconds);
  });
  printTable("trainClusters on kdd, 5 seeds (%)", rows);
}

function novelty() {
  const task = loadTask("nsl");
  const { train, test } = task;
  const known = trainSeeds(3, (seed) => trainScorecard(train, { seed }));
  const rows = [0.01, 0.05].flatMap((budget) => {
    const { detectors, seconds } = trainSeeds(3, (seed) =>
      trainNovelty(train, { seed, falsePositiveRate: budget }),
    );
    const name = `novelty at ${100 * budget}%`;
    const both = detectors.map((detector, run) => anyOf(known.detectors[run], detector));
    const bothSeconds = seconds.map((own, run) => own + known.seconds[run]);
    return [
      detectorRow(name, test, detectors, seconds),
      detectorRow(`anyOf(scorecard, ${name})`, test, both, bothSeconds),
    ];
  });
  const peer = blackBoxes(task)("lightgbm");
  printTable("Known and unknown attacks on nsl, 3 seeds (%)", [
    detectorRow("scorecard", test, known.detectors, known.seconds),
    ...rows,
    {
      detector: "LightGBM",
      accuracy: percent(peer.accuracy),
      detected: "",
      "false positives": "",
      seconds: peer.fitSeconds.toFixed(1),
    },
  ]);
}

/** Up to 20,000 normal rows and a share of attacks, all labelled normal. */
function unlabelledLog(train: Dataset, attackShare: number): Dataset {
  const order = [...shuffled(train.rowCount)];
  const normal = order.filter((row) => train.labels[row] === 0).slice(0, 20_000);
  const attacks = order.filter((row) => train.labels[row] === 1);
  const log = subsetDataset(train, [
    ...normal,
    ...attacks.slice(0, Math.round(attackShare * normal.length)),
  ]);
  return { ...log, labels: log.labels.map(() => 0), classes: log.classes.map(() => 0) };
}

/** The peers get compressed and standardised numbers, and one-hot categories. */
function outlierPeers(log: Dataset, test: Dataset): Record<string, number[]> {
  const features = fitFeatures(log.table, log.features);
  const [fitted, tested] = [log, test].map(({ table }) => encodeTable(features, table));
  const inputs = fitInputs(
    { features, columns: fitted },
    { scaling: "standard", compressed: true },
  );
  const file = (name: string, columns: Float64Array[], { labels }: Dataset) =>
    matrixFile(
      name,
      inputs.map((input) => inputColumn(input, columns)),
      labels,
    );
  return runPeer("outliers.py", file("log", fitted, log), file("test", tested, test));
}

function contaminated() {
  const tasks = (["unsw", "kyoto", "ddos", "nsl"] as const).map((name) => ({
    name,
    ...loadTask(name),
  }));
  const rows = [0, 0.02].flatMap((share) => {
    const areas = tasks.map(({ train, test }) => {
      const log = unlabelledLog(train, share);
      const areaOf = (scores: ArrayLike<number>) => rocCurve(test.labels, scores).area;
      const ours = mean(
        seeds(3).map((seed) => areaOf(trainNovelty(log, { seed }).score(test.table))),
      );
      const peers = Object.entries(outlierPeers(log, test));
      return new Map([
        ["trainNovelty, 3 seeds", ours],
        ...peers.map(([peer, scores]) => [peer, areaOf(scores)] as const),
      ]);
    });
    return [...areas[0].keys()].map((method) => {
      const own = areas.map((byMethod) => byMethod.get(method) as number);
      const byTask = tasks.map(({ name }, at) => [name, own[at].toFixed(3)]);
      return {
        "unlabelled attacks": `${100 * share}%`,
        method,
        ...Object.fromEntries(byTask),
        mean: mean(own).toFixed(3),
      };
    });
  });
  printTable("Area under the ROC curve, fitted on up to 20,000 normal rows", rows);
}

function wide() {
  const { train, test } = shapedTask({
    rows: 20_000,
    numeric: 400,
    categorical: 100,
    attackShare: 0.2,
  });
  const { result: detector, seconds } = timed(() => trainNovelty(train));
  const rate = test.rowCount / medianSeconds(3, () => detector.predict(test.table));
  printTable("Novelty on 500 generated columns, of which an attack changes three", [
    { ...detectorRow("novelty", test, [detector], [seconds]), "rows a second": rate.toFixed(0) },
  ]);
}

function unseen() {
  const { train } = loadTask("nsl");
  const sample = subsetDataset(train, shuffled(train.rowCount).slice(0, 30_000));
  const data = groupClasses(sample, kddCategories);
  const methods = {
    scorecard: (rows: Dataset) => trainScorecard(rows),
    "anyOf(scorecard, novelty)": (rows: Dataset) => anyOf(trainScorecard(rows), trainNovelty(rows)),
  };
  const rows = Object.entries(methods).map(([detector, method]) => {
    const { byClass, meanFalsePositiveRate } = evaluateUnseenClasses(data, method);
    const rates = byClass.map((each) => [each.name, percent(each.detectionRate)]);
    return {
      detector,
      ...Object.fromEntries(rates),
      "false positives": percent(meanFalsePositiveRate),
    };
  });
  printTable("Detection of a category held out of 30,000 training rows of nsl (%)", rows);
}

/** Plain c-means from rows drawn at random, as the paper's baseline seems to be, with majority labels. */
function fromRandomRows(group: Dataset, seed: number): Confusion {
  const { table, weights, labels } = scaledRows(group, 16);
  const points = projectPca(fitPca(table, { components: 3, weights }), table);
  const centers = Array.from(permutation(points.rowCount, createRandom(seed)).slice(0, 4), (row) =>
    Object.values(recordAt(points, row)).map(Number),
  );
  const { memberships = [] } = fuzzyCMeans(points, { centers, weights, memberships: true });
  const clusterOf = memberships.map((degrees) => degrees.indexOf(Math.max(...degrees)));
  const votes = centers.map(() => 0);
  clusterOf.forEach((cluster, row) => {
    votes[cluster] += labels[row] ? weights[row] : -weights[row];
  });
  const verdicts = clusterOf.map((cluster) => votes[cluster]);
  return confusionMatrix(labels, verdicts, weights);
}

function paper() {
  const { train } = kdd();
  const order = shuffled(train.rowCount);
  const groups = seeds(10).map((end) =>
    subsetDataset(train, order.slice(5000 * (end - 1), 5000 * end)),
  );
  const withPreset = (options: object) => (group: Dataset, seed: number) =>
    evaluate(trainClusters(group, { ...clustersPaper, ...options, seed }), group);
  const methods = {
    "GA, then c-means": withPreset({}),
    "c-means from k-means++": withPreset({ subsets: 1, populationSize: 1, generations: 0 }),
    "c-means from random rows": fromRandomRows,
  };
  const results = Object.values(methods).map((method) =>
    groups.map((group, index) => method(group, index + 1)),
  );
  const nets = results.map((counts) => mean(counts.map(netDetectionRate)));
  const rows = Object.keys(methods).map((method, index) => ({
    method,
    DR: percentSpread(results[index].map(detectionRate)),
    OR: percentSpread(results[index].map(falseNegativeRate)),
    FR: percentSpread(results[index].map(falsePositiveRate)),
    "DR − OR − FR": percentSpread(results[index].map(netDetectionRate)),
    "the GA's gain": index > 0 ? percent(nets[0] / nets[index] - 1) : "",
    "in the paper": index > 0 ? "about 30" : "",
  }));
  printTable("Ye and Han: 10 random groups of 5,000 kdd rows, each scored on itself (%)", rows);
}

await runSections({
  iteration,
  call,
  seeding,
  clusters,
  novelty,
  contaminated,
  wide,
  unseen,
  paper,
});
