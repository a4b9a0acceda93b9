// How a tree model turns encoded values into bins, and how training chooses them.
import { createRandom } from "../../evolution/random/random.js";
import { type BinnedRows, createBinnedRows, MAX_BINS } from "../../fitting/bins.js";
import { chooseThresholds, typicalRows } from "../../fitting/cuts.js";
import type { TrainingRows } from "../../fitting/training-rows.js";
import { attackShare } from "../../fitting/weights.js";
import { countBelow } from "../../internal/vectors.js";

/** How one feature's encoded values fall into bins. */
export type Binning =
  | {
      /** Ascending. A number's bin is the count of the edges below it. */
      readonly edges: Float64Array;
    }
  | {
      /** The bin of a category that training never saw, then that of each category. */
      readonly bins: Uint8Array;
    };

/** How many bins a feature has. */
export function binCount(binning: Binning): number {
  if ("edges" in binning) return binning.edges.length + 1;
  return binning.bins.reduce((most, bin) => Math.max(most, bin)) + 1;
}

/** Bins the first `count` rows of encoded columns. */
export function binRows(
  binnings: readonly Binning[],
  columns: readonly Float64Array[],
  count: number,
  target: BinnedRows = createBinnedRows(binnings.map(binCount), count),
): BinnedRows {
  const { bins, rowCount } = target;
  for (let feature = 0; feature < binnings.length; feature++) {
    const [binning, values, first] = [binnings[feature], columns[feature], feature * rowCount];
    if ("edges" in binning) {
      for (let row = 0; row < count; row++)
        bins[first + row] = countBelow(binning.edges, values[row]);
    } else {
      for (let row = 0; row < count; row++) bins[first + row] = binning.bins[values[row] + 1];
    }
  }
  return target;
}

/** A category gets a bin if it is among this many most frequent, or has this many rows. */
const FREQUENT_CATEGORIES = 32;
const FREQUENT_ROWS = 16;

/**
 * Orders categories by their share of attacks, so that one cut can part many from many (Breiman et
 * al., 1984). Rare ones share the bin of the unseen: their shares would be mostly chance.
 */
function fitCategoryBins(rows: TrainingRows, codes: Float64Array, count: number, prior: number) {
  const totals = new Float64Array(count + 1);
  const attacks = new Float64Array(count + 1);
  for (let row = 0; row < codes.length; row++) {
    totals[codes[row] + 1] += rows.weights[row];
    attacks[codes[row] + 1] += rows.weights[row] * rows.labels[row];
  }
  const ranked = [0];
  for (let slot = 1; slot <= count; slot++) {
    if (slot <= FREQUENT_CATEGORIES || totals[slot] >= FREQUENT_ROWS) {
      ranked.push(slot);
    } else {
      totals[0] += totals[slot];
      attacks[0] += attacks[slot];
    }
  }
  const shares = totals.map((total, slot) => (attacks[slot] + prior) / (total + 1));
  ranked.sort((a, b) => shares[a] - shares[b]);
  const binOfRank = (rank: number) => Math.floor(rank * Math.min(1, MAX_BINS / ranked.length));
  const bins = new Uint8Array(count + 1).fill(binOfRank(ranked.indexOf(0)));
  for (const [rank, slot] of ranked.entries()) bins[slot] = binOfRank(rank);
  return bins;
}

/** Chooses each feature's bins. They depend on the rows alone, and not on a seed. */
export function fitBinnings(rows: TrainingRows): Binning[] {
  const prior = attackShare(rows);
  const typical = typicalRows(rows, createRandom());
  return rows.features.map((feature, index) => {
    const values = rows.columns[index];
    return feature.kind === "numeric"
      ? { edges: Float64Array.from(chooseThresholds(values, rows.labels, typical, MAX_BINS - 1)) }
      : { bins: fitCategoryBins(rows, values, feature.categories.length, prior) };
  });
}
