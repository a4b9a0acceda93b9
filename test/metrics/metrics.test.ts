import {
  classConfusion,
  confusionMatrix,
  createDataset,
  detectionRateAt,
  errorCost,
  evaluateVerdicts,
  kddCosts,
  meanCost,
  precisionRecallCurve,
  rocCurve,
  squaredRatesCost,
  summarize,
  tableFromColumns,
} from "evo-ids";
import fc from "fast-check";
import { expect, test } from "vitest";

const labels = [0, 0, 1, 1, 0, 1, 0, 1, 1, 0, 0, 0];
const scores = [-2, -1, -1, 3, 0.5, 0.5, -3, 2, 0.5, -1, 2, -4];
const names = labels.map((label, row) => (label === 0 ? "normal" : row < 4 ? "scan" : "dos"));
const data = createDataset(tableFromColumns({ x: scores, label: names }));

// From sklearn.metrics 1.7.2 with p = scores > 0: matthews_corrcoef(labels, p), f1_score,
// precision_score, 1 - balanced_accuracy_score, roc_auc_score(labels, scores), average_precision_score.
test("rates and areas agree with scikit-learn", () => {
  expect(evaluateVerdicts(scores, data)).toMatchObject({
    truePositives: 4,
    falsePositives: 2,
    trueNegatives: 5,
    falseNegatives: 1,
    accuracy: 9 / 12,
    detectionRate: 4 / 5,
    falsePositiveRate: 2 / 7,
    falseNegativeRate: 1 / 5,
    mcc: expect.closeTo(0.50709255283711, 12),
    f1: expect.closeTo(0.7272727272727273, 12),
    precision: expect.closeTo(0.6666666666666666, 12),
    balancedErrorRate: expect.closeTo(0.24285714285714288, 12),
    byClass: [
      { name: "dos", rows: 3, detected: 3, detectionRate: 1 },
      { name: "scan", rows: 2, detected: 1, detectionRate: 0.5 },
    ],
  });
  expect(rocCurve(labels, scores).area).toBeCloseTo(0.8142857142857143, 12);
  expect(precisionRecallCurve(labels, scores).area).toBeCloseTo(0.711111111111111, 12);
});

test("the ROC area is the chance that an attack outscores a normal row", () => {
  const side = fc.array(fc.integer({ min: -3, max: 3 }), { minLength: 1 });
  fc.assert(
    fc.property(side, side, (attacks, normals) => {
      const wins = attacks.flatMap((a) => normals.map((n) => (Math.sign(a - n) + 1) / 2));
      const truth = [...attacks.map(() => 1), ...normals.map(() => 0)];
      expect(rocCurve(truth, [...attacks, ...normals]).area).toBeCloseTo(summarize(wins).mean, 10);
    }),
  );
});

test("the detection rate at a budget does not part tied scores", () => {
  const curve = rocCurve(labels, scores);
  expect([0, 0.15, 0.28, 0.29].map((rate) => detectionRateAt(curve, rate))).toEqual([
    0.2, 0.4, 0.4, 0.8,
  ]);
});

test("NaN, one class and unequal lengths are errors", () => {
  expect(() => confusionMatrix([1], [NaN])).toThrow(/row 1 is NaN/);
  expect(() => confusionMatrix([1, 0], [1])).toThrow(/2 labels but 1/);
  expect(() => rocCurve([1, 1], [1, 2])).toThrow(/both classes/);
});

test("costs", () => {
  const counts = confusionMatrix(labels, scores);
  expect(squaredRatesCost(counts)).toBeCloseTo((1 / 5) ** 2 + (2 / 7) ** 2, 15);
  expect(errorCost({ falseNegative: 10 })(counts)).toBe(1);
});

test("the winner of KDD Cup 99 costs what the contest published", () => {
  const counts = [
    [60262, 243, 78, 4, 6],
    [511, 3471, 184, 0, 0],
    [5299, 1328, 223226, 0, 0],
    [168, 20, 0, 30, 10],
    [14527, 294, 0, 8, 1360],
  ];
  expect(meanCost({ classNames: kddCosts.classNames, counts }, kddCosts)).toBeCloseTo(0.2331, 4);
});

test("classes are matched by name, in any order or case", () => {
  const actual = { classNames: ["normal", "R2L"], classes: [0, 1, 1] };
  const matrix = classConfusion(actual, ["dos", "r2l", "normal"]);
  expect(matrix).toEqual({
    classNames: ["normal", "R2L", "dos"],
    counts: [
      [0, 0, 1],
      [1, 1, 0],
      [0, 0, 0],
    ],
  });
  expect(meanCost(matrix, kddCosts)).toBe((2 + 4) / 3);
  expect(() => meanCost(classConfusion(actual, ["a", "a", "a"]), kddCosts)).toThrow(/no class "a"/);
});

test("an alarm without a class counts as the only attack class", () => {
  const actual = { classes: [0, 1], classNames: ["normal", "Mirai"] };
  expect(classConfusion(actual, ["normal", "attack"]).counts).toEqual([
    [1, 0],
    [0, 1],
  ]);
});

test("a summary of runs", () => {
  expect(summarize([1, 7, 3, 5])).toEqual({
    runs: 4,
    mean: 4,
    standardDeviation: Math.sqrt(20 / 3),
    min: 1,
    median: 4,
    max: 7,
  });
});

// From scipy.stats.binomtest(k, n).proportion_ci(method="wilson").
test("intervals agree with SciPy", () => {
  const { detectionRate, falsePositiveRate } = evaluateVerdicts(scores, data).intervals;
  const expected = [0.37553463, 0.96377589, 0.08221892, 0.64106555];
  expect([...detectionRate, ...falsePositiveRate]).toEqual(
    expected.map((end) => expect.closeTo(end, 7)),
  );
});

test("a rate over no rows is NaN", () => {
  const normal = createDataset(tableFromColumns({ x: [1, 2], label: ["normal", "normal"] }));
  expect(evaluateVerdicts([0, 0], normal)).toMatchObject({
    accuracy: 1,
    falsePositiveRate: 0,
    detectionRate: NaN,
    precision: NaN,
    balancedErrorRate: NaN,
    mcc: NaN,
    intervals: { detectionRate: [0, 1] },
  });
});

test("unseen rows are those that repeat no training row, however each file coded them", () => {
  const train = createDataset(tableFromColumns({ x: [1, 2], kind: ["a", "b"], label: [0, 1] }));
  const columns = { x: [2, 2, 1, 3], kind: ["b", "a", "a", "b"], label: [1, 1, 0, 0] };
  const result = evaluateVerdicts([1, 0, 0, 0], createDataset(tableFromColumns(columns)), {
    train,
  });
  expect(result).toMatchObject({
    accuracy: 0.75,
    unseenRows: { rows: 2, accuracy: 0.5, detectionRate: 0 },
  });
});
