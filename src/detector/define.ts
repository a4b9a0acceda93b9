import {
  columnReader,
  type RecordValue,
  recordEncoder,
  recordValue,
} from "../data/encoding/encode.js";
import type { Feature } from "../data/encoding/features.js";
import type { Table } from "../data/table/table.js";
import { InputError } from "../internal/errors.js";
import { assembleDetector } from "./assemble.js";
import type { Detector, ModelGraph, Reason } from "./detector.js";

/** The most rows that a block function is given at once. Few enough to stay in cache. */
export const BLOCK_ROWS = 512;

/** Computes a number from one row's encoded features. The array is reused: do not keep it. */
export type RowFunction = (row: Float64Array) => number;

/** Computes `count` rows at once, from the front of each feature's column to the front of `result`. */
export interface BlockFunction {
  /** Reads encoded values, of at most 512 rows. */
  block(columns: readonly Float64Array[], count: number, result: Float64Array): void;
}

/** What {@link defineDetector} needs. Only `features` and `score` are required. */
export interface DetectorDefinition {
  readonly features: readonly Feature[];
  /** A finite margin, above 0 for an attack. A function that also has `block` serves both ways. */
  readonly score: RowFunction | BlockFunction;
  /** The likeliest attack class, as an index into `names` or −1 for none, whatever the score. */
  readonly category?: {
    readonly names: readonly string[];
    readonly index: RowFunction | BlockFunction;
  };
  /**
   * The grounds for one row's score. `row` holds fills and bounds, so quote `values`: the record's
   * own value for each feature, or `null` where it is missing.
   */
  reasons?(row: Float64Array, values: readonly RecordValue[]): readonly Reason[];
  /** How the score is computed, in words. */
  describe?(): string;
  /** The same arithmetic as a graph, which makes the detector exportable. */
  graph?(): ModelGraph | undefined;
  /** The name that its {@link ModelKind} loads it by. Default `"custom"`. */
  readonly kind?: string;
  /** The plain data that its {@link ModelKind} rebuilds it from. Saving needs this and `kind`. */
  readonly model?: unknown;
}

function asRowFunction(compute: RowFunction | BlockFunction, width: number): RowFunction {
  if (typeof compute === "function") return compute;
  const columns = Array.from({ length: width }, () => new Float64Array(1));
  const result = new Float64Array(1);
  return (row) => {
    for (let index = 0; index < width; index++) columns[index][0] = row[index];
    compute.block(columns, 1, result);
    return result[0];
  };
}

function asBlockFunction(compute: RowFunction | BlockFunction, width: number): BlockFunction {
  if ("block" in compute) return compute;
  const row = new Float64Array(width);
  return {
    block(columns, count, result) {
      for (let index = 0; index < count; index++) {
        for (let column = 0; column < width; column++) row[column] = columns[column][index];
        // `null` would be stored as 0, and so read as normal.
        result[index] = compute(row) ?? NaN;
      }
    },
  };
}

function computeTable(
  compute: RowFunction | BlockFunction,
  features: readonly Feature[],
  table: Table,
): Float64Array {
  const blocks = asBlockFunction(compute, features.length);
  const readers = features.map((feature) => columnReader(feature, table));
  const columns = features.map(() => new Float64Array(Math.min(BLOCK_ROWS, table.rowCount)));
  const results = new Float64Array(table.rowCount);
  for (let start = 0; start < table.rowCount; start += BLOCK_ROWS) {
    const count = Math.min(BLOCK_ROWS, table.rowCount - start);
    for (let index = 0; index < readers.length; index++)
      readers[index](start, count, columns[index]);
    blocks.block(columns, count, results.subarray(start, start + count));
  }
  return results;
}

/**
 * Makes a detector from features and a score function. Encoding, `detect`, `predict`, thresholds
 * and combining all follow from those two.
 *
 * @example
 * const bigUploads = defineDetector({
 *   features: [numericFeature("src_bytes")],
 *   score: ([bytes]) => bytes - 1e6,
 * });
 */
export function defineDetector(definition: DetectorDefinition): Detector {
  const { features, score, category, reasons, kind, model } = definition;
  if (!Array.isArray(features) || !features.every((feature) => feature?.kind)) {
    throw new InputError(
      "defineDetector: features must come from fitFeatures, numericFeature or categoricalFeature",
    );
  }
  const encode = recordEncoder(features);
  const scoreRow = asRowFunction(score, features.length);
  const categoryOfRow = category && asRowFunction(category.index, features.length);
  return assembleDetector({
    kind: kind ?? "custom",
    features: [...new Set(features.map(({ name }) => name))],
    scoreRecord: (record) => scoreRow(encode(record)),
    scoreTable: (table) => computeTable(score, features, table),
    categoryOfRecord: categoryOfRow && ((record) => category.names[categoryOfRow(encode(record))]),
    categoriesOfTable:
      category &&
      ((table) =>
        Array.from(
          computeTable(category.index, features, table),
          (index) => category.names[index],
        )),
    reasons:
      reasons &&
      ((record) =>
        reasons(
          encode(record),
          features.map((feature) => recordValue(feature, record)),
        )),
    describe: definition.describe,
    graph: definition.graph,
    save: kind !== undefined && model !== undefined ? () => model : undefined,
  });
}
