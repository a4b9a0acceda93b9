// Detectors that are nothing but a graph, and random ones.
import {
  assembleDetector,
  categoricalFeature,
  constantNode,
  type ExactOperator,
  type Expression,
  evaluateExpression,
  featureNode,
  foldNodes,
  labelledNode,
  type ModelGraph,
  numericFeature,
  operationNode,
} from "evo-ids";
import fc from "fast-check";
import type { SqlColumn } from "../support/engines.js";

/** A detector that scores with the plain evaluator, and so is the oracle for its own exports. */
export function graphDetector(score: Expression, category?: ModelGraph["category"], text = "test") {
  return assembleDetector({
    kind: "graph",
    features: [],
    scoreRecord: (record) => evaluateExpression(score, record),
    scoreTable: () => new Float64Array(),
    categoryOfRecord: (record) => category?.names[evaluateExpression(category.index, record)],
    describe: () => text,
    graph: () => ({ score, category }),
  });
}

/** A detector whose score is 1 more than the index of a field's category, and 0 if it has none. */
export function categoryDetector(name: string, categories: (string | null)[]) {
  const feature = categoricalFeature(name, categories);
  const terms = categories.map((_, code) =>
    operationNode("multiply", featureNode(feature, code), code + 1),
  );
  return graphDetector(foldNodes("add", terms));
}

export function recordsOfColumns(columns: readonly SqlColumn[]) {
  return columns[0][2].map((_, row) =>
    Object.fromEntries(columns.map(([name, , values]) => [name, values[row]])),
  );
}

const extremes = [0, -0, 1, -1, 0.1, -2.5, 1 / 3, 5e-324, -1e-310, 1e-200, 3e-162, 1e-17, 2 ** 53];
const reals = [...extremes, 1e30, -1e308, Infinity, -Infinity, NaN, null];
const cycle = <Item>(items: readonly Item[], step: number) =>
  Array.from(
    { length: 3 * reals.length },
    (_, row) => items[(row * step + Math.floor(row / reals.length) * step) % items.length],
  );

/** Every sort of column, with missing and extreme values. */
export const awkwardColumns: SqlColumn[] = [
  ["x", "DOUBLE PRECISION", cycle(reals, 1)],
  ["y", "DOUBLE PRECISION", [...reals, ...cycle(reals, 7)].slice(0, 3 * reals.length)],
  ["count", "BIGINT", cycle([0, 1, 2, 7, -3, 2 ** 53 - 1, null], 1)],
  ["flag", "BOOLEAN", cycle([true, false, null, true], 1)],
  ["service", "TEXT", cycle(["http", "HTTP", "dns", "", null, "http ", "80"], 2)],
  ["port", "DOUBLE PRECISION", cycle([80, 443, 22, 0.5, NaN, null], 1)],
  ["spelled", "TEXT", cycle(["1.5", "-2e3", "", null, " 7 "], 1)],
];

const categorical = [
  categoricalFeature("service", ["http", null, "dns", "", "80", "dns"]),
  categoricalFeature("flag", ["true", "false", null]),
  categoricalFeature("port", ["80", null, "443", "0.5"]),
  categoricalFeature("count", ["7", "-3"]),
  { kind: "presence", name: "x", categories: ["present", null] } as const,
];

/** Every way to read `awkwardColumns`. */
export const leaves: Expression[] = [
  ...["x", "y", "count", "flag", "spelled"].map((name) => featureNode(numericFeature(name, 0.25))),
  featureNode({ kind: "numeric", name: "x", fill: 1, low: -2, high: 1e6 }),
  featureNode({ kind: "numeric", name: "y", fill: -7, low: 0, high: 0.2 }),
  ...categorical.flatMap((feature) =>
    Array.from({ length: feature.categories.length + 2 }, (_, index) =>
      featureNode(feature, index - 1),
    ),
  ),
];

const arities: Record<ExactOperator, number> = {
  add: 2,
  subtract: 2,
  multiply: 2,
  divide: 2,
  min: 2,
  max: 2,
  abs: 1,
  sqrt: 1,
  floor: 1,
  ceil: 1,
  greater: 2,
  atLeast: 2,
  equal: 2,
  and: 2,
  or: 2,
  not: 1,
  choose: 3,
};

const held = (node: Expression) => operationNode("max", operationNode("min", node, 1e100), -1e100);

/** The operation, guarded as a method must guard it to stay finite. */
function finiteNode(operator: ExactOperator, [a, b, c]: Expression[]): Expression {
  if (operator === "sqrt") return operationNode("sqrt", operationNode("abs", a));
  if (operator === "multiply")
    return labelledNode("times", [a, b], held(operationNode(operator, a, b)));
  if (operator !== "divide")
    return operationNode(operator, ...[a, b, c].slice(0, arities[operator]));
  const isSafe = operationNode("greater", operationNode("abs", b), 1e-100);
  return held(operationNode("divide", a, operationNode("choose", isSafe, b, 1)));
}

const operand = fc.oneof(
  { weight: 5, arbitrary: fc.record({ back: fc.nat(5) }) },
  { weight: 2, arbitrary: fc.constantFrom(...leaves.slice(0, 7)) },
  { weight: 1, arbitrary: fc.constantFrom(...leaves) },
  { weight: 1, arbitrary: fc.constantFrom(...extremes).map(constantNode) },
  { weight: 1, arbitrary: fc.double({ min: -1e30, max: 1e30, noNaN: true }).map(constantNode) },
);

/** Detectors of every exact operator, with shared nodes and a class. */
export const graphDetectors = fc
  .array(
    fc.tuple(
      fc.constantFrom(...(Object.keys(arities) as ExactOperator[])),
      fc.tuple(operand, operand, operand),
    ),
    { minLength: 1, maxLength: 25, size: "max" },
  )
  .map((genes) => {
    const nodes = leaves.slice(0, 6);
    for (const [operator, picks] of genes) {
      const operands = picks.map((pick) =>
        "back" in pick ? nodes[nodes.length - 1 - pick.back] : pick,
      );
      nodes.push(finiteNode(operator, operands));
    }
    const [test, other, score] = nodes.slice(-3);
    const index = operationNode("choose", test, 0, operationNode("choose", other, 1, -1));
    return graphDetector(score, { names: ["dos", "probe"], index });
  });

/** Names and categories that try to be code. */
const hostileTexts = [
  'a"b',
  "'; DROP TABLE flows; --",
  "*/",
  "<b>",
  "__proto__",
  "back\\slash\\",
  "line\nbreak\r\u2028",
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it must stay text
  "${x}`",
  "$1 ? :a {b} @c",
  "score",
  "größe 😀",
];

/** A detector with a field, a category and a class for each hostile text, and columns to run it on. */
export function hostileCase() {
  const tests = hostileTexts.map((text) => featureNode(categoricalFeature(text, [text]), 0));
  const index = tests.reduce(
    (rest, test, at) => operationNode("choose", test, at, rest),
    constantNode(-1),
  );
  const columns = hostileTexts.map(
    (name): SqlColumn => [name, "TEXT", [...hostileTexts, "other"].map((text) => text)],
  );
  const category = { names: hostileTexts, index };
  return {
    detector: graphDetector(operationNode("add", index, 1), category, hostileTexts.join("\n")),
    columns,
  };
}

/** The distance to the nearest of many centres, with a class for each: a large novelty model's shape. */
export function nearestCentreDetector(centres: number, inputs: readonly Expression[]) {
  const distances = Array.from({ length: centres }, (_, centre) =>
    inputs
      .map((input, at) => operationNode("subtract", input, Math.sin(1 + centre * 131 + at)))
      .map((difference) => operationNode("multiply", difference, difference))
      .reduce((sum, square) => operationNode("add", sum, square)),
  );
  const least = distances.reduce((a, b) => operationNode("min", a, b));
  const index = distances.reduce(
    (rest, distance, at) =>
      operationNode("choose", operationNode("equal", distance, least), at % 3, rest),
    constantNode(-1),
  );
  return graphDetector(operationNode("sqrt", least), { names: ["a", "b", "c"], index });
}
