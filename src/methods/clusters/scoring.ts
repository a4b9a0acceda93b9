// The arithmetic of a cluster detector. Every sum is added in the same order as in graph.ts.

import { inputValue } from "../../data/encoding/inputs.js";
import type { PrincipalAxes } from "../../data/encoding/pca.js";
import { sumOf } from "../../internal/vectors.js";
import type { ClustersModel } from "./model.js";

/** Keeps the score finite for a row that lies on a normal centre and an attack centre at once. */
export const LEAST_SPAN = 1e-12;

/** The components of a row whose inputs are all 0. */
export function componentOffsets({ mean, components }: PrincipalAxes): number[] {
  return components.map((loadings) => 0 - sumOf(loadings.map((each, input) => each * mean[input])));
}

/** The attack classes that have a cluster. */
export function attackClassesOf({ clusters }: ClustersModel): string[] {
  return [...new Set(clusters.flatMap(({ attackClass }) => attackClass ?? []))];
}

/** A cluster, by index, and a row's squared distance from its centre. */
export interface Nearest {
  readonly cluster: number;
  readonly distance: number;
}

/** From −1 on a normal centre to 1 on an attack centre. */
export function marginOf(normal: Nearest, attack: Nearest): number {
  const span = Math.max(normal.distance + attack.distance, LEAST_SPAN);
  return (normal.distance - attack.distance) / span;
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

function nearestAmong(clusters: number[], centers: Float64Array[], point: Float64Array): Nearest {
  let cluster = clusters[0];
  let distance = Infinity;
  for (const candidate of clusters) {
    const center = centers[candidate];
    let sum = 0;
    for (let axis = 0; axis < point.length && sum < distance; axis++) {
      sum += (point[axis] - center[axis]) * (point[axis] - center[axis]);
    }
    if (sum >= distance) continue;
    cluster = candidate;
    distance = sum;
  }
  return { cluster, distance };
}

/** Finds the nearest normal cluster and the nearest attack cluster of an encoded row. */
export function clusterLocator(
  model: ClustersModel,
): (row: Float64Array) => { normal: Nearest; attack: Nearest } {
  const project = projector(model);
  const centers = model.clusters.map(({ center }) => Float64Array.from(center));
  const clustersOf = (name: string | null) =>
    [...centers.keys()].filter((cluster) => model.clusters[cluster].attackClass === name);
  // Class by class, so that a tie goes to the first class, as it does in the graph.
  const [normals, attacks] = [clustersOf(null), attackClassesOf(model).flatMap(clustersOf)];
  return (row) => {
    const point = project(row);
    return {
      normal: nearestAmong(normals, centers, point),
      attack: nearestAmong(attacks, centers, point),
    };
  };
}
