// The arithmetic of a novelty detector. Every sum is added in the same order as in novelty-graph.ts.
import { inputValue } from "../../data/encoding/inputs.js";
import { type Nearest, nearestCenter } from "../../fitting/nearest.js";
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
  const nearest = nearestCenter(clusters);
  const point = new Float64Array(inputs.length);
  const offsets = new Float64Array(clusters.length);
  return (row) => {
    for (let axis = 0; axis < point.length; axis++) {
      point[axis] = inputValue(inputs[axis], row[inputs[axis].feature]);
    }
    clusters.forEach(({ cost, categories }, cluster) => {
      offsets[cluster] = cost;
      for (const costs of categories) offsets[cluster] += categoryCost(costs, row[costs.feature]);
    });
    return nearest(point, offsets);
  };
}
