// Columns that tell rows apart without describing the traffic. A detector that learns from them
// scores well on the file and fails on the network.

import { limits } from "../../internal/limits.js";
import { nameKey } from "../layouts/layout.js";
import type { CategoricalColumn, Column } from "../table/table.js";
import { surelyLabelName } from "./label-words.js";

const ID = "an id";
const ADDRESS = "an address";
const SOURCE_PORT = "a source port";
const TIMESTAMP = "a timestamp";

/** The reason given for a column that holds the label again. */
export const SECOND_LABEL = "a second label";

/** Whole names, so that `ct_dst_sport_ltm`, `orig_ip_bytes` and `idle_time` match none. */
const leakingNames: readonly (readonly [reason: string, key: RegExp])[] = [
  [ID, /^(u?u?id|guid|fuid|index|idx|no|row|serial|unnamed\d+|pkseqid)$/],
  [ID, /^(flow|row|record|session|conn|connection|community|sample|user|host|device)u?id$/],
  [ID, /^(row|record|line|frame|sample|serial)(no|num|number|index)$/],
  [
    ADDRESS,
    /^(ipv?[46]?|id)?(src|source|dst|dest?|destination|orig|resp|client|server|remote|local|[sd])?(ip|ipv[46]|mac|l2|host|hostname|addr?|address){1,2}(int|num)?$/,
  ],
  [ADDRESS, /^(ipv?[46]?|eth|ether)?(src|dst|source|destination)$|^(id)?(orig|resp)h$/],
  [SOURCE_PORT, /^(l4|tcp|udp|id)?(src|source|orig|client|s)(port|pt|p)(no|num|number)?$/],
  [TIMESTAMP, /^(ts|writets|[sl]?time|date|datetime|epoch|(date)?(first|last)seen)$|timestamp/],
  [TIMESTAMP, /^(flow|frame|event|capture)?(start|end|created)(time|date|ts|at)$/],
  [TIMESTAMP, /^(flow(start|end)(milliseconds)?|(frame|event)time(epoch)?)$/],
  [SECOND_LABEL, surelyLabelName],
];

/** Names of measurements and of made-up variables, whose numbers may look like anything. */
const measurementName =
  /byte|pkt|packet|count(?!er)|dur|rate|size|len|win|load|iat|delay|score|value|feature|(dst|dest|destination|resp|^d)(port|p$)|^[xyf]\d*$/;

const addressText =
  /^(\d{1,3}\.){3}\d{1,3}\b|^([\da-f]{2}[:-]){5}[\da-f]{2}$|^(?=.*::|(.*?:){7})[\da-f:]{2,39}$/i;
const timeText =
  /^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})(T|\b)|(^|\s)\d\d?:\d\d:\d\d([\s.,Z+-]|$)/;

/** With fewer rows than this, a pattern in a column's values may be chance. */
const ENOUGH_ROWS = 50;
const SAMPLED_TEXTS = 200;
const SAMPLED_NUMBERS = 5000;

function textLeak({ codes, categories }: CategoricalColumn): string | undefined {
  const isUsed = new Uint8Array(categories.length + 1);
  for (let row = 0; row < codes.length; row++) isUsed[codes[row] + 1] = 1;
  const texts = categories.filter((text, code) => isUsed[code + 1] && text !== "-");
  const sample = texts.slice(0, SAMPLED_TEXTS).map((text) => text.slice(0, 60));
  const mostly = (pattern: RegExp) =>
    sample.filter((text) => pattern.test(text)).length > 0.8 * sample.length;
  if (mostly(addressText)) return ADDRESS;
  if (mostly(timeText)) return TIMESTAMP;
  const isUnique = codes.length >= ENOUGH_ROWS && texts.length > 0.9 * codes.length;
  return isUnique || texts.length > limits.categories ? ID : undefined;
}

/** Whether the values span under five years between 1995 and 2100, in s, ms, µs or ns since 1970. */
function isEpochRange(least: number, most: number): boolean {
  return [1, 1e3, 1e6, 1e9].some(
    (unit) => least > 8e8 * unit && most < 4.1e9 * unit && most - least < 1.6e8 * unit,
  );
}

/** The share of distinct values among the first few thousand. */
function distinctShare(values: Float64Array): number {
  const sample = values.subarray(0, SAMPLED_NUMBERS);
  return new Set(sample).size / sample.length;
}

function numberLeak(key: string, values: Float64Array): string | undefined {
  const rows = values.length;
  let [least, most, whole, rises, ephemeral] = [Infinity, -Infinity, 0, 0, 0];
  for (let row = 0; row < rows; row++) {
    const value = values[row];
    if (value < least) least = value;
    if (value > most) most = value;
    if (Number.isInteger(value)) whole++;
    if (row > 0 && value > values[row - 1]) rises++;
    if (value >= 32_768) ephemeral++;
  }
  const isMeasurement = measurementName.test(key);
  const isEpoch = least < most && isEpochRange(least, most);
  if (isEpoch && (rows >= ENOUGH_ROWS || !isMeasurement)) return TIMESTAMP;
  if (rows < ENOUGH_ROWS || whole < rows) return undefined;
  if (key.endsWith("id") && distinctShare(values) > 0.5) return ID;
  if (isMeasurement) return undefined;
  // Row numbers may have gaps where rows were filtered out, and may have been shuffled.
  const span = most - least;
  if (rises === rows - 1 && span < 10 * rows) return ID;
  if (rows >= 10 * ENOUGH_ROWS && span < 10 * rows && distinctShare(values) === 1) return ID;
  // Clients draw their ports from the upper half of the range.
  const isPort = least >= 0 && most <= 65_535 && span > 8000 && ephemeral > 0.9 * rows;
  return isPort && distinctShare(values) > 0.25 ? SOURCE_PORT : undefined;
}

/** Why a column should not be a feature, judging by its name and then by its values. */
export function findLeak(name: string, column: Column): string | undefined {
  const key = nameKey(name);
  const byName = leakingNames.find(([, pattern]) => pattern.test(key))?.[0];
  if (byName !== undefined) return byName;
  const byValues = column.kind === "numeric" ? numberLeak(key, column.values) : textLeak(column);
  return byValues && `${byValues}, by its values`;
}
