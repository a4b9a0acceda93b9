// The terms that programming languages share. Unlike in a graph, the reading of raw fields is spelled
// out, truth values are apart from numbers, and equal steps are one.
import { givesTruth, type Operator } from "../../detector/expression/expression.js";
import { childrenFirst } from "../../detector/expression/walk.js";

/**
 * Reads a raw field. `number`, `value` and `typed` give a number that may be missing: a word is an
 * error to `number` and missing to `value`, and any text is missing to `typed`. `text` gives the
 * exact spelling, empty for null and NaN. `gap` says whether the field is missing.
 */
export interface Read {
  readonly op: "number" | "value" | "typed" | "text" | "gap";
  readonly field: string;
}

/** Functions from text to text that put an address in a form of fixed width, which sorts as it should. */
const ADDRESS_FUNCTIONS = ["ipv4", "withoutZone", "lastGroup", "allGroups", "ipv6"] as const;

/** The functions of text that each language writes in its own way. `isoTime` gives seconds. */
export type TextFunction = (typeof ADDRESS_FUNCTIONS)[number] | "isoTime";

type Action =
  | Read
  | { readonly op: "constant"; readonly value: number }
  | { readonly op: "string"; readonly text: string }
  /** Whether a number or a text is one of these. */
  | { readonly op: "in"; readonly values: readonly (number | string)[] }
  /** Whether an address is from `low` to `high`. */
  | { readonly op: "within"; readonly low: string; readonly high: string }
  /** A rule's test, under the rule's name. */
  | { readonly op: "rule"; readonly rule: string }
  /** `missing(number)` tests for a gap, and `fill(number, constant)` closes it. */
  | { readonly op: Operator | TextFunction | "missing" | "fill" | "concat" };

/** One action on the results of earlier steps. */
export type Step = Action & {
  readonly id: number;
  readonly operands: readonly Step[];
  /** Whether SQL may give NULL for it. A test that does counts as false. */
  readonly isNullable: boolean;
  /** The field, if this step gives its encoded value. */
  encodes?: string;
  /** What to call a rule, or a field as rules read it. */
  label?: string;
  /** Whether it is part of a rule, and so is written in full even if other rules have it too. */
  isInline?: boolean;
};

/** Makes a step, or finds the equal one that it made before. */
export type StepFactory = (action: Action, ...operands: Step[]) => Step;

/** Whether a step reads a raw field. */
export function isRead(step: Step): step is Step & Read {
  return "field" in step;
}

/** Whether a step gives true or false. */
export function isTest({ op }: Step): boolean {
  return givesTruth(op) || ["in", "within", "rule", "missing", "gap"].includes(op);
}

/** Whether a step gives a field's text, or an address made of it. */
export function isText({ op }: Step): boolean {
  return op === "text" || ADDRESS_FUNCTIONS.some((name) => name === op);
}

function isNullable({ op }: Action, operands: readonly Step[]): boolean {
  if (op === "fill" || op === "missing" || op === "not") return false;
  if (["number", "value", "typed", "ipv4", "ipv6"].includes(op)) return true;
  return operands.slice(op === "choose" ? 1 : 0).some((operand) => operand.isNullable);
}

/** A new {@link StepFactory}. */
export function stepFactory(): StepFactory {
  const known = new Map<string, Step>();
  return (action, ...operands) => {
    const details = JSON.stringify(Object.values(action).flat().map(String));
    const key = `${operands.map(({ id }) => id)} ${details}`;
    if (!known.has(key)) {
      known.set(key, {
        ...action,
        id: known.size,
        operands,
        isNullable: isNullable(action, operands),
      });
    }
    return known.get(key) as Step;
  };
}

/** Every step under `roots`, once, each after its operands. */
export function stepsInOrder(roots: readonly Step[]): Step[] {
  return childrenFirst(roots, ({ operands }) => operands);
}

/**
 * The readings of a field. In the `numeric` ones a word is an error anyway, so one reading serves
 * all tests of them.
 */
export function fieldReaders(step: StepFactory, numeric: ReadonlySet<string>) {
  const value = (field: string) => step({ op: numeric.has(field) ? "number" : "value", field });
  return {
    value,
    text: (field: string) => step({ op: "text", field }),
    gap: (field: string) =>
      numeric.has(field) ? step({ op: "missing" }, value(field)) : step({ op: "gap", field }),
  };
}
