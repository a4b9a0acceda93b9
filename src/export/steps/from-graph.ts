// A graph as steps, with the encoding that `data/encoding/encode.ts` gives its features.
import { codesByValue } from "../../data/encoding/encode.js";
import type { CategoricalFeature, NumericFeature } from "../../data/encoding/features.js";
import { cellToNumber } from "../../data/table/cells.js";
import type { Expression, Operator } from "../../detector/expression/expression.js";
import { nodesInOrder, operandsOf } from "../../detector/expression/walk.js";
import { comparesTimes, isComparison } from "../../rules/conditions.js";
import { type Condition, conditionsOf } from "../../rules/formula.js";
import { formulaSteps } from "./from-formula.js";
import { fieldReaders, isTest, type Step, stepFactory } from "./step.js";

/** The fields in which a word is an error. */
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
