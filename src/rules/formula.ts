// What a rule tests: conditions on a log's own fields and values, joined by `and`, `or` and `not`.

/** A value that a field is compared with. */
export type Literal = number | string;

/**
 * A test of one field. Every test but `is missing` is false of a missing value. A threshold that is
 * text is a time in ISO 8601, and a listed value such as `10.0.0.0/8` is a range of addresses.
 */
export type Condition = { readonly field: string } & (
  | { readonly test: "<" | "<=" | ">" | ">=" | "=" | "!="; readonly value: Literal }
  | { readonly test: "in"; readonly value: readonly Literal[] }
  | { readonly test: "is"; readonly value: "missing" }
);

/** Formulas of which all (`and`) or any (`or`) must hold, or one formula that must not (`not`). */
export interface Junction {
  readonly gate: "and" | "or" | "not";
  readonly parts: readonly Formula[];
}

/** A condition, or a junction of formulas. */
export type Formula = Condition | Junction;

/** Whether a text is meant as a CIDR range, valid or not. */
export function looksLikeRange(text: string): boolean {
  return /^(?:\d+\.[\d.]+|[\da-f]*:[\da-f:.]*)\/\d+$/i.test(text);
}

/** Joins one or more formulas, without needless brackets. */
export function join(gate: "and" | "or", formulas: readonly Formula[]): Formula {
  const parts: Formula[] = [];
  for (const part of formulas) {
    if ("gate" in part && part.gate === gate) for (const inner of part.parts) parts.push(inner);
    else parts.push(part);
  }
  return parts.length === 1 ? parts[0] : { gate, parts };
}

/** The formula that holds just where this one does not. */
export function negate(formula: Formula): Formula {
  return "gate" in formula && formula.gate === "not"
    ? formula.parts[0]
    : { gate: "not", parts: [formula] };
}

/** A formula's conditions, from left to right. */
export function conditionsOf(formula: Formula): Condition[] {
  return "gate" in formula ? formula.parts.flatMap(conditionsOf) : [formula];
}

/** The fields that formulas test, in order of first use. */
export function fieldsOf(formulas: readonly Formula[]): string[] {
  return [...new Set(formulas.flatMap(conditionsOf).map(({ field }) => field))];
}

/** The size of a formula in conditions: each threshold and each listed value is one. */
export function formulaSize(formula: Formula): number {
  if ("gate" in formula) return formula.parts.reduce((size, part) => size + formulaSize(part), 0);
  return formula.test === "in" ? formula.value.length : 1;
}
