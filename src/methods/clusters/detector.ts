// The cluster detector: a row is scaled, projected on principal components, and given the label of
// the nearest centre. Scoring and the graph add every sum in the same order, so exports are exact.

import * as z from "zod/mini";
import { type Feature, featuresSchema, magnitudeSchema } from "../../data/encoding/features.js";
import { type Input, inputsFit, inputsSchema, inputValue } from "../../data/encoding/inputs.js";
import type { PrincipalAxes } from "../../data/encoding/pca.js";
import { defineDetector } from "../../detector/define.js";
import type { Detector, ModelGraph } from "../../detector/detector.js";
import {
  constantNode,
  type Expression,
  foldNodes,
  indexNode,
  labelledNode,
  operationNode,
} from "../../detector/expression/expression.js";
import { inputNode, squaredGapNode } from "../../detector/expression/input-node.js";
import {
  indent,
  inputText,
  nameText,
  numberText,
  percentText,
} from "../../detector/expression/text.js";
import { type ModelKind, parseModel } from "../../detector/loader.js";
import { nearestCenter } from "../../fitting/nearest.js";
import { limits } from "../../internal/limits.js";
import { numberSchema } from "../../internal/schemas.js";
import { sumOf } from "../../internal/vectors.js";

/** Keeps the score finite for a row that lies on a normal centre and an attack centre at once. */
const LEAST_SPAN = 1e-12;
/** How many inputs a cluster is described by. */
const TRAITS = 3;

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

/** A detector that gives a row the label of the cluster that it belongs to most. */
export interface ClustersDetector extends Detector {
  /** The largest first. */
  readonly clusters: readonly LabelledCluster[];
  /** The analysis of the scaled features, with the variance that each component explains. */
  readonly pca: PrincipalAxes;
}

/**
 * The detector of a model. With n and a the squared distances from the nearest normal and attack
 * centres, its score is (n − a) / (n + a). The nearest centre is that of the highest membership,
 * whatever the fuzzifier.
 */
export function clustersDetector(model: ClustersModel): ClustersDetector {
  const { features, clusters, pca } = model;
  const names = [...new Set(clusters.flatMap(({ attackClass }) => attackClass ?? []))];
  const project = projector(model);
  // Class by class, so that a tie goes to the first class, as it does in the graph.
  const sides = [[null], names].map((side) => {
    const members = side.flatMap((name) => clustersOf(model, name));
    return { members, nearest: nearestCenter(members.map((cluster) => clusters[cluster])) };
  });
  const [normal, attack] = sides;
  const detector = defineDetector({
    kind: "clusters",
    model,
    features,
    score(row) {
      const point = project(row);
      const n = normal.nearest(point).distance;
      const a = attack.nearest(point).distance;
      return (n - a) / Math.max(n + a, LEAST_SPAN);
    },
    category: {
      names,
      index(row) {
        const { attackClass } = clusters[attack.members[attack.nearest(project(row)).index]];
        return names.indexOf(attackClass as string);
      },
    },
    reasons: (row) =>
      sides
        .map(({ members, nearest }) => ({ members, ...nearest(project(row)) }))
        .sort((a, b) => a.distance - b.distance)
        .map(({ members, index, distance }) => ({
          text: `${numberText(Math.sqrt(distance), 3)} from ${clusterName(model, members[index])}: ${clusterTraits(model, members[index])}`,
        })),
    describe: () => describeClusters(model),
    graph: () => clustersGraph(model, names),
  });
  return { ...detector, clusters, pca };
}

/** The indices of one class's clusters. */
function clustersOf({ clusters }: ClustersModel, attackClass: string | null): number[] {
  return [...clusters.keys()].filter((cluster) => clusters[cluster].attackClass === attackClass);
}

/** The components of a row whose inputs are all 0. */
function componentOffsets({ mean, components }: PrincipalAxes): number[] {
  return components.map((loadings) => 0 - sumOf(loadings.map((each, input) => each * mean[input])));
}

function projector({ inputs, pca }: ClustersModel): (row: Float64Array) => Float64Array {
  const offsets = Float64Array.from(componentOffsets(pca));
  const loadingsOf = inputs.map((_, input) =>
    Float64Array.from(pca.components, (loadings) => loadings[input]),
  );
  const point = new Float64Array(offsets.length);
  return (row) => {
    point.set(offsets);
    for (let input = 0; input < inputs.length; input++) {
      const value = inputValue(inputs[input], row[inputs[input].feature]);
      // Most inputs of most rows are 0, and adding 0 changes no bit.
      if (value === 0) continue;
      const loadings = loadingsOf[input];
      for (let axis = 0; axis < point.length; axis++) point[axis] += value * loadings[axis];
    }
    return point;
  };
}

/** A cluster's number and label, such as `cluster 3 (smurf)`. */
function clusterName({ clusters }: ClustersModel, cluster: number): string {
  const { attackClass } = clusters[cluster];
  return `cluster ${cluster + 1} (${attackClass === null ? "normal" : nameText(attackClass)})`;
}

/** The inputs in which a centre lies furthest from the mean of all rows. */
function clusterTraits(model: ClustersModel, cluster: number): string {
  const { center } = model.clusters[cluster];
  const traits = model.inputs
    .map((input, index) => ({
      input,
      gap: sumOf(center.map((value, axis) => value * model.pca.components[axis][index])),
    }))
    .filter(({ input, gap }) => ("category" in input ? gap > 0 : gap !== 0))
    .sort((a, b) => Math.abs(b.gap) - Math.abs(a.gap))
    .slice(0, TRAITS)
    .map(({ input, gap }) => {
      const name = inputText(input, model.features);
      return "category" in input ? name : `${gap > 0 ? "high" : "low"} ${name}`;
    });
  return traits.join(", ") || "average in every feature";
}

/** A cluster detector in words, with one line for each cluster. */
function describeClusters(model: ClustersModel): string {
  const { explained } = model.pca;
  const lines = model.clusters.map(
    ({ share, attackShare }, cluster) =>
      `${clusterName(model, cluster)}, ${percentText(share)} of rows, ${percentText(attackShare)} attacks: ${clusterTraits(model, cluster)}`,
  );
  return [
    "score = how much nearer a row is to an attack centre than to a normal one, from -1 to 1",
    `in ${explained.length} principal components that explain ${percentText(sumOf(explained))} of the variance:`,
    ...lines.map(indent),
  ].join("\n");
}

function componentNodes({ features, inputs, pca }: ClustersModel): Expression[] {
  const nodes = inputs.map((input) => inputNode(input, features));
  const offsets = componentOffsets(pca);
  return pca.components.map((loadings, axis) => {
    const used = [...loadings.keys()].filter((input) => loadings[input] !== 0);
    const terms = used.map((input) => operationNode("multiply", nodes[input], loadings[input]));
    const sum = foldNodes("add", [constantNode(offsets[axis]), ...terms]);
    const shown = used.map((input) => nodes[input]);
    return labelledNode(`component ${axis + 1}`, shown, sum);
  });
}

/** The arithmetic of a cluster detector, with one box for each component and each centre. */
function clustersGraph(model: ClustersModel, names: readonly string[]): ModelGraph {
  const components = componentNodes(model);
  const distances = model.clusters.map(({ center }, cluster) => {
    const squares = center.map((value, axis) => squaredGapNode(components[axis], value));
    return labelledNode(clusterName(model, cluster), components, foldNodes("add", squares));
  });
  const nearest = (label: string, nodes: Expression[]) =>
    labelledNode(`nearest ${label}`, nodes, foldNodes("min", nodes));
  const distancesOf = (name: string | null) =>
    clustersOf(model, name).map((cluster) => distances[cluster]);

  const toClasses = names.map((name) => foldNodes("min", distancesOf(name)));
  const toNormal = nearest("normal", distancesOf(null));
  const toAttack = labelledNode(
    "nearest attack",
    names.flatMap(distancesOf),
    foldNodes("min", toClasses),
  );
  const span = operationNode("max", operationNode("add", toNormal, toAttack), LEAST_SPAN);
  const margin = operationNode("divide", operationNode("subtract", toNormal, toAttack), span);
  const index = indexNode(toClasses, toAttack);
  return {
    score: labelledNode("how much nearer to attack", [toNormal, toAttack], margin),
    category: { names, index: labelledNode("its class", [toAttack], index) },
  };
}

function clustersModelSchema(): z.ZodMiniType<ClustersModel> {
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

/** Loads what a cluster detector saved. */
export const clustersKind: ModelKind<ClustersDetector> = {
  kind: "clusters",
  load: (model) => clustersDetector(parseModel("clusters", clustersModelSchema(), model)),
};
