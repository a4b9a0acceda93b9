import type { Feature } from "../../data/encoding/features.js";
import type { ModelGraph } from "../../detector/detector.js";
import {
  constantNode,
  type Expression,
  featureNode,
  foldNodes,
  labelledNode,
  operationNode,
} from "../../detector/expression/expression.js";
import { inputNode, squaredGapNode } from "../../detector/expression/input-node.js";
import { nameText } from "../../detector/expression/text.js";
import type { CategoryCosts, KnownValues, NoveltyModel } from "./model.js";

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
export function noveltyGraph({ features, inputs, clusters, known }: NoveltyModel): ModelGraph {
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
  return { score: labelledNode("strangeness", terms, foldNodes("add", terms)) };
}
