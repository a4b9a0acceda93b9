// Guards later releases. Each release wrote its fixtures, and they are never written again: a change
// that fails here needs a migration. `vitest --update` renews the seeded snapshots alone.
import { readFileSync } from "node:fs";
import {
  createDataset,
  evaluate,
  loadDetector,
  parseRules,
  runTraining,
  tableFromColumns,
} from "evo-ids";
import { describe, expect, test } from "vitest";
import { smallTrainings } from "./trainings.js";

const fixture = (name, release = "0.1.0") =>
  JSON.parse(readFileSync(new URL(`../fixtures/${release}/${name}.json`, import.meta.url), "utf8"));
const table = tableFromColumns(fixture("training-rows"));
const data = createDataset(table);
const trainings = smallTrainings(table);
const probe = tableFromColumns(fixture("probe-rows"));

describe.each(["0.1.0", "0.2.0"])("stored by %s", (release) => {
  const models = fixture("models", release);

  test.each(Object.entries(models))(
    "a %s model gives the same verdicts",
    (_, { model, scores, classes }) => {
      const detector = loadDetector(model);
      expect([...detector.score(probe)]).toEqual(scores.map((score) => expect.closeTo(score, 9)));
      expect(detector.classify(probe)).toEqual(classes);
    },
  );

  test.each(Object.entries(fixture("checkpoints", release)))(
    "a %s checkpoint resumes from its state to a sound model",
    (name, resume) => {
      const training = trainings[name]();
      const generations = [];
      const onProgress = ({ generation }) => generations.push(generation);
      const resumed = runTraining(training, { resume, onProgress });
      expect(generations[0]).toBe(resume.state.generation);
      const alike = name in models ? name : { islands: "cgp", anyOf: "novelty" }[name];
      const released = loadDetector(models[alike].model);
      expect(evaluate(resumed, data).accuracy).toBeGreaterThan(
        evaluate(released, data).accuracy - 0.05,
      );
    },
  );
});

test.each(Object.entries(fixture("rules", "0.2.0")))(
  "the text of %s that 0.2.0 printed gives the same scores",
  (name, text) => {
    expect([...parseRules(text).score(probe)]).toEqual(fixture("models", "0.2.0")[name].scores);
  },
);

test.each(Object.keys(trainings))("a %s checkpoint resumes to the uninterrupted model", (name) => {
  const training = trainings[name]();
  const checkpoints = [];
  const onProgress = ({ checkpoint }) => checkpoints.push(checkpoint);
  const whole = runTraining(training, { onProgress });
  const resume = JSON.parse(JSON.stringify(checkpoints[checkpoints.length >> 1]()));
  expect(runTraining(training, { resume }).toJSON()).toEqual(whole.toJSON());
});

test.each(Object.keys(trainings))("the seeded %s model is what it was", async (name) => {
  const description = runTraining(trainings[name]()).describe();
  await expect(`${description}\n`).toMatchFileSnapshot(`__snapshots__/${name}.txt`);
});
