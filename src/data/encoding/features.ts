import * as z from "zod/mini";
import { InputError, showValue } from "../../internal/errors.js";
import { modelLimits } from "../../internal/limits.js";
import { listSchema, numberSchema } from "../../internal/schemas.js";

/** No encoded value is larger than this, so that sums and products of a few stay finite. */
export const MAX_MAGNITUDE = 1e30;

/** A number. A missing value reads as `fill`; all others, infinities too, are held to `low`..`high`. */
export interface NumericFeature {
  readonly kind: "numeric";
  readonly name: string;
  readonly fill: number;
  readonly low: number;
  readonly high: number;
}

/**
 * A category, encoded as its index in `categories`, or as −1 if training never saw it.
 * A missing value is the category `null`.
 */
export interface CategoricalFeature {
  readonly kind: "categorical";
  readonly name: string;
  /** The most frequent first. */
  readonly categories: readonly (string | null)[];
}

/** Whether a numeric column has a value: 0 if so, 1 if not. Methods treat it as a category. */
export interface PresenceFeature {
  readonly kind: "presence";
  readonly name: string;
  readonly categories: readonly ["present", null];
}

/** How one raw field becomes one finite number. It is fitted on training rows and stored in the model. */
export type Feature = NumericFeature | CategoricalFeature | PresenceFeature;

/** A numeric feature for a detector that is written, not trained. A missing value reads as `fill`. */
export function numericFeature(name: string, fill = 0): NumericFeature {
  return { kind: "numeric", name, fill, low: -MAX_MAGNITUDE, high: MAX_MAGNITUDE };
}

/** A categorical feature: `categories[i]` is encoded as i, and anything else as −1. */
export function categoricalFeature(
  name: string,
  categories: readonly (string | null)[],
): CategoricalFeature {
  if (categories.length > modelLimits.categories) {
    throw new InputError(
      `Column ${showValue(name)} has ${categories.length} categories, more than the limit of ${modelLimits.categories}. If it identifies rows, list it under "ignore"`,
    );
  }
  return { kind: "categorical", name, categories };
}

/** The feature that says whether the numeric column `name` has a value. */
export function presenceFeature(name: string): PresenceFeature {
  return { kind: "presence", name, categories: ["present", null] };
}

/**
 * The features that some parts of a model read, in order of first use, and a function that points
 * such a part at its feature's place among them.
 */
export function featuresReadBy(
  parts: readonly { readonly feature: number }[],
  all: readonly Feature[],
) {
  const used = [...new Set(parts.map(({ feature }) => feature))];
  return {
    features: used.map((feature) => all[feature]),
    renumber: <Part extends { readonly feature: number }>(part: Part): Part => ({
      ...part,
      feature: used.indexOf(part.feature),
    }),
  };
}

/** A number within ±{@link MAX_MAGNITUDE}. */
export function magnitudeSchema() {
  return numberSchema(-MAX_MAGNITUDE, MAX_MAGNITUDE);
}

/** The schema of one stored feature. */
export function featureSchema(): z.ZodMiniType<Feature> {
  const name = z.string();
  const value = magnitudeSchema();
  const category = z.custom<string | null>((text) => text === null || typeof text === "string");
  const categories = listSchema(category, modelLimits.categories).check(
    z.refine((list) => new Set(list).size === list.length, "a category stands twice"),
  );
  const presence = z.custom<PresenceFeature["categories"]>(
    (list) => JSON.stringify(list) === '["present",null]',
  );
  return z
    .discriminatedUnion("kind", [
      z.strictObject({ kind: z.literal("numeric"), name, fill: value, low: value, high: value }),
      z.strictObject({ kind: z.literal("categorical"), name, categories }),
      z.strictObject({ kind: z.literal("presence"), name, categories: presence }),
    ])
    .check(z.refine((one) => one.kind !== "numeric" || one.low <= one.high, "low is above high"));
}

/** The schema of a stored model's features. */
export function featuresSchema(): z.ZodMiniType<Feature[]> {
  return listSchema(featureSchema(), 2 * modelLimits.columns);
}
