// The forest and boosting beside their peers, and the stack beside its learners and the 2018 paper.
import {
  type Dataset,
  type Detector,
  evaluate,
  planStack,
  runTraining,
  stackPaper,
  trainBoosting,
  trainForest,
  trainStack,
} from "evo-ids";
import { loadTask, type TaskName } from "../support/tasks.js";
import { blackBoxes } from "./black-box.js";
import { mean, percent, percentSpread, printTable, runSections, seeds, timed } from "./harness.js";
import { shapedTask } from "./shapes.js";

const SEEDS = seeds(3);

/** Table 2 of the paper. Only phishing is the same data as here. */
const published = {
  phishing: { detectionRate: 97.33, far: 3.22, accuracy: 96.7, data: "the same" },
  unsw: { detectionRate: 96.29, far: 11.29, accuracy: 89.47, data: "the official split" },
  kyoto: { detectionRate: 99.94, far: 0.14, accuracy: 99.87, data: "other days" },
  ddos: { detectionRate: 87.4, far: 7.18, accuracy: 97.1, data: "the whole file" },
};

const accuracyOf = (detector: Detector, test: Dataset) => evaluate(detector, test).accuracy;

function learners() {
  const pairs = [
    { name: "forest", train: trainForest, peer: "forest", peerName: "scikit-learn" },
    { name: "boosting", train: trainBoosting, peer: "lightgbm", peerName: "LightGBM" },
  ] as const;
  const rows = (["phishing", "unsw", "kdd"] as const).flatMap((task) => {
    const data = loadTask(task);
    const blackBox = blackBoxes(data);
    return pairs.map(({ name, train, peer, peerName }) => {
      const ours = SEEDS.map((seed) => timed(() => train(data.train, { seed })));
      const theirs = SEEDS.map((seed) => blackBox(peer, seed));
      const seconds = mean(ours.map((run) => run.seconds));
      const peerSeconds = mean(theirs.map((run) => run.fitSeconds));
      return {
        task,
        learner: name,
        peer: peerName,
        "fit (s)": seconds.toFixed(2),
        "peer's fit (s)": peerSeconds.toFixed(2),
        "times as fast": (peerSeconds / seconds).toFixed(2),
        accuracy: percentSpread(ours.map(({ result }) => accuracyOf(result, data.test))),
        "peer's accuracy": percentSpread(theirs.map((run) => run.accuracy)),
      };
    });
  });
  printTable(
    "Forest (target: twice as fast) and boosting (a third as fast); within 0.3 points on unsw",
    rows,
  );
}

/** The default pool of each seed, kept for the paper's tasks so that both sections share it. */
const pools = new Map<string, { result: Detector[]; seconds: number }>();

function poolOf(task: TaskName, train: Dataset, seed: number) {
  const pool =
    pools.get(`${task} ${seed}`) ??
    timed(() => {
      const { learnerCount, trainLearner } = planStack(train, { seed });
      return Array.from({ length: learnerCount }, (_, index) => trainLearner(index));
    });
  if (task in published) pools.set(`${task} ${seed}`, pool);
  return pool;
}

function stack() {
  const rows = (["phishing", "unsw", "kyoto", "ddos", "kdd", "nsl"] as const).map((task) => {
    const { train, test } = loadTask(task);
    const runs = SEEDS.map((seed) => {
      const pool = poolOf(task, train, seed);
      const plan = planStack(train, { seed });
      const { result, seconds } = timed(() => runTraining(plan.training(pool.result)));
      return {
        accuracy: accuracyOf(result, test),
        learners: pool.result.map((learner) => accuracyOf(learner, test)),
        kinds: pool.result.map(({ kind }) => kind),
        used: result.learners.length,
        isEvolved: !result.rule.describe().startsWith("score = consensus\n"),
        seconds: pool.seconds + seconds,
      };
    });
    const accuracies = runs.map((run) => run.accuracy);
    const means = runs[0].kinds.map((_, index) => mean(runs.map((run) => run.learners[index])));
    const best = means.indexOf(Math.max(...means));
    return {
      task,
      stack: percentSpread(accuracies),
      "best of the pool on the test rows": `${percent(means[best])} (${runs[0].kinds[best]}_${best + 1})`,
      "stack less best": percent(mean(accuracies) - means[best]),
      "learners used": runs.map((run) => run.used).join(", "),
      "runs that left the consensus": runs.filter((run) => run.isEvolved).length,
      "fit (s)": mean(runs.map((run) => run.seconds)).toFixed(1),
    };
  });
  printTable(
    "Stack accuracy (targets: phishing 96.7, unsw 97.7, at most 0.3 under the best)",
    rows,
  );
}

function paper() {
  const rows = (["phishing", "unsw", "kyoto", "ddos"] as const).map((task) => {
    const { train, test } = loadTask(task);
    const stacks = SEEDS.map((seed) => {
      const plan = planStack(train, { ...stackPaper, seed });
      return runTraining(plan.training(poolOf(task, train, seed).result));
    });
    const results = stacks.map((detector) => evaluate(detector, test));
    return {
      task,
      "paper's data": published[task].data,
      "detection rate": percentSpread(results.map((result) => result.detectionRate)),
      "paper's detection rate": published[task].detectionRate.toFixed(2),
      FAR: percentSpread(results.map((result) => result.balancedErrorRate)),
      "paper's FAR": published[task].far.toFixed(2),
      accuracy: percentSpread(results.map((result) => result.accuracy)),
      "paper's accuracy": published[task].accuracy.toFixed(2),
      "learners used": stacks.map((detector) => detector.learners.length).join(", "),
    };
  });
  printTable("stackPaper, seeds 1 to 3, with this library's learners in place of H2O's", rows);
}

function wide() {
  const { train, test } = shapedTask({
    rows: 50_000,
    numeric: 490,
    categorical: 10,
    attackShare: 0.2,
  });
  const { result, seconds } = timed(() => trainStack(train));
  printTable("The default stack on 50,000 rows of 500 columns", [
    { "fit (s)": seconds.toFixed(1), accuracy: percent(accuracyOf(result, test)) },
  ]);
}

await runSections({ learners, stack, wide, paper });
