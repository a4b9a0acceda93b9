// The shape of rules, for stored models and for rules that users write.

import * as z from "zod/mini";
import { featureSchema, MAX_MAGNITUDE, magnitudeSchema } from "../../data/encoding/features.js";
import { limits } from "../../internal/limits.js";
import { numberSchema } from "../../internal/schemas.js";
import type { FuzzyRuleBase } from "./rules.js";
import { cornersOf } from "./sets.js";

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
