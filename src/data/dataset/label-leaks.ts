// Columns that give the label away, as their values show when they are set beside it.

import { InputError, showValue } from "../../internal/errors.js";
import { limits } from "../../internal/limits.js";
import { covers, nameKey } from "../layouts/layout.js";
import { parseBoolean } from "../table/cells.js";
import { type Column, cellAt, storageOf, type Table } from "../table/table.js";
import { readsAsLabel } from "./find-label.js";
import { isAttackWord, isUnjudged, normalWord, perhapsLabelName, wordsIn } from "./label-words.js";
import { labelKey } from "./labels.js";
import { measurementName, protocolName } from "./leaks.js";

/** With fewer rows on a side than this, a column may follow the sides by chance. */
export const ENOUGH_OF_EACH = 10;

const protocolNumbers = /* @__PURE__ */ new Map([
  ["icmp", "1"],
  ["tcp", "6"],
  ["udp", "17"],
]);

/** How many of the counted rows are on side 0, and how many on any other. */
function countSides(sides: Int32Array, isCounted?: (row: number) => boolean): [number, number] {
  let [first, rest] = [0, 0];
  for (let row = 0; row < sides.length; row++) {
    if (isCounted && !isCounted(row)) continue;
    if (sides[row] > 0) rest++;
    else first++;
  }
  return [first, rest];
}

function holdsBoth(classes: Int32Array, least: number): boolean {
  return Math.min(...countSides(classes)) >= least;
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

/** How many attacks differ from the value that all normal rows have. 0 if they share none. */
function attacksSetApart(values: ArrayLike<number>, classes: Int32Array): number {
  const normal = values[classes.indexOf(0)];
  const differs = (row: number) => !Object.is(values[row], normal);
  if (classes.some((index, row) => index === 0 && differs(row))) return 0;
  return countSides(classes, differs)[1];
}

/** Whether all normal rows have one value, and no attack has it. */
function singlesOutNormal(values: ArrayLike<number>, classes: Int32Array): boolean {
  const apart = attacksSetApart(values, classes);
  return apart > 0 && apart === countSides(classes)[1];
}

/** Whether a column holds what could be class codes. Two sizes such as 60 and 1500 are not. */
function holdsCodes(column: Column, classes: Int32Array): boolean {
  if (column.kind === "categorical") return true;
  const largest = classes.reduce((most, index) => Math.max(most, index + 1), 0);
  return column.values.every((value) => Number.isInteger(value) && Math.abs(value) <= largest);
}

/** Whether a column has a name that a label or a part of one may have, and values that bear it out. */
export function isSecondLabel(
  name: string,
  column: Column,
  classes?: Int32Array,
  classNames: readonly string[] = [],
): boolean {
  const key = nameKey(name);
  if (readsAsLabel(name, column)) return true;
  const words = wordsIn(name);
  if (!classes) return /^(class|target)$/.test(key) || /^labels?$/.test(words[0]);
  const values = storageOf(column);
  if (perhapsLabelName.test(key)) return holdsBoth(classes, 2) && singlesOutNormal(values, classes);
  // A one-hot column such as `label_dos` or `is_xss`, or a `rule_id`, marks some attacks and no normal row.
  const namesClass = (word: string) => classNames.some((one) => nameKey(one) === word);
  const hasPrefix = /^(is|type|cat|category|class|target)$/.test(words[0]);
  const isHinted =
    /^(labels?|rule|ticket|incident)$/.test(words[0]) ||
    (hasPrefix && words.some(isAttackWord)) ||
    (words.some(namesClass) && !measurementName.test(key));
  return isHinted && holdsBoth(classes, 2) && attacksSetApart(values, classes) > 0;
}

/**
 * Throws if a column only restates the label. It may be a copy, or an honest feature of very easy
 * data. Keeping the first or dropping the second would mislead, so the user has to say which.
 */
export function refuseLabelCopy(name: string, column: Column, classes: Int32Array): void {
  const values = storageOf(column);
  const isState = column.kind === "categorical" && covers(/^(conn|tcp)?state$|^history$/, name);
  if (isState || covers(protocolName, name)) return;
  if (!singlesOutNormal(values, classes) || !holdsBoth(classes, ENOUGH_OF_EACH)) return;
  const normal = labelKey(cellAt(column, classes.indexOf(0)) ?? "");
  const holdsNames =
    column.kind === "categorical" && (normalWord.test(normal) || isUnjudged(normal));
  if (holdsNames || (determines(classes, values) && holdsCodes(column, classes))) {
    throw new InputError(
      `Column ${showValue(name)} only restates the label. List it under "ignore", or under "features" if a detector will really have it`,
    );
  }
}

/** A test for the rows with no real value: a gap, a text such as "---", or a −1 among counts. */
function gapTest(column: Column): ((row: number) => boolean) | undefined {
  if (column.kind === "categorical") {
    const { codes, categories } = column;
    const isGap = categories.map(labelKey).map((key) => isUnjudged(key) || key === "0");
    if (!isGap.includes(true) && !codes.includes(-1)) return undefined;
    return (row) => codes[row] < 0 || isGap[codes[row]];
  }
  const { values } = column;
  // Most columns have neither a gap nor a negative number, which one quick pass shows.
  let start = 0;
  while (start < values.length && values[start] >= 0) start++;
  if (start === values.length) return undefined;
  const negative = values.find((value) => value < 0);
  const isLone = values.every((value) => !(value < 0) || value === negative);
  const placeholder = isLone && values.some((value) => value > 1) ? negative : undefined;
  return (row) => Number.isNaN(values[row]) || values[row] === placeholder;
}

/** Whether the marked rows of one side use protocols that the other side lacks, as TCP's fields do beside UDP. */
function protocolExplains(
  table: Table,
  sides: Int32Array,
  side: number,
  isMarked: (row: number) => boolean,
): boolean {
  const isOwn = (row: number) => +(sides[row] > 0) === side;
  return table.columnNames.some((name, index) => {
    if (!covers(protocolName, name)) return false;
    const values = storageOf(table.columns[index]);
    const ofOthers = new Set(values.filter((_, row) => !isOwn(row)));
    return !values.some((value, row) => isOwn(row) && isMarked(row) && ofOthers.has(value));
  });
}

/**
 * Whether having a value at all tells side 0 from the rest: nearly all of one side have one, and
 * nearly none of the other. With `isNote`, it is enough that some of the rest do and none of side 0.
 */
export function gapsTellSides(
  table: Table,
  column: Column,
  sides: Int32Array,
  isNote: boolean,
): boolean {
  const isGap = gapTest(column);
  if (!isGap || !holdsBoth(sides, ENOUGH_OF_EACH)) return false;
  const totals = countSides(sides);
  const hasValue = (row: number) => !isGap(row);
  const filled = countSides(sides, hasValue);
  const [first, rest] = filled.map((count, side) => count / totals[side]);
  const isOneSided = isNote && first === 0 && filled[1] >= ENOUGH_OF_EACH;
  if (!isOneSided && Math.abs(first - rest) < 0.95) return false;
  return !protocolExplains(table, sides, +(rest > first), hasValue);
}

/** Whether the sides write the same values differently, as "0" and "0.0", or "tcp", "TCP" and "6". */
export function spellingTellsSides(column: Column, sides: Int32Array): boolean {
  if (column.kind === "numeric" || column.categories.length > limits.categories) return false;
  const { codes, categories } = column;
  const meanings = categories.map((text) => {
    const key = labelKey(parseBoolean(text) ?? text);
    return isUnjudged(key) ? "" : (protocolNumbers.get(key) ?? key);
  });
  // The last place stands for a missing value.
  meanings.push("");
  if (new Set(meanings).size === meanings.length) return false;
  const bySpelling = meanings.map(() => [0, 0]);
  for (let row = 0; row < codes.length; row++) {
    bySpelling[codes[row] < 0 ? categories.length : codes[row]][+(sides[row] > 0)]++;
  }
  const byMeaning = new Map(meanings.map((meaning) => [meaning, [0, 0]]));
  meanings.forEach((meaning, code) => {
    for (const side of [0, 1]) (byMeaning.get(meaning) as number[])[side] += bySpelling[code][side];
  });
  // Rows whose value the other side has too, but never in this spelling.
  const telling = [0, 1].map((side) =>
    bySpelling.reduce((rows, counts, code) => {
      const others = (byMeaning.get(meanings[code]) as number[])[1 - side];
      return counts[1 - side] === 0 && others >= ENOUGH_OF_EACH ? rows + counts[side] : rows;
    }, 0),
  );
  const totals = countSides(sides);
  return telling.every((rows, side) => rows >= Math.max(ENOUGH_OF_EACH, totals[side] / 4));
}
