import type { ModelGraph } from "../../detector/detector.js";
import {
  constantNode,
  type Expression,
  foldNodes,
  indexNode,
  labelledNode,
  operationNode,
} from "../../detector/expression/expression.js";
import { inputNode } from "../../detector/expression/input-node.js";
import { squaredGapNode } from "./distance-node.js";
import type { ClustersModel } from "./model.js";
import { attackClassesOf, componentOffsets, LEAST_SPAN } from "./scoring.js";
import { clusterName } from "./text.js";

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
export function clustersGraph(model: ClustersModel): ModelGraph {
  const components = componentNodes(model);
  const distances = model.clusters.map(({ center }, cluster) => {
    const squares = center.map((value, axis) => squaredGapNode(components[axis], value));
    return labelledNode(clusterName(model, cluster), components, foldNodes("add", squares));
  });
  const nearest = (label: string, nodes: Expression[]) =>
    labelledNode(`nearest ${label}`, nodes, foldNodes("min", nodes));
  const distancesOf = (name: string | null) =>
    distances.filter((_, cluster) => model.clusters[cluster].attackClass === name);

  const names = attackClassesOf(model);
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
