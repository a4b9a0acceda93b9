import {
  createDataset,
  evaluate,
  formulaSize,
  generateTraffic,
  islandTraining,
  parseRules,
  printRules,
  rulesDetector,
  runTraining,
  signatureErrors,
  signaturesTraining,
  trainSignatures,
} from "evo-ids";
import { expect, test } from "vitest";
import { flows, sizeOf, textsOf } from "./support.js";

const planted = ({ proto, code, bytes, delay }) =>
  (proto === "tcp" && [22, 3389].includes(code) && "login") ||
  (bytes > 1000 && delay === null && "leak");
const traffic = createDataset(generateTraffic({ rows: 1500 }));
const quick = { generations: 15 };

test("it finds planted rules: a list of codes, a round threshold and a gap", () => {
  const detector = trainSignatures(flows(3000, planted));
  expect(detector.rules.map(({ id, text, category }) => [id, text, category])).toEqual([
    ["login-proto-code", "proto = tcp and code in (22, 3389)", "login"],
    ["leak-delay-bytes", "delay is missing and bytes > 1000", "leak"],
  ]);
  const { table } = flows(500, planted, 2);
  expect(parseRules(printRules(detector)).score(table)).toEqual(detector.score(table));
});

test("noise in the labels adds no rule, and a lone class keeps its name", () => {
  const detector = trainSignatures(
    flows(2000, ({ code }, random) => (code === 53) !== random.chance(0.04) && "tunnel"),
  );
  expect(detector.rules).toMatchObject([
    { id: "tunnel-code", text: "code = 53", category: "tunnel" },
  ]);
  const { attacks, falseAlarms } = detector.rules[0].measured;
  expect(detector.rules[0].score).toBeCloseTo(attacks / (attacks + falseAlarms), 1);
});

test("one attack in a thousand is found, also on a sample of the rows", () => {
  const rare = ({ code, service, bytes }) =>
    code === 110 && service === "ssh" && bytes > 2000 && "rare";
  const { detectionRate, precision } = evaluate(
    trainSignatures(flows(12_000, rare), { maxRows: 4000 }),
    flows(12_000, rare, 2),
  );
  expect(detectionRate).toBeGreaterThan(0.7);
  expect(precision).toBeGreaterThan(0.6);
});

test("costs decide whether a doubtful rule pays", () => {
  const data = flows(
    1500,
    ({ code }, random) => (code === 22 || (code === 80 && random.chance(0.3))) && "attack",
  );
  const costs = {
    classNames: ["normal", "attack"],
    costs: [
      [0, 1],
      [10, 0],
    ],
  };
  expect(textsOf(trainSignatures(data, quick))).toEqual(["code = 22"]);
  expect(textsOf(trainSignatures(data, { costs, totalConditions: 2 }))).toEqual([
    "code in (22, 80)",
  ]);
});

test.each([{ totalConditions: 1 }, { totalConditions: 7 }, { maxConditions: 1 }, { maxRules: 2 }])(
  "%o is a hard bound",
  (bounds) => {
    const { totalConditions = 48, maxConditions = 4, maxRules = 48 } = bounds;
    for (const { detector } of trainSignatures(traffic, { ...quick, ...bounds }).front) {
      expect(sizeOf(detector)).toBeLessThanOrEqual(totalConditions);
      expect(detector.rules.length).toBeLessThanOrEqual(maxRules);
      for (const { formula } of detector.rules)
        expect(formulaSize(formula)).toBeLessThanOrEqual(maxConditions);
    }
  },
);

test("the front's figures are its detectors', and each rule is needed", () => {
  const trained = trainSignatures(traffic, quick);
  const { front, rules } = trained;
  expect(front.length).toBeGreaterThan(3);
  for (const [place, { conditions, accuracy, fitness, detector }] of front.entries()) {
    expect(conditions).toBe(sizeOf(detector));
    expect(accuracy).toBeCloseTo(evaluate(detector, traffic).accuracy, 9);
    if (place > 0) expect(fitness).toBeLessThan(front[place - 1].fitness);
  }
  for (const rule of rules) {
    const others = rulesDetector({ rules: rules.filter((other) => other !== rule) });
    expect(evaluate(others, traffic).detectionRate).toBeLessThan(
      evaluate(trained, traffic).detectionRate,
    );
  }
});

test("a budget is spent where it is loose, and kept where it is tight, with no silent rule", () => {
  const overlapping = ({ bytes }, random) => random.chance(Math.log(bytes) / 8) && "attack";
  const [data, fresh] = [flows(3000, overlapping), flows(8000, overlapping, 2)];
  for (const falsePositiveRate of [0.02, 0.5]) {
    const detector = trainSignatures(data, { ...quick, falsePositiveRate });
    const spent = evaluate(detector, fresh).falsePositiveRate / falsePositiveRate;
    expect(spent).toBeGreaterThan(0.2);
    expect(spent).toBeLessThan(1);
    expect(detector.threshold).toBe(0);
  }
});

test("the operators and the fitness can be replaced, and it runs on islands", () => {
  const fitness = (problem) => (set) => signatureErrors(set, problem).missed / 1500;
  const training = signaturesTraining(traffic, { generations: 4, fitness });
  expect(
    runTraining(islandTraining(training, { islands: 2, epoch: 2 })).rules.length,
  ).toBeGreaterThan(0);
  const idle = {
    mutate: () => (set) => set,
    crossover: () => (mother, father) => [mother, father],
  };
  expect(textsOf(trainSignatures(traffic, { generations: 5, ...idle }))).toEqual(
    textsOf(trainSignatures(traffic, { generations: 0 })),
  );
});

test("an operator that leaves the space is refused", () => {
  const beyond = [[{ feature: 0, test: "<=", bins: [9999], orMissing: false }]];
  expect(() => trainSignatures(traffic, { generations: 2, mutate: () => () => beyond })).toThrow(
    /"mutate" or "crossover" gave a set that fails isValidSignatureSet.*9999/,
  );
});

test("a wrong option is refused", () => {
  expect(() => trainSignatures(traffic, { totalConditions: 0 })).toThrow(/totalConditions/);
  expect(() => trainSignatures(traffic, { conditions: 3 })).toThrow(/conditions/);
});
