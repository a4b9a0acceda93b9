import * as z from "zod/mini";
import { type Feature, featuresSchema, magnitudeSchema } from "../../data/encoding/features.js";
import { type Input, inputsFit, inputsSchema } from "../../data/encoding/inputs.js";
import type { PrincipalAxes } from "../../data/encoding/pca.js";
import { limits } from "../../internal/limits.js";
import { numberSchema } from "../../internal/schemas.js";

/** A cluster with the label that its training rows gave it. */
export interface LabelledCluster {
  /** In principal components. */
  readonly center: readonly number[];
  /** The attack class that it stands for, or `null` if it is normal. */
  readonly attackClass: string | null;
  /** Its share of the training rows. */
  readonly share: number;
  /** The share of its rows that are attacks. */
  readonly attackShare: number;
}

/** What `trainClusters` learns. At least one cluster is normal, and at least one is not. */
export interface ClustersModel {
  readonly features: readonly Feature[];
  readonly inputs: readonly Input[];
  /** Of the inputs. */
  readonly pca: PrincipalAxes;
  readonly clusters: readonly LabelledCluster[];
}

/** The schema of a stored {@link ClustersModel}. */
export function clustersModelSchema(): z.ZodMiniType<ClustersModel> {
  const vector = z.array(magnitudeSchema());
  const share = numberSchema(0, 1);
  const cluster = z.strictObject({
    center: vector,
    attackClass: z.nullable(z.string()),
    share,
    attackShare: share,
  });
  const allHave = (length: number, lists: readonly (readonly number[])[]) =>
    lists.every((list) => list.length === length);
  return z
    .strictObject({
      features: featuresSchema(),
      inputs: inputsSchema(),
      pca: z.strictObject({
        mean: vector,
        components: z.array(vector).check(z.minLength(1)),
        variances: vector,
        explained: z.array(share),
      }),
      clusters: z.array(cluster).check(z.maxLength(limits.clusters)),
    })
    .check(
      z.refine(({ inputs, features }) => inputsFit(inputs, features), "an input fits no feature"),
      z.refine(
        ({ inputs, pca }) => allHave(inputs.length, [pca.mean, ...pca.components]),
        "the principal components do not match the inputs",
      ),
      z.refine(
        ({ pca, clusters }) =>
          allHave(pca.components.length, [
            pca.variances,
            pca.explained,
            ...clusters.map(({ center }) => center),
          ]),
        "a centre or a list of variances does not match the principal components",
      ),
      z.refine(
        ({ clusters }) => new Set(clusters.map((each) => each.attackClass === null)).size === 2,
        "it needs both a normal cluster and an attack cluster",
      ),
    );
}
