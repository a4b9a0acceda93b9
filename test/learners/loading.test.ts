import {
  createDataset,
  fromJson,
  generateTraffic,
  InputError,
  loadDetector,
  type StoredModel,
  toJson,
  trainBoosting,
  trainLogistic,
  trainNetwork,
} from "evo-ids";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { LogisticModel } from "../../src/methods/learners/logistic-detector.js";
import type { NetworkModel } from "../../src/methods/learners/network-detector.js";
import type { TreeModel } from "../../src/methods/learners/tree-model.js";

const data = createDataset(generateTraffic({ rows: 300 }));

function loadChanged<Model>(stored: StoredModel, change: (model: Model) => Partial<Model>) {
  const model = fromJson(stored.model) as Model;
  return loadDetector({ ...stored, model: toJson({ ...model, ...change(model) }) });
}

describe("stored trees", () => {
  const stored = trainBoosting(data, { rounds: 3, learningRate: 0.8 }).toJSON();
  const loadTree = (features: number[], cuts = features.map(() => 0)) =>
    loadChanged<TreeModel>(stored, () => ({
      trees: [
        {
          features: Int16Array.from(features),
          cuts: Int16Array.from(cuts),
          values: new Int16Array(features.length),
        },
      ],
    }));
  const chain = (depth: number) => [...new Array<number[]>(depth).fill([0, -1]).flat(), -1];

  it.each([
    ["no nodes", []],
    ["a missing child", [0, -1]],
    ["nodes that nothing leads to", [-1, 0, -1]],
    ["too many levels", [0, ...chain(64), -1]],
  ])("are refused with %s", (_, features) => {
    expect(() => loadTree(features)).toThrow(/damaged.*not one tree/);
  });

  it("are refused with a feature or a bin that the model lacks", () => {
    expect(() => loadTree([99, -1, -1])).toThrow(/feature or a bin/);
    expect(() => loadTree([-2, -1, -1])).toThrow(/feature or a bin/);
    expect(() => loadTree([0, -1, -1], [300, 0, 0])).toThrow(/feature or a bin/);
  });

  it("are refused with bins that do not fit", () => {
    const unsorted = { edges: Float64Array.of(2, 1) };
    for (const change of [
      ({ binnings }: TreeModel) => ({ binnings: binnings.slice(1) }),
      ({ binnings }: TreeModel) => ({ binnings: binnings.map(() => unsorted) }),
    ]) {
      expect(() => loadChanged(stored, change)).toThrow(/bins do not fit/);
    }
  });

  it("are either refused or score every row, whatever their nodes", () => {
    const nodes = fc.array(fc.constantFrom(-1, -1, -1, 0, 1), { maxLength: 5 });
    let loaded = 0;
    fc.assert(
      fc.property(nodes, (features) => {
        try {
          loaded += +(loadTree(features).score(data.table).length === data.rowCount);
        } catch (error) {
          expect(error).toBeInstanceOf(InputError);
        }
      }),
    );
    expect(loaded).toBeGreaterThan(5);
  });
});

describe("stored weights", () => {
  it("must match the inputs, and the inputs the features", () => {
    const logistic = trainLogistic(data, { epochs: 2 }).toJSON();
    const network = trainNetwork(data, { epochs: 20, units: 2 }).toJSON();
    expect(() =>
      loadChanged<LogisticModel>(logistic, ({ inputs }) => ({ inputs: inputs.slice(1) })),
    ).toThrow(/one weight/);
    expect(() => loadChanged<LogisticModel>(logistic, () => ({ features: [] }))).toThrow(
      /fits no feature/,
    );
    expect(() =>
      loadChanged<NetworkModel>(network, ({ units }) => ({ units: units.slice(1) })),
    ).toThrow(/one weight/);
    expect(() => loadChanged<NetworkModel>(network, () => ({ features: [] }))).toThrow(
      /fits no feature/,
    );
  });
});
