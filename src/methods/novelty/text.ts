import type { Feature } from "../../data/encoding/features.js";
import { decompress, type Input, inputValue } from "../../data/encoding/inputs.js";
import type { Reason } from "../../detector/detector.js";
import {
  categoryText,
  indent,
  nameText,
  numberText,
  percentText,
} from "../../detector/expression/text.js";
import type { NormalCluster, NoveltyModel } from "./model.js";
import { categoryCost, unknownCost } from "./scoring.js";

/** How many reasons a verdict spells out, and how many features of each sort describe a cluster. */
const REASONS = 5;
const TRAITS = 3;

function valueText(feature: Feature, encoded: number): string {
  const name = nameText(feature.name);
  if (feature.kind === "numeric") return `${name} = ${numberText(encoded, 6)}`;
  return encoded < 0 ? `${name} has a new value` : `${name} = ${categoryText(feature, encoded)}`;
}

/** A centre's coordinate in the feature's own units. */
function usualValue(input: Input, scaled: number): string {
  if ("category" in input) return numberText(scaled, 3);
  // Stored coordinates are rounded, so what was 0 comes back as a trace.
  if (Math.abs(scaled - inputValue(input, 0)) < 1e-3) return "0";
  const unscaled = scaled / input.factor + input.offset;
  return numberText(input.compressed ? decompress(unscaled) : unscaled, 3);
}

/** Each feature's part of an encoded row's score, given its nearest cluster, the largest first. */
export function noveltyReasons(model: NoveltyModel, nearest: number, row: Float64Array): Reason[] {
  const { features, inputs, known } = model;
  const { share, cost, center, precision, categories } = model.clusters[nearest];
  const parts = features.map(() => ({ remark: "", points: 0 }));
  const charge = (feature: number, points: number, remark: string) => {
    if (points > 0) parts[feature] = { remark, points: parts[feature].points + points };
  };
  const usually = (value: string) => `, usually ${value} in cluster ${nearest + 1}`;
  inputs.forEach((input, axis) => {
    const gap = inputValue(input, row[input.feature]) - center[axis];
    charge(input.feature, gap * gap * precision[axis], usually(usualValue(input, center[axis])));
  });
  for (const costs of categories) {
    const commonest = categoryText(features[costs.feature], costs.usual[0].category);
    charge(costs.feature, categoryCost(costs, row[costs.feature]), usually(commonest));
  }
  for (const values of known) {
    const feature = features[values.feature];
    const remark = feature.kind === "numeric" ? `, always ${values.values[0]} in training` : "";
    charge(values.feature, unknownCost(values, row[values.feature]), remark);
  }
  const reasons = parts
    .map(({ remark, points }, at) => ({ text: valueText(features[at], row[at]) + remark, points }))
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
    .map(({ feature, usual }) => valueText(features[feature], usual[0].category));
  return [...words, ...numbers].join(", ") || "every feature is constant";
}

/** A novelty detector in words, with one line for each cluster. */
export function describeNovelty(model: NoveltyModel): string {
  const clusters = model.clusters.map(
    (cluster, index) =>
      `cluster ${index + 1}, ${percentText(cluster.share)} of rows, costs ${numberText(cluster.cost, 3)}: ${clusterTraits(model, cluster)}`,
  );
  const known = model.known.map(({ feature, values, cost }) => {
    const { kind, name } = model.features[feature];
    const usual = kind === "numeric" ? values[0] : `one of its ${values.length} known values`;
    return `plus ${numberText(cost)} if ${nameText(name)} is not ${usual}`;
  });
  return [
    "score = the least, over the clusters of normal traffic, of cost + squared standard deviations off:",
    ...clusters.map(indent),
    ...known,
  ].join("\n");
}
