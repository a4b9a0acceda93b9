import * as z from "zod/mini";
import { InputError, showValue } from "../../internal/errors.js";
import { parseWith } from "../../internal/schemas.js";
import { covers, type Layout } from "../layouts/layout.js";
import { recognizeLayout } from "../layouts/layouts.js";
import { type Column, checkTable, getColumn, type Table } from "../table/table.js";
import type { ExcludedColumn } from "./dataset.js";
import { isSecondLabel, refuseLabelCopy } from "./label-copies.js";
import { findLeak, SECOND_LABEL } from "./leaks.js";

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
interface Labelling {
  /** The columns that the classes were read from, with their roles. */
  readonly sources: ReadonlyMap<string, string>;
  readonly classes: Int32Array;
}

/** The schemas of {@link FeatureOptions}, to spread into those of a function that takes them. */
export function featureOptionsShape() {
  const names = z.optional(z.array(z.string()));
  return { features: names, ignore: names };
}

function reasonToExclude(
  name: string,
  column: Column,
  layout?: Layout,
  classes?: Int32Array,
): string | undefined {
  const listed = Object.entries(layout?.excluded ?? {}).find(([, names]) => covers(names, name));
  if (listed) return listed[0];
  if (layout?.label && covers([layout.label.name], name)) return SECOND_LABEL;
  if (layout && covers(layout.features, name)) return undefined;
  if (isSecondLabel(name, column, classes)) return SECOND_LABEL;
  const leak = findLeak(name, column);
  if (leak === undefined && classes) refuseLabelCopy(name, column, classes);
  return leak;
}

/** {@link chooseFeatures} for options that are already checked, and rows that may be labelled. */
export function chooseFeaturesWith(
  table: Table,
  { features: listed, ignore = [] }: FeatureOptions,
  labelling?: Labelling,
): FeatureChoice {
  for (const name of [...(listed ?? []), ...ignore]) getColumn(table, name);
  const layout = recognizeLayout(table.columnNames);
  const reasons = new Map([
    ...ignore.map((name) => [name, 'listed under "ignore"'] as const),
    ...(labelling?.sources ?? []),
  ]);
  listed?.forEach((name, index) => {
    const conflict = listed.indexOf(name) < index ? "listed twice" : reasons.get(name);
    if (conflict) throw new InputError(`features: ${showValue(name)} is ${conflict}`);
  });
  const excluded = table.columnNames.flatMap((name, index) => {
    if (listed?.includes(name)) return [];
    const reason =
      reasons.get(name) ??
      (listed
        ? 'not listed under "features"'
        : reasonToExclude(name, table.columns[index], layout, labelling?.classes));
    return reason === undefined ? [] : [{ name, reason }];
  });
  const left = new Set(excluded.map(({ name }) => name));
  const features = listed ?? table.columnNames.filter((name) => !left.has(name));
  if (features.length > 0) return { features, excluded };
  const why = excluded.slice(0, 12).map(({ name, reason }) => `${showValue(name)} is ${reason}`);
  throw new InputError(`No column is left to learn from: ${why.join("; ") || "there are none"}`);
}

/**
 * Chooses the columns that a detector may learn from. Ids, addresses, source ports, timestamps and
 * labels are left out, by their names or by their values. The table needs no label.
 *
 * @example
 * const { features, excluded } = chooseFeatures(table, { ignore: ["vlan"] });
 */
export function chooseFeatures(table: Table, options: FeatureOptions = {}): FeatureChoice {
  checkTable(table);
  const schema = z.strictObject(featureOptionsShape());
  return chooseFeaturesWith(table, parseWith(schema, options, "chooseFeatures"));
}
