import {
  categoricalFeature,
  createDataset,
  createRecordReader,
  defineDetector,
  type Feature,
  fitFeatures,
  numericFeature,
  parseTable,
  tableFromColumns,
  trainLogistic,
} from "evo-ids";
import fc from "fast-check";
import { expect, it } from "vitest";
import { valueTexts } from "../export/rules.js";

const encoder = (feature: Feature) => defineDetector({ features: [feature], score: ([x]) => x });

it("reads a value alike in a table, a stream and a record", () => {
  const categories = fc.tuple(
    fc.constantFrom("22", "22.0", "022"),
    fc.constantFrom("1", "T", "True", "true"),
    fc.constantFrom("0", "F", "FALSE"),
    fc.constantFrom("inf", "Infinity"),
    fc.constant(null),
  );
  const features = fc.oneof(
    fc.constant(numericFeature("x", 7)),
    categories.map((list) => categoricalFeature("x", list)),
  );
  fc.assert(
    fc.property(features, fc.constantFrom(...valueTexts), (feature, x) => {
      const detector = encoder(feature);
      const text = `id,x\n1,${x}\n`;
      const scores = [...detector.score(parseTable(text))];
      const reader = createRecordReader({
        onRecord: (record) => scores.push(detector.detect(record).score),
      });
      reader.write(text);
      reader.end();
      const { score } = detector.detect({ x });
      expect(scores).toEqual([score, score]);
    }),
    { numRuns: 300 },
  );
});

it("matches a category by its exact spelling first, and then by its value", () => {
  const detector = encoder(categoricalFeature("x", ["22", "022", "true", "-", null, "t"]));
  const cells = ["022", "22.0", 22, "T", "True", 1, true, "t", "-", "NaN", NaN, "f", "23"];
  expect(cells.map((x) => detector.detect({ x }).score)).toEqual([
    1, 0, 0, 2, 2, 2, 2, 5, 3, 4, 4, -1, -1,
  ]);
});

it("learns one category for the spellings of a value", () => {
  const x = ["True", "True", "T", "1", "22", "22.0", "022", "?", null, "-", "tcp"];
  const [feature] = fitFeatures(tableFromColumns({ x }, { categorical: ["x"] }));
  expect(feature).toEqual(categoricalFeature("x", ["True", null, "-", "022", "22", "tcp"]));
});

it("explains with the record's own value, never with a fill or a bound", () => {
  const x = Array.from({ length: 60 }, (_, row) => row);
  const table = tableFromColumns({
    bytes: x.map((value) => value % 7),
    label: x.map((value) => +(value % 7 > 4)),
  });
  const detector = trainLogistic(createDataset(table));
  const texts = [null, "-", Infinity].map((bytes) => detector.explain({ bytes }).reasons[0].text);
  expect(texts).toEqual(["bytes is missing", "bytes is missing", "bytes = Infinity"]);
});
