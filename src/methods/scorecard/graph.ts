import type { Feature } from "../../data/encoding/features.js";
import type { ModelGraph } from "../../detector/detector.js";
import {
  constantNode,
  type Expression,
  foldNodes,
  indexNode,
  labelledNode,
  operationNode,
} from "../../detector/expression/expression.js";
import { formulaNode } from "./formula.js";
import { type Card, type ScorecardModel, tenthsOf } from "./model.js";
import { pointsText } from "./text.js";

function tenthsNode({ base, rules }: Card, features: readonly Feature[]): Expression {
  const terms = rules.map(({ formula, points }) => {
    const holds = formulaNode(formula, features);
    const tenths = operationNode("choose", holds, tenthsOf(points), 0);
    return labelledNode(`${pointsText(points)} points`, [holds], tenths);
  });
  const start = labelledNode(`${pointsText(base)} base`, [], constantNode(tenthsOf(base)));
  return foldNodes("add", [start, ...terms]);
}

/** A scorecard's arithmetic. */
export function scorecardGraph(model: ScorecardModel): ModelGraph {
  const { features, classes } = model;
  const tenths = tenthsNode(model, features);
  const score = labelledNode("points", [tenths], operationNode("divide", tenths, 10));
  if (classes.length === 0) return { score };
  const sums = classes.map((card) => tenthsNode(card, features));
  const index = indexNode(sums, foldNodes("max", sums));
  return { score, category: { names: classes.map(({ name }) => name), index } };
}
