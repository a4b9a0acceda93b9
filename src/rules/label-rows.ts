// Labels from tickets: rules that say which hosts were attacking, and when.
import { findClassColumn } from "../data/dataset/find-label.js";
import { isUnjudged, normalWord } from "../data/dataset/label-words.js";
import { ATTACK_CLASS, labelKey, NORMAL_CLASS } from "../data/dataset/labels.js";
import { isTimestamp } from "../data/dataset/leaks.js";
import { nameKey } from "../data/layouts/layout.js";
import { createTable, getColumn, type Table } from "../data/table/table.js";
import { listRows } from "../fitting/row-sets.js";
import { InputError, showValue } from "../internal/errors.js";
import { comparesTimes, isComparison } from "./conditions.js";
import { parseRules } from "./detector.js";
import { type Condition, conditionsOf, type Formula, join } from "./formula.js";
import { tableMatcher } from "./match-table.js";

const LABEL = "label";
const NO_LABEL = -1;

/** A formula as it would be at the right time, or `undefined` if every row would then match. */
function atAnyTime(
  formula: Formula,
  isTime: (condition: Condition) => boolean,
): Formula | undefined {
  if (!conditionsOf(formula).some(isTime)) return formula;
  if (!("gate" in formula) || formula.gate === "not") return undefined;
  const parts = formula.parts.flatMap((part) => atAnyTime(part, isTime) ?? []);
  const fewest = formula.gate === "or" ? formula.parts.length : 1;
  return parts.length < fewest ? undefined : join(formula.gate, parts);
}

/**
 * Gives a table a `label` column, in place of any labels that it had. A row that an `alert` rule
 * holds on gets that rule's class, unless an `allow` rule holds too. A row that would match but for
 * the time gets no label, since the attack may have gone on. All others are normal.
 *
 * @example
 * labelRows(log, `alert ticket-7 as "C&C" when id.resp_h = 203.0.113.9 and ts < 2024-03-01T18:00:00Z`);
 */
export function labelRows(table: Table, text: string): Table {
  const match = tableMatcher(table);
  const { rules, base } = parseRules(text);
  if (base !== undefined) throw new InputError("labelRows takes alert and allow rules, not points");
  const alerts = rules.filter(({ action }) => action === "alert");
  const classOf = alerts.map(({ id, category = ATTACK_CLASS }) => {
    if (!normalWord.test(labelKey(category)) && !isUnjudged(labelKey(category))) return category;
    throw new InputError(
      `labelRows: the class ${showValue(category)} of ${showValue(id)} would not read as an attack. An allow rule marks normal rows`,
    );
  });
  const categories = [NORMAL_CLASS, ...new Set(classOf)];
  const codes = new Int32Array(table.rowCount);
  const listed = new Int32Array(table.rowCount);
  function mark(formula: Formula, code: number): void {
    for (const row of listRows(match(formula), table.rowCount, listed)) codes[row] = code;
  }
  const timeFields = new Map<string, boolean>();
  function isTime(condition: Condition): boolean {
    const { field } = condition;
    if (!timeFields.has(field)) timeFields.set(field, isTimestamp(field, getColumn(table, field)));
    return timeFields.get(field) || (isComparison(condition) && comparesTimes(condition));
  }

  // Later marks overwrite earlier ones, so the first alert rule and then any allow rule prevail.
  for (const { formula } of alerts) {
    const alternatives = "gate" in formula && formula.gate === "or" ? formula.parts : [formula];
    // One that names only a time says nothing of the rows outside it.
    for (const part of alternatives.flatMap((one) => atAnyTime(one, isTime) ?? []))
      mark(part, NO_LABEL);
  }
  for (let index = alerts.length - 1; index >= 0; index--) {
    mark(alerts[index].formula, categories.indexOf(classOf[index]));
  }
  for (const { action, formula } of rules) if (action === "allow") mark(formula, 0);

  const oldClasses = findClassColumn(table, []);
  const kept = table.columnNames.filter((name) => nameKey(name) !== LABEL && name !== oldClasses);
  const columns = kept.map((name) => getColumn(table, name));
  columns.push({ kind: "categorical", codes, categories, namesAttacks: true });
  return createTable([...kept, LABEL], columns);
}
