// A rule base's arithmetic as a graph, equal in every bit to what inference.ts computes.

import { NORMAL_CLASS } from "../../data/dataset/labels.js";
import type { Feature } from "../../data/encoding/features.js";
import type { ModelGraph } from "../../detector/detector.js";
import {
  clampNode,
  constantNode,
  type Expression,
  featureNode,
  foldNodes,
  labelledNode,
  operationNode,
} from "../../detector/expression/expression.js";
import { nameText, numberText } from "../../detector/expression/text.js";
import { bindCondition } from "./inference.js";
import {
  clausesOf,
  type FuzzyCondition,
  type FuzzyRule,
  type FuzzyRuleBase,
  fuzzyConditionText,
} from "./rules.js";
import type { FuzzyEdge } from "./sets.js";

function edgeNode(value: Expression, [start, end]: FuzzyEdge, isRising: boolean): Expression {
  if (start === end) {
    return isRising ? operationNode("atLeast", value, end) : operationNode("atLeast", start, value);
  }
  // Clamped before the division, which could otherwise overflow on a steep edge.
  const within = clampNode(value, start, end);
  const run = isRising
    ? operationNode("subtract", within, start)
    : operationNode("subtract", end, within);
  return operationNode("divide", run, end - start);
}

function conditionNode(condition: FuzzyCondition, features: readonly Feature[]): Expression {
  const { term, negated } = condition;
  const { column, a: code } = bindCondition(condition, features);
  const value = featureNode(features[column], code);
  const sides =
    "category" in term
      ? [value]
      : [term.rise, term.fall].flatMap((edge, side) =>
          edge ? edgeNode(value, edge, side === 0) : [],
        );
  const degree = sides.length > 0 ? foldNodes("min", sides) : constantNode(1);
  const truth = negated ? operationNode("subtract", 1, degree) : degree;
  return labelledNode(fuzzyConditionText(condition), [value], truth);
}

/** The graph of a rule base whose conditions read `features`. `names` are its attack classes. */
export function ruleBaseGraph(
  { rules, otherwise }: FuzzyRuleBase,
  features: readonly Feature[],
  names: readonly string[],
): ModelGraph {
  const shared = new Map<string, Expression>();
  function sharedNode(condition: FuzzyCondition): Expression {
    const key = JSON.stringify([condition.feature, condition.term, condition.negated]);
    const node = shared.get(key) ?? conditionNode(condition, features);
    shared.set(key, node);
    return node;
  }
  function strengthNode({ conditions, category, weight }: FuzzyRule, index: number): Expression {
    const clauses = clausesOf(conditions).map((clause) => foldNodes("min", clause.map(sharedNode)));
    const truth = foldNodes("max", clauses);
    const label = `rule ${index + 1}: ${nameText(category)}, weight ${numberText(weight)}`;
    return labelledNode(label, [truth], operationNode("multiply", weight, truth));
  }

  const strengths = rules.map(strengthNode);
  const strengthsOf = (name: string) => strengths.filter((_, at) => rules[at].category === name);
  let attack = constantNode(0);
  let index = constantNode(-1);
  names.forEach((name, at) => {
    const strength = foldNodes("max", strengthsOf(name));
    index = operationNode("choose", operationNode("greater", strength, attack), at, index);
    attack = at === 0 ? strength : operationNode("max", attack, strength);
  });
  const normal = foldNodes("max", [constantNode(otherwise), ...strengthsOf(NORMAL_CLASS)]);
  return { score: operationNode("subtract", attack, normal), category: { names, index } };
}
