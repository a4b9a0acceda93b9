// A model's arithmetic as a graph: methods emit it and exporters read it. A node that is used twice
// is the same object. Every node is evaluated, even under a `choose` that does not take it, so a
// method must keep each one finite: no division by 0, no root or log of a negative, no overflow.
import type {
  CategoricalFeature,
  Feature,
  NumericFeature,
  PresenceFeature,
} from "../../data/encoding/features.js";
import type { Formula } from "../../rules/formula.js";

/** Operations that IEEE 754 fixes to the last bit. Comparisons and logic give 1 or 0; above 0 is true. */
export type ExactOperator =
  | "add"
  | "subtract"
  | "multiply"
  | "divide"
  | "min"
  | "max"
  | "abs"
  | "sqrt"
  | "floor"
  | "ceil"
  | "greater"
  | "atLeast"
  | "equal"
  | "and"
  | "or"
  | "not"
  | "choose";

/** Operations whose last bit depends on the engine. */
export type InexactOperator = "sin" | "cos" | "tan" | "tanh" | "exp" | "log" | "log1p" | "pow";

/** An operation of an expression. `choose(test, a, b)` is a where the test is above 0, else b. */
export type Operator = ExactOperator | InexactOperator;

/** A node of the graph. Its value is a finite number. */
export type Expression =
  | { readonly kind: "constant"; readonly value: number }
  /** The feature's encoded value. */
  | { readonly kind: "feature"; readonly feature: NumericFeature }
  /** 1 where the feature has the category of that index, else 0. */
  | {
      readonly kind: "category";
      readonly feature: CategoricalFeature | PresenceFeature;
      readonly category: number;
    }
  /** 1 where a rule's formula holds for the raw fields, else 0. */
  | { readonly kind: "formula"; readonly formula: Formula; readonly rule: string }
  | {
      readonly kind: "operation";
      readonly operator: Operator;
      readonly operands: readonly Expression[];
    }
  /** Computes as `value`, but is drawn as one box, `label`, fed by `shown`. */
  | {
      readonly kind: "labelled";
      readonly label: string;
      readonly shown: readonly Expression[];
      readonly value: Expression;
    };

/** Whether an operator gives only 1 and 0. */
export function givesTruth(operator: string): boolean {
  return ["greater", "atLeast", "equal", "and", "or", "not"].includes(operator);
}

/** A fixed finite number. */
export function constantNode(value: number): Expression {
  return { kind: "constant", value };
}

/** A numeric feature's value or, for any other feature, whether it has the given category. */
export function featureNode(feature: Feature, category = 0): Expression {
  return feature.kind === "numeric"
    ? { kind: "feature", feature }
    : { kind: "category", feature, category };
}

/** Whether a rule's formula holds. */
export function formulaNode({ id, formula }: { id: string; formula: Formula }): Expression {
  return { kind: "formula", formula, rule: id };
}

/**
 * An operation on other nodes or on plain numbers.
 *
 * @example
 * operationNode("greater", featureNode(bytes), 512);
 */
export function operationNode(
  operator: Operator,
  ...operands: (Expression | number)[]
): Expression {
  return {
    kind: "operation",
    operator,
    operands: operands.map((operand) =>
      typeof operand === "number" ? constantNode(operand) : operand,
    ),
  };
}

/** Combines nodes from left to right, which fixes how a sum rounds. There must be at least one. */
export function foldNodes(operator: Operator, nodes: readonly Expression[]): Expression {
  return nodes.reduce((result, node) => operationNode(operator, result, node));
}

/** A value held to `low`..`high`. */
export function clampNode(value: Expression, low: number, high: number): Expression {
  return operationNode("min", operationNode("max", value, low), high);
}

/** The index of the first of `nodes` that equals `found`, which is one of them, such as the least. */
export function indexNode(nodes: readonly Expression[], found: Expression): Expression {
  return nodes
    .slice(0, -1)
    .reduceRight(
      (later, node, index) =>
        operationNode("choose", operationNode("equal", node, found), index, later),
      constantNode(nodes.length - 1),
    );
}

/** Hides `value`'s inner workings, such as guards and scaling, from a drawing of the graph. */
export function labelledNode(
  label: string,
  shown: readonly Expression[],
  value: Expression,
): Expression {
  return { kind: "labelled", label, shown, value };
}
