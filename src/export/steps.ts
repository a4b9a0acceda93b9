// A graph in the terms that programming languages share: the reading of raw fields and the meaning
// of a rule's conditions are spelled out, truth values are apart from numbers, and equal nodes are one.
import { codesByValue } from "../data/encoding/encode.js";
import type { CategoricalFeature, NumericFeature } from "../data/encoding/features.js";
import { cellToNumber } from "../data/table/cells.js";
import { parseTime } from "../data/table/times.js";
import { type Expression, givesTruth, type Operator } from "../detector/expression/expression.js";
import { nodesInOrder, operandsOf } from "../detector/expression/walk.js";
import type { AddressRange } from "../rules/addresses.js";
import { type Comparison, comparesTimes, isComparison, valueSetOf } from "../rules/conditions.js";
import { type Condition, conditionsOf, type Formula } from "../rules/formula.js";

/**
 * Reads a raw field. `number`, `value` and `typed` give a number that may be missing: a word is an
 * error to `number` and missing to `value`, and any text is missing to `typed`. `text` gives the
 * exact spelling, empty for null and NaN. `gap` says whether the field is missing.
 */
export interface Read {
  readonly op: (typeof READS)[number];
  readonly field: string;
}

const READS = ["number", "value", "typed", "text", "gap"] as const;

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

/** The first and the last address of a range, as `ipv4` and `ipv6` write them. */
function boundsOf([address, bits]: AddressRange): { low: string; high: string } {
  const [size, radix, width, separator] =
    address.kind() === "ipv4" ? [8, 10, 3, "."] : [16, 16, 4, ":"];
  const parts = "octets" in address ? address.octets : address.parts;
  const [low, high] = [0, -1].map((hostBits) =>
    parts
      .map((part, at) => {
        const mask = 2 ** Math.min(Math.max(size * (at + 1) - bits, 0), size) - 1;
        return ((part & ~mask) | (hostBits & mask)).toString(radix).padStart(width, "0");
      })
      .join(separator),
  );
  return { low, high };
}

/** The fields in which a word is an error. One reading of such a field serves all tests of it. */
function numericFields(nodes: readonly Expression[]): Set<string> {
  const needsNumber = (condition: Condition) =>
    isComparison(condition) && !comparesTimes(condition);
  return new Set(
    nodes.flatMap((node) => {
      if ("feature" in node) return node.feature.kind === "categorical" ? [] : node.feature.name;
      if (node.kind !== "formula") return [];
      return conditionsOf(node.formula)
        .filter(needsNumber)
        .map(({ field }) => field);
    }),
  );
}

/** The readings of a field that features and rules both need. */
function fieldReaders(step: StepFactory, numeric: ReadonlySet<string>) {
  const value = (field: string) => step({ op: numeric.has(field) ? "number" : "value", field });
  return {
    value,
    text: (field: string) => step({ op: "text", field }),
    gap: (field: string) =>
      numeric.has(field) ? step({ op: "missing" }, value(field)) : step({ op: "gap", field }),
  };
}

/** Makes the function that gives a formula's test, with the meaning of `rules/conditions.ts`. */
function formulaSteps(make: StepFactory, numeric: ReadonlySet<string>): (formula: Formula) => Step {
  const step: StepFactory = (action, ...operands) => {
    const made = make(action, ...operands);
    if (isRead(made)) made.label = made.op === "gap" ? `${made.field} is missing` : made.field;
    else made.isInline = true;
    return made;
  };
  const read = fieldReaders(step, numeric);
  const constant = (value: number) => step({ op: "constant", value: value + 0 });
  const not = (test: Step) => step({ op: "not" }, test);
  const join = (op: "and" | "or", tests: Step[]) => tests.reduce((a, b) => step({ op }, a, b));
  const labelled = (label: string, made: Step) => Object.assign(made, { label });

  /** As `cellToSeconds`. */
  function seconds(field: string): Step {
    const value = read.value(field);
    const scaled = [1e11, 1e14, 1e17].reduce((smaller, limit) => {
      const quotient = step({ op: "divide" }, value, constant(limit / 1e8));
      return step(
        { op: "choose" },
        step({ op: "greater" }, value, constant(limit)),
        quotient,
        smaller,
      );
    }, value);
    const isWord = join("and", [step({ op: "missing" }, value), not(read.gap(field))]);
    const parsed = step({ op: "isoTime" }, read.text(field));
    return labelled(`${field} in seconds`, step({ op: "choose" }, isWord, parsed, scaled));
  }

  function compare(comparison: Comparison): Step {
    const { field, test, value } = comparison;
    const pair =
      typeof value === "string"
        ? [seconds(field), constant(parseTime(value) as number)]
        : [read.value(field), constant(value)];
    const op = test.endsWith("=") ? "atLeast" : "greater";
    return step({ op }, ...(test[0] === ">" ? pair : pair.reverse()));
  }

  function address(field: string, kind: "ipv4" | "ipv6"): Step {
    const call = (op: TextFunction, ...texts: Step[]) =>
      labelled(`${field} ${op === kind ? `as ${kind}` : op}`, step({ op }, ...texts));
    if (kind === "ipv4") return call(kind, read.text(field));
    const text = call("withoutZone", read.text(field));
    return call(kind, call("allGroups", text, call("ipv4", call("lastGroup", text))));
  }

  function isListed(condition: Condition): Step {
    const { field } = condition;
    const { numbers, texts, spelled, ranges } = valueSetOf(condition);
    const among = (values: readonly (number | string)[], reading: () => Step) =>
      values.length > 0 ? [step({ op: "in", values }, reading())] : [];
    return join("or", [
      ...among(numbers, () => read.value(field)),
      ...among(texts, () => read.text(field)),
      ...among(spelled, () => step({ op: "typed", field })),
      ...ranges.map((range) =>
        step({ op: "within", ...boundsOf(range) }, address(field, range[0].kind())),
      ),
    ]);
  }

  return function holds(formula): Step {
    if ("gate" in formula) {
      const parts = formula.parts.map(holds);
      return formula.gate === "not" ? not(parts[0]) : join(formula.gate, parts);
    }
    if (isComparison(formula)) return compare(formula);
    if (formula.test === "is") return read.gap(formula.field);
    if (formula.test !== "!=") return isListed(formula);
    return join("and", [not(read.gap(formula.field)), not(isListed(formula))]);
  };
}

/** The steps that give each root's value as a number. The graph must have been simplified. */
export function toSteps(roots: readonly Expression[], step = stepFactory()): Step[] {
  const nodes = nodesInOrder(roots);
  const numeric = numericFields(nodes);
  const read = fieldReaders(step, numeric);
  const holds = formulaSteps(step, numeric);
  const constant = (value: number) => step({ op: "constant", value: value + 0 });
  const asNumber = (value: Step) =>
    isTest(value) ? step({ op: "choose" }, value, constant(1), constant(0)) : value;
  const asTest = (value: Step) =>
    isTest(value) ? value : step({ op: "greater" }, value, constant(0));

  function encodeNumber({ name, fill, low, high }: NumericFeature): Step {
    const filled = step({ op: "fill" }, read.value(name), constant(fill));
    const held = step({ op: "min" }, step({ op: "max" }, filled, constant(low)), constant(high));
    const encoded =
      low <= fill && fill <= high
        ? held
        : step({ op: "choose" }, read.gap(name), constant(fill), held);
    encoded.encodes = name;
    return encoded;
  }

  /** As `cellEncoder`: a category takes its own spelling, and may take the others of its value. */
  function isCategory(feature: CategoricalFeature, code: number): Step {
    const { name, categories } = feature;
    const category = categories[code];
    const spelledAs = (values: readonly string[]) => step({ op: "in", values }, read.text(name));
    const value = cellToNumber(category);
    if (value === undefined || codesByValue(feature).get(value) !== code) {
      return spelledAs([category ?? ""]);
    }
    const hasValue =
      category === null ? read.gap(name) : step({ op: "in", values: [value] }, read.value(name));
    const others = categories.filter(
      (other): other is string =>
        !!other && other !== category && [value].includes(cellToNumber(other) as number),
    );
    if (others.length === 0) return hasValue;
    return step({ op: "and" }, hasValue, step({ op: "not" }, spelledAs(others)));
  }

  function testCategory({ feature, category }: Expression & { kind: "category" }): Step {
    if (feature.kind === "presence") {
      return category === 1 ? read.gap(feature.name) : step({ op: "not" }, read.gap(feature.name));
    }
    if (category >= 0) return isCategory(feature, category);
    const seen = feature.categories.flatMap((name, code) =>
      name === "" ? [] : isCategory(feature, code),
    );
    if (seen.length === 0) return constant(1);
    return step(
      { op: "not" },
      seen.reduce((any, test) => step({ op: "or" }, any, test)),
    );
  }

  function operate(op: Operator, operands: Step[]): Step {
    const [first, second] = operands;
    if (op === "subtract" && second.op === "constant" && second.value < 0) {
      return step({ op: "add" }, asNumber(first), constant(-second.value));
    }
    if (op === "choose") return step({ op }, asTest(first), ...operands.slice(1).map(asNumber));
    if (op === "and" || op === "or" || op === "not") return step({ op }, ...operands.map(asTest));
    return step({ op }, ...operands.map(asNumber));
  }

  function convert(node: Expression, operands: Step[]): Step {
    switch (node.kind) {
      case "constant":
        return constant(node.value);
      case "feature":
        return encodeNumber(node.feature);
      case "category":
        return testCategory(node);
      case "formula":
        return Object.assign(step({ op: "rule", rule: node.rule }, holds(node.formula)), {
          label: node.rule,
        });
      case "labelled":
        return operands[0];
      case "operation":
        return operate(node.operator, operands);
    }
  }

  const steps = new Map<Expression, Step>();
  const stepOf = (node: Expression) => steps.get(node) as Step;
  for (const node of nodes) steps.set(node, convert(node, operandsOf(node).map(stepOf)));
  return roots.map((root) => asNumber(stepOf(root)));
}
