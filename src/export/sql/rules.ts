// What a query has only for rules: the ids of those that fired, and a comment beside each.
import type { Expression } from "../../detector/expression/expression.js";
import { showValue } from "../../internal/errors.js";
import { conditionsOf } from "../../rules/formula.js";
import { measuresText, pointsText, wordText } from "../../rules/print.js";
import { allRules, mapRules, type RuleSet } from "../../rules/rule-set.js";
import { type Step, type StepFactory, stepsInOrder } from "../steps/step.js";
import { checkText } from "./quoting.js";

/** Throws, with the rule's name, if a rule has a text that SQL cannot hold. */
export function checkRules(nodes: readonly Expression[]): void {
  for (const node of nodes) {
    if (node.kind !== "formula") continue;
    const texts = conditionsOf(node.formula).flatMap(({ field, value }) => [field, value].flat());
    for (const text of [node.rule, ...texts])
      checkText(String(text), ` in the rule ${showValue(node.rule)}`);
  }
}

/**
 * The ids of the rules under `score` that hold, each after a comma, or nothing for a model without
 * rules. Where one of the `allowing` rules holds, it stands alone, as in `explain`.
 */
export function firedRules(score: Step, allowing: ReadonlySet<string>, step: StepFactory): Step[] {
  const rules = stepsInOrder([score]).filter((one) => one.op === "rule");
  if (rules.length === 0) return [];
  const string = (text: string) => step({ op: "string", text });
  const idOr = (rule: (typeof rules)[number], otherwise: Step) =>
    step({ op: "choose" }, rule, string(`,${wordText(rule.rule)}`), otherwise);
  const [first = string(""), ...others] = rules
    .filter(({ rule }) => !allowing.has(rule))
    .map((rule) => idOr(rule, string("")));
  const ids = others.reduce((list, id) => step({ op: "concat" }, list, id), first);
  const allows = rules.filter(({ rule }) => allowing.has(rule));
  return [allows.reduceRight((later, rule) => idOr(rule, later), ids)];
}

/** What stands beside each rule of a set, by its id: its action, points or score, class and figures. */
export function ruleNotes(set: RuleSet): Map<string, string> {
  const noted = mapRules(set, ({ id, action, points, score, category, measured }, card) => {
    const className = card?.name ?? category;
    const words = [
      points === undefined ? action : pointsText(points),
      className !== undefined && `as ${wordText(className)}`,
      score !== undefined && `score ${score}`,
      measured && `(${measuresText(measured)})`,
    ];
    return [id, words.filter(Boolean).join(" ")] as const;
  });
  return new Map(allRules(noted));
}

/** The first lines of a rule set's query. The rules themselves are in it, one to a line. */
export function ruleSetComment({ base, threshold = 0 }: RuleSet): string {
  const score =
    base === undefined
      ? "the highest score among the alert rules that hold"
      : `${pointsText(base)}, plus the points of the rules that hold (summed in tenths)`;
  return `-- score = ${score}\n-- attack when score > ${threshold}`;
}
