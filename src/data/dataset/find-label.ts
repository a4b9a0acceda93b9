// What `createDataset` assumes where its options are silent, and the checks on those guesses.

import { InputError, showValue, showValues } from "../../internal/errors.js";
import { limits } from "../../internal/limits.js";
import { covers, type Layout, nameKey } from "../layouts/layout.js";
import { recognizeLayout } from "../layouts/layouts.js";
import { groupRows } from "../table/groups.js";
import { type Column, cellAt, getColumn, storageOf, type Table } from "../table/table.js";
import {
  answerPairs,
  attackClassNames,
  findVagueLabel,
  harmlessWord,
  isAttackWord,
  isUnjudged,
  labelNames,
  mayMeanNormal,
  normalAnswer,
  normalWord,
  perhapsLabelName,
  surelyLabelName,
} from "./label-words.js";
import { labelKey } from "./labels.js";

/** One of a column's values, as a label key, with how many normal rows and attacks have it. */
interface Tally {
  readonly key: string;
  normals: number;
  attacks: number;
}

/** Counts a column's values by class. Rows of class −1 have no label, and are not counted. */
function tallyValues(column: Column, classes: Int32Array): Tally[] {
  const { groupOf, firstRows } = groupRows([storageOf(column)], classes.length);
  const tallies = Array.from(firstRows, (row) => {
    return { key: labelKey(cellAt(column, row) ?? ""), normals: 0, attacks: 0 };
  });
  classes.forEach((index, row) => {
    if (index >= 0) tallies[groupOf[row]][index === 0 ? "normals" : "attacks"]++;
  });
  return tallies.filter(({ normals, attacks }) => normals + attacks > 0);
}

/** Whether a column has a word for "normal", and either a label's possible name or an attack's name. */
export function readsAsLabel(name: string, column: Column): boolean {
  if (column.kind === "numeric" || column.categories.length > limits.classes) return false;
  const keys = column.categories.map(labelKey);
  return (
    keys.some((key) => normalWord.test(key)) &&
    (perhapsLabelName.test(nameKey(name)) || keys.some(isAttackWord))
  );
}

function likeliest(names: readonly string[], patterns: readonly RegExp[]): string[] {
  return patterns.flatMap((pattern) => names.filter((name) => covers(pattern, name)));
}

/** The columns that may be the label, the likeliest first. */
function labelCandidates({ columnNames, columns }: Table, layout?: Layout): string[] {
  return [
    ...columnNames.filter((name) => layout?.label && covers([layout.label.name], name)),
    ...likeliest(columnNames, labelNames),
    ...columnNames.filter(
      (name, index) => covers(perhapsLabelName, name) && readsAsLabel(name, columns[index]),
    ),
  ];
}

function judgesAnyRow(column: Column): boolean {
  if (column.kind === "numeric") return !column.values.every(Number.isNaN);
  const isJudged = column.categories.map((text) => !isUnjudged(labelKey(text)));
  return column.codes.some((code) => isJudged[code]);
}

/** The column that obviously holds the labels, if there is one. An empty one holds none. */
export function obviousLabelColumn(
  table: Table,
  layout = recognizeLayout(table.columnNames),
): string | undefined {
  return labelCandidates(table, layout).find((name) => judgesAnyRow(getColumn(table, name)));
}

/** {@link obviousLabelColumn}, or else an empty one, or else an error. */
export function findLabelColumn(table: Table, layout?: Layout): string {
  const found = obviousLabelColumn(table, layout) ?? labelCandidates(table, layout)[0];
  if (found !== undefined) return found;
  throw new InputError(
    `No column is obviously the label, so name it with the option "label". The columns, from the last, are ${showValues([...table.columnNames].reverse())}`,
  );
}

function looksLikeLabel(name: string, column: Column): boolean {
  // The traffic class is also a field of IPv6.
  if (column.kind === "numeric" && nameKey(name) === "trafficclass") return false;
  if ([surelyLabelName, ...labelNames].some((pattern) => covers(pattern, name))) return true;
  const isText = column.kind === "categorical" && column.categories.length <= limits.classes;
  const namesAttacks =
    isText && covers(perhapsLabelName, name) && column.categories.map(labelKey).some(isAttackWord);
  return namesAttacks || readsAsLabel(name, column);
}

/** The columns, other than those `taken`, that look like labels by their names or their words. */
export function otherLabelColumns(
  { columnNames, columns }: Table,
  taken: readonly string[],
): string[] {
  return columnNames.filter(
    (name, index) => !taken.includes(name) && looksLikeLabel(name, columns[index]),
  );
}

/** The column, other than those `taken`, whose name says that it holds each row's kind of attack. */
export function findClassColumn(table: Table, taken: readonly string[]): string | undefined {
  const texts = table.columnNames.filter(
    (name, index) => !taken.includes(name) && table.columns[index].kind === "categorical",
  );
  return likeliest(texts, attackClassNames)[0];
}

/** A second label that names the attacks, and says "normal" or nothing of every normal row. */
export function findNamingColumn(table: Table, taken: readonly string[], classes: Int32Array) {
  const labelLike = otherLabelColumns(table, taken);
  const isName = (key: string) =>
    !isUnjudged(key) && !normalWord.test(key) && !answerPairs.flat().includes(key);
  return table.columnNames.find((name, index) => {
    const column = table.columns[index];
    if (column.kind === "numeric" || column.categories.length > limits.classes) return false;
    const isHinted =
      covers(perhapsLabelName, name) ||
      covers(/^(threat|malware|attack|label)(name|type|family|tactic|technique)?$/, name);
    if (taken.includes(name) || !(labelLike.includes(name) || isHinted)) return false;
    const tallies = tallyValues(column, classes);
    const names = tallies.filter(({ key }) => isName(key));
    const hasNormals = tallies.some(({ normals }) => normals > 0);
    return (
      (hasNormals || labelLike.includes(name)) &&
      names.length > 0 &&
      names.every(({ normals }) => normals === 0)
    );
  });
}

function answerPairOf(keys: readonly string[]) {
  return answerPairs.find((answers) => keys.every((key) => answers.includes(key)));
}

/** Which of the label keys that a column holds obviously mean "normal". None, if all are attacks. */
export function findNormalKeys(label: string, keys: readonly string[], layout?: Layout): string[] {
  const words = keys.filter((key) => normalWord.test(key));
  // "normal*", "benign-dns" or a 0 beside "normal" would become an attack, and nobody would notice.
  const isNo = (key: string) => answerPairs.some(([no]) => no === key);
  const doubtful = keys.find((key) => isNo(key) || mayMeanNormal(key));
  if (doubtful !== undefined && (words.length > 0 || keys.every(isAttackWord))) {
    throw new InputError(
      `Column ${showValue(label)} holds ${showValue(doubtful)}, which may or may not mean normal. List the normal labels with the option "normal", and any that judge nothing with "unlabelled"`,
    );
  }
  const vague = findVagueLabel(keys.filter((key) => !words.includes(key)));
  if (vague !== undefined && words.length > 0) {
    throw new InputError(
      `Column ${showValue(label)} holds ${showValue(vague)}, which may or may not be an attack. If it is one, name the normal labels with the option "normal". If it judges nothing, list it under "unlabelled"`,
    );
  }
  if (words.length > 0) return words;
  if (layout?.label?.normal !== undefined && covers([layout.label.name], label)) {
    if (keys.every((key) => Number.isFinite(Number(key)))) return [String(layout.label.normal)];
  }
  const [pair, answer] = [answerPairOf(keys), normalAnswer(label)];
  if (pair && answer !== undefined) return [pair[answer]];
  if (keys.every(isAttackWord)) return [];
  throw new InputError(
    `No label in ${showValue(label)} obviously means normal: it holds ${showValues(keys)}. Say which does with the option "normal", or pass normal: [] if all rows are attacks`,
  );
}

/** On how many rows a column plainly says normal or attack, and on how many it contradicts the label. */
function compareWith(name: string, tallies: readonly Tally[]) {
  const judged = tallies.filter(({ key }) => !isUnjudged(key));
  const [pair, answer] = [answerPairOf(judged.map(({ key }) => key)), normalAnswer(name)];
  const isNormal = (key: string) =>
    normalWord.test(key) ||
    harmlessWord.test(key) ||
    (answer !== undefined && judged.length > 1 && key === pair?.[answer]);
  // A column with no word for normal may describe normal rows too, so only its attack words count.
  const isWhole = judged.some(({ key }) => isNormal(key));
  let [rows, contrary] = [0, 0];
  for (const { key, normals, attacks } of judged) {
    if (!isNormal(key) && (mayMeanNormal(key) || !(isWhole || isAttackWord(key)))) continue;
    rows += normals + attacks;
    contrary += isNormal(key) ? attacks : normals;
  }
  return { rows, contrary, isWhole };
}

/** Whether all attacks share one value and normal rows have several: the reverse of attack classes. */
function looksReversed(tallies: readonly Tally[]): boolean {
  const ofAttacks = tallies.filter(({ attacks }) => attacks > 0);
  return ofAttacks.length === 1 && ofAttacks[0].normals === 0 && tallies.length > 2;
}

/** What was guessed in labelling a table. */
export interface Guess {
  readonly label: string;
  /** Whether the column was guessed. */
  readonly ofColumn: boolean;
  /** Whether the normal value is a guess at a code, such as 0, that could mean either. */
  readonly ofCode: boolean;
}

/**
 * Throws if another label contradicts a guess. A guessed column must agree on every row. Of a column
 * that the user chose, only the normal value is in doubt, and a wrong one would reverse most rows.
 */
export function checkGuess(
  table: Table,
  others: readonly string[],
  classes: Int32Array,
  guess: Guess,
): void {
  if (!guess.ofColumn && !guess.ofCode) return;
  for (const name of others) {
    const tallies = tallyValues(getColumn(table, name), classes);
    const { rows, contrary, isWhole } = compareWith(name, tallies);
    const tolerated = guess.ofColumn && isWhole ? 0 : 0.75 * rows;
    if (contrary <= tolerated && !(guess.ofCode && looksReversed(tallies))) continue;
    const extent = contrary > 0 ? `on ${contrary} rows` : "about which rows are normal";
    throw new InputError(
      `Columns ${showValue(guess.label)} and ${showValue(name)} both look like labels, but disagree ${extent}. Name the right one with the option "label", and its normal value with "normal"`,
    );
  }
}
