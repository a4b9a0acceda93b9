// What a rule tests: conditions in the data's own units, joined by "and" and "or".

/** A test of one feature: `>` or `<=` a threshold, or `=` or `!=` the category of that index. */
export interface Condition {
  /** An index into the model's features. */
  readonly feature: number;
  readonly test: ">" | "<=" | "=" | "!=";
  readonly value: number;
}

/** Two or more formulas, of which all (`and`) or any (`or`) must hold. */
export interface Junction {
  readonly gate: "and" | "or";
  readonly parts: readonly Formula[];
}

/** A condition, or a junction of them. */
export type Formula = Condition | Junction;

/** Whether a condition compares with a threshold, and not with a category. */
export function isThreshold({ test }: Condition): boolean {
  return test === ">" || test === "<=";
}

/** Whether a condition is the opposite of `>` or `=`. */
export function isNegated({ test }: Condition): boolean {
  return test === "<=" || test === "!=";
}

/** Joins formulas without needless brackets. Absent parts are skipped, so nothing may be left. */
export function join(
  gate: Junction["gate"],
  formulas: readonly (Formula | undefined)[],
): Formula | undefined {
  const parts: Formula[] = [];
  for (const formula of formulas) {
    if (formula)
      parts.push(...("gate" in formula && formula.gate === gate ? formula.parts : [formula]));
  }
  return parts.length > 1 ? { gate, parts } : parts[0];
}

/** A formula's conditions, from left to right. */
export function conditionsOf(formula: Formula): Condition[] {
  return "gate" in formula ? formula.parts.flatMap(conditionsOf) : [formula];
}

/** The same formula with each condition replaced. */
export function mapConditions(formula: Formula, change: (old: Condition) => Condition): Formula {
  if (!("gate" in formula)) return change(formula);
  return { gate: formula.gate, parts: formula.parts.map((part) => mapConditions(part, change)) };
}

/** Whether a formula holds for one row of encoded features. */
export function holds(formula: Formula, row: Float64Array): boolean {
  if ("gate" in formula) {
    const decisive = formula.gate === "or";
    for (const part of formula.parts) if (holds(part, row) === decisive) return decisive;
    return !decisive;
  }
  const value = row[formula.feature];
  const passes = isThreshold(formula) ? value > formula.value : value === formula.value;
  return passes !== isNegated(formula);
}
