/** What a field holds, where its format or layout says so. Times and intervals are in seconds. */
export type FieldType = "number" | "text" | "boolean" | "time" | "interval";

/** What is known about the columns of a public data set or of a sensor's log. */
export interface Layout {
  readonly name: string;
  /** The columns that give it away. All names here are compared by `nameKey`. */
  readonly signature: readonly string[];
  /** Columns that are honest features, whatever their names or values suggest. */
  readonly features: readonly string[] | RegExp;
  /** Columns that are not features and whose names do not show it, under the reason. */
  readonly excluded?: Readonly<Record<string, readonly string[] | RegExp>>;
  /** The label column, if its name is not an obvious one or its normal value is not. */
  readonly label?: { readonly name: string; readonly normal?: number };
  /** Columns whose type does not follow from their values. */
  readonly types?: Readonly<Record<string, FieldType>>;
}

/** What column names are compared by: `" Flow ID"` equals `"flow_id"`. */
export function nameKey(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

/** Whether a layout's list or pattern covers a column. */
export function covers(names: readonly string[] | RegExp, name: string): boolean {
  const key = nameKey(name);
  return names instanceof RegExp ? names.test(key) : names.some((own) => nameKey(own) === key);
}
