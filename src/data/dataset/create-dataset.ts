import * as z from "zod/mini";
import { InputError, showValue, showValues } from "../../internal/errors.js";
import { limits } from "../../internal/limits.js";
import { parseWith } from "../../internal/schemas.js";
import { gather } from "../../internal/vectors.js";
import type { Layout } from "../layouts/layout.js";
import { recognizeLayout } from "../layouts/layouts.js";
import { groupRows } from "../table/groups.js";
import {
  cellAt,
  checkTable,
  getColumn,
  selectRows,
  storageOf,
  type Table,
} from "../table/table.js";
import { chooseFeaturesWith, type FeatureOptions, featureOptionsShape } from "./choose-features.js";
import { type Dataset, rowsWhere } from "./dataset.js";
import {
  checkGuess,
  findClassColumn,
  findLabelColumn,
  findNamingColumn,
  findNormalKeys,
  obviousLabelColumn,
  otherLabelColumns,
} from "./find-label.js";
import { answerPairs, isAttackWord, isUnjudged, normalWord } from "./label-words.js";
import { ATTACK_CLASS, type Label, labelKey, NORMAL_CLASS, tidyLabel } from "./labels.js";

/** Options of {@link createDataset}. Labels match whatever their case, padding or final dot. */
export interface DatasetOptions extends FeatureOptions {
  /** The column that holds the labels. Default: the one with an obvious name, such as `label`. */
  readonly label?: string;
  /** The labels of normal rows; any other is an attack. Default: obvious ones, such as `benign`. */
  readonly normal?: Label | readonly Label[];
  /** Whether a `normal` value that no row has is an error. Default true. */
  readonly requireNormal?: boolean;
  /** Labels whose rows are left out, besides missing ones and those such as `unknown`. */
  readonly unlabelled?: Label | readonly Label[];
  /** A column that names each attack's class. Default: an obvious one, or else the label. */
  readonly attackClass?: string;
}

/** One combination of label and attack class, as the file spells it. */
interface Spelling {
  readonly label: Label;
  readonly key: string;
  readonly attackClass: Label;
  rows: number;
}

function optionsSchema() {
  const label = z.union([z.string(), z.number(), z.boolean()]);
  const labels = z.optional(z.union([label, z.array(label)], "expected a label or a list of them"));
  return z.strictObject({
    label: z.optional(z.string()),
    normal: labels,
    requireNormal: z._default(z.boolean(), true),
    unlabelled: labels,
    attackClass: z.optional(z.string()),
    ...featureOptionsShape(),
  });
}

function readSpellings(table: Table, label: string, attackClass: string) {
  const columns = [getColumn(table, label), getColumn(table, attackClass)];
  const { groupOf, firstRows } = groupRows([...new Set(columns)].map(storageOf), table.rowCount);
  if (firstRows.length > limits.categories) throw tooManyClasses(attackClass);
  const spellings = Array.from(firstRows, (row): Spelling => {
    const [label, attackClass] = columns.map((column) => cellAt(column, row) ?? "");
    return { label, key: labelKey(label), attackClass, rows: 0 };
  });
  for (let row = 0; row < groupOf.length; row++) spellings[groupOf[row]].rows++;
  return { spellings, spellingOf: groupOf };
}

function tooManyClasses(column: string): InputError {
  return new InputError(
    `Column ${showValue(column)} holds more than ${limits.classes} attack classes. Is it the right column?`,
  );
}

/** An attack's class: what its class column says, else what its label says, else just "attack". */
function attackName({ label, attackClass }: Spelling, isLone: boolean): string {
  const name = [attackClass, label].find((candidate) => {
    const key = labelKey(candidate);
    const isAnswer = isLone
      ? key === "-1" || answerPairs.flat().includes(key)
      : /^(true|yes)$/.test(key);
    return !isAnswer && !isUnjudged(key) && !normalWord.test(key);
  });
  return name === undefined ? ATTACK_CLASS : tidyLabel(name);
}

/** Sorts the classes by name, each in its commonest spelling, so that row order does not matter. */
function numberAttacks(attacks: readonly Spelling[]) {
  const isLone = attacks.every(({ key }) => key === attacks[0].key);
  const named = attacks
    .map((spelling) => ({ spelling, name: attackName(spelling, isLone) }))
    .sort((a, b) => a.spelling.rows - b.spelling.rows || (a.name < b.name ? -1 : 1));
  const nameOf = new Map(named.map(({ name }) => [labelKey(name), name]));
  const keys = [...nameOf.keys()].sort();
  const indexOf = new Map(keys.map((key, index) => [key, index + 1]));
  return {
    classNames: [NORMAL_CLASS, ...keys.map((key) => nameOf.get(key) as string)],
    classOf: new Map(named.map(({ spelling, name }) => [spelling, indexOf.get(labelKey(name))])),
  };
}

/** The label keys of normal rows and of attacks. Rows with any other key have no label. */
function sortKeys(
  spellings: readonly Spelling[],
  label: string,
  options: DatasetOptions,
  layout?: Layout,
) {
  const given = [options.normal ?? []].flat();
  const givenKeys = given.map(labelKey);
  const unlabelled = [options.unlabelled ?? []].flat().map(labelKey);
  const found = () => showValues([...new Set(spellings.map(({ label }) => label))]);
  const all = [...new Set(spellings.map(({ key }) => key))];
  const keys = all.filter(
    (key) => givenKeys.includes(key) || !(isUnjudged(key) || unlabelled.includes(key)),
  );
  const unmatched = given.find((value) => !keys.includes(labelKey(value)));
  if (unmatched !== undefined && options.requireNormal !== false) {
    throw new InputError(
      `normal: no row has the label ${showValue(unmatched)}. Column ${showValue(label)} holds ${found()}. If that is as it should be, pass requireNormal: false`,
    );
  }
  if (keys.length === 0) {
    throw new InputError(`No row is labelled: column ${showValue(label)} holds only ${found()}`);
  }
  // Beside attacks alone, "none" is as likely to mean no attack as no judgement.
  const isNoneInDoubt =
    all.includes("none") && !unlabelled.includes("none") && keys.every(isAttackWord);
  const normal =
    options.normal === undefined
      ? findNormalKeys(label, isNoneInDoubt ? [...keys, "none"] : keys, layout)
      : givenKeys;
  return { normal, attacks: new Set(keys.filter((key) => !normal.includes(key))) };
}

/** How a table's rows are labelled. */
interface Labelling {
  readonly label: string;
  /** The column that names the attacks, which may be the label. */
  readonly attackClass: string;
  /** For each row, an index into `classNames`, or −1 if it has no label. */
  readonly classes: Int32Array;
  readonly classNames: readonly string[];
}

/** Reads a table's labels as {@link createDataset} does, with options that are already checked. */
export function readLabels(table: Table, options: DatasetOptions = {}): Labelling {
  const layout = recognizeLayout(table.columnNames);
  const label = options.label ?? findLabelColumn(table, layout);
  const plain = readSpellings(table, label, label);
  const stated = getColumn(table, label).namesAttacks && {
    normal: NORMAL_CLASS,
    requireNormal: false,
  };
  const settings = options.normal === undefined ? { ...options, ...stated } : options;
  const { normal, attacks } = sortKeys(plain.spellings, label, settings, layout);

  function classify(attackClass: string): Labelling {
    const { spellings, spellingOf } =
      attackClass === label ? plain : readSpellings(table, label, attackClass);
    const { classNames, classOf } = numberAttacks(spellings.filter(({ key }) => attacks.has(key)));
    if (classNames.length > limits.classes + 1) throw tooManyClasses(attackClass);
    const indices = spellings.map((one) => classOf.get(one) ?? (normal.includes(one.key) ? 0 : -1));
    const classes = gather(Int32Array.from(indices), spellingOf, new Int32Array(table.rowCount));
    return { label, attackClass, classNames, classes };
  }

  const taken = [label, ...(options.features ?? [])];
  const named = options.attackClass ?? findClassColumn(table, taken);
  const labelling = classify(named ?? label);
  const unused = [...taken, ...(options.ignore ?? [])];
  checkGuess(table, otherLabelColumns(table, unused), labelling.classes, {
    label,
    ofColumn: options.label === undefined,
    ofCode: options.normal === undefined && normal.some((key) => !normalWord.test(key)),
  });
  if (named !== undefined || attacks.size !== 1) return labelling;
  const second = findNamingColumn(table, unused, labelling.classes);
  return second === undefined ? labelling : classify(second);
}

/** Whether a table has a column that {@link createDataset} would take for its labels. */
export function hasLabels(table: Table): boolean {
  checkTable(table);
  return obviousLabelColumn(table) !== undefined;
}

/**
 * Labels a table's rows and chooses its features. Known layouts and obvious labels need no options.
 * Rows without a label are left out and counted; columns that would leak are left out and listed.
 *
 * @example
 * const data = createDataset(table, { label: "class", normal: "ok", ignore: ["sensor"] });
 * data.excluded; // [{ name: "src_ip", reason: "an address" }, …]
 */
export function createDataset(table: Table, options: DatasetOptions = {}): Dataset {
  checkTable(table);
  const settings = parseWith(optionsSchema(), options, "createDataset");
  if (table.rowCount === 0) throw new InputError("createDataset: the table has no rows");
  const { label, attackClass, classes: allClasses, classNames } = readLabels(table, settings);
  const isWhole = !allClasses.includes(-1);
  const classes = isWhole ? allClasses : allClasses.filter((index) => index >= 0);
  const keptRows = () => rowsWhere(table.rowCount, (row) => allClasses[row] >= 0);
  const kept = isWhole ? table : selectRows(table, keptRows());
  const sources = new Map([
    [attackClass, "the attack class"],
    [label, "the label"],
  ]);
  const labels = new Uint8Array(kept.rowCount);
  for (let row = 0; row < labels.length; row++) labels[row] = Math.min(classes[row], 1);
  return {
    table: kept,
    rowCount: kept.rowCount,
    ...chooseFeaturesWith(kept, settings, { sources, classes, classNames }),
    labels,
    classes,
    classNames,
    unlabelledRows: table.rowCount - kept.rowCount,
  };
}
