import * as z from "zod/mini";
import { inputsFit, inputValue } from "../../data/encoding/inputs.js";
import { defineDetector } from "../../detector/define.js";
import type { Detector } from "../../detector/detector.js";
import { inputNode } from "../../detector/expression/input-node.js";
import { inputText, numberText } from "../../detector/expression/text.js";
import { type ModelKind, parseModel } from "../../detector/loader.js";
import {
  layerOf,
  type ModelInputs,
  modelInputsShape,
  sumNode,
  type WeightedSum,
  weightedSumSchema,
} from "./layer.js";
import { featureReasons } from "./reasons.js";

/** A logistic model: the log-odds of an attack are a weighted sum of its inputs. */
export interface LogisticModel extends ModelInputs {
  readonly output: WeightedSum;
}

function describeLogistic({ features, inputs, output }: LogisticModel): string {
  const terms = inputs
    .map((input, index) => ({ text: inputText(input, features), weight: output.weights[index] }))
    .sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight))
    .map(({ text, weight }) => `  ${weight < 0 ? "" : "+"}${numberText(weight, 3)}  ${text}`);
  const heading = `score = ${numberText(output.bias, 3)} plus these weights, on numbers that are compressed and standardised:`;
  return [heading, ...terms].join("\n");
}

/** The detector of a logistic model. */
export function logisticDetector(model: LogisticModel): Detector {
  const { features, inputs, output } = model;
  const layer = layerOf(inputs, [output]);
  return defineDetector({
    kind: "logistic",
    model,
    features,
    score: (row) => layer(row)[0],
    reasons(row, values) {
      const points = new Float64Array(features.length);
      for (const [index, input] of inputs.entries()) {
        points[input.feature] += output.weights[index] * inputValue(input, row[input.feature]);
      }
      return featureReasons(features, values, points, output.bias);
    },
    describe: () => describeLogistic(model),
    graph: () => ({
      score: sumNode(
        output,
        inputs.map((input) => inputNode(input, features)),
      ),
    }),
  });
}

function logisticSchema(): z.ZodMiniType<LogisticModel> {
  return z.strictObject({ ...modelInputsShape(), output: weightedSumSchema() }).check(
    z.refine(({ inputs, features }) => inputsFit(inputs, features), "an input fits no feature"),
    z.refine(
      ({ inputs, output }) => output.weights.length === inputs.length,
      "each input needs one weight",
    ),
  );
}

/** Loads what `trainLogistic` made. */
export const logisticKind: ModelKind = {
  kind: "logistic",
  load: (model) => logisticDetector(parseModel("logistic", logisticSchema(), model)),
};
