// The arithmetic of a novelty detector. Every sum is added in the same order as in novelty-graph.ts.
import { inputValue } from "../../data/encoding/inputs.js";
import type { Nearest } from "../clusters/scoring.js";
import type { CategoryCosts, KnownValues, NoveltyModel } from "./model.js";

/** What a cluster charges for an encoded category. */
export function categoryCost({ usual, rare }: CategoryCosts, encoded: number): number {
  for (const { category, cost } of usual) if (category === encoded) return cost;
  return rare;
}

/** What an encoded value costs for being one that training never saw. */
export function unknownCost({ values, cost }: KnownValues, encoded: number): number {
  return values.includes(encoded) ? 0 : cost;
}

/** Finds the cluster of normal traffic that an encoded row is nearest to. */
export function normalLocator({
  inputs,
  clusters,
}: Pick<NoveltyModel, "inputs" | "clusters">): (row: Float64Array) => Nearest {
  const centers = clusters.map(({ center }) => Float64Array.from(center));
  const precisions = clusters.map(({ precision }) => Float64Array.from(precision));
  const point = new Float64Array(inputs.length);
  return (row) => {
    for (let axis = 0; axis < point.length; axis++) {
      point[axis] = inputValue(inputs[axis], row[inputs[axis].feature]);
    }
    let cluster = 0;
    let distance = Infinity;
    for (let candidate = 0; candidate < clusters.length; candidate++) {
      const center = centers[candidate];
      const precision = precisions[candidate];
      let sum = clusters[candidate].cost;
      for (const costs of clusters[candidate].categories) {
        sum += categoryCost(costs, row[costs.feature]);
      }
      // No term is negative, so a cluster is out once it has passed the nearest so far.
      for (let axis = 0; axis < point.length && sum < distance; axis++) {
        sum += (point[axis] - center[axis]) * (point[axis] - center[axis]) * precision[axis];
      }
      if (sum >= distance) continue;
      cluster = candidate;
      distance = sum;
    }
    return { cluster, distance };
  };
}
