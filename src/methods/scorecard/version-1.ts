// Cards and checkpoints of format 1 tested encoded features by index. This rewrites them on raw fields.
import * as z from "zod/mini";
import { type Feature, featuresSchema, type NumericFeature } from "../../data/encoding/features.js";
import type { Table } from "../../data/table/table.js";
import { parseModel } from "../../detector/loader.js";
import type { FieldBins } from "../../fitting/field-bins.js";
import { InputError } from "../../internal/errors.js";
import { integerSchema, numberSchema } from "../../internal/schemas.js";
import { checkMaker } from "../../rules/checks.js";
import { cellTest, literalNumber } from "../../rules/conditions.js";
import { type Condition, type Formula, join, negate } from "../../rules/formula.js";
import { formulaText } from "../../rules/print.js";
import { mapRules, type Rule, type RuleSet } from "../../rules/rule-set.js";
import type { Stage } from "./boosting.js";

type IndexedFormula =
  | { readonly feature: number; readonly test: ">" | "<=" | "=" | "!="; readonly value: number }
  | { readonly gate: "and" | "or"; readonly parts: readonly IndexedFormula[] };

interface IndexedRule {
  readonly formula: IndexedFormula;
  readonly points: number;
  readonly support: number;
  readonly precision: number;
}

/** A scorecard as format version 1 stores it. */
export interface IndexedCard extends RuleSet<IndexedRule> {
  readonly features: readonly Feature[];
}

function cardSchema(): z.ZodMiniType<IndexedCard> {
  const test = z.enum([">", "<=", "=", "!="]);
  const formula: z.ZodMiniType<IndexedFormula> = z.union([
    z.strictObject({ feature: integerSchema(0), test, value: z.number() }),
    z.strictObject({
      gate: z.enum(["and", "or"]),
      parts: z.array(z.lazy(() => formula)).check(z.minLength(2)),
    }),
  ]);
  const figures = { support: integerSchema(0), precision: numberSchema(0, 1) };
  const rules = z.array(z.strictObject({ formula, points: z.number(), ...figures }));
  const card = { base: z.number(), rules };
  const classes = z.array(z.strictObject({ name: z.string(), ...card }));
  return z.strictObject({ features: featuresSchema(), ...card, classes });
}

/** A value was held to `low`..`high`, and a missing one read as `fill`. */
function thresholdFormula(feature: NumericFeature, test: ">" | "<=", value: number): Formula {
  const { name: field, fill, low, high } = feature;
  const missing: Formula = { field, test: "is", value: "missing" };
  const passes = (encoded: number) => encoded > value === (test === ">");
  if (passes(low) !== passes(high)) {
    return join("or", [{ field, test, value }, ...(passes(fill) ? [missing] : [])]);
  }
  // Every value that is present gets the same answer.
  if (passes(low) !== passes(fill)) return passes(fill) ? missing : negate(missing);
  return join(passes(fill) ? "or" : "and", [missing, negate(missing)]);
}

/** A category matched its own spelling alone, so the others that a condition would match are ruled out. */
function categoryFormula(field: string, categories: readonly (string | null)[], at: number) {
  const category = categories[at];
  const isNumber = category !== null && String(literalNumber(category)) === category;
  const condition: Condition =
    category === null
      ? { field, test: "is", value: "missing" }
      : { field, test: "=", value: isNumber ? Number(category) : category };
  const matches = cellTest(condition);
  const others = categories.filter(
    (other): other is string =>
      other !== null && other !== category && literalNumber(other) === undefined && matches(other),
  );
  return join("and", [condition, ...others.map((value) => negate({ field, test: "=", value }))]);
}

function rawFormula(formula: IndexedFormula, features: readonly Feature[]): Formula {
  if ("gate" in formula) {
    const parts = formula.parts.map((part) => rawFormula(part, features));
    return join(formula.gate, parts);
  }
  const { test, value } = formula;
  const feature: Feature | undefined = features[formula.feature];
  const isThreshold = test === ">" || test === "<=";
  if (feature?.kind === "numeric" && isThreshold) return thresholdFormula(feature, test, value);
  if (!feature || feature.kind === "numeric" || isThreshold || !(value in feature.categories)) {
    throw new InputError("The scorecard model is damaged: a condition does not fit its feature");
  }
  const isPresence = feature.kind === "presence";
  const equal = categoryFormula(feature.name, feature.categories, isPresence ? 1 : value);
  return (test === "!=") === (isPresence && value === 0) ? equal : negate(equal);
}

/** A version 1 card as a rule set with the same scores. Its fills are written out as conditions. */
export function migrateCard(stored: unknown): RuleSet {
  const { features, ...card } = parseModel("scorecard", cardSchema(), stored);
  const checkOf = checkMaker({ rules: [] });
  let count = 0;
  return mapRules(card, ({ points, support, precision, ...old }, owner): Rule => {
    const formula = rawFormula(old.formula, features);
    const rule = { id: `r${++count}`, action: "add", formula, text: formulaText(formula) } as const;
    const attacks = Math.round(support * (points > 0 ? precision : 1 - precision));
    const measured = { attacks, falseAlarms: support - attacks, check: checkOf(rule, owner?.name) };
    return { ...rule, points, measured };
  });
}

/**
 * A stage of a version 1 checkpoint. Its conditions held bins, of which it kept no record, so each is
 * read as today's bin of that number. That is exact for a few distinct values, and otherwise near.
 */
export function migrateStage(stage: Stage, table: Table, fields: readonly FieldBins[]): Stage {
  // A numeric column with gaps was followed by a feature that said where they are.
  const features = table.columns.flatMap((column, index) => {
    const hasGaps = column.kind === "numeric" && column.values.some(Number.isNaN);
    return hasGaps ? [fields[index], { ...fields[index], values: [] }] : fields[index];
  });
  function migrated(condition: unknown): Formula | null {
    if (condition === null) return null;
    const { feature, test, value } = condition as Exclude<IndexedFormula, { gate: string }>;
    const { field, values } = features[feature];
    if (values.length > 0)
      return { field, test, value: values[Math.min(value, values.length - 1)] };
    const missing: Formula = { field, test: "is", value: "missing" };
    return (test === "=") === (value === 1) ? missing : negate(missing);
  }
  const terms = stage.terms.map(({ genotype, ...term }) => ({
    ...term,
    genotype: genotype && { ...genotype, conditions: genotype.conditions.map(migrated) },
  }));
  return { ...stage, terms };
}
