import type { RecordValue } from "../../data/encoding/encode.js";
import type { Feature } from "../../data/encoding/features.js";
import { BLOCK_ROWS, defineDetector } from "../../detector/define.js";
import type { Detector, Reason } from "../../detector/detector.js";
import {
  constantNode,
  type Expression,
  featureNode,
  foldNodes,
  operationNode,
} from "../../detector/expression/expression.js";
import { nameText } from "../../detector/expression/text.js";
import { type ModelKind, parseModel } from "../../detector/loader.js";
import { createBinnedRows } from "../../fitting/bins.js";
import { type Binning, binCount, binRows } from "./binning.js";
import { featureReasons } from "./reasons.js";
import { childOf, LEAF, type LinkedTree, linkTree, RowSorter } from "./tree.js";
import { type TreeModel, treeModelSchema } from "./tree-model.js";

const titles = {
  forest: "the mean vote of a random forest",
  extraTrees: "the mean vote of extremely randomised trees",
  boosting: "the log-odds from gradient-boosted trees",
};

/** The learners whose model is a sum of trees. */
export type TreeFamily = keyof typeof titles;

const FEATURES_SHOWN = 8;

/** Each step down a tree credits the split's feature with the change in output (Saabas, 2014). */
function treeReasons(
  model: TreeModel,
  trees: readonly LinkedTree[],
  row: Float64Array,
  values: readonly RecordValue[],
): Reason[] {
  const columns = Array.from(row, (value) => Float64Array.of(value));
  const binned = binRows(model.binnings, columns, 1);
  const points = new Float64Array(row.length);
  let baseline = model.base;
  for (const tree of trees) {
    baseline += model.scale * tree.values[0];
    for (let node = 0; tree.features[node] !== LEAF; ) {
      const child = childOf(tree, node, binned, 0);
      points[tree.features[node]] += model.scale * (tree.values[child] - tree.values[node]);
      node = child;
    }
  }
  return featureReasons(model.features, values, points, baseline);
}

function describeTrees(family: TreeFamily, { features, trees }: TreeModel): string {
  const uses = features.map(({ name }) => ({ name, splits: 0 }));
  let leaves = 0;
  for (const tree of trees) {
    for (const feature of tree.features) {
      if (feature === LEAF) leaves++;
      else uses[feature].splits++;
    }
  }
  const mostUsed = uses
    .sort((a, b) => b.splits - a.splits)
    .slice(0, FEATURES_SHOWN)
    .map(({ name, splits }) => `${nameText(name)} (${splits})`);
  const summary = `score = ${titles[family]}: ${trees.length} trees, ${leaves} leaves`;
  return mostUsed.length > 0 ? `${summary}\nmost splits: ${mostUsed.join(", ")}` : summary;
}

/** Makes, once for each cut of a feature, the node that is true where a row goes left. */
function leftTests(feature: Feature, binning: Binning): (cut: number) => Expression {
  const known = new Map<number, Expression>();
  function build(cut: number): Expression {
    if ("edges" in binning) {
      return operationNode("atLeast", binning.edges[cut], featureNode(feature));
    }
    // An unseen category matches no test, so the categories on the other side are the ones named.
    const [unseenLeft, ...left] = Array.from(binning.bins, (bin) =>
      cut < 0 ? bin === ~cut : bin <= cut,
    );
    const named = [...left.keys()].filter((category) => left[category] !== unseenLeft);
    const tests = named.map((category) => featureNode(feature, category));
    const isNamed = tests.length > 0 ? foldNodes("or", tests) : constantNode(0);
    return unseenLeft ? operationNode("not", isNamed) : isNamed;
  }
  return (cut) => {
    if (!known.has(cut)) known.set(cut, build(cut));
    return known.get(cut) as Expression;
  };
}

function treesNode(model: TreeModel, trees: readonly LinkedTree[]): Expression {
  const tests = model.features.map((feature, index) => leftTests(feature, model.binnings[index]));
  function nodeOf(tree: LinkedTree, node: number): Expression {
    if (tree.features[node] === LEAF) return constantNode(tree.values[node]);
    const goesLeft = tests[tree.features[node]](tree.cuts[node]);
    const left = tree.lefts[node];
    return operationNode("choose", goesLeft, nodeOf(tree, left), nodeOf(tree, left + 1));
  }
  const sum = foldNodes("add", [constantNode(0), ...trees.map((tree) => nodeOf(tree, 0))]);
  return operationNode("add", model.base, operationNode("multiply", model.scale, sum));
}

/** The detector of a sum of trees. */
export function treeDetector(family: TreeFamily, model: TreeModel): Detector {
  const { features, binnings, base, scale } = model;
  const trees = model.trees.map(linkTree);
  const sorter = new RowSorter(createBinnedRows(binnings.map(binCount), BLOCK_ROWS), BLOCK_ROWS);
  return defineDetector({
    kind: family,
    model,
    features,
    score: {
      block(columns, count, result) {
        binRows(binnings, columns, count, sorter.binned);
        result.fill(0, 0, count);
        for (const tree of trees) sorter.addOutputs(tree, count, result);
        for (let row = 0; row < count; row++) result[row] = base + scale * result[row];
      },
    },
    reasons: (row, values) => treeReasons(model, trees, row, values),
    describe: () => describeTrees(family, model),
    graph: () => ({ score: treesNode(model, trees) }),
  });
}

function treeKind(kind: TreeFamily): ModelKind {
  return { kind, load: (model) => treeDetector(kind, parseModel(kind, treeModelSchema(), model)) };
}

/** Loads what `trainForest` made. */
export const forestKind: ModelKind = /* @__PURE__ */ treeKind("forest");

/** Loads what `trainExtraTrees` made. */
export const extraTreesKind: ModelKind = /* @__PURE__ */ treeKind("extraTrees");

/** Loads what `trainBoosting` made. */
export const boostingKind: ModelKind = /* @__PURE__ */ treeKind("boosting");
