import * as z from "zod/mini";
import { InputError, showValue } from "../../internal/errors.js";
import { parseWith } from "../../internal/schemas.js";
import { covers, type Layout } from "../layouts/layout.js";
import { recognizeLayout } from "../layouts/layouts.js";
import { checkTable, getColumn, type Table } from "../table/table.js";
import { isWindowFeature } from "../windows/definition.js";
import type { ExcludedColumn } from "./dataset.js";
import {
  gapsTellSides,
  isSecondLabel,
  refuseLabelCopy,
  spellingTellsSides,
} from "./label-leaks.js";
import { findLeak, hasTimeValues, measurementName, protocolName, SECOND_LABEL } from "./leaks.js";

/** Options of {@link chooseFeatures}. */
export interface FeatureOptions {
  /** Exactly the columns to learn from, in this order. They are not checked for leaks. */
  readonly features?: readonly string[];
  /** Columns to leave out, besides those that leak. */
  readonly ignore?: readonly string[];
}

/** The columns to learn from, and why each of the others is left out. */
export interface FeatureChoice {
  readonly features: readonly string[];
  readonly excluded: readonly ExcludedColumn[];
}

/** What labelling a table adds to the choice of its features. */
interface Labelled {
  /** The columns that the classes were read from, with their roles. */
  readonly sources: ReadonlyMap<string, string>;
  readonly classes: Int32Array;
  readonly classNames: readonly string[];
}

/** The schemas of {@link FeatureOptions}, to spread into those of a function that takes them. */
export function featureOptionsShape() {
  const names = z.optional(z.array(z.string()));
  return { features: names, ignore: names };
}

/** Whether a column is one that attacks do leave empty: the service, or a sensor's sizes and durations. */
export function mayBeUnset(name: string, layout?: Layout): boolean {
  const isSensors = layout?.types?.[name] !== undefined || covers(layout?.features ?? [], name);
  return covers(protocolName, name) || (isSensors && covers(measurementName, name));
}

function reasonToExclude(
  table: Table,
  name: string,
  layout?: Layout,
  labelled?: Labelled,
): string | undefined {
  const column = getColumn(table, name);
  const listed = Object.entries(layout?.excluded ?? {}).find(([, names]) => covers(names, name));
  if (listed) return listed[0];
  if (layout?.label && covers([layout.label.name], name)) return SECOND_LABEL;
  if (isWindowFeature(name)) return undefined;
  const isKnown = layout !== undefined && covers(layout.features, name);
  if (isKnown && hasTimeValues(name, column)) return "a timestamp, by its values";
  if (!isKnown) {
    if (isSecondLabel(name, column, labelled?.classes, labelled?.classNames)) return SECOND_LABEL;
    const leak = findLeak(name, column);
    if (leak !== undefined) return leak;
  }
  if (column.tellsTablesApart) return "only tells the joined tables apart";
  if (!labelled) return undefined;
  const { classes } = labelled;
  if (spellingTellsSides(column, classes)) return "gives the label away by its spelling";
  if (!isKnown) refuseLabelCopy(name, column, classes);
  if (mayBeUnset(name, layout)) return undefined;
  const isNote = !isKnown && layout?.types?.[name] === undefined && !covers(measurementName, name);
  return gapsTellSides(table, column, classes, isNote)
    ? "gives the label away by its gaps"
    : undefined;
}

/** {@link chooseFeatures} for options that are already checked, and rows that may be labelled. */
export function chooseFeaturesWith(
  table: Table,
  { features: listed, ignore = [] }: FeatureOptions,
  labelled?: Labelled,
): FeatureChoice {
  for (const name of [...(listed ?? []), ...ignore]) getColumn(table, name);
  const layout = recognizeLayout(table.columnNames);
  const reasons = new Map([
    ...ignore.map((name) => [name, 'listed under "ignore"'] as const),
    ...(labelled?.sources ?? []),
  ]);
  listed?.forEach((name, index) => {
    const conflict = listed.indexOf(name) < index ? "listed twice" : reasons.get(name);
    if (conflict) throw new InputError(`features: ${showValue(name)} is ${conflict}`);
  });
  const excluded = table.columnNames.flatMap((name) => {
    if (listed?.includes(name)) return [];
    const reason =
      reasons.get(name) ??
      (listed ? 'not listed under "features"' : reasonToExclude(table, name, layout, labelled));
    return reason === undefined ? [] : [{ name, reason }];
  });
  const left = new Set(excluded.map(({ name }) => name));
  const features = listed ?? table.columnNames.filter((name) => !left.has(name));
  if (features.length > 0) return { features, excluded };
  const why = excluded.slice(0, 12).map(({ name, reason }) => `${showValue(name)} is ${reason}`);
  throw new InputError(`No column is left to learn from: ${why.join("; ") || "there are none"}`);
}

/**
 * Chooses the columns that a detector may learn from. Ids, addresses, source ports, times, verdicts
 * and labels are left out, by their names or by their values. The table needs no label.
 *
 * @example
 * const { features, excluded } = chooseFeatures(table, { ignore: ["vlan"] });
 */
export function chooseFeatures(table: Table, options: FeatureOptions = {}): FeatureChoice {
  checkTable(table);
  const schema = z.strictObject(featureOptionsShape());
  return chooseFeaturesWith(table, parseWith(schema, options, "chooseFeatures"));
}
