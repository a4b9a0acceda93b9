import { NORMAL_CLASS } from "../../data/dataset/labels.js";
import { categoricalFeature, type Feature, presenceFeature } from "../../data/encoding/features.js";
import { BLOCK_ROWS, type BlockFunction, defineDetector } from "../../detector/define.js";
import type { Detector, Reason } from "../../detector/detector.js";
import { numberText } from "../../detector/expression/text.js";
import { type ModelKind, parseModel } from "../../detector/loader.js";
import { ruleBaseGraph } from "./graph.js";
import { type FuzzyRuleBase, fuzzyRuleText, rangeLines, ruleBaseText } from "./rules.js";
import { ruleBaseSchema } from "./schema.js";
import { type BoundRule, bindCondition, bindRule, ruleTruth, strengthRaiser } from "./truth.js";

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

/** The score and the attack class of blocks of rows. Among attack classes, the first wins a tie. */
function inference(
  { rules, otherwise }: FuzzyRuleBase,
  bound: readonly BoundRule[],
  names: readonly string[],
): { score: BlockFunction; index: BlockFunction } {
  const raise = strengthRaiser(BLOCK_ROWS);
  const normal = new Float64Array(BLOCK_ROWS);
  const attack = new Float64Array(BLOCK_ROWS);
  const rival = new Float64Array(BLOCK_ROWS);
  const sides = rules.map(({ category }) => (category === NORMAL_CLASS ? normal : attack));
  const rulesByName = names.map((name) =>
    rules.flatMap(({ category }, rule) => (category === name ? rule : [])),
  );
  return {
    score: {
      block(columns, count, result) {
        normal.fill(otherwise, 0, count);
        attack.fill(0, 0, count);
        for (let rule = 0; rule < rules.length; rule++) {
          raise(bound[rule], rules[rule].weight, columns, count, sides[rule]);
        }
        for (let row = 0; row < count; row++) result[row] = attack[row] - normal[row];
      },
    },
    index: {
      block(columns, count, result) {
        attack.fill(0, 0, count);
        rival.fill(0, 0, count);
        result.fill(-1, 0, count);
        for (let name = 0; name < names.length; name++) {
          for (const rule of rulesByName[name]) {
            raise(bound[rule], rules[rule].weight, columns, count, rival);
          }
          for (let row = 0; row < count; row++) {
            if (rival[row] > attack[row]) result[row] = name;
            attack[row] = rival[row];
          }
        }
      },
    },
  };
}

/** The strongest rule of each side, the one that decided first. Their points add up to the score. */
function reasonsFor(
  { rules, otherwise }: FuzzyRuleBase,
  truths: readonly number[],
  names: readonly string[],
): Reason[] {
  const fired = rules
    .map((rule, index) => ({ rule, index, strength: rule.weight * truths[index] }))
    .filter(({ strength }) => strength > 0)
    .sort(
      (a, b) =>
        b.strength - a.strength || names.indexOf(a.rule.category) - names.indexOf(b.rule.category),
    )
    .map(({ rule, index, strength }) => {
      const details = [`truth ${numberText(truths[index], 3)}`, ...rangeLines(rule)].join("; ");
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
  const bound = rules.map(({ conditions }) => bindRule(conditions, used));
  const names = [...new Set(rules.map(({ category }) => category))].filter(
    (name) => name !== NORMAL_CLASS,
  );
  const { score, index } = inference(model, bound, names);
  const detector = defineDetector({
    kind: KIND,
    model,
    features: used,
    score,
    category: { names, index },
    reasons: (row) =>
      reasonsFor(
        model,
        bound.map((rule) => ruleTruth(rule, row)),
        names,
      ),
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
