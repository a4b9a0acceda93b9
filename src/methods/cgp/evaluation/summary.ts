// Interval arithmetic: what a cell's values must lie in, from what its operands' values lie in.
import type { Operation } from "../functions/function.js";
import type { Summary } from "./cell.js";

/** Far more than any engine's relative error in exp, log and the like. */
const INEXACT_SLACK = 1e-9;

/** Summarises the first `count` values exactly. */
export function summarizeValues(values: Float64Array, count: number, target: Summary): void {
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

/** Summarises operations by computing them at the corners of their operands' ranges. */
export class Estimator {
  private readonly xs = new Float64Array(4);
  private readonly ys = new Float64Array(4);
  private readonly zs = new Float64Array(4);
  private readonly results = new Float64Array(4);

  estimate(operation: Operation, operands: readonly Summary[], target: Summary): void {
    if (operands.length > 0) {
      const a = operands[0];
      const b = operands.length > 1 ? operands[1] : a;
      const c = operands.length > 2 ? operands[2] : undefined;
      // Where operands take no values but their ends, the corners are all that can happen.
      if (a.isTwoValued && b.isTwoValued && (c === undefined || c.low === c.high)) {
        if (c !== undefined) this.zs.fill(c.low);
        this.tryCorners(operation, a, b, target);
        return;
      }
      if (operation.isMonotone(a, b)) {
        this.tryCorners(operation, a, b, target);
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

  private tryCorners(operation: Operation, a: Summary, b: Summary, target: Summary): void {
    const { xs, ys, zs, results } = this;
    xs[0] = xs[2] = a.low;
    xs[1] = xs[3] = a.high;
    ys[0] = ys[3] = b.low;
    ys[1] = ys[2] = b.high;
    // The first two corners are enough where there is no b, or it is fixed.
    const count = operation.arity === 1 || b.low === b.high ? 2 : 4;
    operation.kernel(results, count, xs, ys, zs);
    summarizeValues(results, count, target);
  }
}
