// What `createDataset` assumes where its options are silent.

import { InputError, showValue, showValues } from "../../internal/errors.js";
import { covers, type Layout, nameKey } from "../layouts/layout.js";
import type { Table } from "../table/table.js";
import { readsAsLabel } from "./label-copies.js";
import {
  answerPairs,
  attackClassNames,
  isAttackWord,
  labelNames,
  normalWord,
} from "./label-words.js";

function likeliest(names: readonly string[], patterns: readonly RegExp[]): string | undefined {
  return patterns.flatMap((pattern) => names.filter((name) => covers(pattern, name)))[0];
}

/** The column that obviously holds the labels, if there is one. */
export function obviousLabelColumn(table: Table, layout?: Layout): string | undefined {
  const names = table.columnNames;
  return (
    names.find((name) => layout?.label && covers([layout.label.name], name)) ??
    likeliest(names, labelNames) ??
    names.find((name, index) => readsAsLabel(name, table.columns[index]))
  );
}

/** {@link obviousLabelColumn}, or an error if there is none. */
export function findLabelColumn(table: Table, layout?: Layout): string {
  const names = table.columnNames;
  const found = obviousLabelColumn(table, layout);
  if (found !== undefined) return found;
  throw new InputError(
    `No column is obviously the label, so name it with the option "label". The columns, from the last, are ${showValues([...names].reverse())}`,
  );
}

/** The column, other than those `taken`, that obviously names each row's kind of attack. */
export function findClassColumn(table: Table, taken: readonly string[]): string | undefined {
  const texts = table.columnNames.filter(
    (name, index) => !taken.includes(name) && table.columns[index].kind === "categorical",
  );
  return likeliest(texts, attackClassNames);
}

/** Which of the label keys that a column holds obviously mean "normal". None, if all are attacks. */
export function findNormalKeys(label: string, keys: readonly string[], layout?: Layout): string[] {
  const words = keys.filter((key) => normalWord.test(key));
  // "normal*", "benign-dns" or a 0 beside "normal" would become an attack, and nobody would notice.
  const isNo = (key: string) => words.length > 0 && answerPairs.some(([no]) => no === key);
  const doubtful = keys.find(
    (key) => isNo(key) || (/(?<!ab)normal|benign/.test(key) && !words.includes(key)),
  );
  if (doubtful !== undefined) {
    throw new InputError(
      `Column ${showValue(label)} holds ${showValue(doubtful)}, which may or may not mean normal. List the normal labels with the option "normal"`,
    );
  }
  if (words.length > 0) return words;
  if (layout?.label?.normal !== undefined && covers([layout.label.name], label)) {
    if (keys.every((key) => Number.isFinite(Number(key)))) return [String(layout.label.normal)];
  }
  const pair = answerPairs.find((answers) => keys.every((key) => answers.includes(key)));
  if (pair) return [pair[/^(is)?(normal|benign|legit)/.test(nameKey(label)) ? 1 : 0]];
  if (keys.every(isAttackWord)) return [];
  throw new InputError(
    `No label in ${showValue(label)} obviously means normal: it holds ${showValues(keys)}. Say which does with the option "normal", or pass normal: [] if all rows are attacks`,
  );
}
