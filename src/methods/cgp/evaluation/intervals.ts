// Interval arithmetic: bounds on a node's values, from the bounds on its operands' values.
import type { Operation, Range } from "../functions/function.js";

/** Bounds on a node's values over one block of rows. */
export interface Interval extends Range {
  /** Whether every value is `low` or `high`, as a test's is. */
  isTwoValued: boolean;
}

/** Far more than any engine's relative error in exp, log and the like. */
const INEXACT_SLACK = 1e-9;

/** Sets `target` to the tightest interval around the first `count` values. */
export function encloseValues(values: Float64Array, count: number, target: Interval): void {
  let low = values[0];
  let high = low;
  for (let i = 1; i < count; i++) {
    const value = values[i];
    if (value < low) low = value;
    if (value > high) high = value;
  }
  let atEnds = low === high ? count : 0;
  while (atEnds < count && +(values[atEnds] === low) | +(values[atEnds] === high)) atEnds++;
  target.low = low;
  target.high = high;
  target.isTwoValued = atEnds === count;
}

/** Bounds an operation by its values at the corners of [a.low, a.high] × [b.low, b.high]. */
export class IntervalArithmetic {
  private readonly xs = new Float64Array(4);
  private readonly ys = new Float64Array(4);
  private readonly zs = new Float64Array(4);
  private readonly results = new Float64Array(4);

  /** Sets `target` to an interval that holds every result of the operation on these operands. */
  enclose(operation: Operation, operands: readonly Interval[], target: Interval): void {
    if (operands.length > 0) {
      const a = operands[0];
      const b = operands.length > 1 ? operands[1] : a;
      const c = operands.length > 2 ? operands[2] : undefined;
      // Where operands take no values but their ends, the corners are all that can happen.
      if (a.isTwoValued && b.isTwoValued && (c === undefined || c.low === c.high)) {
        if (c !== undefined) this.zs.fill(c.low);
        this.encloseCorners(operation, a, b, target);
        return;
      }
      if (operation.isMonotone(a, b)) {
        this.encloseCorners(operation, a, b, target);
        if (operation.isInexact) {
          target.low -= Math.abs(target.low) * INEXACT_SLACK;
          target.high += Math.abs(target.high) * INEXACT_SLACK;
        }
        target.isTwoValued = operation.isTest || target.low === target.high;
        return;
      }
    }
    target.low = operation.range.low;
    target.high = operation.range.high;
    target.isTwoValued = operation.isTest || target.low === target.high;
  }

  private encloseCorners(operation: Operation, a: Range, b: Range, target: Interval): void {
    const { xs, ys, zs, results } = this;
    xs[0] = xs[2] = a.low;
    xs[1] = xs[3] = a.high;
    ys[0] = ys[3] = b.low;
    ys[1] = ys[2] = b.high;
    // The first two corners are enough where there is no b, or it is fixed.
    const count = operation.arity === 1 || b.low === b.high ? 2 : 4;
    operation.kernel(results, count, xs, ys, zs);
    encloseValues(results, count, target);
  }
}
