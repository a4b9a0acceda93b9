import { NORMAL_CLASS } from "../../data/dataset/labels.js";
import { categoricalFeature, type Feature, presenceFeature } from "../../data/encoding/features.js";
import { BLOCK_ROWS, defineDetector } from "../../detector/define.js";
import type { Detector, Reason } from "../../detector/detector.js";
import { numberText, valueText } from "../../detector/expression/text.js";
import { type ModelKind, parseModel } from "../../detector/loader.js";
import { ruleBaseGraph } from "./graph.js";
import { bindCondition, bindRule, ruleFirer } from "./inference.js";
import {
  type FuzzyRuleBase,
  fuzzyRuleText,
  rangeLines,
  ruleBaseSchema,
  ruleBaseText,
} from "./rules.js";

const KIND = "fuzzyRules";

/** A detector that is its own rule base, so its rules can be read and updated. */
export interface FuzzyRulesDetector extends Detector, FuzzyRuleBase {}

/** The encodings that the rules read: each number's as fitted, and just the categories they name. */
function usedFeatures({ variables, rules }: FuzzyRuleBase): Feature[] {
  const features = variables.map(({ feature }) => feature);
  const named = new Map<Feature, Set<string | null>>();
  const gaps = new Set<string>();
  for (const condition of rules.flatMap(({ conditions }) => conditions)) {
    const feature = features[bindCondition(condition, features).column];
    const { term } = condition;
    if ("category" in term && feature.kind !== "categorical") {
      gaps.add(feature.name);
      continue;
    }
    const categories = named.get(feature) ?? new Set();
    named.set(feature, "category" in term ? categories.add(term.category) : categories);
  }
  return [
    ...Array.from(named, ([feature, categories]) =>
      feature.kind === "numeric" ? feature : categoricalFeature(feature.name, [...categories]),
    ),
    ...Array.from(gaps, presenceFeature),
  ];
}

/** The strongest rule of each side, the one that decided first. Their points add up to the score. */
function reasonsFor(
  { rules, otherwise }: FuzzyRuleBase,
  truths: readonly number[],
  names: readonly string[],
  missing: ReadonlySet<string>,
): Reason[] {
  const fired = rules
    .map((rule, index) => ({ rule, index, strength: rule.weight * truths[index] }))
    .filter(({ strength }) => strength > 0)
    .sort(
      (a, b) =>
        b.strength - a.strength || names.indexOf(a.rule.category) - names.indexOf(b.rule.category),
    )
    .map(({ rule, index, strength }) => {
      const gaps = rule.conditions
        .filter(({ feature, term }) => "name" in term && missing.has(feature))
        .map(({ feature }) => `${valueText(feature, null)}, and counts as typical`);
      const truth = `truth ${numberText(truths[index], 3)}`;
      const details = [truth, ...new Set(gaps), ...rangeLines(rule)].join("; ");
      return {
        text: `rule ${index + 1}: ${fuzzyRuleText(rule)} (${details})`,
        points: rule.category === NORMAL_CLASS ? -strength : strength,
      };
    });
  const attack = fired.find(({ points }) => points > 0);
  const normal = fired.find(({ points }) => points < 0 && -points >= otherwise) ?? {
    text: "otherwise normal",
    points: 0 - otherwise,
  };
  if (!attack) return [normal];
  return attack.points + normal.points > 0 ? [attack, normal] : [normal, attack];
}

/**
 * The detector of a rule base. Its score is the strength of the strongest attack rule less that of
 * the strongest normal one, and `explain` names those two.
 */
export function fuzzyRulesDetector(base: FuzzyRuleBase): FuzzyRulesDetector {
  const { variables, rules, otherwise } = base;
  const model = { variables, rules, otherwise };
  const used = usedFeatures(model);
  const names = [...new Set(rules.map(({ category }) => category))].filter(
    (name) => name !== NORMAL_CLASS,
  );
  const bound = rules.map(({ conditions }) => bindRule(conditions, used));
  const rulesByClass = [NORMAL_CLASS, ...names].map((name) =>
    [...rules.keys()].filter((rule) => rules[rule].category === name),
  );
  const [normalRules, ...attackRules] = rulesByClass;
  const fire = ruleFirer(BLOCK_ROWS);
  const strengths = new Float64Array(BLOCK_ROWS);
  const greatest = new Float64Array(BLOCK_ROWS);
  function fireAll(
    chosen: number[],
    columns: readonly Float64Array[],
    count: number,
    target: Float64Array,
  ) {
    for (const rule of chosen) fire(bound[rule], rules[rule].weight, columns, count, target);
  }

  const detector = defineDetector({
    kind: KIND,
    model,
    features: used,
    score: {
      block(columns, count, result) {
        result.fill(0, 0, count);
        for (const chosen of attackRules) fireAll(chosen, columns, count, result);
        fireAll(normalRules, columns, count, strengths.fill(otherwise, 0, count));
        for (let row = 0; row < count; row++) result[row] -= strengths[row];
      },
    },
    category: {
      names,
      index: {
        // The first class wins a tie.
        block(columns, count, result) {
          result.fill(-1, 0, count);
          strengths.fill(0, 0, count);
          attackRules.forEach((chosen, name) => {
            greatest.set(strengths.subarray(0, count));
            fireAll(chosen, columns, count, strengths);
            for (let row = 0; row < count; row++)
              if (strengths[row] > greatest[row]) result[row] = name;
          });
        },
      },
    },
    reasons(row, values) {
      const columns = Array.from(row, (value) => Float64Array.of(value));
      const truths = bound.map((rule) => {
        fire(rule, 1, columns, 1, strengths.fill(0, 0, 1));
        return strengths[0];
      });
      const missing = used.filter((_, at) => values[at] === null).map(({ name }) => name);
      return reasonsFor(model, truths, names, new Set(missing));
    },
    describe: () => ruleBaseText(model),
    graph: () => ruleBaseGraph(model, used, names),
  });
  return { ...detector, ...model };
}

/** Loads what {@link fuzzyRulesDetector} saved. */
export const fuzzyRulesKind: ModelKind<FuzzyRulesDetector> = {
  kind: KIND,
  load: (model) => fuzzyRulesDetector(parseModel(KIND, ruleBaseSchema(), model)),
};
