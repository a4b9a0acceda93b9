import * as z from "zod/mini";
import { ATTACK_CLASS, labelKey } from "../../data/dataset/labels.js";
import { InputError, showValue, showValues } from "../../internal/errors.js";
import { sumOf } from "../../internal/vectors.js";
import { checkSameLength, rate } from "./confusion.js";

/** Counts by class: `counts[actual][predicted]`, both in the order of `classNames`. */
export interface ClassConfusion {
  readonly classNames: readonly string[];
  readonly counts: readonly (readonly number[])[];
}

/** The price of each mistake: `costs[actual][predicted]`, both in the order of `classNames`. */
export interface CostMatrix {
  readonly classNames: readonly string[];
  readonly costs: readonly (readonly number[])[];
}

/** The cost matrix of KDD Cup 99, over the classes of `groupClasses(data, kddCategories)`. */
export const kddCosts: CostMatrix = {
  classNames: ["normal", "probe", "dos", "u2r", "r2l"],
  costs: [
    [0, 1, 2, 2, 2],
    [1, 0, 2, 2, 2],
    [2, 1, 0, 2, 2],
    [3, 2, 2, 0, 2],
    [4, 2, 2, 2, 0],
  ],
};

/**
 * Counts predicted classes against a dataset's. A predicted class that the dataset lacks is added.
 * Where it has one attack class, an alarm that names none counts as that one.
 */
export function classConfusion(
  actual: { readonly classes: ArrayLike<number>; readonly classNames: readonly string[] },
  predicted: readonly string[],
): ClassConfusion {
  checkSameLength(actual.classes, predicted);
  const classNames = [...actual.classNames];
  const indexOf = new Map<string, number>();
  for (const name of new Set(predicted)) {
    const meant = name === ATTACK_CLASS && actual.classNames.length === 2 ? classNames[1] : name;
    const index = classNames.findIndex((known) => labelKey(known) === labelKey(meant));
    indexOf.set(name, index >= 0 ? index : classNames.push(name) - 1);
  }
  const counts = classNames.map(() => classNames.map(() => 0));
  predicted.forEach((name, row) => {
    counts[actual.classes[row]][indexOf.get(name) as number]++;
  });
  return { classNames, counts };
}

/** A cost matrix's prices in the order of `classNames`. A class that it lacks is an error. */
function costsFor(matrix: CostMatrix, classNames: readonly string[]): number[][] {
  const size = matrix.classNames.length;
  const isRow = (row: readonly number[]) => row.length === size && row.every(Number.isFinite);
  if (matrix.costs.length !== size || !matrix.costs.every(isRow)) {
    throw new InputError(`A cost matrix of ${size} classes needs ${size} rows of ${size} numbers`);
  }
  const keys = matrix.classNames.map(labelKey);
  const indices = classNames.map((name) => {
    const index = keys.indexOf(labelKey(name));
    if (index >= 0) return index;
    throw new InputError(
      `The cost matrix has no class ${showValue(name)}, only ${showValues(matrix.classNames)}. groupClasses merges a dataset's classes into wider ones`,
    );
  });
  return indices.map((actual) => indices.map((predicted) => matrix.costs[actual][predicted]));
}

/**
 * The prices that a trainer works with, as `costs[actual][predicted]`. Without a matrix a mistake
 * costs 1, except that an alarm which names the wrong attack costs `wrongName`.
 */
export function classCosts(
  classNames: readonly string[],
  matrix: CostMatrix | undefined,
  wrongName: number,
): number[][] {
  if (matrix) return costsFor(matrix, classNames);
  return classNames.map((_, actual) =>
    classNames.map((_, predicted) => {
      if (actual === predicted) return 0;
      return actual > 0 && predicted > 0 ? wrongName : 1;
    }),
  );
}

/** The schema of a `costs` option. Its size is checked once the classes are known. */
export function costMatrixSchema() {
  return z.object({ classNames: z.array(z.string()), costs: z.array(z.array(z.number())) });
}

/** The mean cost of a row, which is how KDD Cup 99 was scored. */
export function meanCost({ classNames, counts }: ClassConfusion, matrix: CostMatrix): number {
  const costs = costsFor(matrix, classNames).flat();
  const cells = counts.flat();
  return rate(
    cells.reduce((total, count, cell) => total + count * costs[cell], 0),
    sumOf(cells),
  );
}
