// Inputs are for methods that do arithmetic: categories become 0/1 columns and numbers are scaled.

import * as z from "zod/mini";
import { integerSchema, numberSchema } from "../../internal/schemas.js";
import { type Feature, MAX_MAGNITUDE } from "./features.js";
import { usualRange } from "./fit-features.js";

/** One number derived from the feature at index `feature`. */
export type Input =
  | {
      /** 1 where the feature has the category of this index, else 0. */
      readonly category: number;
      readonly feature: number;
    }
  | {
      /** Whether heavy tails are compressed first. Then the input is (x − offset) · factor. */
      readonly compressed: boolean;
      readonly offset: number;
      readonly factor: number;
      readonly feature: number;
    };

/** Options of {@link fitInputs}. */
export interface InputOptions {
  /** `"range"` maps training values to 0..1, `"standard"` to mean 0 and variance 1. Default `"none"`. */
  readonly scaling?: "none" | "range" | "standard";
  /** Whether to compress heavy tails, much as a logarithm does, before scaling. Default false. */
  readonly compressed?: boolean;
  /** How many of a feature's most frequent categories get an input. Default 32. */
  readonly maxCategories?: number;
}

/**
 * Tames heavy tails as sign(x)·log(1 + |x|) does, but with 16·((1 + |x|)^(1/16) − 1). Square roots
 * round alike in every engine and logarithms do not, so exported models stay exact.
 */
export function compress(value: number): number {
  const size = 16 * (Math.sqrt(Math.sqrt(Math.sqrt(Math.sqrt(1 + Math.abs(value))))) - 1);
  return value < 0 ? -size : size;
}

/** Undoes {@link compress}, to show a scaled value in its own units. */
export function decompress(value: number): number {
  return Math.sign(value) * ((Math.abs(value) / 16 + 1) ** 16 - 1);
}

function rangeOf(values: Float64Array): [offset: number, spread: number] {
  const [least, most] = usualRange(values);
  return [least, most - least];
}

function momentsOf(values: Float64Array, weights?: Float64Array): [mean: number, spread: number] {
  const [least, most] = usualRange(values);
  // Welford's update, which gives a constant column a variance of exactly 0.
  let [total, mean, squares] = [0, 0, 0];
  for (let row = 0; row < values.length; row++) {
    const weight = weights ? weights[row] : 1;
    if (weight === 0) continue;
    const value = Math.min(Math.max(values[row], least), most);
    const step = value - mean;
    total += weight;
    mean += step * (weight / total);
    squares += weight * step * (value - mean);
  }
  return [mean, Math.sqrt(squares / total)];
}

/**
 * Fits one-hot encoding and scaling on encoded training rows. Isolated outliers do not set the scale,
 * and a constant column keeps its units.
 */
export function fitInputs(
  rows: {
    readonly features: readonly Feature[];
    readonly columns: readonly Float64Array[];
    readonly weights?: Float64Array;
  },
  { scaling = "none", compressed = false, maxCategories = 32 }: InputOptions = {},
): Input[] {
  return rows.features.flatMap((definition, feature): Input[] => {
    if (definition.kind === "presence") return [{ feature, category: 1 }];
    if (definition.kind === "categorical") {
      const length = Math.min(definition.categories.length, maxCategories);
      return Array.from({ length }, (_, category) => ({ feature, category }));
    }
    if (scaling === "none") return [{ feature, compressed, offset: 0, factor: 1 }];
    const values = compressed ? rows.columns[feature].map(compress) : rows.columns[feature];
    const [offset, spread] =
      scaling === "range" ? rangeOf(values) : momentsOf(values, rows.weights);
    return [{ feature, compressed, offset, factor: spread > 1 / MAX_MAGNITUDE ? 1 / spread : 1 }];
  });
}

/** An input's value, given its feature's encoded value. */
export function inputValue(input: Input, encoded: number): number {
  if ("category" in input) return encoded === input.category ? 1 : 0;
  return ((input.compressed ? compress(encoded) : encoded) - input.offset) * input.factor;
}

/** An input's values for the first `count` rows of encoded columns, written to `target`. */
export function inputColumn(
  input: Input,
  columns: readonly Float64Array[],
  count = columns[input.feature].length,
  target: Float64Array = new Float64Array(count),
): Float64Array {
  const encoded = columns[input.feature];
  for (let row = 0; row < count; row++) target[row] = inputValue(input, encoded[row]);
  return target;
}

/** The schema of a stored model's inputs. Check them against its features with {@link inputsFit}. */
export function inputsSchema(): z.ZodMiniType<Input[]> {
  const feature = integerSchema(0);
  const value = numberSchema(-2 * MAX_MAGNITUDE, 2 * MAX_MAGNITUDE);
  return z.array(
    z.union([
      z.strictObject({ feature, category: integerSchema(0) }),
      z.strictObject({ feature, compressed: z.boolean(), offset: value, factor: value }),
    ]),
  );
}

/** Whether every input points at a feature of the right kind, and at a category that it has. */
export function inputsFit(inputs: readonly Input[], features: readonly Feature[]): boolean {
  return inputs.every((input) => {
    const feature: Feature | undefined = features[input.feature];
    if (feature === undefined) return false;
    if (feature.kind === "numeric") return !("category" in input);
    return "category" in input && input.category < feature.categories.length;
  });
}
