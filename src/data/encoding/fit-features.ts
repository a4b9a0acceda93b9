import { readUntyped } from "../formats/values.js";
import { parseBoolean } from "../table/cells.js";
import { type CategoricalColumn, getColumn, type Table } from "../table/table.js";
import { categoricalFeature, type Feature, MAX_MAGNITUDE, presenceFeature } from "./features.js";

const MEDIAN_SAMPLE = 2048;

function limited(value: number): number {
  return Math.min(Math.max(value, -MAX_MAGNITUDE), MAX_MAGNITUDE);
}

function fitNumeric(name: string, values: Float64Array): Feature[] {
  const stride = Math.ceil(values.length / MEDIAN_SAMPLE);
  const sample: number[] = [];
  let [least, most, finite] = [Infinity, -Infinity, 0];
  let [hasGaps, hasLowInfinity, hasHighInfinity] = [false, false, false];
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (Number.isFinite(value)) {
      if (value < least) least = value;
      if (value > most) most = value;
      if (finite++ === sample.length * stride) sample.push(value);
    } else if (value > 0) hasHighInfinity = true;
    else if (value < 0) hasLowInfinity = true;
    else hasGaps = true;
  }
  if (finite === 0) least = most = 0;
  const numeric: Feature = {
    kind: "numeric",
    name,
    fill: limited(Float64Array.from(sample).sort()[sample.length >> 1] ?? 0),
    // An infinity in training lands just past the finite values: apart from them, yet on their scale.
    low: limited(hasLowInfinity ? least - (Math.abs(least) || 1) : -Infinity),
    high: limited(hasHighInfinity ? most + (Math.abs(most) || 1) : Infinity),
  };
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
 * (of up to 2,048 evenly spaced values), and a numeric column with gaps gets a second feature that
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
