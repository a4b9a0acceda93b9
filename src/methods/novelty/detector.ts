// The novelty detector: its score (see model.ts) as reasons, in words and as a graph.

import type { RecordValue } from "../../data/encoding/encode.js";
import type { Feature } from "../../data/encoding/features.js";
import { decompress, type Input, inputValue } from "../../data/encoding/inputs.js";
import { defineDetector } from "../../detector/define.js";
import type { Detector, ModelGraph, Reason } from "../../detector/detector.js";
import {
  constantNode,
  type Expression,
  featureNode,
  foldNodes,
  labelledNode,
  operationNode,
} from "../../detector/expression/expression.js";
import { inputNode, squaredGapNode } from "../../detector/expression/input-node.js";
import {
  categoryText,
  indent,
  inputText,
  nameText,
  numberText,
  percentText,
  valueText,
} from "../../detector/expression/text.js";
import { type ModelKind, parseModel } from "../../detector/loader.js";
import {
  type CategoryCosts,
  categoryCost,
  excessCost,
  type KnownValues,
  type NormalCluster,
  type NoveltyModel,
  nearestCluster,
  noveltyModelSchema,
  noveltyScorer,
  unknownCost,
} from "./model.js";

/** How many reasons a verdict spells out, and how many features of each sort describe a cluster. */
const REASONS = 5;
const TRAITS = 3;

/** A detector that alarms on rows far from every cluster of normal traffic. */
export interface NoveltyDetector extends Detector {
  /** The largest first. */
  readonly clusters: readonly NormalCluster[];
}

/**
 * The detector of a model. Its own score is a distance and never negative, so it needs a threshold,
 * which `trainNovelty` sets from the false-positive budget.
 */
export function noveltyDetector(model: NoveltyModel): NoveltyDetector {
  const { features, clusters } = model;
  const nearest = nearestCluster(model);
  const detector = defineDetector({
    kind: "novelty",
    model,
    features,
    score: noveltyScorer(model),
    reasons: (row, values) => noveltyReasons(model, nearest(row).index, row, values),
    describe: () => describeNovelty(model),
    graph: () => noveltyGraph(model),
  });
  return { ...detector, clusters };
}

/** Loads what a novelty detector saved. */
export const noveltyKind: ModelKind<NoveltyDetector> = {
  kind: "novelty",
  load: (model) => noveltyDetector(parseModel("novelty", noveltyModelSchema(), model)),
};

/** A centre's coordinate in the feature's own units. */
function usualValue(input: Input, scaled: number): string {
  if ("category" in input) return numberText(scaled, 3);
  // Stored coordinates are rounded, so what was 0 comes back as a trace.
  if (Math.abs(scaled - inputValue(input, 0)) < 1e-3) return "0";
  const unscaled = scaled / input.factor + input.offset;
  return numberText(input.compressed ? decompress(unscaled) : unscaled, 3);
}

/** Each feature's part of an encoded row's score, given its nearest cluster, the largest first. */
function noveltyReasons(
  { features, inputs, clusters, known, independent }: NoveltyModel,
  nearest: number,
  row: Float64Array,
  values: readonly RecordValue[],
): Reason[] {
  const { share, cost, center, precision, categories } = clusters[nearest];
  const parts = features.map(() => ({ remark: "", points: 0 }));
  const charge = (feature: number, points: number, remark: string) => {
    if (points > 0) parts[feature] = { remark, points: parts[feature].points + points };
  };
  const chargeCategory = (costs: CategoryCosts, place: string) => {
    const commonest = categoryText(features[costs.feature], costs.usual[0].category);
    charge(costs.feature, categoryCost(costs, row[costs.feature]), `usually ${commonest}${place}`);
  };
  const inCluster = ` in cluster ${nearest + 1}`;
  inputs.forEach((input, axis) => {
    const gap = inputValue(input, row[input.feature]) - center[axis];
    const usual = usualValue(input, center[axis]);
    charge(input.feature, gap * gap * precision[axis], `usually ${usual}${inCluster}`);
  });
  for (const costs of categories) chargeCategory(costs, inCluster);
  if (independent) {
    for (const costs of independent.categories) chargeCategory(costs, "");
    for (const input of independent.inputs) {
      const points = excessCost(inputValue(input, row[input.feature]), independent.allowance);
      charge(input.feature, points, `usually ${usualValue(input, 0)}`);
    }
  }
  for (const each of known) {
    const isNumeric = features[each.feature].kind === "numeric";
    const remark = isNumeric ? `always ${each.values[0]} in training` : "which is new";
    charge(each.feature, unknownCost(each, row[each.feature]), remark);
  }
  const reasons = parts
    .map(({ remark, points }, at) => ({
      text: `${valueText(features[at].name, values[at])}, ${remark}`,
      points,
    }))
    .concat({
      text: `cluster ${nearest + 1} is ${percentText(share)} of normal traffic`,
      points: cost,
    })
    .filter(({ points }) => points > 0)
    .sort((a, b) => b.points - a.points);
  if (reasons.length <= REASONS + 1) return reasons;
  const rest = reasons.splice(REASONS);
  const points = rest.reduce((sum, reason) => sum + reason.points, 0);
  return [...reasons, { text: `${rest.length} smaller differences`, points }];
}

function clusterTraits({ features, inputs }: NoveltyModel, cluster: NormalCluster): string {
  const { center, categories } = cluster;
  const numbers = [...inputs.keys()]
    .sort((a, b) => Math.abs(center[b]) - Math.abs(center[a]))
    .slice(0, TRAITS)
    .map((axis) => {
      const name = nameText(features[inputs[axis].feature].name);
      return `${name} near ${usualValue(inputs[axis], center[axis])}`;
    });
  const words = categories
    .slice(0, TRAITS)
    .map(({ feature, usual }) => inputText({ feature, category: usual[0].category }, features));
  return [...words, ...numbers].join(", ") || "all traffic";
}

/** A novelty detector in words, with one line for each cluster. */
function describeNovelty(model: NoveltyModel): string {
  const clusters = model.clusters.map(
    (cluster, index) =>
      `cluster ${index + 1}, ${percentText(cluster.share)} of rows, costs ${numberText(cluster.cost, 3)}: ${clusterTraits(model, cluster)}`,
  );
  const known = model.known.map(({ feature, values, cost }) => {
    const { kind, name } = model.features[feature];
    const usual = kind === "numeric" ? values[0] : `one of its ${values.length} known values`;
    return `plus ${numberText(cost)} if ${nameText(name)} is not ${usual}`;
  });
  const { inputs = [], categories = [], allowance = 0 } = model.independent ?? {};
  const names = [...inputs, ...categories].map(({ feature }) =>
    nameText(model.features[feature].name),
  );
  const independent = `plus squared standard deviations beyond ${numberText(allowance, 3)}, or as rare a category, in each of: ${[...new Set(names)].join(", ")}`;
  return [
    "score = the least, over the clusters of normal traffic, of cost + squared standard deviations off:",
    ...clusters.map(indent),
    ...known,
    ...(names.length > 0 ? [independent] : []),
  ].join("\n");
}

/** One node for each feature and value, however many clusters ask for it. */
function valueTests(features: readonly Feature[]): (feature: number, value: number) => Expression {
  const tests = features.map(() => new Map<number, Expression>());
  return (index, value) => {
    const feature = features[index];
    const test =
      tests[index].get(value) ??
      (feature.kind === "numeric"
        ? operationNode("equal", featureNode(feature), value)
        : featureNode(feature, value));
    tests[index].set(value, test);
    return test;
  };
}

/** The arithmetic of a novelty detector, with one box for each centre. */
function noveltyGraph({
  features,
  inputs,
  clusters,
  known,
  independent,
}: NoveltyModel): ModelGraph {
  const has = valueTests(features);
  const scaled = inputs.map((input) => inputNode(input, features));

  const costNode = ({ feature, usual, rare }: CategoryCosts) =>
    usual.reduceRight<Expression>(
      (other, { category, cost }) => operationNode("choose", has(feature, category), cost, other),
      constantNode(rare),
    );
  const distances = clusters.map(({ cost, center, precision, categories }, cluster) => {
    const squares = scaled.map((value, axis) =>
      operationNode("multiply", squaredGapNode(value, center[axis]), precision[axis]),
    );
    const tests = categories.flatMap(({ feature, usual }) =>
      usual.map(({ category }) => has(feature, category)),
    );
    const sum = foldNodes("add", [constantNode(cost), ...categories.map(costNode), ...squares]);
    return labelledNode(`cluster ${cluster + 1}`, [...tests, ...scaled], sum);
  });

  const unknownNode = ({ feature, values, cost }: KnownValues) => {
    const tests = values.map((value) => has(feature, value));
    const charge = operationNode("choose", foldNodes("or", tests), 0, cost);
    return labelledNode(`new ${nameText(features[feature].name)}`, tests, charge);
  };
  const nearest = labelledNode("nearest cluster", distances, foldNodes("min", distances));
  const terms = [nearest, ...known.map(unknownNode)];
  if (independent) {
    for (const input of independent.inputs) {
      const value = inputNode(input, features);
      const excess = operationNode("subtract", squaredGapNode(value, 0), independent.allowance);
      terms.push(labelledNode("excess", [value], operationNode("max", excess, 0)));
    }
    terms.push(foldNodes("add", [constantNode(0), ...independent.categories.map(costNode)]));
  }
  return { score: labelledNode("strangeness", terms, foldNodes("add", terms)) };
}
