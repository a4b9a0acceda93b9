import type { Dataset } from "../dataset/dataset.js";
import { type Column, checkTable, type Table } from "./table.js";

function shared<Numbers extends Float64Array | Int32Array | Uint8Array>(array: Numbers): Numbers {
  if (array.buffer instanceof SharedArrayBuffer) return array;
  const SameType = array.constructor as new (buffer: SharedArrayBuffer) => Numbers;
  const copy = new SameType(new SharedArrayBuffer(array.byteLength));
  copy.set(array);
  return copy;
}

/**
 * Moves a table into shared memory, after which `postMessage` hands it to any number of workers
 * without a copy. A browser allows this only on a cross-origin isolated page.
 */
export function shareTable(table: Table): Table {
  checkTable(table);
  const columns = table.columns.map(
    (column): Column =>
      column.kind === "numeric"
        ? { ...column, values: shared(column.values) }
        : { ...column, codes: shared(column.codes) },
  );
  return { ...table, columns };
}

/** {@link shareTable} for a dataset, labels included. */
export function shareDataset(dataset: Dataset): Dataset {
  const { table, labels, classes } = dataset;
  return { ...dataset, table: shareTable(table), labels: shared(labels), classes: shared(classes) };
}
