import {
  clampNode,
  type Expression,
  operationNode,
} from "../../../detector/expression/expression.js";

/** No node's value is larger than this, so that a product or quotient of two is still finite. */
export const LARGEST = 1e100;

/** A function that nodes can compute. A name, an arity and `compute` make one of your own. */
export interface CgpFunction {
  /** What a rule prints, and what a stored model finds it by. */
  readonly name: string;
  /** How many operands it takes: 1, 2 or 3. */
  readonly arity: number;
  /** Must depend on its operands alone. A result is held to ±1e100, and NaN reads as 0. */
  compute(...operands: number[]): number;
  /** The same arithmetic as a graph, finite at every node. A rule is exportable if all have one. */
  node?(...operands: Expression[]): Expression;
}

/** Computes a function for the first `count` rows. Columns past its arity are not read. */
type Kernel = (
  out: Float64Array,
  count: number,
  a: Float64Array,
  b: Float64Array,
  c: Float64Array,
) => void;

/** The values from `low` to `high`, both included. */
export interface Range {
  low: number;
  high: number;
}

/** How tightly each sort of operator binds in a printed rule. */
export const binding = { or: 1, and: 2, comparison: 3, sum: 4, product: 5, atom: 6 } as const;

/** A function with what the library needs to run it fast and print it well. */
export interface Operation extends CgpFunction {
  readonly kernel: Kernel;
  /** Whether, for operands in these ranges, the least and greatest results lie at the corners. */
  isMonotone(a: Range, b: Range): boolean;
  /** What every result lies in. */
  readonly range: Readonly<Range>;
  /** Whether it gives only 0 and 1. */
  readonly isTest: boolean;
  /** Whether its last bit is the engine's choice, so that it may be monotone only nearly. */
  readonly isInexact: boolean;
  readonly infix?: { readonly symbol: string; readonly binding: number };
}

/** What {@link fromKernel} needs. What is left out promises nothing. */
export type OperationDefinition = Pick<Operation, "name" | "arity" | "kernel"> & Partial<Operation>;

/**
 * The loop of a kernel. Write `compute` in place in the call: the compiler then makes each kernel a
 * loop of its own, with no call for each row. Four rows a turn spread the loop's own checks.
 */
export function mapRows(
  out: Float64Array,
  count: number,
  a: Float64Array,
  b: Float64Array,
  compute: (x: number, y: number) => number,
): void {
  let i = 0;
  for (; i + 3 < count; i += 4) {
    out[i] = compute(a[i], b[i]);
    out[i + 1] = compute(a[i + 1], b[i + 1]);
    out[i + 2] = compute(a[i + 2], b[i + 2]);
    out[i + 3] = compute(a[i + 3], b[i + 3]);
  }
  for (; i < count; i++) out[i] = compute(a[i], b[i]);
}

/** For a function that is monotone in each operand, everywhere. */
export function always(): boolean {
  return true;
}

/** Whether a range stays on one side of 0, where a function of |x| is monotone. */
export function keepsSign({ low, high }: Range): boolean {
  return low >= 0 || high <= 0;
}

/** Holds a value to ±{@link LARGEST}. */
export function limited(value: number): number {
  return Math.abs(value) <= LARGEST ? value : Math.sign(value) * LARGEST;
}

/** The graph of {@link limited}. */
export function limitedNode(value: Expression): Expression {
  return clampNode(value, -LARGEST, LARGEST);
}

/** Completes a function that is defined by its kernel, so that its arithmetic is written once. */
export function fromKernel(definition: OperationDefinition): Operation {
  const { name, arity, kernel, node, infix, isTest = false, isInexact = false } = definition;
  // Every operation gets the same fields in the same order, which keeps reading them fast.
  return {
    name,
    arity,
    kernel,
    node,
    infix,
    isTest,
    isInexact,
    isMonotone: definition.isMonotone ?? (() => false),
    range: definition.range ?? (isTest ? { low: 0, high: 1 } : { low: -LARGEST, high: LARGEST }),
    compute(...operands) {
      const [out, a, b, c] = [0, ...operands].map((value) => Float64Array.of(value));
      kernel(out, 1, a, b, c);
      return out[0];
    },
  };
}

/** A built-in as it is, or a user's function made total. */
export function asOperation(given: CgpFunction): Operation {
  if ("kernel" in given) return given as Operation;
  const { name, arity, node } = given;
  return fromKernel({
    name,
    arity,
    kernel(out, count, a, b, c) {
      // Adding 0 hides the sign of zero, which the search's shortcuts do not keep.
      for (let i = 0; i < count; i++) {
        let value: number;
        if (arity === 1) value = given.compute(a[i] + 0);
        else if (arity === 2) value = given.compute(a[i] + 0, b[i] + 0);
        else value = given.compute(a[i] + 0, b[i] + 0, c[i] + 0);
        out[i] = limited(value) || 0;
      }
    },
    // `x || 0` above also turns −0 into 0, as adding 0 does here.
    node: node && ((...operands) => operationNode("add", limitedNode(node(...operands)), 0)),
  });
}
