// Columns that tell rows apart without describing the traffic. A detector that learns from them
// scores well on the file and fails on the network.

import { limits } from "../../internal/limits.js";
import { spacedValues } from "../../internal/vectors.js";
import { nameKey } from "../layouts/layout.js";
import { parseBoolean } from "../table/cells.js";
import type { CategoricalColumn, Column } from "../table/table.js";
import { isUnjudged, surelyLabelName, wordsIn } from "./label-words.js";
import { labelKey } from "./labels.js";

const ID = "an id";
const ADDRESS = "an address";
const SOURCE_PORT = "a source port";
const TIMESTAMP = "a timestamp";
const VERDICT = "another detector's verdict";
const SENSOR = "describes the log, not the flow";

/** The reason given for a column that holds the label again. */
export const SECOND_LABEL = "a second label";

const timeNames: readonly RegExp[] = [
  /^(ts|writets|[sl]?time|date|datetime|epoch|(date)?(first|last)(seen|switched))$/,
  /^(flow|frame|event|capture)?(start|end|created|received?|generated?)(time|date|ts|at)$/,
  /^(ts|start|end)([mun]?s|secs?|rel|offset)$/,
  /since(capture|trace)?(start|begin|boot|epoch|midnight)|^time(generated|received|offset)$/,
  /^(flow(start|end)(milliseconds)?|(frame|event|capture)time(epoch)?)$/,
  /^(flow|frame)?(timerel(ative)?|rel(ative)?time|(start|end)?(sys)?uptime)$/,
  /^(ts|time|date|start|event)?(year|month|week|day|weekday|dayof(week|month|year)|dow|hour|hourofday|minute|timeofday)(sin|cos|bin|bucket|slot)?$/,
];

/** Whole names, so that `ct_dst_sport_ltm`, `orig_ip_bytes` and `idle_time` match none. */
const leakingNames: readonly (readonly [reason: string, key: RegExp])[] = [
  [ID, /^(u?u?id|guid|fuid|index|idx|no|row|serial|(tcp|udp)stream|unnamed\d+|pkseqid)$/],
  [ID, /^(flow|row|record|session|conn|connection|community|sample|user|host|device)u?id$/],
  [ID, /^(row|record|line|frame|sample|serial)(no|num|number|index)$/],
  [
    ADDRESS,
    /^(ipv?[46]?|id)?(src|source|dst|dest?|destination|orig|resp|client|server|remote|local|[sd])?(ip|ipv[46]|mac|oui|l2|host|hostname|addr?|address){1,2}(int|num)?$/,
  ],
  [ADDRESS, /^(ipv?[46]?|eth|ether)?(src|dst|source|destination)$|^(id)?(orig|resp)h$/],
  [
    SOURCE_PORT,
    /^(l4|tcp|udp|id|(post)?nat|xlate)?(src|source|orig|client|s)(port|pt|p)(no|num|number)?$/,
  ],
  [SECOND_LABEL, surelyLabelName],
  [VERDICT, /^(fw|firewall)?(policy(id|name)|rule(name)?|disposition|notices?)$/],
  [
    SENSOR,
    /^(sensor|observer|agent(?=.)|collector|exporter|worker|node|system|probe|tap|firewall|vantagepoint|site|tenant|dev(ice)?(?=name))(id|name|host|hostname|ip|type|version)?$/,
  ],
  [
    SENSOR,
    /^(in|capture)?(iface|interface)(id|name)?$|^peer(name|descr)$|^log(source|name|filepath)$/,
  ],
  [
    SENSOR,
    /^(source|src|pcap|capture|log|input)file(name|path)?$|^(pcap|capture|dataset|scenario)(id|name)?$/,
  ],
];

/** A word that marks a column as a judgement of the traffic, wherever it stands in the name. */
const verdictWord =
  /^(alert(s|ed)?|alarms?|verdict|signature|sid|severity|threat|risk|anomaly|malicious|malware|attack|intrusion|predict(ed|ion)|pred|detect(ed|ion)|blocked|reputation|flowbits|flowints|snort|suricata|suspicious|intel|ioc|(black|block)list(ed)?|vt|cr(score|level|action))$/;

const sensorWord = /^(sensor|worker|collector|exporter)$/;

/** TLS has alerts and signatures of its own. */
const tlsWord = /^(tls|ssl|cert|certificate|last|alg|algorithms?)$/;

/** Names of measurements and of made-up variables, whose numbers may look like anything. */
export const measurementName =
  /byte|pkt|packet|count(?!er)|dur|rate|size|len|win|load|iat|delay|score|value|feature|(dst|dest|destination|resp|^d)(port|p$)|^[xyf]\d*$/;

/** Names of the columns that say which protocol a flow used. */
export const protocolName = /^(app|ip|l[47])?(proto|protocol|protocoltype|service)$/;

const timeWord =
  /^(time|ts|timestamp|date|datetime|epoch|seen|start|end|first|last|at|when|clock|t)$/;

const addressText =
  /^(\d{1,3}\.){3}\d{1,3}\b|^([\da-f]{2}[:-]){5}[\da-f]{2}$|^(?=.*::|(.*?:){7})[\da-f:]{2,39}$/i;

const captureFileText = /\.(pcap(ng)?|binetflow)\b/i;

const timeTexts: readonly RegExp[] = [
  /^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?\/\d\d?\/\d\d)(T|\b)|^\d{8}[T_ -]\d{4}/,
  /^(19|20)\d\d-([01]\d$|W\d\d)/,
  /(^|[\s_-])\d\d?:\d\d(:\d\d)?([\s.,Z+-]|[ap]m|$)/i,
  /\d[ /-]?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ /,-]*\d|^(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? +\d/i,
  /^(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?\b/i,
];

/** With fewer values than this, a pattern in them may be chance. */
const ENOUGH_VALUES = 50;
/** 1995, in a spreadsheet's days. No form of time has smaller numbers. */
const FIRST_SERIAL_DAY = 35e3;
const SAMPLED_TEXTS = 200;
const SAMPLED_NUMBERS = 5000;

function shareOf<Value>(values: readonly Value[], test: (value: Value) => boolean): number {
  return values.filter(test).length / values.length;
}

/** The texts that rows have, and how many rows have one. Gaps and placeholders are left out. */
function usedTexts({ codes, categories }: CategoricalColumn) {
  const counts = new Int32Array(categories.length + 1);
  for (let row = 0; row < codes.length; row++) counts[codes[row] + 1]++;
  let rows = 0;
  const texts = categories.filter((text, code) => {
    const count = counts[code + 1];
    if (count === 0 || (count > 1 && (text === "0" || isUnjudged(labelKey(text))))) return false;
    rows += count;
    return true;
  });
  const sample = texts.slice(0, SAMPLED_TEXTS).map((text) => text.slice(0, 60));
  return { distinct: texts.length, rows, sample };
}

/** Some of the numbers above 0, in row order. An id or a time that is unset is a gap, 0 or −1. */
function sampleNumbers(values: Float64Array): number[] {
  const sample: number[] = [];
  for (const value of spacedValues(values, Math.min(values.length, SAMPLED_NUMBERS))) {
    if (value > 0) sample.push(value);
  }
  return sample;
}

function risesSteadily(sample: readonly number[]): boolean {
  const rises = sample.filter((value, at) => value > sample[at - 1]).length;
  return sample.length >= ENOUGH_VALUES && rises > 0.95 * sample.length;
}

/**
 * Whether values move one way through the file, as a clock does. Rows far apart are compared, so a
 * clock may tick slowly, be written a little out of order, or start again once or twice.
 */
function followsRowOrder(values: Float64Array): boolean {
  if (values.length < ENOUGH_VALUES) return false;
  const spaced = spacedValues(values, ENOUGH_VALUES);
  const rises = spaced.filter((value, at) => value > spaced[at - 2]).length;
  const falls = spaced.filter((value, at) => value < spaced[at - 2]).length;
  return rises + falls > ENOUGH_VALUES / 2 && Math.min(rises, falls) < 0.1 * (rises + falls);
}

function holdsTimes(name: string, sample: readonly number[]): boolean {
  if (!sample.some((time) => time > FIRST_SERIAL_DAY)) return false;
  const isHinted = wordsIn(name).some((word) => timeWord.test(word));
  const isMeasurement = !isHinted && measurementName.test(nameKey(name));
  if (new Set(sample).size < 2 || (isMeasurement && sample.length < ENOUGH_VALUES)) return false;
  const isSince1970 = (unit: number) => {
    // From 1995 to 2100. Sizes and sequence numbers reach that range too, but do not gather in a few months.
    const times = sample.filter((time) => time > 8e8 * unit && time < 4.1e9 * unit);
    const months = new Set(times.map((time) => Math.floor(time / unit / 2.6e6))).size;
    const isGathered = months <= Math.min(60, Math.max(2, times.length / 4));
    if (times.length > 0.9 * sample.length && (isHinted || !isMeasurement || risesSteadily(sample)))
      return isHinted || isGathered;
    // CICFlowMeter mixes microseconds since 1970 with real idle times.
    return unit > 1 && isGathered && times.length > 0.1 * sample.length && !/dur/i.test(name);
  };
  if ([1, 1e3, 1e6, 1e9].some(isSince1970)) return true;
  const isCalendar = (time: number) =>
    /^(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])(\d\d){0,3}$/.test(String(Math.floor(time)));
  if (!isMeasurement && sample.every(isCalendar)) return true;
  // Spreadsheets count days from 1900, and Windows counts 100 ns from 1601.
  const isSerialDay = (time: number) => isHinted && time > FIRST_SERIAL_DAY && time < 55e3;
  const isFileTime = (time: number) => time > 12e16 && time < 15e16;
  return sample.length >= ENOUGH_VALUES && (sample.every(isSerialDay) || sample.every(isFileTime));
}

function spellsTimes(sample: readonly string[]): boolean {
  return shareOf(sample, (text) => timeTexts.some((form) => form.test(text))) > 0.8;
}

/** Whether a column's values are dates or times of day, in any usual form and whatever its name. */
export function hasTimeValues(name: string, column: Column): boolean {
  return column.kind === "numeric"
    ? holdsTimes(name, sampleNumbers(column.values))
    : spellsTimes(usedTexts(column).sample);
}

function isFlag(column: Column): boolean {
  return column.kind === "numeric"
    ? column.values.every((value) => !(value > 1))
    : column.categories.every((text) => parseBoolean(text) !== undefined);
}

function hasTimeName(name: string, column: Column): boolean {
  const key = nameKey(name);
  if (timeNames.some((pattern) => pattern.test(key))) return true;
  // TCP's timestamp option, and the gap between two timestamps, describe the traffic.
  return key.includes("timestamp") && !/count|diff|delta|gap|interval/.test(key) && !isFlag(column);
}

/** Whether a column holds times, by its name or its values. */
export function isTimestamp(name: string, column: Column): boolean {
  return hasTimeName(name, column) || hasTimeValues(name, column);
}

function textLeak(column: CategoricalColumn): string | undefined {
  const { distinct, rows, sample } = usedTexts(column);
  if (spellsTimes(sample)) return TIMESTAMP;
  if (shareOf(sample, (text) => addressText.test(text)) > 0.8) return ADDRESS;
  if (shareOf(sample, (text) => captureFileText.test(text)) > 0.8) return SENSOR;
  const isUnique = rows >= ENOUGH_VALUES && distinct > 0.9 * rows;
  return isUnique || distinct > limits.categories ? ID : undefined;
}

function numberLeak(name: string, values: Float64Array): string | undefined {
  const [key, words, sample] = [nameKey(name), wordsIn(name), sampleNumbers(values)];
  if (holdsTimes(name, sample)) return TIMESTAMP;
  if (sample.length < ENOUGH_VALUES - 1) return undefined;
  const isMeasurement = measurementName.test(key);
  const isWhole = sample.every(Number.isInteger) && !values.some((value) => value < -1);
  // Row numbers may skip where rows were filtered out, or start again in a second file.
  const isHinted = words.some((word) => timeWord.test(word));
  if (!isMeasurement && risesSteadily(sample) && (isHinted || isWhole))
    return isHinted ? TIMESTAMP : ID;
  const mayBeClock = !isMeasurement || (isHinted && !/dur|delay|iat/.test(key));
  if (mayBeClock && followsRowOrder(values)) return TIMESTAMP;
  if (!isWhole) return undefined;
  const distinctShare = new Set(sample).size / sample.length;
  const isNumbered =
    /^(no|key|index|idx)$/.test(words.at(-1) ?? "") && !/seq|^ack|tcpack/.test(key);
  if ((key.endsWith("id") || isNumbered) && distinctShare > 0.5) return ID;
  if (isMeasurement) return undefined;
  // Shuffled row numbers never repeat, and leave few gaps.
  const span = Math.max(...sample) - Math.min(...sample);
  const isDense = sample.length >= 8 * ENOUGH_VALUES && span < 10 * values.length;
  if (isDense && distinctShare === 1) return ID;
  // Clients draw their ports from the upper half of the range.
  const isPort =
    span > 8000 &&
    sample.every((port) => port <= 65_535) &&
    shareOf(sample, (port) => port >= 32_768) > 0.9;
  return isPort && distinctShare > 0.25 ? SOURCE_PORT : undefined;
}

function leakByName(name: string, column: Column): string | undefined {
  const [key, words] = [nameKey(name), wordsIn(name)];
  const listed = leakingNames.find(([, pattern]) => pattern.test(key))?.[0];
  if (listed !== undefined) return listed;
  if (hasTimeName(name, column)) return TIMESTAMP;
  if (column.kind === "categorical") {
    if (words.some((word) => sensorWord.test(word))) return SENSOR;
    const blocks = (text: string) =>
      /^(block(ed)?|drop(ped)?|deny|denied|reject(ed)?|reset-\w+|alert)$/i.test(text);
    if (words.includes("action") && column.categories.some(blocks)) return VERDICT;
  }
  const isVerdict =
    words.some((word) => verdictWord.test(word)) && !words.some((word) => tlsWord.test(word));
  if (isVerdict || /^(metadata\.|i[dp]s[ _.-])/i.test(name)) return VERDICT;
  // Zeek and log shippers mark the fields that they add about the log itself.
  return /^[_@][a-z_]+$|^(observer|agent|ecs)\./.test(name) ? SENSOR : undefined;
}

/** Why a column should not be a feature, judging by its name and then by its values. */
export function findLeak(name: string, column: Column): string | undefined {
  const byName = leakByName(name, column);
  if (byName !== undefined) return byName;
  const byValues = column.kind === "numeric" ? numberLeak(name, column.values) : textLeak(column);
  return byValues && `${byValues}, by its values`;
}
