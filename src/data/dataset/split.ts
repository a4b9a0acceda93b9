import * as z from "zod/mini";
import { createRandom, type Seed } from "../../evolution/random/random.js";
import { InputError } from "../../internal/errors.js";
import { integerSchema, parseWith, seedSchema, shareSchema } from "../../internal/schemas.js";
import { groupRows, type RowGroups } from "../table/groups.js";
import { getColumn, storageOf } from "../table/table.js";
import { checkDataset, type Dataset, rowsWhere, subsetDataset } from "./dataset.js";
import { partitionRows } from "./partition.js";

/** Rows to train on and rows to test with. */
export interface Split {
  readonly train: Dataset;
  readonly test: Dataset;
}

/** Options of {@link splitDataset}. */
export interface SplitOptions {
  /** The share of rows to test with. Default 0.2. */
  readonly testShare?: number;
  /**
   * `"stratified"`, the default, draws that share of each class at random. `"in-order"` tests on the
   * last rows, except those that repeat an earlier one.
   */
  readonly order?: "stratified" | "in-order";
  readonly seed?: Seed;
}

/** Options of {@link foldDataset}. */
export interface FoldOptions {
  /** Default 5. */
  readonly folds?: number;
  readonly seed?: Seed;
}

/** Groups a dataset's rows that are identical in all its features. */
export function groupDataset(dataset: Dataset): RowGroups {
  checkDataset(dataset);
  const columns = dataset.features.map((name) => storageOf(getColumn(dataset.table, name)));
  return groupRows(columns, dataset.rowCount);
}

function checkParts(partOf: Int32Array, parts: number, groups: RowGroups): void {
  if (new Set(partOf).size === parts) return;
  throw new InputError(
    `Too few rows to split into ${parts} parts: ${groups.firstRows.length} distinct among ${partOf.length}, and identical rows stay together`,
  );
}

function splitAt(dataset: Dataset, partOf: Int32Array, testPart: number): Split {
  const rows = (isTest: boolean) =>
    rowsWhere(dataset.rowCount, (row) => (partOf[row] === testPart) === isTest);
  return { train: subsetDataset(dataset, rows(false)), test: subsetDataset(dataset, rows(true)) };
}

/**
 * Splits a dataset in two. Rows with identical features stay together: traffic repeats itself, and a
 * test set that repeats training rows scores memory.
 *
 * @example
 * const { train, test } = splitDataset(data, { seed: 1 });
 */
export function splitDataset(dataset: Dataset, options: SplitOptions = {}): Split {
  const schema = z.strictObject({
    testShare: z._default(shareSchema(), 0.2),
    order: z._default(z.enum(["stratified", "in-order"]), "stratified"),
    seed: seedSchema(),
  });
  const { testShare, order, seed } = parseWith(schema, options, "splitDataset");
  const groups = groupDataset(dataset);
  const { groupOf, firstRows } = groups;
  const firstTestRow = Math.round(dataset.rowCount * (1 - testShare));
  const partOf =
    order === "in-order"
      ? groupOf.map((group) => Number(firstRows[group] >= firstTestRow))
      : partitionRows({ ...dataset, groupOf }, [1 - testShare, testShare], createRandom(seed));
  checkParts(partOf, 2, groups);
  return splitAt(dataset, partOf, 1);
}

/**
 * Stratified k-fold cross-validation: every row is tested once, and identical rows stay together.
 * Each split is copied as it is reached, so only one need be in memory.
 *
 * @example
 * for (const { train, test } of foldDataset(data, { folds: 5 })) evaluate(trainCgp(train), test);
 */
export function foldDataset(dataset: Dataset, options: FoldOptions = {}): Iterable<Split> {
  const schema = z.strictObject({
    folds: z._default(integerSchema(2, 1000), 5),
    seed: seedSchema(),
  });
  const { folds, seed } = parseWith(schema, options, "foldDataset");
  const groups = groupDataset(dataset);
  const shares = new Array<number>(folds).fill(1 / folds);
  const partOf = partitionRows({ ...dataset, ...groups }, shares, createRandom(seed));
  checkParts(partOf, folds, groups);
  return {
    *[Symbol.iterator]() {
      for (let fold = 0; fold < folds; fold++) yield splitAt(dataset, partOf, fold);
    },
  };
}
