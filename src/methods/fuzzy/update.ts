// Changes to a rule base that leave its other rules, and its threshold, as they are.

import * as z from "zod/mini";
import { labelKey, NORMAL_CLASS } from "../../data/dataset/labels.js";
import { withThreshold } from "../../detector/assemble.js";
import type { Detector } from "../../detector/detector.js";
import { InputError, showValue, showValues } from "../../internal/errors.js";
import { limits } from "../../internal/limits.js";
import { toDigits } from "../../internal/rounding.js";
import { parseWith } from "../../internal/schemas.js";
import { type FuzzyRulesDetector, fuzzyRulesDetector, fuzzyRulesKind } from "./detector.js";
import { MARGIN } from "./loss.js";
import {
  conditionsSchema,
  type FuzzyRule,
  type FuzzyTerm,
  type FuzzyVariable,
  termSchema,
  weightSchema,
} from "./rules.js";

/** A condition as a person writes it. */
export interface WrittenCondition {
  readonly feature: string;
  /** The name of one of the feature's terms or categories, `"missing"`, or a term of your own. */
  readonly term: string | FuzzyTerm;
  /** Default false. */
  readonly negated?: boolean;
  /** Default `"and"`. */
  readonly connective?: "and" | "or";
}

/** A rule as a person writes it. Another detector's rules will do too. */
export interface WrittenRule {
  readonly conditions: readonly WrittenCondition[];
  /** `"normal"`, or an attack class, which may be a new one. */
  readonly category: string;
  /** Default: enough to beat every earlier rule wherever this one is fully true. */
  readonly weight?: number;
}

/** A detector as one of fuzzy rules, which is more than `loadDetector`'s type can promise. */
export function asFuzzyRules(detector: Detector): FuzzyRulesDetector {
  if (detector?.kind === fuzzyRulesKind.kind) return detector as FuzzyRulesDetector;
  const found = detector?.kind ? `a ${detector.kind} detector` : showValue(detector);
  throw new InputError(`Expected a detector of fuzzy rules, but found ${found}`);
}

/** The weight at which a rule that is fully true clearly decides, whatever else holds. */
export function decisiveWeight({ rules, otherwise, threshold }: FuzzyRulesDetector): number {
  const strongest = rules.reduce((most, { weight }) => Math.max(most, weight), otherwise);
  return toDigits(Math.max(1, strongest + Math.abs(threshold) + MARGIN), 6);
}

function findTerm(
  variables: readonly FuzzyVariable[],
  { feature: name, term }: WrittenCondition,
  place: string,
): FuzzyTerm {
  const variable = variables.find(({ feature }) => feature.name === name);
  if (!variable) {
    const known = showValues([...new Set(variables.map(({ feature }) => feature.name))], 50);
    throw new InputError(`${place}: there is no feature ${showValue(name)}, only ${known}`);
  }
  if (typeof term !== "string") return term;
  const { feature, terms } = variable;
  const categories = feature.kind === "categorical" ? feature.categories : [];
  if (categories.includes(term)) return { category: term };
  const named = terms.find((candidate) => candidate.name === term);
  if (named) return named;
  if (term === "missing") return { category: null };
  const known = showValues([...terms.map((candidate) => candidate.name), ...categories], 20);
  const own = terms.length > 0 ? "{ name, rise, fall }" : "{ category }";
  throw new InputError(
    `${place}: ${showValue(name)} has no term ${showValue(term)}, only ${known}. A new term is written ${own}`,
  );
}

function writtenRulesSchema() {
  const condition = z.strictObject({
    feature: z.string(),
    term: z.union(
      [z.string(), termSchema()],
      "expected a name, { name, rise, fall } or { category }",
    ),
    negated: z._default(z.boolean(), false),
    connective: z._default(z.enum(["and", "or"]), "and"),
  });
  return z.array(
    z.strictObject({
      conditions: conditionsSchema(condition),
      category: z.string().check(z.minLength(1)),
      weight: z.optional(weightSchema()),
    }),
  );
}

/**
 * A detector with more rules. To evolve rules for a new attack, see `base` in `trainFuzzyRules`.
 *
 * @example
 * addFuzzyRules(detector, [
 *   { conditions: [{ feature: "count", term: "high" }, { feature: "flag", term: "S0" }], category: "dos" },
 * ]);
 */
export function addFuzzyRules(
  detector: Detector,
  rules: readonly WrittenRule[],
): FuzzyRulesDetector {
  const base = asFuzzyRules(detector);
  const written = parseWith(writtenRulesSchema(), rules, "addFuzzyRules");
  if (base.rules.length + written.length > limits.fuzzyRules) {
    throw new InputError(`A rule base may have at most ${limits.fuzzyRules} rules`);
  }
  const classNames = [NORMAL_CLASS, ...base.rules.map(({ category }) => category)];
  const added = written.map(
    ({ conditions, category, weight = decisiveWeight(base) }, index): FuzzyRule => ({
      conditions: conditions.map((condition) => ({
        ...condition,
        term: findTerm(base.variables, condition, `New rule ${index + 1}`),
      })),
      category: classNames.find((name) => labelKey(name) === labelKey(category)) ?? category,
      weight,
    }),
  );
  return withRules(base, [...base.rules, ...added]);
}

/**
 * A detector without the rules that pass a test. `index` counts from 0, and `describe` from 1.
 *
 * @example
 * removeFuzzyRules(detector, ({ category }) => category === "probe");
 */
export function removeFuzzyRules(
  detector: Detector,
  isRemoved: (rule: FuzzyRule, index: number) => boolean,
): FuzzyRulesDetector {
  const base = asFuzzyRules(detector);
  if (typeof isRemoved !== "function") {
    throw new InputError(
      `removeFuzzyRules needs a test of a rule, but got ${showValue(isRemoved)}`,
    );
  }
  return withRules(
    base,
    base.rules.filter((rule, index) => !isRemoved(rule, index)),
  );
}

function withRules(base: FuzzyRulesDetector, rules: readonly FuzzyRule[]): FuzzyRulesDetector {
  return withThreshold(fuzzyRulesDetector({ ...base, rules }), base.threshold);
}
