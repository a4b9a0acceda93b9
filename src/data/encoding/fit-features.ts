import { extremesOf, spacedValues } from "../../internal/vectors.js";
import { readUntyped } from "../formats/values.js";
import { parseBoolean } from "../table/cells.js";
import { type CategoricalColumn, getColumn, type Table } from "../table/table.js";
import { categoricalFeature, type Feature, MAX_MAGNITUDE, presenceFeature } from "./features.js";

const SAMPLE_SIZE = 2048;
/** The share of the distinct values, at each end, that may be outliers. One at least may be. */
const TAIL_SHARE = 0.01;
/** A value this many times the others' range away from them is an error code or an overflow. */
const WILD_GAP = 1000;

function limited(value: number): number {
  return Math.min(Math.max(value, -MAX_MAGNITUDE), MAX_MAGNITUDE);
}

function sortedSample(values: Float64Array): Float64Array {
  return spacedValues(values, Math.min(values.length, SAMPLE_SIZE)).sort();
}

/**
 * The range of finite values without their outliers. It starts from the middle ones, and takes in
 * whatever lies within `gap` times its width, until nothing does. So a long tail stays whole.
 */
export function usualRange(
  values: Float64Array,
  gap = 8,
  sample = sortedSample(values),
): [least: number, most: number] {
  const [least, most] = extremesOf(values);
  const distinct = sample.filter((value, index) => value !== sample[index - 1]);
  if (distinct.length < 3) return [least, most];
  const tail = Math.ceil(TAIL_SHARE * distinct.length);
  // A value that many rows have, as 0 often does, is no outlier however far it is from the others.
  const rowTail = Math.ceil(TAIL_SHARE * sample.length);
  let low = Math.min(distinct[tail], sample[rowTail]);
  let high = Math.max(distinct[distinct.length - 1 - tail], sample[sample.length - 1 - rowTail]);
  for (let width = -1; high - low > width; ) {
    width = high - low;
    const reach = gap * (width || Math.abs(high) || 1);
    const [from, to] = [low - reach, high + reach];
    if (from <= least && most <= to) return [least, most];
    for (let row = 0; row < values.length; row++) {
      if (values[row] < low && values[row] >= from) low = values[row];
      if (values[row] > high && values[row] <= to) high = values[row];
    }
  }
  return [low, high];
}

function fitNumeric(name: string, values: Float64Array): Feature[] {
  let [lowest, highest, hasGaps] = [Infinity, -Infinity, false];
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (value < lowest) lowest = value;
    if (value > highest) highest = value;
    if (Number.isNaN(value)) hasGaps = true;
  }
  const isClean = !hasGaps && Number.isFinite(highest - lowest);
  const finite = isClean ? values : values.filter(Number.isFinite);
  const sample = sortedSample(finite);
  const [least, most] = usualRange(finite, WILD_GAP, sample);
  // Infinite and wild values land just past the others: apart from them, yet on their scale.
  const low = limited(lowest < least ? least - (Math.abs(least) || 1) : -Infinity);
  const high = limited(highest > most ? most + (Math.abs(most) || 1) : Infinity);
  const fill = Math.min(Math.max(sample[sample.length >> 1] ?? 0, low), high);
  const numeric: Feature = { kind: "numeric", name, fill, low, high };
  return hasGaps ? [numeric, presenceFeature(name)] : [numeric];
}

/**
 * What a category has in common with its other spellings: `T`, `True` and `1` are one value, and so
 * are `22` and `22.0`. `022` stays apart, since it may be a code.
 */
function valueKey(category: string | null): number | string | null {
  const text = category === null ? null : readUntyped(category);
  if (text === null) return null;
  return /^-?(?:0|[1-9]\d{0,14})(?:\.0+)?$/.test(text)
    ? Number(text)
    : (parseBoolean(text) ?? text);
}

function fitCategorical(name: string, { codes, categories }: CategoricalColumn): Feature {
  const counts = new Float64Array(categories.length + 1);
  for (let row = 0; row < codes.length; row++) counts[codes[row] + 1]++;
  const seen = [null, ...categories]
    .map((category, index) => ({ category, count: counts[index] }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count || ((a.category ?? "") < (b.category ?? "") ? -1 : 1));
  // A value keeps its most frequent spelling, which then stands for the others.
  const spellings = new Map<number | string | null, string | null>();
  for (const { category } of seen) {
    const key = valueKey(category);
    if (!spellings.has(key)) spellings.set(key, key === null ? null : category);
  }
  return categoricalFeature(name, [...spellings.values()]);
}

/**
 * Fits the encoding of the named columns on training rows. A missing number will read as the median
 * (of a sample of 2,048 values), and a numeric column with gaps gets a second feature that
 * says where they are, since a gap is often a clue.
 */
export function fitFeatures(table: Table, names: readonly string[] = table.columnNames): Feature[] {
  return names.flatMap((name) => {
    const column = getColumn(table, name);
    return column.kind === "numeric"
      ? fitNumeric(name, column.values)
      : fitCategorical(name, column);
  });
}
