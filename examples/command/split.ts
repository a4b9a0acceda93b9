// Which rows the `train` command learns from, and which it tests on.
import {
  type Dataset,
  findTimeColumn,
  getColumn,
  type NumericColumn,
  splitDataset,
  subsetDataset,
  type Table,
} from "evo-ids";
import { joinLogs, labelled } from "./data.js";
import type { LabelFlags } from "./options.js";

/** How to choose features and split rows. */
export interface SplitFlags extends LabelFlags {
  readonly features?: string[];
  readonly ignore?: string[];
  readonly testShare: number;
  readonly order?: "stratified" | "in-order";
  readonly orderBy?: string;
  readonly groupBy?: string[];
  readonly seed: number;
}

/** The rows to train on and any to test on, with how those were chosen. */
export interface Rows {
  readonly train: Dataset;
  readonly test?: Dataset;
  readonly how?: string;
}

/** A column that follows each row through labelling and splitting, back to its file. */
const ROW = "(row of the files)";

function numbered(table: Table): Table {
  const values = new Float64Array(table.rowCount).map((_, row) => row);
  const columns = [...table.columns, { kind: "numeric", values } as const];
  return { rowCount: table.rowCount, columnNames: [...table.columnNames, ROW], columns };
}

function rowNumbers({ table }: Dataset): Float64Array {
  return (getColumn(table, ROW) as NumericColumn).values;
}

function subset(data: Dataset, keep: (rowNumber: number) => boolean): Dataset {
  const numbers = rowNumbers(data);
  const rows = new Int32Array(data.rowCount).map((_, row) => row);
  return subsetDataset(
    data,
    rows.filter((row) => keep(numbers[row])),
  );
}

/** Tests on the latest rows of each file, since a capture and a team's own log may be years apart. */
function splitByTime(data: Dataset, logs: readonly Table[], orderBy: string, testShare: number) {
  const isTest = new Uint8Array(logs.reduce((rows, log) => rows + log.rowCount, 0));
  let start = 0;
  for (const { rowCount } of logs) {
    const own = subset(data, (row) => row >= start && row < start + rowCount);
    start += rowCount;
    if (own.rowCount < 2) continue;
    for (const row of rowNumbers(splitDataset(own, { orderBy, testShare }).test)) isTest[row] = 1;
  }
  return { train: subset(data, (row) => !isTest[row]), test: subset(data, (row) => !!isTest[row]) };
}

/** Labels the logs and splits them: by time if they have times, and else at random within each class. */
export function splitLogs(logs: readonly Table[], flags: SplitFlags): Rows {
  const { features, ignore = [], testShare, order, groupBy, seed } = flags;
  const whole = labelled(numbered(joinLogs(logs)), flags, { features, ignore: [...ignore, ROW] });
  const data = { ...whole, excluded: whole.excluded.filter(({ name }) => name !== ROW) };
  if (testShare === 0) return { train: data };
  const orderBy = flags.orderBy ?? (order || groupBy ? undefined : findTimeColumn(data.table));
  let reason = "";
  if (orderBy !== undefined && !order && !groupBy) {
    const split = splitByTime(data, logs, orderBy, testShare);
    const classesIn = ({ labels }: Dataset) => new Set(labels).size;
    if (flags.orderBy || classesIn(split.train) === classesIn(data)) {
      return { ...split, how: `the latest by ${orderBy}` };
    }
    reason = ", since the earlier rows lack either attacks or normal traffic";
  }
  const isInOrder = order === "in-order" || flags.orderBy !== undefined;
  const options = { testShare, order, groupBy, ...(isInOrder ? { orderBy } : { seed }) };
  const how = isInOrder
    ? "the last"
    : `drawn at random${groupBy ? " in whole groups" : ""}${reason}`;
  return { ...splitDataset(data, options), how };
}
