// From a table to the rows to train and test on, and what the page tells of them.
import {
  createDataset,
  type Dataset,
  type DatasetOptions,
  findTimeColumn,
  getColumn,
  limits,
  obviousLabelColumn,
  type Split,
  splitDataset,
  type Table,
} from "evo-ids";

/** How to label, choose and split. */
export interface RowOptions
  extends Pick<DatasetOptions, "label" | "normal" | "unlabelled" | "ignore"> {
  /** Columns to learn from, even if they look like leaks. */
  readonly keep?: readonly string[];
  /** Whether to test on the latest rows, if they have times. */
  readonly byTime: boolean;
  readonly seed: number;
}

/** A split, with its column of labels if it has one, and how its test rows were chosen. */
export interface Rows extends Split {
  readonly label?: string;
  readonly how: string;
}

const ALL_NORMAL = "(all normal)";

/** A column's distinct values in the rows that pass a test, up to as many as a label may have. */
function valuesOf(table: Table, name: string, keep = (_row: number) => true): string[] {
  const column = getColumn(table, name);
  const values = new Set<number | string | undefined>();
  for (let row = 0; row < table.rowCount && values.size <= limits.classes; row++) {
    if (!keep(row)) continue;
    values.add(
      column.kind === "numeric" ? column.values[row] : column.categories[column.codes[row]],
    );
  }
  return [...values].filter((value) => value !== undefined && !Number.isNaN(value)).map(String);
}

/** What the form offers: the columns, and the values of the chosen or the obvious label. */
export function describeColumns(table: Table, chosen?: string) {
  const obvious = obviousLabelColumn(table);
  const label = chosen ?? obvious;
  const labels = label === undefined ? [] : valuesOf(table, label).sort();
  return { names: table.columnNames, rowCount: table.rowCount, obvious, labels };
}

/** See {@link describeColumns}. */
export type Columns = ReturnType<typeof describeColumns>;

function withNormalLabels({ rowCount, columnNames, columns }: Table): Table {
  const codes = new Int32Array(rowCount);
  return {
    rowCount,
    columnNames: [...columnNames, ALL_NORMAL],
    columns: [...columns, { kind: "categorical", codes, categories: ["normal"] }],
  };
}

function labelled(table: Table, options: RowOptions): Dataset {
  const { label, normal, unlabelled, ignore = [], keep = [] } = options;
  const data = createDataset(table, { label, normal, unlabelled, ignore: [...ignore, ...keep] });
  const isKept = (name: string) => keep.includes(name) && !ignore.includes(name);
  // The label and the attack class have reasons of their own, and never become features.
  const kept = data.excluded.filter(({ name, reason }) => isKept(name) && /"ignore"/.test(reason));
  return {
    ...data,
    features: [...data.features, ...kept.map(({ name }) => name)],
    excluded: data.excluded.filter((one) => !kept.includes(one) && one.name !== ALL_NORMAL),
  };
}

function split(data: Dataset, { byTime, seed }: RowOptions): Omit<Rows, "label"> {
  const atRandom = (reason = "") => ({
    ...splitDataset(data, { seed }),
    how: `drawn at random${reason}`,
  });
  const orderBy = byTime ? findTimeColumn(data.table) : undefined;
  if (orderBy === undefined) return atRandom();
  const latest = splitDataset(data, { orderBy });
  return new Set(latest.train.labels).size === new Set(data.labels).size
    ? { ...latest, how: `the latest by ${orderBy}` }
    : atRandom(", since the earlier rows lack either attacks or normal traffic");
}

/** Labels and splits a table. For a method that needs no attacks, one without labels is all normal. */
export function prepareRows(table: Table, options: RowOptions, isUnsupervised: boolean): Rows {
  const label = options.label ?? obviousLabelColumn(table);
  const data =
    label === undefined && isUnsupervised
      ? labelled(withNormalLabels(table), { ...options, label: ALL_NORMAL })
      : labelled(table, options);
  return { ...split(data, options), label };
}

/** The facts about the rows that stand above the results. */
export function summarizeRows({ train, test, label, how }: Rows) {
  const normalValues = (name: string) =>
    [train, test].flatMap(({ table, labels }) => valuesOf(table, name, (row) => labels[row] === 0));
  return {
    label,
    normal: label === undefined ? [] : [...new Set(normalValues(label))].sort(),
    trainRows: train.rowCount,
    trainAttacks: train.labels.reduce((total, attack) => total + attack, 0),
    testRows: test.rowCount,
    how,
    features: train.features.length,
    excluded: train.excluded,
    unlabelledRows: train.unlabelledRows,
  };
}
