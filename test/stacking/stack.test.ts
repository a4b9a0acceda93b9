import {
  afterGenerations,
  boostingTraining,
  type Checkpoint,
  createDataset,
  createRandom,
  type Dataset,
  defaultStackLearners,
  defineDetector,
  errorCost,
  evaluate,
  forestTraining,
  generateTraffic,
  loadDetector,
  logisticTraining,
  numericFeature,
  planStack,
  recordAt,
  runTraining,
  type StackOptions,
  type StackTrainer,
  stackPaper,
  subsetDataset,
  tableFromRecords,
  trainLogistic,
  trainStack,
} from "evo-ids";
import { checkDetectorLaws } from "evo-ids/testing";
import { describe, expect, it } from "vitest";
import { throughJson } from "../support/json.js";

const train = createDataset(generateTraffic({ rows: 900, seed: 1 }));
const test = createDataset(generateTraffic({ rows: 2000, seed: 2 }));

const quick = {
  learners: [
    (data, { seed }) => boostingTraining(data, { rounds: 20, seed }),
    (data, { seed }) => trainLogistic(data, { epochs: 15, seed }),
    (data, { seed }) => forestTraining(data, { trees: 10, seed }),
  ],
  generations: 100,
} satisfies StackOptions;

/** Rows of independent uniform numbers a, b and c, with whatever `more` adds. */
function madeUp(
  rows: number,
  seed: number,
  more: (row: Record<"a" | "b" | "c", number>) => object,
) {
  const random = createRandom(seed);
  const records = Array.from({ length: rows }, () => {
    const row = { a: random.next(), b: random.next(), c: random.next() };
    return { ...row, ...more(row) };
  });
  return createDataset(tableFromRecords(records), {
    label: "label",
    normal: 0,
    features: ["a", "b", "c"],
  });
}

function above(name: string, border: number) {
  return defineDetector({ features: [numericFeature(name)], score: ([value]) => value - border });
}

describe("the default stack", () => {
  const plan = planStack(train);
  const pool = Array.from({ length: plan.learnerCount }, (_, index) => plan.trainLearner(index));
  const stack = runTraining(plan.training(pool));

  it("draws on ten learners of five families, and keeps only those that it uses", () => {
    expect(new Set(pool.slice(0, 5).map(({ kind }) => kind)).size).toBe(5);
    expect(stack.learners.length + stack.dropped.length).toBe(10);
    expect(stack.dropped.length).toBeGreaterThan(4);
    expect(stack.toJSON().members).toHaveLength(1 + stack.learners.length);
    for (const { name } of stack.learners) expect(stack.describe()).toContain(`${name}: `);
  });

  it("is as accurate as its best learner, to within the noise of these few rows", () => {
    const best = Math.max(...pool.map((learner) => evaluate(learner, test).accuracy));
    expect(evaluate(stack, test).accuracy).toBeGreaterThan(best - 0.005);
  });

  it("scores by its learners' mean vote, moved a quarter of the way to the highest", () => {
    for (const row of [test.labels.indexOf(0), test.labels.indexOf(1)]) {
      const record = recordAt(test.table, row);
      const votes = stack.learners.map(({ detector, sharpness }) =>
        Math.sin(Math.atan(sharpness * detector.detect(record).score)),
      );
      const mean = votes.reduce((sum, vote) => sum + vote) / votes.length;
      expect(stack.detect(record).score).toBeCloseTo(mean + (Math.max(...votes) - mean) / 4, 12);
    }
  });

  it("explains a verdict by the rule's terms and each learner's grounds", () => {
    const { score, reasons } = stack.explain(recordAt(test.table, test.labels.indexOf(1)));
    expect(reasons.reduce((sum, { points = 0 }) => sum + points, 0)).toBeCloseTo(score, 12);
    expect(reasons.filter(({ text }) => / votes .*: \w+ = /.test(text))).toHaveLength(
      stack.learners.length,
    );
  });
});

describe("a stack's training", () => {
  const stack = trainStack(train, quick);

  it("gives a detector that keeps the laws, under the paper's settings too", () => {
    checkDetectorLaws(stack, test.table, { numRuns: 10 });
    const papers = trainStack(train, { ...stackPaper, ...quick });
    checkDetectorLaws(papers, test.table, { numRuns: 10 });
    expect(papers.rule.features).not.toContain("consensus");
    expect(evaluate(papers, test).accuracy).toBeGreaterThan(0.9);
  });

  it.each([{}, { falsePositiveRate: 0.05 }])(
    "is the same when others train its learners, in any order (%o)",
    (more) => {
      const options = { ...quick, ...more };
      const [third, first] = [2, 0].map((index) =>
        loadDetector(throughJson(planStack(train, options).trainLearner(index))),
      );
      const shared = runTraining(planStack(train, options).training([first, undefined, third]));
      expect(shared.toJSON()).toEqual(trainStack(train, options).toJSON());
    },
  );

  it("resumes exactly within a learner, between learners and within the combiner", () => {
    const options = { ...quick, guarded: false };
    const checkpoints: Checkpoint[] = [];
    const whole = trainStack(train, {
      ...options,
      onProgress({ generation, checkpoint }) {
        if ([0, 70, 200, 300, 600, 650].includes(generation))
          checkpoints.push(throughJson(checkpoint()));
      },
    });
    expect(checkpoints).toHaveLength(6);
    for (const resume of checkpoints) {
      expect(trainStack(train, { ...options, resume }).toJSON()).toEqual(whole.toJSON());
    }
  });

  it("refuses a checkpoint made with another trained detector", () => {
    let resume: Checkpoint | undefined;
    trainStack(train, {
      learners: [above("packets", 5)],
      generations: 0,
      stop: afterGenerations(0),
      onProgress: ({ checkpoint }) => (resume = checkpoint()),
    });
    expect(() => trainStack(train, { learners: [above("packets", 6)], resume })).toThrow(
      /other options: learners/,
    );
  });

  it("can be stopped at any step, with the learners so far", () => {
    const [first, early] = [0, 150].map((steps) =>
      trainStack(train, { ...quick, stop: afterGenerations(steps) }),
    );
    expect(evaluate(first, test).detectionRate).toBe(0);
    expect(early.learners.map(({ name }) => name)).toEqual(["boosting_1"]);
    expect(evaluate(early, test).accuracy).toBeGreaterThan(0.9);
  });

  it("keeps to a false-positive budget", () => {
    const { falsePositiveRate } = evaluate(
      trainStack(test, { ...quick, falsePositiveRate: 0.1 }),
      train,
    );
    expect(Math.abs(falsePositiveRate - 0.1)).toBeLessThan(0.06);
  });

  it("never shows the combiner a row that a learner was trained on", () => {
    const data = madeUp(300, 1, ({ a, b }) => ({ label: +(a + b / 4 > 0.7) }));
    const labelOf = new Map<unknown, number>();
    const asked: boolean[] = [];
    const memoriser: StackTrainer = ({ table, labels }: Dataset) => {
      for (const [row, label] of labels.entries()) labelOf.set(recordAt(table, row).c, label);
      return defineDetector({
        features: [numericFeature("c")],
        score([c]) {
          asked.push(labelOf.has(c));
          return (labelOf.get(c) ?? 0) - 0.5;
        },
      });
    };
    const { dropped } = trainStack(data, {
      learners: [memoriser, trainLogistic],
      generations: 100,
    });
    expect(labelOf.size).toBe(240);
    expect(asked).toEqual(new Array(60).fill(false));
    expect(dropped).toEqual(["custom_1"]);
  });

  it("learns every flood where a few distinct rows repeat many times", () => {
    const records = Array.from({ length: 1200 }, (_, row) => ({ port: row % 12, label: row % 2 }));
    const data = createDataset(tableFromRecords(records));
    expect(evaluate(trainStack(data, quick), data).accuracy).toBe(1);
  });

  it("trains the default trees on the features that matter, among very many", () => {
    const random = createRandom(1);
    const records = Array.from({ length: 400 }, () => {
      const values = Array.from({ length: 120 }, () => random.next());
      const label = +(values[7] > 0.5 && values[90] > 0.3);
      return { ...Object.fromEntries(values.map((value, at) => [`x${at}`, value])), label };
    });
    const data = createDataset(tableFromRecords(records));
    const plan = planStack(data, { learners: defaultStackLearners(5) });
    const [forest, logistic] = [2, 4].map((index) => plan.trainLearner(index).features);
    expect(forest).toEqual(expect.arrayContaining(["x7", "x90"]));
    expect(forest.length).toBeLessThan(90);
    expect(logistic).toHaveLength(120);
  });
});

describe("the combiner", () => {
  const either = ({ a, b }: { a: number; b: number }) => ({ label: +(a > 0.8 || b > 0.8) });

  it("evolves what no mean can do, and drops a useless learner", () => {
    const learners = [above("a", 0.8), above("b", 0.8), above("c", 0.5)];
    // With constants, `0.5 + consensus` is as short and as right, and the seed would choose.
    const stack = trainStack(madeUp(500, 1, either), { learners, combiner: { constants: [] } });
    expect(stack.describe()).toMatch(/score = max\(custom_[12], custom_[12]\)/);
    expect(stack.dropped).toEqual(["custom_3"]);
    expect(evaluate(stack, madeUp(500, 2, either)).accuracy).toBe(1);
  });

  it("does not fit the noise of a few rows, as it does without its guard", () => {
    const noise = createRandom(1);
    const data = madeUp(150, 1, ({ a }) => ({ label: +(a > 0.5 !== noise.chance(0.15)) }));
    const learners = [above("a", 0.5), above("b", 0.5), above("c", 0.5)];
    expect(trainStack(data, { learners }).dropped).toHaveLength(2);
    expect(trainStack(data, { learners, guarded: false }).dropped.length).toBeLessThan(2);
  });

  it("minimises the cost that it is given", () => {
    const data = madeUp(1500, 1, ({ a, b }) => ({ label: +(a > b) }));
    const [even, wary] = [1, 20].map((falseNegative) =>
      evaluate(
        trainStack(data, {
          learners: [above("a", 0.5)],
          cost: errorCost({ falseNegative }),
          generations: 200,
        }),
        data,
      ),
    );
    expect(even.detectionRate).toBeLessThan(0.85);
    expect(wary.detectionRate).toBeGreaterThan(0.95);
  });
});

describe("columns of scores", () => {
  const scored = ({ a, b }: { a: number; b: number }) => ({
    label: +(a > 0.7),
    trust: b < 0.02 ? null : 900 - 1000 * a,
    word: "x",
  });
  const data = madeUp(400, 1, scored);

  it("may be on any scale, point either way and have gaps", () => {
    const stack = trainStack(data, {
      learners: ["trust", "c"],
      generations: 50,
      falsePositiveRate: 0.02,
    });
    expect(stack.features).toEqual(["trust"]);
    expect([150, 260].map((trust) => stack.detect({ trust }).attack)).toEqual([true, false]);
    checkDetectorLaws(stack, data.table, { numRuns: 10 });
  });

  it("are hidden from the trainers", () => {
    let features: readonly string[] = [];
    const spy: StackTrainer = (rows) => {
      features = rows.features;
      return logisticTraining(rows);
    };
    const stack = trainStack(data, { learners: [spy, "a"], generations: 50 });
    expect(features).toEqual(["b", "c"]);
    expect(stack.learners.map(({ name }) => name)).toEqual(["a_2"]);
  });

  it("must exist and hold numbers", () => {
    expect(() => trainStack(data, { learners: ["nothing"] })).toThrow(/no column "nothing"/);
    expect(() => trainStack(data, { learners: ["word"] })).toThrow(/"word" is not numeric/);
  });
});

describe("a stack refuses", () => {
  const rowsOf = (label: number) =>
    [...train.labels.keys()].filter((row) => train.labels[row] === label);

  it("one class, and too few rows to split", () => {
    const [normals, attacks] = [rowsOf(0), rowsOf(1)];
    expect(() => trainStack(subsetDataset(train, normals))).toThrow(/needs both classes/);
    expect(() => trainStack(subsetDataset(train, [...normals, attacks[0]]))).toThrow(
      /Too few rows to split.* 1 attacks/,
    );
    const few = subsetDataset(train, [...normals.slice(0, 9), ...attacks.slice(0, 9)]);
    expect(() => trainStack(few)).toThrow(/Too few rows to split.* 9 normal/);
  });

  it.each<[object, RegExp]>([
    [{ learners: [] }, /learners/],
    [{ learners: [7] }, /learners.0: expected a trainer/],
    [{ learners: [() => 7] }, /learner 1 must return a detector/],
    [{ holdOutShare: 1 }, /holdOutShare/],
    [{ combiner: { seed: 2 } }, /combiner: .*the stack's own/],
    [{ learners: [() => "never called"], combiner: { columns: 0 } }, /columns/],
  ])("the options %o", (options, message) => {
    expect(() => trainStack(train, options as StackOptions)).toThrow(message);
  });

  it("a wrong list of trained learners", () => {
    const plan = planStack(train, quick);
    expect(() => plan.trainLearner(3)).toThrow(/index/);
    expect(() => plan.training([])).toThrow(/has 3 learners, but was given 0/);
    expect(() => plan.training([undefined, undefined, throughJson(plan.trainLearner(2))])).toThrow(
      /Learner 3 .*loadDetector/,
    );
    expect(() => defaultStackLearners(11)).toThrow(/count/);
  });

  it("a stored model whose parts do not match", () => {
    const stored = trainStack(train, { learners: ["packets"], generations: 0 }).toJSON();
    const learner = { name: "other", sharpness: 1, inConsensus: false };
    expect(() => loadDetector({ ...stored, members: [] })).toThrow(/damaged.*a rule and then/);
    expect(() => loadDetector({ ...stored, model: { learners: [learner], dropped: [] } })).toThrow(
      /damaged.*not there/,
    );
  });
});
