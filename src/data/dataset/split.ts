import * as z from "zod/mini";
import { createRandom, type Seed } from "../../evolution/random/random.js";
import { InputError, showValue } from "../../internal/errors.js";
import {
  functionSchema,
  integerSchema,
  parseWith,
  seedSchema,
  shareSchema,
} from "../../internal/schemas.js";
import { appendColumns } from "../table/append.js";
import type { Cell } from "../table/cells.js";
import { groupRows, type RowGroups } from "../table/groups.js";
import { cellAt, checkTable, getColumn, recordAt, storageOf, type Table } from "../table/table.js";
import { secondsIn } from "../table/times.js";
import { checkDataset, type Dataset, filterDataset, rowsWhere } from "./dataset.js";
import { isTimestamp } from "./leaks.js";
import { groupSizes, partitionRows } from "./partition.js";

/** Rows to train on and rows to test with. */
export interface Split {
  readonly train: Dataset;
  readonly test: Dataset;
}

/** What the rows of a group share: a column, several, or what a function gives for their records. */
export type GroupBy = string | readonly string[] | GroupKey;

type GroupKey = (record: ReturnType<typeof recordAt>) => Cell;

/** Options of {@link foldDataset}. */
export interface FoldOptions {
  /** Default 5. */
  readonly folds?: number;
  /** Keeps each host, day or capture on one side. */
  readonly groupBy?: GroupBy;
  readonly seed?: Seed;
}

/** Options of {@link splitDataset}. */
export interface SplitOptions extends Omit<FoldOptions, "folds"> {
  /** The share of rows to test with. Default 0.2. */
  readonly testShare?: number;
  /** `"stratified"`, the default, draws that share of each class. `"in-order"` tests on the last rows. */
  readonly order?: "stratified" | "in-order";
  /** A column of times. The split is then in order, and tests on the latest rows. */
  readonly orderBy?: string;
}

function groupBySchema() {
  const names = z.array(z.string()).check(z.minLength(1));
  const expected = "expected a column's name, a list of them or a function";
  return z.optional(z.union([z.string(), names, functionSchema<GroupKey>()], expected));
}

/** Groups a dataset's rows that are identical in all its features. */
export function groupDataset(dataset: Dataset): RowGroups {
  checkDataset(dataset);
  const columns = dataset.features.map((name) => storageOf(getColumn(dataset.table, name)));
  return groupRows(columns, dataset.rowCount);
}

/** For each test row, 1 if no training row has the same features. */
export function findUnseenRows(test: Dataset, train: Dataset): Uint8Array {
  checkDataset(train);
  const columns = train.features.map((name) =>
    storageOf(appendColumns([train, test].map(({ table }) => getColumn(table, name)))),
  );
  const { groupOf, firstRows } = groupRows(columns, train.rowCount + test.rowCount);
  return test.labels.map((_, row) => +(firstRows[groupOf[train.rowCount + row]] >= train.rowCount));
}

/** Each row's group. Without `groupBy`, every row is its own. */
function groupsOf({ table, rowCount }: Dataset, groupBy?: GroupBy): Int32Array {
  const rows = rowsWhere(rowCount, () => true);
  if (groupBy === undefined) return rows;
  if (typeof groupBy !== "function") {
    const columns = [groupBy].flat().map((name) => storageOf(getColumn(table, name)));
    return groupRows(columns, rowCount).groupOf;
  }
  const groupOf = new Map<Cell, number>();
  return rows.map((row) => {
    const key = groupBy(recordAt(table, row));
    if (key === undefined || (typeof key === "object" && key !== null)) {
      throw new InputError(
        `groupBy gave ${showValue(key)} for row ${row + 1}: expected a number or text`,
      );
    }
    return groupOf.get(key) ?? groupOf.set(key, groupOf.size).size - 1;
  });
}

/** For each row, the rarest class in its group. A host with one attack is then dealt as an attacker. */
function rarestClasses({ classes }: Dataset, groupOf: Int32Array): Int32Array {
  const sizes = groupSizes(classes);
  const rarest = new Int32Array(groupOf.length).fill(-1);
  groupOf.forEach((group, row) => {
    if (rarest[group] < 0 || sizes[classes[row]] < sizes[rarest[group]])
      rarest[group] = classes[row];
  });
  return groupOf.map((group) => rarest[group]);
}

/** Deals groups, the largest first, each to an empty part or else to the one least full for its share. */
function dealBySize(groupOf: Int32Array, shares: readonly number[]): Int32Array {
  const sizes = groupSizes(groupOf);
  const filled = shares.map(() => 0);
  const partOf = new Int32Array(sizes.length);
  for (const group of [...sizes.keys()].sort((a, b) => sizes[b] - sizes[a])) {
    const fullness = filled.map((rows, part) => rows / shares[part]);
    partOf[group] = fullness.indexOf(Math.min(...fullness));
    filled[partOf[group]] += sizes[group];
  }
  return groupOf.map((group) => partOf[group]);
}

function stratifiedParts(dataset: Dataset, shares: number[], { groupBy, seed }: FoldOptions) {
  const groupOf = groupsOf(dataset, groupBy);
  // Identical rows differ in class only by noise, and version 1 checkpoints need them dealt as they are.
  const isIdentical =
    Array.isArray(groupBy) && dataset.features.every((name) => groupBy.includes(name));
  const classes = isIdentical ? dataset.classes : rarestClasses(dataset, groupOf);
  const partOf = partitionRows({ groupOf, classes }, shares, createRandom(seed));
  if (groupBy === undefined || new Set(partOf).size === shares.length) return partOf;
  // With about one group to a class, as with a capture of each attack, strata would leave a part empty.
  return dealBySize(groupOf, shares);
}

/** The first column that gives every row a time, for the option `orderBy`. */
export function findTimeColumn(table: Table): string | undefined {
  checkTable(table);
  return table.columnNames.find((name, index) => {
    const column = table.columns[index];
    // An hour of the day or a 0 for "never" would not put the rows in order.
    return isTimestamp(name, column) && secondsIn(column).every((seconds) => seconds > 1e8);
  });
}

function rowsInOrder({ table, rowCount }: Dataset, orderBy?: string): Int32Array {
  const rows = rowsWhere(rowCount, () => true);
  if (orderBy === undefined) return rows;
  const column = getColumn(table, orderBy);
  const times = secondsIn(column);
  const bad = times.findIndex(Number.isNaN);
  if (bad < 0) return rows.sort((a, b) => times[a] - times[b] || a - b);
  throw new InputError(
    `orderBy: row ${bad + 1} of ${showValue(orderBy)} has ${showValue(cellAt(column, bad))}, but a time is a number or ISO 8601`,
  );
}

/** Gives groups to training in the order in which they first appear, until it has its share. */
function orderedParts(dataset: Dataset, testShare: number, { groupBy, orderBy }: SplitOptions) {
  const groupOf = groupsOf(dataset, groupBy);
  const sizes = groupSizes(groupOf);
  const wanted = Math.round(dataset.rowCount * (1 - testShare));
  const partOf = new Int32Array(dataset.rowCount).fill(-1);
  let dealt = 0;
  for (const row of rowsInOrder(dataset, orderBy)) {
    const group = groupOf[row];
    if (partOf[group] >= 0) continue;
    const isLast = dealt + sizes[group] === dataset.rowCount;
    partOf[group] = +(dealt > 0 && (isLast || dealt + sizes[group] / 2 > wanted));
    dealt += sizes[group];
  }
  return groupOf.map((group) => partOf[group]);
}

function checkParts(partOf: Int32Array, parts: number, groupBy?: GroupBy): void {
  if (new Set(partOf).size === parts) return;
  throw new InputError(
    groupBy === undefined
      ? `Too few rows to split into ${parts} parts: there are ${partOf.length}`
      : `Too few groups to split into ${parts} parts. Choose a finer "groupBy"`,
  );
}

function splitAt(dataset: Dataset, partOf: Int32Array, testPart: number): Split {
  return {
    train: filterDataset(dataset, (row) => partOf[row] !== testPart),
    test: filterDataset(dataset, (row) => partOf[row] === testPart),
  };
}

/**
 * Splits a dataset in two: by default a random fifth of each class is for testing.
 *
 * @example
 * const { train, test } = splitDataset(data, { seed: 1 });
 * splitDataset(data, { orderBy: "ts" }); // tests on the latest rows
 * splitDataset(data, { groupBy: "id.orig_h" }); // tests on other hosts
 */
export function splitDataset(dataset: Dataset, options: SplitOptions = {}): Split {
  checkDataset(dataset);
  const schema = z.strictObject({
    testShare: z._default(shareSchema(), 0.2),
    order: z.optional(z.enum(["stratified", "in-order"])),
    orderBy: z.optional(z.string()),
    groupBy: groupBySchema(),
    seed: seedSchema(),
  });
  const settings = parseWith(schema, options, "splitDataset");
  const { testShare, order, orderBy } = settings;
  if (order === "stratified" && orderBy !== undefined) {
    throw new InputError(
      'splitDataset: "orderBy" cuts in order, so "order" cannot be "stratified"',
    );
  }
  const partOf =
    order === "in-order" || orderBy !== undefined
      ? orderedParts(dataset, testShare, settings)
      : stratifiedParts(dataset, [1 - testShare, testShare], settings);
  checkParts(partOf, 2, settings.groupBy);
  return splitAt(dataset, partOf, 1);
}

/**
 * Stratified k-fold cross-validation: every row is tested once. Each split is copied as it is
 * reached, so only one need be in memory.
 *
 * @example
 * for (const { train, test } of foldDataset(data, { folds: 5 })) evaluate(trainCgp(train), test);
 */
export function foldDataset(dataset: Dataset, options: FoldOptions = {}): Iterable<Split> {
  checkDataset(dataset);
  const schema = z.strictObject({
    folds: z._default(integerSchema(2, 1000), 5),
    groupBy: groupBySchema(),
    seed: seedSchema(),
  });
  const settings = parseWith(schema, options, "foldDataset");
  const { folds, groupBy } = settings;
  const partOf = stratifiedParts(dataset, new Array<number>(folds).fill(1 / folds), settings);
  checkParts(partOf, folds, groupBy);
  return {
    *[Symbol.iterator]() {
      for (let fold = 0; fold < folds; fold++) yield splitAt(dataset, partOf, fold);
    },
  };
}
