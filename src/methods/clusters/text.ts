import { indent, inputText, nameText, numberText } from "../../detector/expression/text.js";
import { sumOf } from "../../internal/vectors.js";
import type { ClustersModel } from "./model.js";

/** How many of its most telling inputs a cluster is described by. */
const TRAITS = 3;

/** A share as a percentage, to three digits. */
export function percentText(share: number): string {
  return `${numberText(100 * share, 3)}%`;
}

/** A cluster's number and label, such as `cluster 3 (smurf)`. */
export function clusterName({ clusters }: ClustersModel, cluster: number): string {
  const { attackClass } = clusters[cluster];
  return `cluster ${cluster + 1} (${attackClass === null ? "normal" : nameText(attackClass)})`;
}

/** The inputs in which a centre lies furthest from the mean of all rows. */
export function clusterTraits(model: ClustersModel, cluster: number): string {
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
export function describeClusters(model: ClustersModel): string {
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
