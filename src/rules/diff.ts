// What changed between two sets of rules, and what that does to the verdicts.
import { type Dataset, rowsWhere } from "../data/dataset/dataset.js";
import type { Table } from "../data/table/table.js";
import type { Detector } from "../detector/detector.js";
import { withWindowFeatures } from "../detector/windowed.js";
import { requireRuleSet } from "./detector.js";
import type { Formula } from "./formula.js";
import { countText, formulaText, partText, ruleHead, settingLines } from "./print.js";
import { allRules, mapRules, type Rule, type RuleSet } from "./rule-set.js";

/** The rows, counted from 0, whose verdicts differ. */
export interface MovedVerdicts {
  /** They alarm now, and did not before. */
  readonly newAlarms: Int32Array;
  /** They alarmed before, and do not now. */
  readonly silenced: Int32Array;
  /** They alarm both times, but as another class. */
  readonly reclassified: Int32Array;
}

/** The difference between two signature sets, or two scorecards. */
export interface RulesDiff {
  readonly added: readonly Rule[];
  readonly removed: readonly Rule[];
  /** Rules that kept their id but not their statement, or that were only renamed. */
  readonly changed: readonly { readonly id: string; readonly before: Rule; readonly after: Rule }[];
  /** Given if there were rows to compare on. */
  readonly verdicts?: MovedVerdicts;
  /** All of this for a reviewer, with changes of threshold, base and windows. `-` marks what went, `+` what came. */
  readonly text: string;
}

interface Entry {
  readonly rule: Rule;
  /** Its statement, with a line for the head and one for each part of a conjunction. */
  readonly head: string;
  readonly parts: readonly string[];
}

function conjuncts(formula: Formula): string[] {
  return "gate" in formula && formula.gate === "and"
    ? formula.parts.map(partText)
    : [formulaText(formula)];
}

function entriesOf(set: RuleSet): Entry[] {
  return allRules(
    mapRules(set, (rule, card) => ({
      rule,
      head: ruleHead(rule, card?.name),
      parts: conjuncts(rule.formula),
    })),
  );
}

/** The lines of both sides, marked. Their order within a side has no meaning. */
function markLines(before: readonly string[], after: readonly string[]): [string, string][] {
  return [
    ...before.map((line): [string, string] => [after.includes(line) ? " " : "-", line]),
    ...after.filter((line) => !before.includes(line)).map((line): [string, string] => ["+", line]),
  ];
}

function entryText(before?: Entry, after?: Entry): string {
  const heads = markLines(before ? [before.head] : [], after ? [after.head] : []);
  const parts = markLines(before?.parts ?? [], after?.parts ?? []);
  return [
    ...heads.map(([mark, head]) => `${mark} ${head}`),
    ...parts.map(([mark, part], index) => `${mark}   ${index === 0 ? "when" : " and"} ${part}`),
  ].join("\n");
}

function movedVerdicts(before: Detector, after: Detector, log: Table): MovedVerdicts {
  const table = withWindowFeatures(after, withWindowFeatures(before, log));
  const [then, now] = [before.predict(table), after.predict(table)];
  const [oldClasses, newClasses] = [before.classify(table), after.classify(table)];
  const where = (keep: (row: number) => boolean) => rowsWhere(table.rowCount, keep);
  return {
    newAlarms: where((row) => now[row] > then[row]),
    silenced: where((row) => now[row] < then[row]),
    reclassified: where((row) => now[row] + then[row] === 2 && oldClasses[row] !== newClasses[row]),
  };
}

function verdictsText(verdicts: MovedVerdicts, data: Table | Dataset): string {
  const line = (title: string, rows: Int32Array) => {
    if (!("labels" in data) || rows.length === 0) return `  ${title}: ${rows.length}`;
    const attacks = rows.filter((row) => data.labels[row] === 1).length;
    return `  ${title}: ${rows.length} (${countText(attacks, "attack")}, ${rows.length - attacks} normal)`;
  };
  return [
    `On ${countText(data.rowCount, "row")}:`,
    line("new alarms", verdicts.newAlarms),
    line("silenced", verdicts.silenced),
    line("in another class", verdicts.reclassified),
  ].join("\n");
}

/**
 * The rules that were added, removed and changed and, given a table or a dataset, the verdicts that moved.
 *
 * @example
 * console.log(diffRules(deployed, revised, test).text);
 */
export function diffRules(before: Detector, after: Detector, data?: Table | Dataset): RulesDiff {
  const sets = [before, after].map((detector) => requireRuleSet(detector, "diffRules"));
  const [olds, news] = sets.map(entriesOf);
  const unpaired = new Map(olds.map((entry) => [entry.rule.id, entry]));
  const claim = (old?: Entry) => (old && unpaired.delete(old.rule.id) ? old : undefined);
  const byId = news.map(({ rule }) => claim(unpaired.get(rule.id)));
  const byText = new Map([...unpaired.values()].map((entry) => [entry.rule.text, entry]));
  const pairs = news
    .map((now, place) => ({ old: byId[place] ?? claim(byText.get(now.rule.text)), now }))
    .filter(
      ({ old, now }) =>
        old?.head !== now.head || markLines(old.parts, now.parts).some(([mark]) => mark !== " "),
    );

  const added = pairs.flatMap(({ old, now }) => (old ? [] : now.rule));
  const removed = [...unpaired.values()];
  const changed = pairs.flatMap(({ old, now }) =>
    old ? { id: now.rule.id, before: old.rule, after: now.rule } : [],
  );
  const settings = markLines(settingLines(sets[0]), settingLines(sets[1]))
    .filter(([mark]) => mark !== " ")
    .map((line) => line.join(" "));
  const verdicts = data && movedVerdicts(before, after, "labels" in data ? data.table : data);
  const paragraphs = [
    `${countText(added.length, "rule")} added, ${removed.length} removed, ${changed.length} changed`,
    settings.join("\n"),
    ...pairs.map(({ old, now }) => entryText(old, now)),
    ...removed.map((old) => entryText(old)),
    data && verdicts && verdictsText(verdicts, data),
  ];
  const text = paragraphs.filter(Boolean).join("\n\n");
  return { added, removed: removed.map(({ rule }) => rule), changed, verdicts, text };
}
