// Rules as text. `parse.ts` reads all of it back.

import { decimalPattern, gapWords } from "../data/table/cells.js";
import { sensorOf } from "../data/windows/definition.js";
import { escapeControls } from "../detector/expression/text.js";
import { parseRange } from "./addresses.js";
import { type Condition, type Formula, type Literal, looksLikeRange } from "./formula.js";
import type { Rule, RuleMeasures, RuleSet, UsualShare } from "./rule-set.js";

/** The words that stand for a name or a value only in quotes. */
export const reservedWords = /^(?:and|or|not|in|is|missing|when)$/i;

/** Such as `80-90`, which its author would take for a range. */
export const numberRange = /^\d+-\d+$/;

/** Such as `10.0.0.777`, `10.0.0.1:80` or `10.0.0.1-9`, which no address equals. */
export function isFaultyAddress(text: string): boolean {
  const isByte = (part: string) => String(Number(part) & 255) === part;
  const parts = text.split(".");
  return /^\d+(?:\.\d+){3}[\d.:-]*$/.test(text) && !(parts.length === 4 && parts.every(isByte));
}

/** Such as `null`, which its author would take for any missing value. */
export function isGapWord(text: string): boolean {
  return gapWords.includes(text.toLowerCase());
}

/** A name or a text value: bare if it is one plain word, and else quoted, with controls escaped. */
export function wordText(text: string): string {
  const isPlain = /^[\p{L}\p{N}_:][\p{L}\p{N}_.:/+-]*$/u.test(text);
  const misleads = [reservedWords, decimalPattern, numberRange].some((x) => x.test(text));
  return isPlain && !misleads && !looksLikeRange(text)
    ? text
    : escapeControls(JSON.stringify(text));
}

function literalText(literal: Literal): string {
  if (typeof literal === "number") return String(literal);
  return isGapWord(literal) || isFaultyAddress(literal) ? `"${literal}"` : wordText(literal);
}

/** Any condition but `in`. It stands apart so that a model loader needs no parser of addresses. */
export function comparisonText({ field, test, value }: Exclude<Condition, { test: "in" }>): string {
  return `${wordText(field)} ${test} ${test === "is" ? value : literalText(value)}`;
}

/** A condition as rule text, such as `bytes > 512` or `service in (dns, ntp)`. */
export function conditionText(condition: Condition): string {
  if (condition.test !== "in") return comparisonText(condition);
  const start = `${wordText(condition.field)} in`;
  const { value } = condition;
  const items = value.map((item) => (parseRange(item) ? item : literalText(item)));
  return `${start} ${value.length === 1 && parseRange(value[0]) ? items[0] : `(${items.join(", ")})`}`;
}

/** A formula as a part of another: in brackets if it has `and` or `or`. */
export function partText(part: Formula): string {
  return "gate" in part && part.gate !== "not" ? `(${formulaText(part)})` : formulaText(part);
}

/** A formula as rule text. Its thresholds are exact. */
export function formulaText(formula: Formula): string {
  if (!("gate" in formula)) return conditionText(formula);
  const parts = formula.parts.map(partText);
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
export function measuresText(measured: RuleMeasures, others = "false alarm"): string {
  const { attacks, alone, falseAlarms, rows } = measured;
  return [
    countText(attacks, "attack") + (alone === undefined ? "" : ` (${alone} alone)`),
    countText(falseAlarms, others),
    ...(rows === undefined ? [] : [`in ${countText(rows, "row")}`]),
  ].join(", ");
}

function comment(text: string): string {
  return `# ${escapeControls(text)}`.trimEnd();
}

/** A rule's statement up to `when`. `className` is the card that it belongs to, if any. */
export function ruleHead(rule: Rule, className = rule.category): string {
  const { action, id, points, score, pinned } = rule;
  const words = [
    action,
    wordText(id),
    points !== undefined && pointsText(points),
    className !== undefined && `as ${wordText(className)}`,
    score !== undefined && `score ${score}`,
    pinned && "pinned",
  ];
  return words.filter(Boolean).join(" ");
}

function ruleText(rule: Rule, className: string | undefined, withCheck: boolean): string {
  const { note, measured, action, text } = rule;
  const others = action === "alert" ? "false alarm" : className ? "other attack" : "normal row";
  const check = withCheck ? ` [${measured?.check}]` : "";
  const figures = measured ? [comment(measuresText(measured, others) + check)] : [];
  const head = ruleHead(rule, className);
  const lines =
    action === "add"
      ? [[`${head} when ${text}`, ...figures].join("  ")]
      : [...figures, head, `  when ${text}`];
  return [...(note?.split("\n").map(comment) ?? []), ...lines].join("\n");
}

function baseText(base: number, className?: string): string {
  return `base ${pointsText(base)}${className === undefined ? "" : ` as ${wordText(className)}`}`;
}

/** The statements of a set that are not rules. */
export function settingLines({ windows, threshold = 0, base, classes = [] }: RuleSet): string[] {
  return [
    ...(windows ? [`windows ${sensorOf(windows) ?? escapeControls(JSON.stringify(windows))}`] : []),
    ...(threshold === 0 ? [] : [`threshold ${threshold}`]),
    ...(base === undefined ? [] : [baseText(base)]),
    ...classes.map((card) => baseText(card.base, card.name)),
  ];
}

function usualText(usual: readonly UsualShare[]): string {
  const lines = new Map<string, string[]>();
  for (const { formula, share } of usual) {
    const { field } = formula;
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
  const { rules, base, classes = [], usual = [] } = set;
  const print = (rule: Rule, className?: string) => ruleText(rule, className, isWhole);
  const cardText = (start: number, lines: readonly Rule[], className?: string) =>
    [baseText(start, className), ...lines.map((rule) => print(rule, className))].join("\n");
  const added = rules.filter(({ action }) => action === "add");
  const paragraphs = [
    ...settingLines({ ...set, base: undefined, classes: [] }),
    base !== undefined && cardText(base, added),
    ...classes.map((card) => cardText(card.base, card.rules, card.name)),
    ...rules.filter(({ action }) => action !== "add").map((rule) => print(rule)),
    isWhole && usualText(usual),
  ];
  return paragraphs.filter(Boolean).join("\n\n");
}
