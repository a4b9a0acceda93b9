// Guards later releases. The fixtures were written by 0.1.0, and are never written again: a change
// that fails here needs a migration. `vitest --update` renews the seeded snapshots alone.
import { readFileSync } from "node:fs";
import { loadDetector, runTraining, tableFromColumns } from "evo-ids";
import { describe, expect, test } from "vitest";
import { smallTrainings } from "./trainings.js";

const fixture = (name) =>
  JSON.parse(readFileSync(new URL(`../fixtures/0.1.0/${name}.json`, import.meta.url), "utf8"));
const trainings = smallTrainings(tableFromColumns(fixture("training-rows")));
const probe = tableFromColumns(fixture("probe-rows"));

describe("stored by 0.1.0", () => {
  test.each(Object.entries(fixture("models")))(
    "a %s model gives the same verdicts",
    (_, { model, scores, classes }) => {
      const detector = loadDetector(model);
      expect([...detector.score(probe)]).toEqual(scores.map((score) => expect.closeTo(score, 9)));
      expect(detector.classify(probe)).toEqual(classes);
    },
  );

  test.each(Object.entries(fixture("checkpoints")))(
    "a %s checkpoint resumes to the uninterrupted model",
    (name, resume) => {
      const training = trainings[name]();
      expect(runTraining(training, { resume }).toJSON()).toEqual(runTraining(training).toJSON());
    },
  );
});

test.each(Object.keys(trainings))("the seeded %s model is what it was", async (name) => {
  const description = runTraining(trainings[name]()).describe();
  await expect(`${description}\n`).toMatchFileSnapshot(`__snapshots__/${name}.txt`);
});
