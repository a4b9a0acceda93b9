// Every method with its default options on every task, beside LightGBM.
import {
  anyOf,
  evaluate,
  trainBoosting,
  trainCgp,
  trainClusters,
  trainFuzzyRules,
  trainNovelty,
  trainPrototypes,
  trainScorecard,
  trainSignatures,
  trainStack,
} from "evo-ids";
import { loadTask, type TaskName, taskFiles } from "../support/tasks.js";
import { blackBoxes } from "./black-box.js";
import { percent, printTable, runSections } from "./harness.js";

const trainers = {
  signatures: trainSignatures,
  scorecard: trainScorecard,
  "fuzzy rules": trainFuzzyRules,
  CGP: trainCgp,
  prototypes: trainPrototypes,
  clusters: trainClusters,
  boosting: trainBoosting,
  stack: trainStack,
  novelty: trainNovelty,
};

function measure(name: TaskName) {
  const task = loadTask(name);
  const { train, test } = task;
  const detectors = Object.fromEntries(
    Object.entries(trainers).map(([method, trainer]) => [method, trainer(train)]),
  );
  detectors["signatures or novelty"] = anyOf(detectors.signatures, detectors.novelty);
  const rows = Object.entries(detectors).map(([method, detector]) => {
    const { accuracy, detectionRate, falsePositiveRate, unseenRows } = evaluate(detector, test, {
      train,
    });
    return {
      method,
      accuracy: percent(accuracy),
      detected: percent(detectionRate),
      "false positives": percent(falsePositiveRate),
      "accuracy on rows that repeat no training row": percent(unseenRows.accuracy),
    };
  });
  const peer = percent(blackBoxes(task)("lightgbm").accuracy);
  printTable(`${name}, seed 1, in percent (LightGBM's accuracy: ${peer})`, rows);
}

await runSections(
  Object.fromEntries(Object.keys(taskFiles).map((name) => [name, () => measure(name as TaskName)])),
);
