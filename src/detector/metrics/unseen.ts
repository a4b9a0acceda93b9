import * as z from "zod/mini";
import { checkDataset, type Dataset, filterDataset } from "../../data/dataset/dataset.js";
import { type SplitOptions, splitDataset } from "../../data/dataset/split.js";
import type { Table } from "../../data/table/table.js";
import { InputError, showValue, showValues } from "../../internal/errors.js";
import { functionSchema, parseWith } from "../../internal/schemas.js";
import { type ClassDetection, evaluate } from "./evaluate.js";
import { summarize } from "./summary.js";

/** Options of {@link evaluateUnseenClasses}. `testShare`, `order` and `seed` split off the normal rows to test with. */
export interface UnseenClassOptions extends SplitOptions {
  /** The attack classes to hold out, each in its turn. Default: all that have rows. */
  readonly classes?: readonly string[];
}

/** How an attack class fared with a detector that was trained without it. */
export interface UnseenClass extends ClassDetection {
  /** That detector's, on normal rows that it was not trained on. */
  readonly falsePositiveRate: number;
}

/** What {@link evaluateUnseenClasses} found. In the means every class counts alike, whatever its size. */
export interface UnseenClassEvaluation {
  readonly meanDetectionRate: number;
  readonly meanFalsePositiveRate: number;
  /** The largest first. */
  readonly byClass: readonly UnseenClass[];
}

function classesToHoldOut({ classes, classNames }: Dataset, asked?: readonly string[]): string[] {
  const present = new Set(classes);
  const attacks = classNames.filter((_, index) => index > 0 && present.has(index));
  const unknown = asked?.find((name) => !attacks.includes(name));
  if (attacks.length === 0) throw new InputError("The dataset has no attacks to hold out");
  if (unknown === undefined) return [...new Set(asked ?? attacks)];
  throw new InputError(
    `classes: no attack has the class ${showValue(unknown)}. There are ${showValues(attacks)}`,
  );
}

function rowsOfClass(dataset: Dataset, keep: (index: number) => boolean): Dataset {
  return filterDataset(dataset, (row) => keep(dataset.classes[row]));
}

/**
 * Measures how a method fares against attacks that it has never seen. Each attack class in turn is
 * left out of training, and all its rows are then scored. `train` is called once for each class.
 *
 * @example
 * evaluateUnseenClasses(data, (rows) => anyOf(trainScorecard(rows), trainNovelty(rows)));
 */
export function evaluateUnseenClasses(
  dataset: Dataset,
  train: (rows: Dataset) => { predict(table: Table): Uint8Array },
  options: UnseenClassOptions = {},
): UnseenClassEvaluation {
  checkDataset(dataset);
  const schema = z.object({
    train: functionSchema(),
    classes: z.optional(z.array(z.string()).check(z.minLength(1))),
  });
  const { classes, ...splitOptions } = options;
  parseWith(schema, { train, classes }, "evaluateUnseenClasses");
  const names = classesToHoldOut(dataset, classes);
  const split = splitDataset(dataset, splitOptions);
  const normals = rowsOfClass(split.test, (index) => index === 0);
  if (normals.rowCount === 0) throw new InputError("Too few normal rows to test with");
  const byClass = names
    .map((name) => {
      const heldOut = dataset.classNames.indexOf(name);
      const detector = train(rowsOfClass(split.train, (index) => index !== heldOut));
      const attacks = rowsOfClass(dataset, (index) => index === heldOut);
      const { falsePositiveRate } = evaluate(detector, normals);
      return { ...evaluate(detector, attacks).byClass[0], falsePositiveRate };
    })
    .sort((a, b) => b.rows - a.rows);
  return {
    meanDetectionRate: summarize(byClass.map((each) => each.detectionRate)).mean,
    meanFalsePositiveRate: summarize(byClass.map((each) => each.falsePositiveRate)).mean,
    byClass,
  };
}
