// Reasons not to trust a detector, which its accuracy does not show.
import * as z from "zod/mini";
import { type Dataset, rowsWhere } from "../data/dataset/dataset.js";
import { nameKey } from "../data/layouts/layout.js";
import { cellToCategory, parseNumber } from "../data/table/cells.js";
import {
  type Column,
  cellAt,
  getColumn,
  selectColumns,
  selectRows,
  type Table,
} from "../data/table/table.js";
import { secondsIn } from "../data/table/times.js";
import { flowFieldsSchema } from "../data/windows/definition.js";
import { type FlowFields, knownFlowFields } from "../data/windows/fields.js";
import { scorerOf } from "../detector/assemble.js";
import type { Detector } from "../detector/detector.js";
import { numberText, percentText } from "../detector/expression/text.js";
import { windowsOf, withWindowFeatures } from "../detector/windowed.js";
import { listRows } from "../fitting/row-sets.js";
import { InputError } from "../internal/errors.js";
import { parseWith } from "../internal/schemas.js";
import { extremesOf, spacedIndices, sumOf } from "../internal/vectors.js";
import { isComparison, valueSetOf } from "./conditions.js";
import { ruleSetOf } from "./detector.js";
import { conditionsOf, fieldsOf } from "./formula.js";
import { tableMatcher } from "./match-table.js";
import { conditionText, isGapWord, wordText } from "./print.js";
import type { Rule } from "./rule-set.js";
import { quietRows, rowCounter, usualShares } from "./usual.js";

/** One reason not to trust a detector. */
export interface Finding {
  readonly kind:
    | "mismatch"
    | "one-host"
    | "one-hour"
    | "evasion"
    | "alarms-by-default"
    | "rate"
    | "drift";
  /** The finding in words. */
  readonly text: string;
  /** The id of the rule that it is about. */
  readonly rule?: string;
  /** The field that it is about. */
  readonly field?: string;
  /** For `evasion`, the share of catches that would be lost. For `rate`, the share of rows that fire. */
  readonly share?: number;
}

/** Options of {@link auditDetector}. */
export interface AuditOptions {
  /** The rows to measure rates and drift against. Trained rules carry their own figures, and need none. */
  readonly training?: Dataset | Table;
  /** The log's `time` and `source`, if their names are not the usual ones. */
  readonly fields?: Partial<FlowFields>;
  /** The fields that an attacker chooses freely. Default: those named as ports, TTLs, TCP windows or user agents. */
  readonly freeFields?: readonly string[];
}

const HOUR = 3600;

/** Fewer attacks than this come from one host or one hour by chance. */
const FEWEST_CATCHES = 5;

/** By `nameKey`. A count or a rate of ports is behaviour, and does not match. */
const freeFieldNames =
  /^(?:id(?:orig|resp)p|[sd]p|(?:src|dst)pt|(?:l4|tcp|udp)?(?:s|d|ds|src|dst|dest|source|destination)?port(?:number)?|\w*(?<!state)ttl|[sd]win|\w*initwin\w*|\w*useragent\w*)$/;

/** A field is reported if one change of it would lose this share of the catches. */
const EVADED_SHARE = 0.25;
const SAMPLE_ROWS = 4096;

/** A rate is reported if it has changed by this factor, and by more than chance would make it. */
const RATE_FACTOR = 3;
const CHANCE_DEVIATIONS = 4;

/** Cohen's h from which a share has drifted. It is 0.7 between 50% and 82%, and between 0 and 12%. */
const DRIFT_EFFECT = 0.7;

/** What can have evidence and a rate: a rule, or a detector that is not made of rules. */
interface Subject {
  readonly rule?: Rule;
  readonly name: string;
  readonly fields: readonly string[];
  rowsIn(table: Table): Int32Array;
}

function subjectsOf(detector: Detector): Subject[] {
  const set = ruleSetOf(detector);
  if (!set) {
    const rowsIn = (table: Table) => {
      const alarms = detector.predict(table);
      return rowsWhere(table.rowCount, (row) => alarms[row] === 1);
    };
    return [{ name: "The detector", fields: [], rowsIn }];
  }
  // One matcher for each table, so that the rules share its indexes of the columns.
  const matchers = new Map<Table, ReturnType<typeof tableMatcher>>();
  return set.rules.map((rule) => ({
    rule,
    name: `The rule ${wordText(rule.id)}`,
    fields: fieldsOf([rule.formula]),
    rowsIn(table) {
      const match = matchers.get(table) ?? tableMatcher(table);
      matchers.set(table, match);
      return listRows(match(rule.formula), table.rowCount, new Int32Array(table.rowCount));
    },
  }));
}

function alarmsByDefault(detector: Detector): Finding[] {
  const set = ruleSetOf(detector);
  if (!set) {
    const { kind, members = [] } = scorerOf(detector);
    return ["anyOf", "windowed", "exceptions"].includes(kind)
      ? members.flatMap(alarmsByDefault)
      : [];
  }
  const { base = 0, threshold = 0 } = set;
  if (base <= threshold) return [];
  const text = `The detector alarms when no rule holds: it then scores ${base}, and its threshold is ${numberText(threshold)}. Any traffic unlike its training rows will alarm.`;
  return [{ kind: "alarms-by-default", text }];
}

/** Makes a function that says why a column cannot hold a word, or `undefined` if it may. */
function mismatchFinder(column: Column): (word: string) => string | undefined {
  const isNumeric = column.kind === "numeric";
  const hasNumbers = isNumeric && column.values.some((value) => !Number.isNaN(value));
  const hasGaps = isNumeric ? column.values.includes(NaN) : column.codes.some((code) => code < 0);
  const exact = new Set(isNumeric ? [] : column.categories);
  const byLowerCase = new Map([...exact].map((text) => [text.toLowerCase(), text]));
  return (word) => {
    if (exact.has(word)) return undefined;
    if (isGapWord(word)) return hasGaps ? 'has gaps that only "is missing" matches' : undefined;
    if (hasNumbers) return parseNumber(word) === undefined ? "holds only numbers" : undefined;
    const other = byLowerCase.get(word.toLowerCase());
    return other && `has only ${wordText(other)}, and letter case counts`;
  };
}

/** The words in rules that the log writes in another way, so that they match nothing. */
function mismatches(detector: Detector, table: Table): Finding[] {
  const finders = new Map<string, ReturnType<typeof mismatchFinder>>();
  return (ruleSetOf(detector)?.rules ?? []).flatMap(({ id, formula }) =>
    conditionsOf(formula).flatMap((condition): Finding[] => {
      if (condition.test === "is" || isComparison(condition)) return [];
      const { field } = condition;
      const reasonFor = finders.get(field) ?? mismatchFinder(getColumn(table, field));
      finders.set(field, reasonFor);
      const word = valueSetOf(condition).texts.find(reasonFor);
      if (word === undefined) return [];
      const text = `The rule ${wordText(id)} tests ${wordText(field)} for ${wordText(word)}, but that field ${reasonFor(word)}.`;
      return [{ kind: "mismatch", rule: id, field, text }];
    }),
  );
}

/** The seconds from the first of some times to the last, or NaN if there are none. */
function spanOf(times: Float64Array): number {
  const known = times.filter(Number.isFinite);
  const [first, last] = extremesOf(known);
  return known.length > 0 ? last - first : NaN;
}

function narrowEvidence(
  subjects: readonly Subject[],
  { table, labels }: Dataset,
  { time, source }: Partial<FlowFields>,
): Finding[] {
  const [clock, hosts] = [time, source].map((name) => (name ? getColumn(table, name) : undefined));
  const times = clock ? secondsIn(clock) : new Float64Array(0);
  const hours = spanOf(times) / HOUR;
  return subjects.flatMap(({ rule, name, fields, rowsIn }) => {
    if (rule && (rule.action === "allow" || (rule.points ?? 1) <= 0)) return [];
    const caught = rowsIn(table).filter((row) => labels[row] === 1);
    if (caught.length < FEWEST_CATCHES) return [];
    const start = `${name} has all its evidence, ${caught.length} attacks,`;
    const findings: Finding[] = [];
    const host = hosts && cellToCategory(cellAt(hosts, caught[0]));
    // A rule that names the host is about that host.
    const isOneHost =
      host &&
      !fields.includes(source as string) &&
      caught.every((row) => `${cellAt(hosts, row)}` === host);
    if (isOneHost) {
      const text = `${start} from one host, ${wordText(host)}. It may describe that host and not the attack.`;
      findings.push({ kind: "one-host", rule: rule?.id, text });
    }
    if (hours > 2 && spanOf(Float64Array.from(caught, (row) => times[row])) <= HOUR) {
      const text = `${start} from one hour of the log's ${Math.round(hours)}. It may describe one event and not the attack.`;
      findings.push({ kind: "one-hour", rule: rule?.id, text });
    }
    return findings;
  });
}

/** Tries on the caught rows the values that quiet rows have, and for a port some others that are common. */
function evasion(detector: Detector, caught: Table, quiet: Table, field: string): Finding[] {
  const column = getColumn(quiet, field);
  const rows = spacedIndices(quiet.rowCount, Math.min(quiet.rowCount, 16));
  const seen = Array.from(rows, (row) => cellAt(column, row) ?? []).flat();
  const ports = /p(?:or)?t?(?:number)?$/.test(nameKey(field)) ? [8080, 443, 49_731] : [];
  const codes = new Int32Array(caught.rowCount);
  const [worst] = [...new Set([...ports, ...seen])]
    .map((value) => {
      const columns = caught.columns.map((own, place) =>
        caught.columnNames[place] === field
          ? ({ kind: "categorical", codes, categories: [String(value)] } as const)
          : own,
      );
      return {
        value,
        share: 1 - sumOf(detector.predict({ ...caught, columns })) / caught.rowCount,
      };
    })
    .sort((a, b) => b.share - a.share);
  if (!worst || worst.share < EVADED_SHARE) return [];
  const change = conditionText({ field, test: "=", value: worst.value });
  const text = `Detection rests on ${wordText(field)}, which an attacker chooses freely: with ${change}, ${percentText(worst.share)} of the catches would be lost.`;
  return [{ kind: "evasion", field, share: worst.share, text }];
}

function evasions(
  detector: Detector,
  table: Table,
  labels: Uint8Array | undefined,
  fields: readonly string[],
) {
  if (fields.length === 0) return [];
  const alarms = detector.predict(table);
  const rows = rowsWhere(table.rowCount, (row) => alarms[row] === 1 && labels?.[row] !== 0);
  if (rows.length < FEWEST_CATCHES) return [];
  const sample = spacedIndices(rows.length, Math.min(rows.length, SAMPLE_ROWS)).map(
    (at) => rows[at],
  );
  const caught = selectRows(selectColumns(table, detector.features), sample);
  const quiet = quietRows(detector, table);
  return fields.flatMap((field) => evasion(detector, caught, quiet, field));
}

/** Cohen's h, the distance between two shares on the scale where their sampling error is 1 / √rows. */
function effectSize(a: number, b: number): number {
  return 2 * Math.abs(Math.asin(Math.sqrt(a)) - Math.asin(Math.sqrt(b)));
}

function changedRate({ rule, name, rowsIn }: Subject, table: Table, training?: Table): Finding[] {
  const { attacks = 0, falseAlarms = 0, rows: measuredRows } = rule?.measured ?? {};
  const rows = training?.rowCount ?? measuredRows;
  if (!rows) return [];
  const usual = (training ? rowsIn(training).length : attacks + falseAlarms) / rows;
  const share = rowsIn(table).length / table.rowCount;
  const isFar = Math.max(share, usual) >= RATE_FACTOR * Math.min(share, usual);
  const error = Math.sqrt(1 / rows + 1 / table.rowCount);
  if (!isFar || effectSize(share, usual) < CHANCE_DEVIATIONS * error) return [];
  const text = `${name} fires far ${share > usual ? "more" : "less"} than in training: on ${percentText(share)} of the rows, against ${percentText(usual)}.`;
  return [{ kind: "rate", rule: rule?.id, share, text }];
}

function drifts(detector: Detector, table: Table, training?: Table): Finding[] {
  const usual = training ? usualShares(detector, training) : (ruleSetOf(detector)?.usual ?? []);
  const quiet = quietRows(detector, table);
  // Drift itself may have made nearly every row alarm.
  const rows = quiet.rowCount < 0.01 * Math.min(table.rowCount, SAMPLE_ROWS) ? table : quiet;
  const count = rowCounter(rows);
  const least = DRIFT_EFFECT + CHANCE_DEVIATIONS / Math.sqrt(rows.rowCount);
  const moved = usual
    .map(({ formula, share }) => ({ formula, before: share, now: count(formula) / rows.rowCount }))
    .filter(({ before, now }) => effectSize(before, now) >= least)
    .sort((a, b) => effectSize(b.before, b.now) - effectSize(a.before, a.now));
  return moved
    .filter(
      ({ formula }, at) => moved.findIndex((other) => other.formula.field === formula.field) === at,
    )
    .map(({ formula, before, now }) => ({
      kind: "drift",
      field: formula.field,
      text: `The field ${wordText(formula.field)} has drifted: ${conditionText(formula)} in ${percentText(now)} of ordinary rows, against ${percentText(before)} in training.`,
    }));
}

/**
 * What should stop someone from trusting a detector on this traffic. An empty list means that nothing
 * was found. A rule's evidence can be judged only on a dataset, which should be the training rows.
 *
 * @example
 * for (const { text } of auditDetector(detector, parseTable(tuesday))) console.warn(text);
 */
export function auditDetector(
  detector: Detector,
  data: Dataset | Table,
  options: AuditOptions = {},
): Finding[] {
  const schema = z.strictObject({
    training: z.optional(z.custom<Dataset | Table>()),
    fields: z.optional(z.partial(flowFieldsSchema())),
    freeFields: z.optional(z.array(z.string())),
  });
  const { training, fields: given, freeFields } = parseWith(schema, options, "auditDetector");
  const subjects = subjectsOf(detector);
  const isDataset = (rows: Dataset | Table): rows is Dataset => "labels" in Object(rows);
  const tableOf = (rows: Dataset | Table) =>
    isDataset(rows) ? rows.table : withWindowFeatures(detector, rows, given);
  const [table, baseline] = [tableOf(data), training && tableOf(training)];
  if (table.rowCount === 0) throw new InputError("auditDetector: there are no rows to audit on");
  const dataset = [training, data].find((rows) => rows !== undefined && isDataset(rows));
  const flow = knownFlowFields(table.columnNames, { ...windowsOf(detector)?.fields, ...given });
  for (const name of freeFields ?? []) getColumn(table, name);
  const free = detector.features.filter(
    (name) =>
      freeFields?.includes(name) ?? (name === flow.port || freeFieldNames.test(nameKey(name))),
  );
  return [
    ...mismatches(detector, table),
    ...alarmsByDefault(detector),
    ...(dataset ? narrowEvidence(subjects, dataset, flow) : []),
    ...evasions(detector, table, isDataset(data) ? data.labels : undefined, free),
    ...subjects.flatMap((subject) => changedRate(subject, table, baseline)),
    ...drifts(detector, table, baseline),
  ];
}
