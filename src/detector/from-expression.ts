import type { Feature } from "../data/encoding/features.js";
import { InputError, showValue } from "../internal/errors.js";
import { type DetectorDefinition, defineDetector } from "./define.js";
import type { Detector } from "./detector.js";
import { checkExpression } from "./expression/check.js";
import { evaluateNodes } from "./expression/evaluate.js";
import type { Expression } from "./expression/expression.js";
import { nodesInOrder } from "./expression/walk.js";

/**
 * Makes a detector whose score is an expression, so that one formula both runs and exports.
 *
 * @example
 * const bytes = featureNode(numericFeature("src_bytes"));
 * toSql(expressionDetector(operationNode("subtract", bytes, 1e6)));
 */
export function expressionDetector(
  score: Expression,
  definition: Pick<DetectorDefinition, "describe" | "kind" | "model"> = {},
): Detector {
  const nodes = score?.kind ? nodesInOrder([score]) : [];
  if (nodes.some(({ kind }) => kind === "formula")) {
    throw new InputError(
      "expressionDetector: the expression holds a rule. Join rules to a detector with anyOf, allOf or withExceptions",
    );
  }
  const read = new Set(
    nodes.flatMap((node): Feature[] => ("feature" in node ? [node.feature] : [])),
  );
  if (read.size === 0) {
    throw new InputError(
      `expressionDetector: expected an expression that has a featureNode, but found ${showValue(score)}`,
    );
  }
  checkExpression(score);
  const features = [...read];
  const places = new Map(features.map((feature, place) => [feature, place]));
  return defineDetector({
    ...definition,
    features,
    score: (row) => evaluateNodes(nodes, (feature) => row[places.get(feature) as number]),
    graph: () => ({ score }),
  });
}
