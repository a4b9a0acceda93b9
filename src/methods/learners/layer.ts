// What the logistic model and the network share: weighted sums of inputs, stored and computed alike.

import * as z from "zod/mini";
import {
  type Feature,
  featuresReadBy,
  featuresSchema,
  magnitudeSchema,
} from "../../data/encoding/features.js";
import { type Input, inputsSchema, inputValue } from "../../data/encoding/inputs.js";
import {
  constantNode,
  type Expression,
  foldNodes,
  operationNode,
} from "../../detector/expression/expression.js";
import { toDigits } from "../../internal/rounding.js";

/** `bias + Σ weights[i] × operands[i]`, added in that order. */
export interface WeightedSum {
  readonly bias: number;
  readonly weights: readonly number[];
}

/** A model's features, and the numbers that it makes of them. */
export interface ModelInputs {
  readonly features: readonly Feature[];
  readonly inputs: readonly Input[];
}

const STORED_DIGITS = 6;

/** The sum whose parameters are its weights and then its bias, rounded to store compactly. */
export function weightedSum(parameters: Float64Array): WeightedSum {
  const rounded = Array.from(parameters, (value) => toDigits(value, STORED_DIGITS));
  return { bias: rounded[rounded.length - 1], weights: rounded.slice(0, -1) };
}

/** The inputs, over just the features that they read. */
export function bindInputs(all: readonly Feature[], inputs: readonly Input[]): ModelInputs {
  const { features, renumber } = featuresReadBy(inputs, all);
  return { features, inputs: inputs.map(renumber) };
}

/**
 * Makes a function from a row's encoded features to the value of each sum of the inputs. Inputs that
 * are 0, as most categories' are, add nothing and are skipped. The array that it returns is reused.
 */
export function layerOf(inputs: readonly Input[], sums: readonly WeightedSum[]) {
  const weights = sums.map((sum) => Float64Array.from(sum.weights));
  const indices = new Int32Array(inputs.length);
  const values = new Float64Array(inputs.length);
  const results = new Float64Array(sums.length);
  return (row: Float64Array): Float64Array => {
    let count = 0;
    for (let index = 0; index < inputs.length; index++) {
      const value = inputValue(inputs[index], row[inputs[index].feature]);
      if (value === 0) continue;
      indices[count] = index;
      values[count++] = value;
    }
    for (let sum = 0; sum < sums.length; sum++) {
      const own = weights[sum];
      let total = sums[sum].bias;
      for (let entry = 0; entry < count; entry++) total += own[indices[entry]] * values[entry];
      results[sum] = total;
    }
    return results;
  };
}

/** The graph of a sum, which rounds as {@link layerOf} does. */
export function sumNode(
  { bias, weights }: WeightedSum,
  operands: readonly Expression[],
): Expression {
  const terms = weights.map((weight, index) => operationNode("multiply", weight, operands[index]));
  return foldNodes("add", [constantNode(bias), ...terms]);
}

/** The schema of a stored {@link WeightedSum}. Its bounds keep every score finite. */
export function weightedSumSchema() {
  const number = magnitudeSchema();
  return z.strictObject({ bias: number, weights: z.array(number) });
}

/** The fields of a stored {@link ModelInputs}. */
export function modelInputsShape() {
  return { features: featuresSchema(), inputs: inputsSchema() };
}
