// The edits that a revision makes to a rule's formula.
import { cellToNumber } from "../../data/table/cells.js";
import { thresholdBetween } from "../../fitting/cuts.js";
import { isComparison } from "../../rules/conditions.js";
import { type Condition, type Formula, join, type Literal, negate } from "../../rules/formula.js";

/** The parts of a formula that must all hold. */
export function conjuncts(formula: Formula): readonly Formula[] {
  return "gate" in formula && formula.gate === "and" ? formula.parts : [formula];
}

function listCondition(field: string, values: readonly Literal[]): Condition {
  return values.length === 1
    ? { field, test: "=", value: values[0] }
    : { field, test: "in", value: values };
}

const OPPOSITES = { "<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!=", "!=": "=" } as const;

/** The negation of a formula, without `not` where its field has no gaps to make a difference. */
function opposite(formula: Formula, hasGaps: (field: string) => boolean): Formula {
  if ("gate" in formula || formula.test === "in" || formula.test === "is") return negate(formula);
  return hasGaps(formula.field) ? negate(formula) : { ...formula, test: OPPOSITES[formula.test] };
}

/** One condition that says what both say, if there is one. */
function merged(old: Formula, added: Formula): Formula | undefined {
  if ("gate" in old || "gate" in added || old.field !== added.field) return undefined;
  if (isComparison(old) && isComparison(added)) {
    const isStricter = old.test[0] === "<" ? added.value <= old.value : added.value >= old.value;
    return old.test[0] === added.test[0] && isStricter && added.value !== old.value
      ? added
      : undefined;
  }
  if (old.test !== "in" || added.test !== "!=") return undefined;
  const kept = old.value.filter((value) => value !== added.value);
  return kept.length > 0 && kept.length < old.value.length
    ? listCondition(old.field, kept)
    : undefined;
}

/** A formula that no longer holds where `exception` does. It tightens a condition in place if it can. */
export function narrowed(
  formula: Formula,
  exception: Formula,
  hasGaps: (field: string) => boolean,
): Formula {
  const parts = [...conjuncts(formula)];
  const added = opposite(exception, hasGaps);
  const place = parts.findIndex((part) => merged(part, added));
  if (place < 0) parts.push(added);
  else parts[place] = merged(parts[place], added) as Formula;
  return join("and", parts);
}

/** How far past a value, as a share of it, a threshold may move to be round. */
const MARGIN = 0.1;

/** A threshold or a list, widened just enough for a value that it fails. Nothing else can be. */
export function widened(part: Formula, value: Literal): Condition | undefined {
  if ("gate" in part || part.test === "is" || part.test === "!=") return undefined;
  const { field } = part;
  const number = cellToNumber(value);
  if (Number.isNaN(number) || Math.abs(number ?? 0) === Infinity) return undefined;
  if (!isComparison(part)) return listCondition(field, [part.value, value].flat());
  if (number === undefined || typeof part.value === "string") return undefined;
  const margin = MARGIN * Math.abs(number);
  if (number === 0) return { field, test: part.test[0] === "<" ? "<=" : ">=", value: 0 };
  return part.test[0] === "<"
    ? { field, test: "<=", value: thresholdBetween(number, number + margin) }
    : { field, test: ">", value: thresholdBetween(number - margin, number) };
}
