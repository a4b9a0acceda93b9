// Signature sets and scorecards as plain data, and the check of one that a user or a file gives.
import * as z from "zod/mini";
import { parseTime } from "../data/table/times.js";
import type { WindowDefinition } from "../data/windows/definition.js";
import { InputError, showValue } from "../internal/errors.js";
import { limits } from "../internal/limits.js";
import {
  integerSchema,
  listSchema,
  numberSchema,
  parseWith,
  positiveShareSchema,
} from "../internal/schemas.js";
import { type Condition, type Formula, formulaSize } from "./formula.js";

/** How a rule fared on labelled rows. */
export interface RuleMeasures {
  /** The attacks that it holds on. For a rule of a scorecard's class: those of that class. */
  readonly attacks: number;
  /** The normal rows that it holds on. For a rule of a class: the attacks of other classes. */
  readonly falseAlarms: number;
  /** The attacks that no other `alert` rule catches. It is dropped when any of them changes. */
  readonly alone?: number;
  /** How many rows it was measured on. */
  readonly rows?: number;
  /** Digests of the rule and of its set, by which figures are dropped once they are out of date. */
  readonly check: string;
}

/** One rule, as a user or a trainer writes it. It needs only `id` and one of `formula` and `text`. */
export interface RuleDraft {
  /** Its name, which no other rule of the set has. */
  readonly id: string;
  /** `alert` raises an alarm, `allow` silences any, `add` adds `points`. Default `add` if it has points, else `alert`. */
  readonly action?: "alert" | "allow" | "add";
  readonly formula?: Formula;
  /** The formula as text, such as `proto = tcp and bytes > 500`. */
  readonly text?: string;
  /** The class that an `alert` rule names. */
  readonly category?: string;
  /** An `alert` rule's reliability, above 0 and up to 1. A rule without one scores 1. */
  readonly score?: number;
  /** What a scorecard's rule adds, to one decimal place. */
  readonly points?: number;
  /** Whether `reviseSignatures` must leave it as it is. */
  readonly pinned?: boolean;
  /** Its author's comments. */
  readonly note?: string;
  readonly measured?: RuleMeasures;
}

/** A rule of a detector. */
export interface Rule extends RuleDraft {
  readonly action: "alert" | "allow" | "add";
  readonly formula: Formula;
  readonly text: string;
}

/** The card by which a scorecard names one class: an attack is of the class with most points. */
export interface ClassCard<Item = Rule> {
  readonly name: string;
  readonly base: number;
  readonly rules: readonly Item[];
}

/** The share of the quiet training rows that passed a test of one field. Drift is measured against it. */
export interface UsualShare {
  readonly formula: Condition;
  readonly share: number;
}

/** A whole model of rules: a signature set or, if it has a `base` or points, a scorecard. */
export interface RuleSet<Item = Rule> {
  readonly rules: readonly Item[];
  /** The points that a scorecard starts from. */
  readonly base?: number;
  readonly classes?: readonly ClassCard<Item>[];
  /** Default 0. */
  readonly threshold?: number;
  /** The windows whose features the rules test. */
  readonly windows?: WindowDefinition;
  readonly usual?: readonly UsualShare[];
}

/** A set's rules, those of its classes included. */
export function allRules<Item>({ rules, classes = [] }: RuleSet<Item>): Item[] {
  return [...rules, ...classes.flatMap((card) => card.rules)];
}

/** The same set with each rule replaced. `card` is the class that the rule belongs to, if any. */
export function mapRules<Old, New>(
  set: RuleSet<Old>,
  change: (rule: Old, card?: ClassCard<Old>) => New,
): RuleSet<New> {
  return {
    ...set,
    rules: set.rules.map((rule) => change(rule)),
    classes: set.classes?.map((card) => ({
      ...card,
      rules: card.rules.map((rule) => change(rule, card)),
    })),
  };
}

/** Points in whole tenths. Sums of these are exact, so a score is what a reader adds up. */
export function tenthsOf(points: number): number {
  return Math.round(10 * points) + 0;
}

/** Whether a number can be a scorecard's points. */
export function isPoints(value: number): boolean {
  return Math.abs(value) <= 1e6 && tenthsOf(value) / 10 === value;
}

/** Whether a value can stand after `<` or `>`. */
export function isThreshold(value: unknown): boolean {
  return typeof value === "string" ? parseTime(value) !== undefined : Number.isFinite(value);
}

function isShallow(formula: unknown, levels: number): boolean {
  const { parts } = Object(formula);
  return (
    !Array.isArray(parts) || (levels > 0 && parts.every((part) => isShallow(part, levels - 1)))
  );
}

function conditionSchema(): z.ZodMiniType<Condition> {
  const field = z.string();
  const literal = z.custom<number | string>(
    (value) => Number.isFinite(value) || (typeof value === "string" && value !== ""),
    "expected a finite number, or a text that is not empty",
  );
  const threshold = z.custom<number | string>(isThreshold, "expected a number or an ISO 8601 time");
  return z.discriminatedUnion("test", [
    z.strictObject({ field, test: z.enum(["<", "<=", ">", ">="]), value: threshold }),
    z.strictObject({ field, test: z.enum(["=", "!="]), value: literal }),
    z.strictObject({ field, test: z.literal("in"), value: z.array(literal).check(z.minLength(1)) }),
    z.strictObject({ field, test: z.literal("is"), value: z.literal("missing") }),
  ]);
}

function formulaSchema(): z.ZodMiniType<Formula> {
  const parts = z.array(z.lazy(() => formula));
  const junction = z.discriminatedUnion("gate", [
    z.strictObject({ gate: z.enum(["and", "or"]), parts: parts.check(z.minLength(1)) }),
    z.strictObject({ gate: z.literal("not"), parts: parts.check(z.length(1)) }),
  ]);
  const formula: z.ZodMiniType<Formula> = z.union([conditionSchema(), junction]);
  const shallow = z.custom(
    (value) => isShallow(value, limits.formulaDepth),
    `a formula may be nested at most ${limits.formulaDepth} deep`,
  );
  return z.pipe(shallow, formula);
}

function ruleSetSchema() {
  const [formula, count] = [formulaSchema(), integerSchema(0)];
  const points = z.number().check(z.refine(isPoints, "expected one decimal place at most"));
  const measured = z.strictObject({
    attacks: count,
    falseAlarms: count,
    alone: z.optional(count),
    rows: z.optional(count),
    check: z.string(),
  });
  const details = {
    action: z.enum(["alert", "allow", "add"]),
    formula,
    text: z.string(),
    category: z.string(),
    score: positiveShareSchema(),
    points,
    pinned: z.boolean(),
    note: z.string(),
    measured,
    // A scorecard's rules have these two, so they may come back. They follow from `measured`.
    support: z.unknown(),
    precision: z.unknown(),
  };
  const rule = z.extend(z.partial(z.strictObject(details)), { id: z.string() });
  const rules = listSchema(rule, limits.rules);
  const card = z.strictObject({ name: z.string(), base: points, rules });
  return z.strictObject({
    rules,
    base: z.optional(points),
    classes: z.optional(listSchema(card, limits.classes)),
    threshold: z.optional(z.number()),
    windows: z.optional(z.custom<WindowDefinition>()),
    usual: z.optional(
      z.array(z.strictObject({ formula: conditionSchema(), share: numberSchema(0, 1) })),
    ),
  });
}

/** Checks the form of a rule set. The error starts with `subject`. */
export function parseRuleSet(set: unknown, subject: string): RuleSet<RuleDraft> {
  const parsed = parseWith(ruleSetSchema(), set, subject);
  return mapRules(parsed, ({ support: _, precision: __, ...rule }) => rule);
}

/** What is wrong with a rule's clauses, or with its place among the other rules. */
export function ruleFault(rule: Omit<Rule, "text">, isCard: boolean): string | undefined {
  const { action, category, score, points, formula } = rule;
  if (!isShallow(formula, limits.formulaDepth)) return `is nested over ${limits.formulaDepth} deep`;
  if (action === "alert" && isCard) return "is an alert rule, which cannot stand beside points";
  if (action === "add" && points === undefined) return "needs points";
  if (action !== "add" && points !== undefined) return `is an ${action} rule, which has no points`;
  if (action !== "alert" && (category !== undefined || score !== undefined)) {
    return `is an ${action} rule, which has no class or score`;
  }
  return undefined;
}

/** Throws unless a set's rules go together and are within the limits. */
export function checkRules(set: RuleSet, subject: string): void {
  const ids = new Set<string>();
  let size = 0;
  mapRules(set, (rule, card) => {
    const fault = ids.has(rule.id)
      ? "stands twice"
      : card && rule.action !== "add"
        ? "is in a class, and so needs points"
        : ruleFault(rule, set.base !== undefined);
    if (fault) throw new InputError(`${subject}: the rule ${showValue(rule.id)} ${fault}`);
    ids.add(rule.id);
    size += formulaSize(rule.formula);
  });
  if (ids.size > limits.rules || size > limits.conditions) {
    throw new InputError(
      `${subject}: a set may have at most ${limits.rules} rules and ${limits.conditions} conditions`,
    );
  }
}
