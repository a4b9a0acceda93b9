import { countBelow } from "../../internal/vectors.js";

// Trees never see values, only bins: one byte for each feature of each row.

/** The most bins of one feature. */
export const MAX_BINS = 256;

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

/** Rows as bins, one feature after another: a row's bin is at `feature × stride + row`. */
export interface BinnedRows {
  readonly bins: Uint8Array;
  readonly stride: number;
}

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
  target: BinnedRows = { bins: new Uint8Array(count * binnings.length), stride: count },
): BinnedRows {
  const { bins, stride } = target;
  for (let feature = 0; feature < binnings.length; feature++) {
    const binning = binnings[feature];
    const values = columns[feature];
    const first = feature * stride;
    if ("edges" in binning) {
      for (let row = 0; row < count; row++)
        bins[first + row] = countBelow(binning.edges, values[row]);
    } else {
      for (let row = 0; row < count; row++) bins[first + row] = binning.bins[values[row] + 1];
    }
  }
  return target;
}
