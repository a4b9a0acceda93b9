import * as z from "zod/mini";
import type { RecordValue } from "../../data/encoding/encode.js";
import { inputsFit, inputValue } from "../../data/encoding/inputs.js";
import { defineDetector } from "../../detector/define.js";
import type { Detector, Reason } from "../../detector/detector.js";
import { type Expression, operationNode } from "../../detector/expression/expression.js";
import { inputNode } from "../../detector/expression/input-node.js";
import { type ModelKind, parseModel } from "../../detector/loader.js";
import { limits } from "../../internal/limits.js";
import {
  layerOf,
  type ModelInputs,
  modelInputsShape,
  sumNode,
  type WeightedSum,
  weightedSumSchema,
} from "./layer.js";
import { featureReasons } from "./reasons.js";

/** A network with one hidden layer. A unit's output is its sum of the inputs, or 0 if that is less. */
export interface NetworkModel extends ModelInputs {
  readonly units: readonly WeightedSum[];
  /** The log-odds of an attack, as a sum of the units' outputs. */
  readonly output: WeightedSum;
}

/** Among the units that are active on a row the network is linear, so the inputs' parts add up to the score. */
function networkReasons(
  { features, inputs, units, output }: NetworkModel,
  row: Float64Array,
  values: readonly RecordValue[],
  sums: Float64Array,
): Reason[] {
  const points = new Float64Array(features.length);
  const scaled = inputs.map((input) => inputValue(input, row[input.feature]));
  let baseline = output.bias;
  for (const [unit, { bias, weights }] of units.entries()) {
    if (sums[unit] <= 0) continue;
    baseline += output.weights[unit] * bias;
    for (const [index, { feature }] of inputs.entries()) {
      points[feature] += output.weights[unit] * weights[index] * scaled[index];
    }
  }
  return featureReasons(features, values, points, baseline);
}

function networkNode({ features, inputs, units, output }: NetworkModel): Expression {
  const operands = inputs.map((input) => inputNode(input, features));
  const hidden = units.map((unit) => operationNode("max", sumNode(unit, operands), 0));
  return sumNode(output, hidden);
}

/** The detector of a network. */
export function networkDetector(model: NetworkModel): Detector {
  const { features, inputs, units, output } = model;
  const layer = layerOf(inputs, units);
  return defineDetector({
    kind: "network",
    model,
    features,
    score(row) {
      const sums = layer(row);
      let score = output.bias;
      for (let unit = 0; unit < sums.length; unit++)
        score += output.weights[unit] * Math.max(sums[unit], 0);
      return score;
    },
    reasons: (row, values) => networkReasons(model, row, values, layer(row)),
    describe: () =>
      `score = the log-odds from a neural network: ${inputs.length} inputs, ${units.length} hidden units`,
    graph: () => ({ score: networkNode(model) }),
  });
}

function networkSchema(): z.ZodMiniType<NetworkModel> {
  const units = z.array(weightedSumSchema()).check(z.maxLength(limits.hiddenUnits));
  return z.strictObject({ ...modelInputsShape(), units, output: weightedSumSchema() }).check(
    z.refine(({ inputs, features }) => inputsFit(inputs, features), "an input fits no feature"),
    z.refine(
      ({ inputs, units, output }) =>
        output.weights.length === units.length &&
        units.every(({ weights }) => weights.length === inputs.length),
      "each input and each unit needs one weight",
    ),
  );
}

/** Loads what `trainNetwork` made. */
export const networkKind: ModelKind = {
  kind: "network",
  load: (model) => networkDetector(parseModel("network", networkSchema(), model)),
};
