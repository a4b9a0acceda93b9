import * as z from "zod/mini";
import { type Feature, featuresSchema } from "../../data/encoding/features.js";
import { limits } from "../../internal/limits.js";
import { integerSchema, numberSchema } from "../../internal/schemas.js";
import { type Condition, conditionsOf, type Formula, isThreshold } from "./formula.js";

/** A rule as a model stores it. */
export interface WeightedFormula {
  readonly formula: Formula;
  /** What it adds where it holds, to one decimal place. */
  readonly points: number;
  /** How many training rows it holds on. */
  readonly support: number;
  /** The share of those that are what its points speak for: attacks if above 0, else normal. */
  readonly precision: number;
}

/** A sum of points: the base, and those of each rule that holds. */
export interface Card {
  readonly base: number;
  /** The most important first. */
  readonly rules: readonly WeightedFormula[];
}

/** A scorecard as plain data. Its own card gives the score. */
export interface ScorecardModel extends Card {
  readonly features: readonly Feature[];
  /** An attack is of the class whose card gives most points, the first among equals. May be empty. */
  readonly classes: readonly (Card & { readonly name: string })[];
}

/** Points in whole tenths. Sums of these are exact, so a score is what a reader adds up. */
export function tenthsOf(points: number): number {
  return Math.round(10 * points) + 0;
}

/** The conditions of all a model's cards. */
export function allConditions(model: ScorecardModel): Condition[] {
  const rules = [model, ...model.classes].flatMap((card) => card.rules);
  return rules.flatMap(({ formula }) => conditionsOf(formula));
}

function conditionsFit(model: ScorecardModel): boolean {
  return allConditions(model).every((condition) => {
    const feature = model.features[condition.feature];
    if (!feature) return false;
    if (feature.kind === "numeric") return isThreshold(condition);
    return !isThreshold(condition) && feature.categories[condition.value] !== undefined;
  });
}

/** The schema of a stored {@link ScorecardModel}. */
export function scorecardSchema(): z.ZodMiniType<ScorecardModel> {
  const condition = z.strictObject({
    feature: integerSchema(0),
    test: z.enum([">", "<=", "=", "!="]),
    value: z.number(),
  });
  const junction = z.strictObject({
    gate: z.enum(["and", "or"]),
    parts: z.array(z.lazy(() => formula)).check(z.minLength(2)),
  });
  const formula: z.ZodMiniType<Formula> = z.union([condition, junction]);
  const points = numberSchema(-1e6, 1e6).check(
    z.refine((value) => tenthsOf(value) / 10 === value, "expected one decimal place at most"),
  );
  const rule = z.strictObject({
    formula,
    points,
    support: integerSchema(0),
    precision: numberSchema(0, 1),
  });
  const card = { base: points, rules: z.array(rule).check(z.maxLength(limits.scorecardRules)) };
  const classes = z
    .array(z.strictObject({ name: z.string(), ...card }))
    .check(z.maxLength(limits.classes));
  return z
    .strictObject({ features: featuresSchema(), ...card, classes })
    .check(z.refine(conditionsFit, "a condition does not fit its feature"));
}
