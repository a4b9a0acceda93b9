import { parseNumber } from "../table/cells.js";

/** The name of class 0 in every dataset, whatever the file calls it. */
export const NORMAL_CLASS = "normal";

/** The name of an attack whose class is not known. */
export const ATTACK_CLASS = "attack";

/** A label as a file or an option spells it. */
export type Label = string | number | boolean;

/** A label without padding or a final dot. */
export function tidyLabel(label: Label): string {
  return String(label).trim().replace(/\.$/, "");
}

/** What labels are compared by: `"Normal. "` equals `"normal"`, and `"1.0"` equals `1`. */
export function labelKey(label: Label): string {
  const text = tidyLabel(label).normalize("NFKC").toLowerCase();
  const number = parseNumber(text);
  return Number.isFinite(number) ? String(number) : text;
}

/** The same rows with two classes: normal, and one for all attacks. */
export function withTwoClasses<Rows extends { readonly labels: Uint8Array }>(rows: Rows) {
  return {
    ...rows,
    classes: Int32Array.from(rows.labels),
    classNames: [NORMAL_CLASS, ATTACK_CLASS],
  };
}
