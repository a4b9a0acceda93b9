import {
  createDataset,
  createRandom,
  evaluate,
  generateTraffic,
  tableFromColumns,
  trainingRows,
  trainLogistic,
  trainNetwork,
} from "evo-ids";
import { describe, expect, it } from "vitest";
import { fitDesign } from "../../src/methods/learners/design.js";
import { descend, type Objective, startDescent } from "../../src/methods/learners/lbfgs.js";
import { Backpropagation } from "../../src/methods/learners/network.js";

describe("the logistic model", () => {
  // c = [0]*10 + [1]*8 + [2]*6; y = [1]*2 + [0]*8 + [1]*5 + [0]*3 + [1]*6
  // LogisticRegression(C=0.5, tol=1e-12).fit(np.eye(3)[c], y).decision_function(np.eye(3))
  it("has scikit-learn's scores", () => {
    const table = tableFromColumns({
      service: [..."aaaaaaaaaabbbbbbbbcccccc"],
      label: [..."110000000011111000111111"],
    });
    const detector = trainLogistic(createDataset(table, { label: "label", normal: 0 }), { l2: 2 });
    for (const [service, score] of Object.entries({ a: -0.53052, b: 0.41363, c: 1.08126 })) {
      expect(detector.detect({ service }).score).toBeCloseTo(score, 2);
    }
  });

  it("descends a badly scaled bowl to its bottom", () => {
    const steepness = [1, 30, 1000];
    const bowl: Objective = (point, gradient) =>
      point.reduce((value, x, axis) => {
        gradient[axis] += 2 * steepness[axis] * (x - axis);
        return value + steepness[axis] * (x - axis) ** 2;
      }, 0);
    let descent = startDescent(bowl, Float64Array.of(5, 5, 5));
    for (let step = 0; step < 30 && !descent.converged; step++) descent = descend(bowl, descent);
    for (const [axis, x] of descent.point.entries()) expect(x).toBeCloseTo(axis, 5);
  });
});

describe("the network", () => {
  it("has the gradient that finite differences give", () => {
    const design = fitDesign(trainingRows(createDataset(generateTraffic({ rows: 50 }))));
    const network = new Backpropagation(design, 4);
    const random = createRandom(1);
    const parameters = new Float64Array(network.size).map(() => random.next() - 0.5);
    const gradient = new Float64Array(network.size);
    network.addGradient(parameters, 3, 1, 2, gradient);
    const lossAt = (at: number, shift: number) => {
      const moved = parameters.map((value, index) => (index === at ? value + shift : value));
      return network.addGradient(moved, 3, 1, 2, new Float64Array(network.size));
    };
    expect(gradient.filter((slope) => slope !== 0).length).toBeGreaterThan(10);
    for (const [at, slope] of gradient.entries()) {
      expect((lossAt(at, 1e-6) - lossAt(at, -1e-6)) / 2e-6).toBeCloseTo(slope, 6);
    }
  });

  it("learns an exclusive or, which the logistic model cannot", () => {
    const table = tableFromColumns({ a: [0, 0, 1, 1], b: [0, 1, 0, 1], label: [0, 1, 1, 0] });
    const data = createDataset(table, { label: "label", normal: 0, features: ["a", "b"] });
    expect(evaluate(trainNetwork(data, { epochs: 10 }), data).accuracy).toBe(1);
    expect(() => trainLogistic(data)).toThrow(/alarms on none/);
  });
});
