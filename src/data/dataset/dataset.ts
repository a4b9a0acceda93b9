import { InputError, showValue } from "../../internal/errors.js";
import { gather } from "../../internal/vectors.js";
import { selectColumns, selectRows, type Table } from "../table/table.js";
import { labelKey, NORMAL_CLASS } from "./labels.js";

/** A column that is not a feature, and why. */
export interface ExcludedColumn {
  readonly name: string;
  readonly reason: string;
}

/** Labelled rows, ready to train on or to test with. */
export interface Dataset {
  /** The labelled rows, with all their columns. */
  readonly table: Table;
  readonly rowCount: number;
  /** The names of the columns that detectors may learn from. */
  readonly features: readonly string[];
  /** For each row, 1 if it is an attack and 0 if it is normal. */
  readonly labels: Uint8Array;
  /** For each row, an index into `classNames`. */
  readonly classes: Int32Array;
  /** `"normal"`, then the attack classes. After a split, a class may have no rows. */
  readonly classNames: readonly string[];
  /** The columns that are not features. */
  readonly excluded: readonly ExcludedColumn[];
  /** How many rows of the source table were left out for having no label. */
  readonly unlabelledRows: number;
}

/** Throws unless `dataset` is one, since a table is easily passed in its place. */
export function checkDataset(dataset: Dataset): void {
  if (ArrayBuffer.isView(dataset?.labels) && dataset.table) return;
  throw new InputError(
    `Expected a dataset but found ${showValue(dataset)}: make one from a table with createDataset`,
  );
}

/** A copy of the given rows of a dataset, counted from 0, in that order. */
export function subsetDataset(dataset: Dataset, rows: ArrayLike<number>): Dataset {
  return {
    ...dataset,
    table: selectRows(dataset.table, rows),
    rowCount: rows.length,
    labels: gather(dataset.labels, rows, new Uint8Array(rows.length)),
    classes: gather(dataset.classes, rows, new Int32Array(rows.length)),
  };
}

/** The indices, from 0 to `rowCount` − 1, that pass a test. */
export function rowsWhere(rowCount: number, keep: (row: number) => boolean): Int32Array {
  const rows = new Int32Array(rowCount);
  let kept = 0;
  for (let row = 0; row < rowCount; row++) if (keep(row)) rows[kept++] = row;
  return rows.slice(0, kept);
}

/** The indices of the normal rows (0) or of the attacks (1). */
export function rowsLabelled({ rowCount, labels }: Dataset, label: 0 | 1): Int32Array {
  return rowsWhere(rowCount, (row) => labels[row] === label);
}

/** A copy of the rows of a dataset that pass a test. */
export function filterDataset(dataset: Dataset, keep: (row: number) => boolean): Dataset {
  return subsetDataset(dataset, rowsWhere(dataset.rowCount, keep));
}

/**
 * Merges attack classes into wider ones. A class that `groups` neither lists nor names is an error.
 *
 * @example
 * groupClasses(data, { dos: ["smurf", "neptune"], probe: ["nmap"] });
 * groupClasses(kdd, kddCategories);
 */
export function groupClasses(
  dataset: Dataset,
  groups: Readonly<Record<string, readonly string[]>>,
): Dataset {
  const classNames = [NORMAL_CLASS, ...Object.keys(groups)];
  const groupOf = new Map<string, number>();
  Object.entries(groups).forEach(([group, members], index) => {
    for (const name of [group, ...members]) {
      const key = labelKey(name);
      if (key === NORMAL_CLASS || (groupOf.get(key) ?? index + 1) !== index + 1) {
        throw new InputError(`groupClasses: ${showValue(name)} would belong to two classes`);
      }
      groupOf.set(key, index + 1);
    }
  });
  const regrouped = dataset.classNames.map((name, index) => {
    const group = index === 0 ? 0 : groupOf.get(labelKey(name));
    if (group !== undefined) return group;
    throw new InputError(`groupClasses: no group lists the attack class ${showValue(name)}`);
  });
  return { ...dataset, classNames, classes: dataset.classes.map((old) => regrouped[old]) };
}

/** A dataset without the columns that are not features, so that copying its rows costs less. */
export function withFeaturesOnly(dataset: Dataset): Dataset {
  return { ...dataset, table: selectColumns(dataset.table, dataset.features) };
}
