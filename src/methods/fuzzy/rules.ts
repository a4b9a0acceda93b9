// Rule bases as plain data, and as sentences.
import type { Feature } from "../../data/encoding/features.js";
import { nameText, numberText } from "../../detector/expression/text.js";
import { type FuzzySet, rangeText } from "./sets.js";

/** A word for a range of numbers, such as `high`. */
export interface NumericTerm extends FuzzySet {
  readonly name: string;
}

/** A crisp term: true of one category. `null` is a missing value, of a number too. */
export interface CategoryTerm {
  readonly category: string | null;
}

/** What a condition can say of a feature. */
export type FuzzyTerm = NumericTerm | CategoryTerm;

/** A feature and the words for its values. A category is its own word, so only numbers have `terms`. */
export interface FuzzyVariable {
  readonly feature: Feature;
  readonly terms: readonly NumericTerm[];
}

/** `feature is term`, or `feature is not term`. It carries its term, so it means the same anywhere. */
export interface FuzzyCondition {
  readonly feature: string;
  readonly term: FuzzyTerm;
  readonly negated: boolean;
  /** What joins it to the condition before. `and` (the minimum) binds tighter than `or` (the maximum). */
  readonly connective: "and" | "or";
}

/** `if conditions then category`. Its strength for a record is its weight times its truth. */
export interface FuzzyRule {
  readonly conditions: readonly FuzzyCondition[];
  /** `"normal"`, or an attack class. */
  readonly category: string;
  readonly weight: number;
}

/** Rules that compete: the strongest decides. */
export interface FuzzyRuleBase {
  readonly variables: readonly FuzzyVariable[];
  readonly rules: readonly FuzzyRule[];
  /** The strength of `normal` where no rule gives it more. */
  readonly otherwise: number;
}

/** Conditions split at each `or`. A rule holds as far as its truest clause. */
export function clausesOf(conditions: readonly FuzzyCondition[]): FuzzyCondition[][] {
  const clauses: FuzzyCondition[][] = [];
  for (const condition of conditions) {
    if (clauses.length === 0 || condition.connective === "or") clauses.push([]);
    clauses[clauses.length - 1].push(condition);
  }
  return clauses;
}

function termText(term: FuzzyTerm): string {
  if ("category" in term) return term.category === null ? "missing" : nameText(term.category);
  // A term may be several words, as long as none of them could pass for part of the rule.
  const isPlain = (word: string) => nameText(word) === word && word !== "then" && word !== "is";
  return term.name.split(" ").every(isPlain) ? term.name : nameText(term.name);
}

/** A condition in words: `count is not high`. */
export function conditionText({ feature, term, negated }: FuzzyCondition): string {
  return `${nameText(feature)} is ${negated ? "not " : ""}${termText(term)}`;
}

/** A rule as a sentence: `if count is high and flag is S0 then dos`. */
export function fuzzyRuleText({ conditions, category }: FuzzyRule): string {
  const clauses = clausesOf(conditions).map((clause, _, all) => {
    const text = clause.map(conditionText).join(" and ");
    return all.length > 1 && clause.length > 1 ? `(${text})` : text;
  });
  return `if ${clauses.join(" or ")} then ${nameText(category)}`;
}

/** What each of a rule's numeric terms means: `count is high: above 20, fully from 80`. */
export function rangeLines({ conditions }: FuzzyRule): string[] {
  const lines = conditions.flatMap(({ feature, term }) =>
    "category" in term ? [] : `${nameText(feature)} is ${termText(term)}: ${rangeText(term)}`,
  );
  return [...new Set(lines)];
}

/** A rule base in words, with its rules numbered from 1. */
export function ruleBaseText({ rules, otherwise }: FuzzyRuleBase): string {
  return [
    "score = strongest attack rule - strongest normal rule, where strength = weight × truth",
    ...rules.flatMap((rule, index) => [
      `${index + 1}. ${fuzzyRuleText(rule)} (weight ${numberText(rule.weight)})`,
      ...rangeLines(rule).map((line) => `     ${line}`),
    ]),
    `otherwise normal (strength ${numberText(otherwise)})`,
  ].join("\n");
}
