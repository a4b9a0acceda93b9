import * as z from "zod/mini";
import {
  type Feature,
  featuresSchema,
  MAX_MAGNITUDE,
  magnitudeSchema,
} from "../../data/encoding/features.js";
import { type Input, inputsFit, inputsSchema } from "../../data/encoding/inputs.js";
import { limits } from "../../internal/limits.js";
import { integerSchema, numberSchema } from "../../internal/schemas.js";

/** What a cluster charges for a categorical feature. */
export interface CategoryCosts {
  readonly feature: number;
  /** The categories that it knows, as indices into the feature's, the commonest first. */
  readonly usual: readonly { readonly category: number; readonly cost: number }[];
  /** The cost of any other. */
  readonly rare: number;
}

/** One kind of normal traffic. */
export interface NormalCluster {
  /** Its share of the distinct training rows. */
  readonly share: number;
  /** What every row pays for belonging to it. The largest cluster is free, and a rare one is dear. */
  readonly cost: number;
  /** For each of the model's inputs, the usual value. */
  readonly center: readonly number[];
  /** For each input, what its squared distance from the centre is multiplied by: 1 / variance. */
  readonly precision: readonly number[];
  readonly categories: readonly CategoryCosts[];
}

/** The only values that training saw in a categorical feature, or in a constant numeric one. */
export interface KnownValues {
  readonly feature: number;
  /** As the feature encodes them. */
  readonly values: readonly number[];
  /** What any other value adds to the score. */
  readonly cost: number;
}

/** What `trainNovelty` learns. */
export interface NoveltyModel {
  readonly features: readonly Feature[];
  /** The numeric features that vary, scaled. */
  readonly inputs: readonly Input[];
  readonly clusters: readonly NormalCluster[];
  readonly known: readonly KnownValues[];
}

function partsFit({ features, inputs, clusters, known }: NoveltyModel): boolean {
  const categoriesFit = (feature: number, categories: readonly number[]) =>
    categories.every((category) => Number.isInteger(category) && category >= 0) &&
    new Set(categories).size === categories.length &&
    inputsFit(
      [0, ...categories].map((category) => ({ feature, category })),
      features,
    );
  const clusterFits = ({ center, precision, categories }: NormalCluster) =>
    center.length === inputs.length &&
    precision.length === inputs.length &&
    categories.every(({ feature, usual }) =>
      categoriesFit(
        feature,
        usual.map(({ category }) => category),
      ),
    );
  return (
    inputsFit(inputs, features) &&
    clusters.every(clusterFits) &&
    known.every(
      ({ feature, values }) =>
        features[feature]?.kind === "numeric" || categoriesFit(feature, values),
    )
  );
}

/** The schema of a stored {@link NoveltyModel}. */
export function noveltyModelSchema(): z.ZodMiniType<NoveltyModel> {
  const index = integerSchema(0);
  const values = z.array(magnitudeSchema());
  const cost = numberSchema(0, MAX_MAGNITUDE);
  const usual = z.array(z.strictObject({ category: index, cost })).check(z.minLength(1));
  const cluster = z.strictObject({
    share: numberSchema(0, 1),
    cost,
    center: values,
    precision: z.array(cost),
    categories: z.array(z.strictObject({ feature: index, usual, rare: cost })),
  });
  return z
    .strictObject({
      features: featuresSchema(),
      inputs: inputsSchema(),
      clusters: z.array(cluster).check(z.minLength(1), z.maxLength(limits.clusters)),
      known: z.array(
        z.strictObject({ feature: index, values: values.check(z.minLength(1)), cost }),
      ),
    })
    .check(z.refine(partsFit, "an index or a length does not fit the features"));
}
