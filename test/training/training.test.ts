import {
  afterGenerations,
  allToAll,
  anyOfTraining,
  confusionMatrix,
  createDataset,
  defineDetector,
  defineTraining,
  evaluate,
  evolutionStrategy,
  fromJson,
  generateTraffic,
  getColumn,
  identified,
  islandTraining,
  loadCheckpoint,
  logisticTraining,
  numericFeature,
  runTraining,
  runTrainingAsync,
  saveCheckpoint,
  squaredRatesCost,
  subsetDataset,
  tableFromColumns,
  toJson,
  trainLogistic,
} from "evo-ids";
import { describe, expect, test } from "vitest";
import { migrate } from "../../src/evolution/islands.js";

const data = createDataset(generateTraffic({ rows: 1000 }));
const nudge = (step) => identified(`nudge(${step})`, (x, random) => x + step * random.normal());

/** The smallest possible method: it evolves one threshold. */
function limitTraining(dataset, { generations = 30, mutate = nudge(0.5), ...rest } = {}) {
  const detectorOf = (limit) =>
    defineDetector({
      kind: "limit",
      model: limit,
      features: [numericFeature("connections")],
      score: ([connections]) => connections - limit,
    });
  return defineTraining({
    method: "limit",
    dataset,
    settings: { generations, mutate, ...rest },
    extendable: ["generations"],
    search(fit) {
      const fitness = (limit) =>
        squaredRatesCost(confusionMatrix(fit.labels, detectorOf(limit).score(fit.table)));
      const create = (random) => random.next();
      const search = evolutionStrategy({ goal: "minimize", create, mutate, fitness, generations });
      return { ...search, finish: (state) => detectorOf(state.best.genotype) };
    },
  });
}

function checkpointAt(training, generation) {
  let saved;
  const onProgress = ({ checkpoint }) => {
    saved = JSON.stringify(checkpoint());
  };
  runTraining(training, { stop: afterGenerations(generation), onProgress });
  return JSON.parse(saved);
}

const modelOf = (training, controls = {}) => runTraining(training, controls).toJSON();

describe("checkpoints", () => {
  const resume = checkpointAt(limitTraining(data, { generations: 5 }), 5);

  test("a short run extends to the long one", () => {
    expect(modelOf(limitTraining(data), { resume })).toEqual(modelOf(limitTraining(data)));
    expect(modelOf(limitTraining(data, { generations: 5 }))).not.toEqual(
      modelOf(limitTraining(data)),
    );
  });

  test("other options, other data and damage are refused", () => {
    const resumed =
      (training, checkpoint = resume) =>
      () =>
        runTraining(training, { resume: checkpoint });
    expect(resumed(limitTraining(data, { seed: 2 }))).toThrow(/seed was not set and is 2/);
    expect(resumed(limitTraining(data, { mutate: nudge(1) }))).toThrow(/mutate was nudge\(0.5\)/);
    const changed = structuredClone(data);
    getColumn(changed.table, "packets").values[999]++;
    expect(resumed(limitTraining(changed))).toThrow(/other data/);
    const damaged = { ...resume, state: { ...resume.state, generation: 6 } };
    expect(resumed(limitTraining(data), damaged)).toThrow(/damaged/);
    expect(resumed(limitTraining(data), { ...resume, version: 3 })).toThrow(/newer/);
  });

  test("trainings that run together resume together", () => {
    const members = [limitTraining(data, { generations: 3 }), limitTraining(data, { seed: 2 })];
    const joint = anyOfTraining(...members);
    const model = modelOf(joint, { resume: checkpointAt(joint, 10) });
    expect(model.members).toEqual(members.map((member) => modelOf(member)));
  });
});

test("a budget holds on new traffic", () => {
  const [train, fresh] = [1, 2].map((seed) =>
    createDataset(generateTraffic({ rows: 40_000, seed })),
  );
  const detector = runTraining(limitTraining(train, { generations: 0, falsePositiveRate: 0.02 }));
  expect(evaluate(detector, fresh).falsePositiveRate).toBeCloseTo(0.02, 2);
  expect(() => limitTraining(data, { falsePositiveRate: 0.001 })).toThrow(/needs 2000 normal rows/);
});

test("a budget allows for every normal row that is common", () => {
  const connections = Array.from({ length: 400 }, (_, row) => [1, 2, 3, 9][row % 4]);
  const label = connections.map((count) => (count === 9 ? "attack" : "normal"));
  const repeats = createDataset(tableFromColumns({ connections, label }), {
    features: ["connections"],
  });
  for (const seed of [1, 2, 3, 4]) {
    const training = limitTraining(repeats, { generations: 0, falsePositiveRate: 0.01, seed });
    expect(evaluate(runTraining(training), repeats).accuracy).toBe(1);
  }
});

describe("version 1 checkpoints", () => {
  const counting = (settings, formerDefaults = {}) =>
    defineTraining({
      method: "counting",
      dataset: data,
      settings,
      formerDefaults,
      search: (fit) => ({
        ...limitTraining(data),
        migrate: (state) => ({ ...state, fitRows: fit.rowCount }),
      }),
    });
  const stored = (training) => ({ ...saveCheckpoint(training, training.start()), version: 1 });

  test("outlive a new option and a changed default, but no other change", () => {
    const checkpoint = stored(counting({ depth: 4 }));
    const migrated = loadCheckpoint(counting({ depth: 6, width: 2 }, { depth: 4 }), checkpoint);
    expect(migrated).toHaveProperty("fitRows", 1000);
    expect(() => loadCheckpoint(counting({ depth: 6 }), checkpoint)).toThrow(/depth was 4/);
    const budgeted = counting({ depth: 4, falsePositiveRate: 0.1 });
    expect(() => loadCheckpoint(budgeted, checkpoint)).toThrow(/falsePositiveRate/);
  });

  test("are migrated inside combinations and islands", () => {
    const joint = anyOfTraining(counting({}));
    expect(loadCheckpoint(joint, stored(joint))).toHaveProperty("members.0.fitRows", 1000);
    const islands = islandTraining(counting({}), { islands: 2 });
    expect(loadCheckpoint(islands, stored(islands))).toHaveProperty("islands.1.fitRows", 1000);
  });

  test("keep their held-out rows through later checkpoints", () => {
    const training = logisticTraining(data, { epochs: 3, falsePositiveRate: 0.05 });
    const resume = stored(training);
    const later = saveCheckpoint(training, training.step(loadCheckpoint(training, resume)));
    expect(modelOf(training, { resume: later })).toEqual(modelOf(training, { resume }));
    expect(modelOf(training, { resume })).not.toEqual(modelOf(training));
  });
});

test("runTraining takes a trainer's own options again, and refuses any that it would ignore", () => {
  const options = { seed: 3, epochs: 2, falsePositiveRate: 0.1, onProgress() {} };
  const training = logisticTraining(data, options);
  expect(modelOf(training, { ...options })).toEqual(trainLogistic(data, options).toJSON());
  expect(() => modelOf(training, { ...options, seed: 4 })).toThrow(/cannot change "seed"/);
  expect(() => modelOf(training, { ...options, stopp: [] })).toThrow(/no option "stopp"/);
  expect(() => modelOf(training)).toThrow(/"onProgress" was given where the training was made/);
  expect(() => modelOf(anyOfTraining(training, training), options)).toThrow(/anyOfWithin/);
});

test("a finished detector that alarms on no attack is an error, but one cut short is not", () => {
  const label = Array.from({ length: 400 }, (_, row) => +(row % 5 === 0));
  const alike = createDataset(tableFromColumns({ bytes: label.map((_, row) => row % 2), label }));
  expect(() => trainLogistic(alike)).toThrow(
    /none of its 80 training attacks: it found no pattern/,
  );
  expect(() => trainLogistic(alike, { falsePositiveRate: 0.01 })).toThrow(
    /a budget of 0.01 allows 0/,
  );
  expect(trainLogistic(alike, { stop: afterGenerations(0) }).kind).toBe("logistic");
});

test("a small budget on few rows is refused at any seed, unless the attacks stand clear", () => {
  const traffic = createDataset(generateTraffic({ rows: 8000 }));
  const options = { falsePositiveRate: 0.001, epochs: 5 };
  for (const seed of [1, 2, 3]) {
    expect(() => trainLogistic(traffic, { ...options, seed })).toThrow(/needs 20000 normal rows/);
  }
  const bytes = Array.from(traffic.labels, (label, row) => 1000 * label + (row % 90));
  const easy = createDataset(tableFromColumns({ bytes, label: traffic.labels }));
  expect(evaluate(trainLogistic(easy, options), easy).detectionRate).toBe(1);
});

test("one class, and a table in place of a dataset, are errors", () => {
  expect(() => limitTraining(subsetDataset(data, [data.labels.indexOf(0)]))).toThrow(
    /both classes/,
  );
  expect(() => limitTraining(data.table)).toThrow(/createDataset/);
});

test("an endless training lets timers run, and an abort gives the best so far", async () => {
  const endless = limitTraining(data, { generations: Infinity });
  let generations = 0;
  const detector = await runTrainingAsync(endless, {
    signal: AbortSignal.timeout(1),
    onProgress: ({ generation }) => {
      generations = generation;
    },
  });
  expect(detector.toJSON()).toEqual(modelOf(limitTraining(data, { generations })));
});

describe("islands", () => {
  const options = { islands: 3, epoch: 4 };
  const islandsOf = (settings = {}) => islandTraining(limitTraining(data, settings), options);

  test("the model does not depend on who runs an island, or when", async () => {
    const coordinator = islandsOf();
    const onFreshWorker = (island) => islandsOf().evolve(fromJson(toJson(island)));
    const step = async ({ islands }) =>
      coordinator.join([...islands].reverse().map(onFreshWorker).reverse());
    expect((await runTrainingAsync(coordinator, { step })).toJSON()).toEqual(modelOf(islandsOf()));
  });

  test("a run that ended mid-epoch extends to the longer one", () => {
    const resume = checkpointAt(islandsOf({ generations: 6 }), 6);
    expect(modelOf(islandsOf(), { resume })).toEqual(modelOf(islandsOf()));
  });

  test("migrants replace worse members only, along the topology", () => {
    const islands = [
      [1, 9],
      [5, 6],
      [7, 8],
    ].map((fitnesses) => {
      const population = fitnesses.map((fitness) => ({ genotype: null, fitness }));
      return { population, best: population[0], bestFitness: fitnesses[0] };
    });
    const after = (settings) =>
      migrate("minimize", islands, settings).map(({ population }) =>
        population.map(({ fitness }) => fitness),
      );
    expect(after({})).toEqual([
      [1, 7],
      [1, 5],
      [5, 7],
    ]);
    expect(after({ topology: allToAll })).toEqual([
      [1, 5],
      [1, 5],
      [1, 7],
    ]);
    expect(migrate("minimize", islands).map(({ bestFitness }) => bestFitness)).toEqual([1, 1, 5]);
  });
});
