// The novelty model, and its score:
//
//   min over clusters of [ cost + Σ category costs + Σ (x − centre)² / variance ]
//   + Σ costs of new values + Σ over independent features of what exceeds an allowance
//
// Every sum is added in the same order as in the graph, so exports are exact.

import * as z from "zod/mini";
import {
  type Feature,
  featuresSchema,
  MAX_MAGNITUDE,
  magnitudeSchema,
} from "../../data/encoding/features.js";
import { type Input, inputsFit, inputsSchema, inputValue } from "../../data/encoding/inputs.js";
import { type Nearest, nearestCenter } from "../../fitting/nearest.js";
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
  /** What every row pays for belonging to it. It is high if the cluster is small and far from the rest. */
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

/** Features that depend on no other, and so are measured once and not for each cluster. */
export interface IndependentFeatures {
  /** Standardised. Each adds max(0, x² − allowance). */
  readonly inputs: readonly Input[];
  readonly allowance: number;
  readonly categories: readonly CategoryCosts[];
}

/** What `trainNovelty` learns. */
export interface NoveltyModel {
  readonly features: readonly Feature[];
  /** The numeric features that are clustered, scaled. */
  readonly inputs: readonly Input[];
  readonly clusters: readonly NormalCluster[];
  readonly known: readonly KnownValues[];
  readonly independent?: IndependentFeatures;
}

/** What an encoded category costs. */
export function categoryCost({ usual, rare }: CategoryCosts, encoded: number): number {
  return usual.find(({ category }) => category === encoded)?.cost ?? rare;
}

/** What an encoded value costs for being one that training never saw. */
export function unknownCost({ values, cost }: KnownValues, encoded: number): number {
  return values.includes(encoded) ? 0 : cost;
}

/** What an independent feature's standardised value costs. */
export function excessCost(scaled: number, allowance: number): number {
  return Math.max(scaled * scaled - allowance, 0);
}

/** Gives each cluster's cost plus its category costs, with one look-up for each feature. */
function categoryScorer(clusters: readonly Pick<NormalCluster, "cost" | "categories">[]) {
  const tables = clusters[0].categories.map(({ feature }, place) => {
    const rare = Float64Array.from(clusters, ({ categories }) => categories[place].rare);
    const byCategory = new Map<number, Float64Array>();
    clusters.forEach(({ categories }, cluster) => {
      for (const { category, cost } of categories[place].usual) {
        const costs = byCategory.get(category) ?? rare.slice();
        costs[cluster] = cost;
        byCategory.set(category, costs);
      }
    });
    return { feature, rare, byCategory };
  });
  const own = Float64Array.from(clusters, ({ cost }) => cost);
  const sums = own.slice();
  return (row: Float64Array): Float64Array => {
    sums.set(own);
    for (const { feature, rare, byCategory } of tables) {
      const costs = byCategory.get(row[feature]) ?? rare;
      for (let cluster = 0; cluster < sums.length; cluster++) sums[cluster] += costs[cluster];
    }
    return sums;
  };
}

/** Finds the cluster of normal traffic that an encoded row is nearest to. */
export function nearestCluster({
  inputs,
  clusters,
}: Pick<NoveltyModel, "inputs" | "clusters">): (row: Float64Array) => Nearest {
  const nearest = nearestCenter(clusters);
  const offsetsOf = categoryScorer(clusters);
  const point = new Float64Array(inputs.length);
  return (row) => {
    for (let axis = 0; axis < point.length; axis++) {
      point[axis] = inputValue(inputs[axis], row[inputs[axis].feature]);
    }
    return nearest(point, offsetsOf(row));
  };
}

/** Scores encoded rows. */
export function noveltyScorer(model: NoveltyModel): (row: Float64Array) => number {
  const { inputs = [], allowance = 0, categories = [] } = model.independent ?? {};
  const nearest = nearestCluster(model);
  const categoriesCost = categoryScorer([{ cost: 0, categories }]);
  return (row) => {
    let score = nearest(row).distance;
    for (const values of model.known) score += unknownCost(values, row[values.feature]);
    for (const input of inputs)
      score += excessCost(inputValue(input, row[input.feature]), allowance);
    return score + categoriesCost(row)[0];
  };
}

function partsFit({ features, inputs, clusters, known, independent }: NoveltyModel): boolean {
  const categoriesFit = (feature: number, categories: readonly number[]) =>
    categories.every((category) => Number.isInteger(category) && category >= 0) &&
    new Set(categories).size === categories.length &&
    inputsFit(
      [0, ...categories].map((category) => ({ feature, category })),
      features,
    );
  const costsFit = ({ feature, usual }: CategoryCosts) =>
    categoriesFit(
      feature,
      usual.map(({ category }) => category),
    );
  const featuresOf = ({ categories }: NormalCluster) =>
    `${categories.map(({ feature }) => feature)}`;
  const clusterFits = (cluster: NormalCluster) =>
    cluster.center.length === inputs.length &&
    cluster.precision.length === inputs.length &&
    cluster.categories.every(costsFit) &&
    featuresOf(cluster) === featuresOf(clusters[0]);
  return (
    inputsFit([...inputs, ...(independent?.inputs ?? [])], features) &&
    clusters.every(clusterFits) &&
    (independent?.categories ?? []).every(costsFit) &&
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
  const categories = z.array(z.strictObject({ feature: index, usual, rare: cost }));
  const cluster = z.strictObject({
    share: numberSchema(0, 1),
    cost,
    center: values,
    precision: z.array(cost),
    categories,
  });
  return z
    .strictObject({
      features: featuresSchema(),
      inputs: inputsSchema(),
      clusters: z.array(cluster).check(z.minLength(1), z.maxLength(limits.clusters)),
      known: z.array(
        z.strictObject({ feature: index, values: values.check(z.minLength(1)), cost }),
      ),
      independent: z.optional(
        z.strictObject({ inputs: inputsSchema(), allowance: cost, categories }),
      ),
    })
    .check(z.refine(partsFit, "an index or a length does not fit the features"));
}
