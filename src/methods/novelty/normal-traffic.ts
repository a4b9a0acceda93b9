import { chooseFeatures, type FeatureOptions } from "../../data/dataset/choose-features.js";
import { createDataset } from "../../data/dataset/create-dataset.js";
import {
  checkDataset,
  type Dataset,
  rowsWhere,
  subsetDataset,
  withFeaturesOnly,
} from "../../data/dataset/dataset.js";
import { obviousLabelColumn } from "../../data/dataset/find-label.js";
import { NORMAL_CLASS } from "../../data/dataset/labels.js";
import { recognizeLayout } from "../../data/layouts/layouts.js";
import type { Table } from "../../data/table/table.js";
import { InputError, showValue } from "../../internal/errors.js";

function datasetOf(table: Table, options: FeatureOptions): Dataset {
  const choice = chooseFeatures(table, options);
  const label = obviousLabelColumn(table, recognizeLayout(table.columnNames));
  const { rowCount } = table;
  if (label === undefined) {
    const [labels, classes] = [new Uint8Array(rowCount), new Int32Array(rowCount)];
    const classNames = [NORMAL_CLASS];
    return { table, rowCount, ...choice, labels, classes, classNames, unlabelledRows: 0 };
  }
  try {
    return createDataset(table, { features: choice.features });
  } catch (cause) {
    if (!(cause instanceof InputError)) throw cause;
    throw new InputError(
      `Column ${showValue(label)} looks like a label, but does not say which rows are normal. If all are, leave it out with selectColumns. Otherwise pass a dataset from createDataset, which says: ${cause.message}`,
      { cause },
    );
  }
}

/**
 * The normal rows of a dataset or a table. A table's rows all count as normal, unless it has an
 * obvious label column: attacks that are marked as such must not be learnt.
 */
export function normalTraffic(
  data: Dataset | Table,
  { features, ignore }: FeatureOptions,
): Dataset {
  const isTable = Array.isArray((data as Table | undefined)?.columns);
  const dataset = isTable ? datasetOf(data as Table, { features, ignore }) : (data as Dataset);
  checkDataset(dataset);
  if (!isTable && (features ?? ignore)) {
    throw new InputError(
      '"features" and "ignore" are for a table. A dataset\'s features are chosen by createDataset',
    );
  }
  const normal = rowsWhere(dataset.rowCount, (row) => dataset.labels[row] === 0);
  // With no normal rows, the training's own check gives the error.
  if (normal.length === 0 || normal.length === dataset.rowCount) return dataset;
  return subsetDataset(withFeaturesOnly(dataset), normal);
}
