// From files to detectors, tables and datasets.
import { isUtf8 } from "node:buffer";
import { accessSync, constants, readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import {
  concatTables,
  createDataset,
  type Dataset,
  type DatasetOptions,
  type Detector,
  hasLabels,
  InputError,
  knownFlowFields,
  labelRows,
  loadDetector,
  parseRules,
  printRules,
  renameColumns,
  rulesDetector,
  type Table,
  withWindowFeatures,
} from "evo-ids";
import { readTable, withFile, writeJson, writeText } from "../shared/files.js";
import { type LabelFlags, type ReadFlags, readOptions } from "./options.js";

function readText(path: string): string {
  const bytes = readFileSync(path);
  if (!isUtf8(bytes)) throw new InputError("This is not UTF-8 text. Save it as UTF-8");
  return new TextDecoder().decode(bytes);
}

/** A detector from rule text or from a JSON model. */
export function readDetector(path: string): Promise<Detector> {
  return withFile(path, () => {
    const text = readText(path);
    return /^\s*\{/.test(text) ? loadDetector(JSON.parse(text)) : parseRules(text);
  });
}

/** Whether a file of this name gets rule text, and not JSON. */
export function isRuleFile(path: string): boolean {
  return /\.(rules|txt)$/i.test(path);
}

/** Saves a detector in the form that the file's name asks for. */
export function writeDetector(path: string, detector: Detector): void {
  if (isRuleFile(path)) writeText(path, printRules(detector));
  else writeJson(path, detector);
}

/** Fails before any long work if `out` cannot be written, or is one of the `inputs`. */
export async function checkOutput(
  out: string | undefined,
  inputs: readonly (string | undefined)[],
) {
  if (out === undefined) return;
  if (inputs.some((path) => path && resolve(path) === resolve(out))) {
    throw new InputError(`--out would overwrite ${out}, which is an input`);
  }
  await withFile(out, () => accessSync(dirname(out), constants.W_OK));
}

/** A mistyped address would otherwise leave a ticket's attack labelled normal, without a word. */
function warnOfIdleIncidents(path: string, logs: readonly Table[]): void {
  for (const { id, formula } of parseRules(readText(path)).rules) {
    const alone = rulesDetector({ rules: [{ id, formula }] });
    if (logs.some((log) => alone.predict(log).includes(1))) continue;
    console.error(`warning: ${path}: the rule ${JSON.stringify(id)} matches no row`);
  }
}

/** Reads each log. `extend` adds its window features, which must not reach across files. */
export async function readLogs(
  paths: readonly string[],
  flags: ReadFlags & LabelFlags,
  extend = (log: Table) => log,
): Promise<Table[]> {
  const renames = Object.entries(flags.rename ?? {});
  const unused = new Set(renames.map(([old]) => old));
  const logs: Table[] = [];
  for (const path of paths) {
    const table = await readTable(path, readOptions(flags));
    const own = renames.filter(([old]) => table.columnNames.includes(old));
    for (const [old] of own) unused.delete(old);
    const log = await withFile(path, () => extend(renameColumns(table, Object.fromEntries(own))));
    const { incidents } = flags;
    if (incidents && hasLabels(log))
      console.error(`note: ${incidents} replaces the labels of ${path}`);
    logs.push(
      incidents ? await withFile(incidents, () => labelRows(log, readText(incidents))) : log,
    );
  }
  if (flags.incidents) warnOfIdleIncidents(flags.incidents, logs);
  if (unused.size > 0) throw new InputError(`--rename: no file has the column ${[...unused]}`);
  return logs;
}

/** Several logs as one. */
export function joinLogs(logs: readonly Table[]): Table {
  return logs.length === 1 ? logs[0] : concatTables(...logs);
}

/** The logs as one table, with the window features that the detectors read. */
export async function readLogsFor(
  detectors: readonly Detector[],
  paths: readonly string[],
  flags: ReadFlags & LabelFlags,
): Promise<Table> {
  const extend = (log: Table) =>
    detectors.reduce((table, detector) => withWindowFeatures(detector, table, flags.fields), log);
  return joinLogs(await readLogs(paths, flags, extend));
}

/** A table as a dataset. */
export function labelled(table: Table, flags: LabelFlags, options?: DatasetOptions): Dataset {
  const { label, normal, unlabelled, attackClass } = flags;
  const labelling = { label, normal: normal === true ? [] : normal, unlabelled, attackClass };
  return createDataset(table, { ...labelling, ...options });
}

/** A dataset to test detectors on, or `undefined` if the table has no labels and none were asked for. */
export function labelledIfPossible(table: Table, flags: LabelFlags, { features }: Detector) {
  if (flags.label === undefined && flags.normal === undefined && !hasLabels(table))
    return undefined;
  return labelled(table, flags, { features, requireNormal: false });
}

/** Whether a log has the times and hosts that incidents need. */
export function hasHostsAndTimes(columnNames: readonly string[], { fields }: ReadFlags): boolean {
  const { time, source, destination } = knownFlowFields(columnNames, fields);
  return Boolean(fields || (time && source && destination));
}
