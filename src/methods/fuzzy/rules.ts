// A rule base as plain data, as sentences, and as a schema.

import * as z from "zod/mini";
import {
  type Feature,
  featureSchema,
  MAX_MAGNITUDE,
  magnitudeSchema,
} from "../../data/encoding/features.js";
import { nameText, numberText } from "../../detector/expression/text.js";
import { limits } from "../../internal/limits.js";
import { numberSchema } from "../../internal/schemas.js";
import { cornersOf, type FuzzySet, rangeText } from "./sets.js";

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
export function fuzzyConditionText({ feature, term, negated }: FuzzyCondition): string {
  return `${nameText(feature)} is ${negated ? "not " : ""}${termText(term)}`;
}

/** A rule as a sentence: `if count is high and flag is S0 then dos`. */
export function fuzzyRuleText({ conditions, category }: FuzzyRule): string {
  const clauses = clausesOf(conditions).map((clause, _, all) => {
    const text = clause.map(fuzzyConditionText).join(" and ");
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

function numericTermSchema() {
  const corner = magnitudeSchema();
  const edge = z.optional(z.tuple([corner, corner]));
  return z.strictObject({ name: z.string(), rise: edge, fall: edge }).check(
    z.refine((term) => {
      const [a, b, c, d] = cornersOf(term);
      return a <= b && b <= c && c <= d;
    }, "a term's corners must not decrease from rise to fall"),
  );
}

/** The schema of a term that carries its own meaning. */
export function termSchema() {
  return z.union([numericTermSchema(), z.strictObject({ category: z.nullable(z.string()) })]);
}

/** The schema of a rule's weight. */
export function weightSchema() {
  return z.number().check(z.gt(0), z.lte(MAX_MAGNITUDE));
}

/** The schema of a rule's conditions, given that of one. */
export function conditionsSchema<Condition extends z.ZodMiniType>(condition: Condition) {
  return z.array(condition).check(z.minLength(1), z.maxLength(limits.ruleConditions));
}

/** The schema of a stored rule base. Binding its conditions checks them against its features. */
export function ruleBaseSchema(): z.ZodMiniType<FuzzyRuleBase> {
  const condition = z.strictObject({
    feature: z.string(),
    term: termSchema(),
    negated: z.boolean(),
    connective: z.enum(["and", "or"]),
  });
  const rule = z.strictObject({
    conditions: conditionsSchema(condition),
    category: z.string(),
    weight: weightSchema(),
  });
  const variable = z.strictObject({
    feature: featureSchema(),
    terms: z.array(numericTermSchema()),
  });
  return z.strictObject({
    variables: z.array(variable).check(z.maxLength(2 * limits.columns)),
    rules: z.array(rule).check(z.maxLength(limits.fuzzyRules)),
    otherwise: numberSchema(0, MAX_MAGNITUDE),
  });
}
