// The fields that signatures may test. Every number has thresholds; `=` is for those that may be codes.
import { getColumn } from "../../data/table/table.js";
import type { Random } from "../../evolution/random/random.js";
import { typicalRows } from "../../fitting/cuts.js";
import { type FieldBins, fitFieldBins, listedBins } from "../../fitting/field-bins.js";
import type { DistinctRows } from "../../fitting/training-rows.js";
import { extremesOf } from "../../internal/vectors.js";
import type { SignatureField } from "./genotype.js";

const THRESHOLDS = 128;
const MOST_CODES = 200;

/** The share of the typical attacks that must have a number for `=` to test it: a code, or an exact size. */
const CODE_SHARE = 0.003;
const SIZE_SHARE = 0.015;

/** The share of the typical normal rows that must have a number for `!=` to test it. */
const EXCLUDED_SHARE = 0.05;

/** The values of sizes and of ports are alike, a few common and many rare, so only a name tells them apart. */
const SIZE_NAME = /byte|octet|size|len|mean|avg|pkt|packet|count|dur|load|rate|win/i;

/** Whether a field counts something: it has many values, and the commonest are all among the least. */
function isCount(commonestFirst: readonly number[], least: number): boolean {
  return (
    commonestFirst.length > 8 && commonestFirst.slice(0, 4).every((value) => value <= least + 10)
  );
}

/**
 * A numeric field's thresholds and, if its numbers are whole and count nothing, its common values too.
 * The search takes `=` where that beats a threshold, which is where the order of the values means nothing.
 */
function numericFields(
  ordered: FieldBins,
  rows: DistinctRows,
  typical: Int32Array,
): SignatureField[] {
  const { field } = ordered;
  const column = getColumn(rows.table, field);
  if (column.kind !== "numeric") return [ordered];
  const sample = Float64Array.from(typical, (row) => column.values[rows.sources[row]]).filter(
    Number.isFinite,
  );
  if (!sample.every(Number.isInteger)) return [ordered];
  const commonIn = (some: Int32Array, share: number) =>
    listedBins(rows, field, some, MOST_CODES, Math.max(share * some.length, 3))
      .values as readonly number[];
  const [least, most] = extremesOf(sample);
  if (isCount(commonIn(typical, CODE_SHARE), least)) return [ordered];
  const isSize = SIZE_NAME.test(field);
  const [normal, attacks] = [0, 1].map((label) =>
    typical.filter((row) => rows.labels[row] === label),
  );
  const included = commonIn(attacks, isSize ? SIZE_SHARE : CODE_SHARE);
  // At either end of the values, a threshold says what `!=` would.
  const excluded = commonIn(normal, EXCLUDED_SHARE).filter(
    (value) => value > least && value < most,
  );
  const values = [...new Set([...included, ...excluded])].sort((a, b) => a - b);
  if (values.length === 0) return [ordered];
  const listed = {
    field,
    isOrdered: false,
    values,
    excludable: values.map((value) => excluded.includes(value)),
  } as const;
  // A flag reads best as `= 1`.
  const isFlag =
    !isSize && values.length === 2 && ordered.values.length === 1 && least >= -1 && most <= 1;
  return isFlag ? [listed] : [ordered, listed];
}

/** Chooses the thresholds and values of every feature. */
export function signatureFields(rows: DistinctRows, random: Random): SignatureField[] {
  const typical = typicalRows(rows, random);
  return fitFieldBins(rows, typical, THRESHOLDS).flatMap((bins) =>
    numericFields(bins, rows, typical),
  );
}
