import { type Dataset, rowsWhere } from "../data/dataset/dataset.js";
import { type GroupedRows, validationParts } from "../data/dataset/partition.js";
import { groupDataset } from "../data/dataset/split.js";
import { columnReader } from "../data/encoding/encode.js";
import type { Feature } from "../data/encoding/features.js";
import { fitFeatures } from "../data/encoding/fit-features.js";
import { groupRows } from "../data/table/groups.js";
import { selectColumns, selectRows, type Table } from "../data/table/table.js";
import type { Random } from "../evolution/random/random.js";
import { gather } from "../internal/vectors.js";

/** Rows with their classes, where equal rows of one class are merged and counted. */
export interface WeightedRows {
  readonly rowCount: number;
  /** How many of the dataset's rows each row stands for. */
  readonly weights: Float64Array;
  readonly labels: Uint8Array;
  readonly classes: Int32Array;
  readonly classNames: readonly string[];
  /** Rows that differ in class alone share a number here, so that splits keep them together. */
  readonly groupOf: Int32Array;
}

/** Merged rows whose values stay in the dataset's table, as the log had them. */
export interface DistinctRows extends WeightedRows {
  /** The dataset's features, with all its rows. */
  readonly table: Table;
  /** Where each row is in `table`. */
  readonly sources: Int32Array;
}

/** Merged rows with their values encoded. */
export interface TrainingRows extends WeightedRows {
  readonly features: readonly Feature[];
  /** One array of finite numbers for each feature. */
  readonly columns: readonly Float64Array[];
}

/** Merges a dataset's equal rows, and copies no values. */
export function distinctRows(dataset: Dataset): DistinctRows {
  const { groupOf } = groupDataset(dataset);
  const merged = groupRows([groupOf, dataset.classes], dataset.rowCount);
  const sources = merged.firstRows;
  const weights = new Float64Array(sources.length);
  for (let row = 0; row < dataset.rowCount; row++) weights[merged.groupOf[row]]++;
  return {
    table: selectColumns(dataset.table, dataset.features),
    sources,
    rowCount: sources.length,
    weights,
    labels: gather(dataset.labels, sources, new Uint8Array(sources.length)),
    classes: gather(dataset.classes, sources, new Int32Array(sources.length)),
    classNames: dataset.classNames,
    groupOf: gather(groupOf, sources, new Int32Array(sources.length)),
  };
}

/**
 * Merges a dataset's equal rows, fits its features on the result and encodes them. To extend a
 * model, pass its features as `fixed`: numbers that it already reads then keep their encoding.
 */
export function trainingRows(dataset: Dataset, fixed: readonly Feature[] = []): TrainingRows {
  const { table, sources, ...rows } = distinctRows(dataset);
  // One column at a time, so that the raw copy of each can be freed.
  const encoded = dataset.features.flatMap((name) => {
    const column = selectRows(selectColumns(table, [name]), sources);
    const known = fixed.find((feature) => feature.name === name && feature.kind === "numeric");
    return fitFeatures(column).map((fitted) => {
      const feature = fitted.kind === "numeric" ? (known ?? fitted) : fitted;
      const values = new Float64Array(rows.rowCount);
      columnReader(feature, column)(0, rows.rowCount, values);
      return { feature, values };
    });
  });
  return {
    ...rows,
    features: encoded.map(({ feature }) => feature),
    columns: encoded.map(({ values }) => values),
  };
}

/** A copy of the given training rows, in that order. */
export function subsetRows(rows: TrainingRows, kept: ArrayLike<number>): TrainingRows {
  const { length } = kept;
  return {
    ...rows,
    columns: rows.columns.map((column) => gather(column, kept, new Float64Array(length))),
    rowCount: length,
    weights: gather(rows.weights, kept, new Float64Array(length)),
    labels: gather(rows.labels, kept, new Uint8Array(length)),
    classes: gather(rows.classes, kept, new Int32Array(length)),
    groupOf: gather(rows.groupOf, kept, new Int32Array(length)),
  };
}

/** The same rows with only the features of these indices. */
export function withFeatures(rows: TrainingRows, kept: readonly number[]): TrainingRows {
  return {
    ...rows,
    features: kept.map((feature) => rows.features[feature]),
    columns: kept.map((feature) => rows.columns[feature]),
  };
}

/**
 * Chooses about `share` of each class for validation, keeping identical rows together, and returns
 * both sides' row indices. With very few distinct rows, `validation` is empty.
 */
export function holdOutRows(
  rows: GroupedRows,
  share: number,
  random: Random,
): { fit: Int32Array; validation: Int32Array } {
  const partOf = validationParts(rows, share, random);
  const rowsOf = (part: number) => rowsWhere(partOf.length, (row) => partOf[row] === part);
  return { fit: rowsOf(0), validation: rowsOf(1) };
}
