// Columns that give the label away under a name that does not say so.

import { InputError, showValue } from "../../internal/errors.js";
import { nameKey } from "../layouts/layout.js";
import { type Column, cellAt, storageOf } from "../table/table.js";
import { normalWord, perhapsLabelName, unlabelledWord } from "./label-words.js";
import { labelKey } from "./labels.js";

/** With fewer normal rows or attacks than this, a column may follow the label by chance. */
const ENOUGH_OF_EACH = 10;

function holdsBoth(classes: Int32Array, least: number): boolean {
  let attacks = 0;
  for (let row = 0; row < classes.length; row++) if (classes[row] > 0) attacks++;
  return Math.min(attacks, classes.length - attacks) >= least;
}

/** Whether any two rows with the same `given` have the same `follows`. */
function determines(given: ArrayLike<number>, follows: ArrayLike<number>): boolean {
  const seen = new Map<number, number>();
  for (let row = 0; row < given.length; row++) {
    const earlier = seen.get(given[row]);
    if (earlier === undefined) seen.set(given[row], follows[row]);
    else if (!Object.is(earlier, follows[row])) return false;
  }
  return true;
}

/** Whether all normal rows have one value, and no attack has it. */
function singlesOutNormal(values: ArrayLike<number>, classes: Int32Array): boolean {
  const normal = values[classes.indexOf(0)];
  return classes.every((index, row) => Object.is(values[row], normal) === (index === 0));
}

/** Whether a column holds what could be class codes. Two sizes such as 60 and 1500 are not. */
function holdsCodes(column: Column, classes: Int32Array): boolean {
  if (column.kind === "categorical") return true;
  const largest = classes.reduce((most, index) => Math.max(most, index + 1), 0);
  return column.values.every((value) => Number.isInteger(value) && Math.abs(value) <= largest);
}

/** Whether a column has a label's possible name, and a word for "normal" among its values. */
export function readsAsLabel(name: string, column: Column): boolean {
  return (
    perhapsLabelName.test(nameKey(name)) &&
    column.kind === "categorical" &&
    column.categories.some((text) => normalWord.test(labelKey(text)))
  );
}

/** Whether a column has a label's possible name, and values that bear the name out. */
export function isSecondLabel(name: string, column: Column, classes?: Int32Array): boolean {
  if (readsAsLabel(name, column)) return true;
  if (!classes) return /^(class|target)$/.test(nameKey(name));
  if (!perhapsLabelName.test(nameKey(name)) || !holdsBoth(classes, 2)) return false;
  return singlesOutNormal(storageOf(column), classes);
}

/**
 * Throws if a column only restates the label. It may be a copy, or an honest feature of very easy
 * data. Keeping the first or dropping the second would mislead, so the user has to say which.
 */
export function refuseLabelCopy(name: string, column: Column, classes: Int32Array): void {
  const values = storageOf(column);
  if (/^(proto|protocol|protocoltype|service)$/.test(nameKey(name))) return;
  if (!singlesOutNormal(values, classes) || !holdsBoth(classes, ENOUGH_OF_EACH)) return;
  const normal = labelKey(cellAt(column, classes.indexOf(0)) ?? "");
  const namesAttacks =
    column.kind === "categorical" && (normalWord.test(normal) || unlabelledWord.test(normal));
  if (namesAttacks || (determines(classes, values) && holdsCodes(column, classes))) {
    throw new InputError(
      `Column ${showValue(name)} only restates the label. List it under "ignore", or under "features" if a detector will really have it`,
    );
  }
}
