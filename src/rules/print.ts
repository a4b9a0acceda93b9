// Rules as text. `parse.ts` reads all of it back.

import { numberSpellings } from "../data/table/cells.js";
import { sensorOf } from "../data/windows/definition.js";
import { escapeControls } from "../detector/expression/text.js";
import { looksLikeRange, parseRange } from "./addresses.js";
import type { Condition, Formula, Literal } from "./formula.js";
import type { Rule, RuleMeasures, RuleSet, UsualShare } from "./rule-set.js";

/** The words that stand for a name or a value only in quotes. */
export const reservedWords = /^(?:and|or|not|in|is|missing|when)$/i;

/** Such as `80-90`, which its author would take for a range. */
export const numberRange = /^\d+-\d+$/;

/** A name or a text value: bare if it is one plain word, and else quoted, with controls escaped. */
export function wordText(text: string): string {
  const isPlain = /^[\p{L}\p{N}_:][\p{L}\p{N}_.:/+-]*$/u.test(text);
  const misleads = [reservedWords, numberSpellings.decimal, numberRange].some((x) => x.test(text));
  return isPlain && !misleads && !looksLikeRange(text)
    ? text
    : escapeControls(JSON.stringify(text));
}

function literalText(literal: Literal): string {
  return typeof literal === "number" ? String(literal) : wordText(literal);
}

/** A condition as rule text, such as `bytes > 512` or `service in (dns, ntp)`. */
export function conditionText(condition: Condition): string {
  const start = `${wordText(condition.field)} ${condition.test}`;
  if (condition.test === "is") return `${start} missing`;
  if (condition.test !== "in") return `${start} ${literalText(condition.value)}`;
  const { value } = condition;
  const items = value.map((item) => (parseRange(item) ? item : literalText(item)));
  return `${start} ${value.length === 1 && parseRange(value[0]) ? items[0] : `(${items.join(", ")})`}`;
}

/** A formula as rule text. Its thresholds are exact. */
export function formulaText(formula: Formula): string {
  if (!("gate" in formula)) return conditionText(formula);
  const parts = formula.parts.map((part) =>
    "gate" in part && part.gate !== "not" ? `(${formulaText(part)})` : formulaText(part),
  );
  return formula.gate === "not" ? `not ${parts[0]}` : parts.join(` ${formula.gate} `);
}

/** Points with their sign: `+2.1`. */
export function pointsText(points: number): string {
  return `${points < 0 ? "" : "+"}${points.toFixed(1)}`;
}

/** A count with its noun: `1 attack`, `3 attacks`. */
export function countText(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** A rule's figures in words: `120 attacks (40 alone), 3 false alarms, in 5000 rows`. */
export function measuresText({ attacks, alone, falseAlarms, rows }: RuleMeasures): string {
  return [
    countText(attacks, "attack") + (alone === undefined ? "" : ` (${alone} alone)`),
    countText(falseAlarms, "false alarm"),
    ...(rows === undefined ? [] : [`in ${countText(rows, "row")}`]),
  ].join(", ");
}

function comment(text: string): string {
  return `# ${escapeControls(text)}`.trimEnd();
}

/** One rule as its statement, without comments. `className` is the card that it belongs to, if any. */
export function ruleText(rule: Rule, className = rule.category): string {
  const { action, id, points, score, pinned, text } = rule;
  const head = [
    action,
    wordText(id),
    points !== undefined && pointsText(points),
    className !== undefined && `as ${wordText(className)}`,
    score !== undefined && `score ${score}`,
    pinned && "pinned",
  ];
  return `${head.filter(Boolean).join(" ")}${action === "add" ? " " : "\n  "}when ${text}`;
}

function commentedText(rule: Rule, className: string | undefined, withChecks: boolean): string {
  const { note, measured, action } = rule;
  const notes = note === undefined ? [] : note.split("\n").map(comment);
  const statement = ruleText(rule, className);
  if (!measured) return [...notes, statement].join("\n");
  const figures = comment(measuresText(measured) + (withChecks ? ` [${measured.check}]` : ""));
  const lines = action === "add" ? [`${statement}  ${figures}`] : [figures, statement];
  return [...notes, ...lines].join("\n");
}

function usualText(usual: readonly UsualShare[]): string {
  const lines = new Map<string, string[]>();
  for (const { formula, share } of usual) {
    const field = "field" in formula ? formula.field : "";
    const entry = `${Math.round(100 * share)}% ${formulaText(formula)}`;
    lines.set(field, [...(lines.get(field) ?? []), entry]);
  }
  return Array.from(lines.values(), (entries) => `# usual: ${entries.join(", ")}`).join("\n");
}

/**
 * A set as text. With `isWhole`, it also has what only a parser needs: the digests beside the
 * figures, and the fields' usual values.
 */
export function ruleSetText(set: RuleSet, isWhole: boolean): string {
  const { rules, base, classes = [], threshold = 0, windows, usual = [] } = set;
  const print = (rule: Rule, className?: string) => commentedText(rule, className, isWhole);
  const cardText = (start: number, lines: readonly Rule[], className?: string) => {
    const naming = className === undefined ? "" : ` as ${wordText(className)}`;
    const statements = lines.map((rule) => print(rule, className));
    return [`base ${pointsText(start)}${naming}`, ...statements].join("\n");
  };
  const added = rules.filter(({ action }) => action === "add");
  return [
    windows && `windows ${sensorOf(windows) ?? escapeControls(JSON.stringify(windows))}`,
    threshold !== 0 && `threshold ${threshold}`,
    base !== undefined && cardText(base, added),
    ...classes.map((card) => cardText(card.base, card.rules, card.name)),
    ...rules.filter(({ action }) => action !== "add").map((rule) => print(rule)),
    isWhole && usualText(usual),
  ]
    .filter(Boolean)
    .join("\n\n");
}
