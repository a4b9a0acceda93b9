import * as z from "zod/mini";
import { type Feature, featuresSchema, magnitudeSchema } from "../../data/encoding/features.js";
import { MAX_BINS } from "../../fitting/bins.js";
import { type Binning, binCount } from "./binning.js";
import { LEAF, MAX_DEPTH, type Tree } from "./tree.js";

/** A sum of trees. Its score is `base + scale × (the sum of the trees' outputs)`. */
export interface TreeModel {
  readonly features: readonly Feature[];
  /** One for each feature. */
  readonly binnings: readonly Binning[];
  readonly trees: readonly Tree[];
  readonly base: number;
  readonly scale: number;
}

/** The same model without the features and edges that no split uses. */
export function compactTreeModel(model: TreeModel): TreeModel {
  const usedCuts = model.features.map(() => new Set<number>());
  for (const { features, cuts } of model.trees) {
    for (let node = 0; node < cuts.length; node++) {
      if (features[node] !== LEAF) usedCuts[features[node]].add(cuts[node]);
    }
  }
  const kept = [...usedCuts.keys()].filter((feature) => usedCuts[feature].size > 0);
  const newFeatures = new Int16Array(usedCuts.length);
  const newCuts: Uint8Array[] = [];
  const binnings = kept.map((feature, index) => {
    newFeatures[feature] = index;
    const binning = model.binnings[feature];
    if ("bins" in binning) return binning;
    const cuts = Uint8Array.from(usedCuts[feature]).sort();
    newCuts[feature] = new Uint8Array(MAX_BINS);
    for (const [rank, cut] of cuts.entries()) newCuts[feature][cut] = rank;
    return { edges: Float64Array.from(cuts, (cut) => binning.edges[cut]) };
  });
  const trees = model.trees.map(({ features, cuts, values }) => {
    const tree = { features: features.slice(), cuts: cuts.slice(), values };
    for (let node = 0; node < cuts.length; node++) {
      if (features[node] === LEAF) continue;
      tree.features[node] = newFeatures[features[node]];
      tree.cuts[node] = newCuts[features[node]]?.[cuts[node]] ?? cuts[node];
    }
    return tree;
  });
  return { ...model, features: kept.map((feature) => model.features[feature]), binnings, trees };
}

function binningFits(binning: Binning, feature: Feature): boolean {
  if (feature.kind !== "numeric") {
    return "bins" in binning && binning.bins.length === feature.categories.length + 1;
  }
  if (!("edges" in binning) || binning.edges.length >= MAX_BINS) return false;
  return binning.edges.every(
    (edge, index, edges) => Number.isFinite(edge) && (index === 0 || edges[index - 1] < edge),
  );
}

/** Whether the nodes make one whole tree within the depth limit. */
function isWhole({ features, cuts, values }: Tree): boolean {
  if (cuts.length !== features.length || values.length !== features.length) return false;
  let [levelStart, levelEnd] = [0, 1];
  for (let depth = 0; depth <= MAX_DEPTH && levelEnd <= features.length; depth++) {
    const splits = features.subarray(levelStart, levelEnd).filter((feature) => feature !== LEAF);
    if (splits.length === 0) return levelEnd === features.length;
    [levelStart, levelEnd] = [levelEnd, levelEnd + 2 * splits.length];
  }
  return false;
}

function splitsFit({ binnings, trees }: TreeModel): boolean {
  const counts = binnings.map(binCount);
  const lowest = binnings.map((binning, feature) => ("bins" in binning ? -counts[feature] : 0));
  return trees.every(({ features, cuts }) =>
    features.every(
      (feature, node) =>
        feature === LEAF || (cuts[node] >= lowest[feature] && cuts[node] < counts[feature] - 1),
    ),
  );
}

/** The schema of a stored {@link TreeModel}. */
export function treeModelSchema(): z.ZodMiniType<TreeModel> {
  const nodes = z.instanceof(Int16Array);
  const number = magnitudeSchema();
  const binning = z.union([
    z.strictObject({ edges: z.instanceof(Float64Array) }),
    z.strictObject({ bins: z.instanceof(Uint8Array) }),
  ]);
  const tree = z
    .strictObject({ features: nodes, cuts: nodes, values: nodes })
    .check(z.refine(isWhole, `the nodes are not one tree of at most ${MAX_DEPTH} levels`));
  return z
    .strictObject({
      features: featuresSchema(),
      binnings: z.array(binning),
      trees: z.array(tree),
      base: number,
      scale: number,
    })
    .check(
      z.refine(
        ({ features, binnings }) =>
          binnings.length === features.length &&
          binnings.every((bins, index) => binningFits(bins, features[index])),
        { error: "the bins do not fit the features", abort: true },
      ),
      z.refine(splitsFit, "a split names a feature or a bin that the model lacks"),
    );
}
