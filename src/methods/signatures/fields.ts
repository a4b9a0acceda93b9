// The fields that signatures may test. Every number has thresholds; `=` is for those that may be codes.
import { getColumn } from "../../data/table/table.js";
import type { Random } from "../../evolution/random/random.js";
import { typicalRows } from "../../fitting/cuts.js";
import { type FieldBins, fitFieldBins, listedBins } from "../../fitting/field-bins.js";
import type { DistinctRows } from "../../fitting/training-rows.js";
import { extremesOf } from "../../internal/vectors.js";
import type { SignatureField } from "./genotype.js";

const THRESHOLDS = 254;

/** The share of the typical rows that must have a number for `=` to test it: a code, or an exact size. */
const CODE_SHARE = 0.002;
const SIZE_SHARE = 0.01;

/** The values of sizes and of ports are alike, a few common and many rare, so only a name tells them apart. */
const SIZE_NAME = /byte|octet|size|len|mean|avg|pkt|packet|count|dur|load|rate|win/i;

/** How many of a field's commonest numbers `!=` may name. Any rarer one would be an accident. */
const EXCLUDABLE = 4;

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
  const isSize = SIZE_NAME.test(field);
  const fewest = Math.max((isSize ? SIZE_SHARE : CODE_SHARE) * typical.length, 3);
  const listed = listedBins(rows, field, typical, undefined, fewest);
  const values = listed.values as readonly number[];
  const [least, most] = extremesOf(sample);
  if (values.length === 0 || isCount(values, least)) return [ordered];
  // A flag reads best as `= 1`.
  const isFlag =
    !isSize && values.length === 2 && ordered.values.length === 1 && least >= -1 && most <= 1;
  // At either end of the values, a threshold says what `!=` would.
  const excludable = values.map(
    (value, bin) => !isSize && bin < EXCLUDABLE && value > least && value < most,
  );
  return [...(isFlag ? [] : [ordered]), { ...listed, excludable }];
}

/** Chooses the thresholds and values of every feature. */
export function signatureFields(rows: DistinctRows, random: Random): SignatureField[] {
  const typical = typicalRows(rows, random);
  return fitFieldBins(rows, typical, THRESHOLDS).flatMap((bins) =>
    numericFields(bins, rows, typical),
  );
}
