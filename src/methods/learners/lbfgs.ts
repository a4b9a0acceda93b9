import { dot } from "../../internal/vectors.js";

// Limited-memory BFGS (Nocedal and Wright, 2006, algorithms 7.4 and 7.5), a step at a time.

/** A smooth convex function: returns its value at `point`, and adds its gradient to `gradient`. */
export type Objective = (point: Float64Array, gradient: Float64Array) => number;

/** Where a minimisation stands. */
export interface Descent {
  readonly point: Float64Array;
  readonly value: number;
  readonly gradient: Float64Array;
  /** The latest steps, newest first, each with the change in gradient that it brought. */
  readonly history: readonly { readonly step: Float64Array; readonly change: Float64Array }[];
  readonly converged: boolean;
}

const MEMORY = 20;
const MAX_HALVINGS = 40;
/** Armijo's condition: a step must bring this share of the fall that the slope promises. */
const SUFFICIENT_FALL = 1e-4;
/** A step that lowers the value by less than this share of it is the last. */
const TOLERANCE = 1e-6;

function plus(a: Float64Array, factor: number, b: Float64Array): Float64Array {
  return a.map((value, index) => value + factor * b[index]);
}

/** The gradient, times the estimate of the inverse Hessian. */
function newtonStep({ gradient, history }: Descent): Float64Array {
  if (history.length === 0) return gradient;
  let result = gradient;
  const terms = history.map(({ step, change }) => {
    const curvature = dot(step, change);
    const share = dot(step, result) / curvature;
    result = plus(result, -share, change);
    return { step, change, curvature, share };
  });
  const scale = terms[0].curvature / dot(terms[0].change, terms[0].change);
  result = result.map((value) => scale * value);
  for (const { step, change, curvature, share } of terms.reverse()) {
    result = plus(result, share - dot(change, result) / curvature, step);
  }
  return result;
}

/** A minimisation that starts at `point`. */
export function startDescent(objective: Objective, point: Float64Array): Descent {
  const gradient = new Float64Array(point.length);
  return { point, value: objective(point, gradient), gradient, history: [], converged: false };
}

/** One step downhill, halved until it falls enough. */
export function descend(objective: Objective, from: Descent): Descent {
  const uphill = newtonStep(from);
  const slope = dot(from.gradient, uphill);
  for (let length = 1; slope > 0 && length > 2 ** -MAX_HALVINGS; length /= 2) {
    const to = startDescent(objective, plus(from.point, -length, uphill));
    const fall = from.value - to.value;
    if (!(fall >= SUFFICIENT_FALL * length * slope)) continue;
    const step = plus(to.point, -1, from.point);
    const change = plus(to.gradient, -1, from.gradient);
    const history = [{ step, change }, ...from.history].slice(0, MEMORY);
    // The first step has no curvature to size it by, so a small fall there means nothing.
    const isFlat = from.history.length > 0 && fall <= TOLERANCE * to.value;
    return { ...to, history, converged: isFlat || !(dot(step, change) > 0) };
  }
  return { ...from, converged: true };
}
