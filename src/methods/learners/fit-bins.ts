import { attackShare } from "../../fitting/totals.js";
import type { TrainingRows } from "../../fitting/training-rows.js";
import { spacedValues } from "../../internal/vectors.js";
import { type Binning, MAX_BINS } from "./bins.js";

const SAMPLE_PER_LABEL = 4096;
const MOST_REPEATS = 8;
/** A category gets a bin if it is among this many most frequent, or has this many rows. */
const FREQUENT_CATEGORIES = 32;
const FREQUENT_ROWS = 16;

/** What a numeric feature's edges are placed by. */
interface Survey {
  readonly sorted: Float64Array;
  /** Ascending values that each get a bin to themselves: the median, and each label's extremes. */
  readonly landmarks: Float64Array;
}

/**
 * Each label is sampled by itself and the rarer is repeated, so that rare attacks are resolved. The
 * median is left out, or a column that is mostly zeros would have no other values.
 */
function surveyValues(values: Float64Array, labels: Uint8Array, median: number): Survey {
  const landmarks = new Set([median]);
  const others = new Float64Array(values.length);
  const samples = [0, 1].map((label) => {
    let [count, least, most] = [0, Infinity, -Infinity];
    for (let row = 0; row < values.length; row++) {
      const value = values[row];
      if (labels[row] !== label || value === median) continue;
      others[count++] = value;
      if (value < least) least = value;
      if (value > most) most = value;
    }
    if (count > 0) landmarks.add(least).add(most);
    return spacedValues(others.subarray(0, count), Math.min(count, SAMPLE_PER_LABEL));
  });
  const [rare, common] = samples.sort((a, b) => a.length - b.length);
  const repeats = Math.min(Math.floor(common.length / (rare.length || 1)), MOST_REPEATS);
  const sorted = new Float64Array(common.length + repeats * rare.length + landmarks.size);
  sorted.set(common);
  for (let copy = 0; copy < repeats; copy++) sorted.set(rare, common.length + copy * rare.length);
  sorted.set([...landmarks], sorted.length - landmarks.size);
  return { sorted: sorted.sort(), landmarks: Float64Array.from(landmarks).sort() };
}

/** Bins of about equal counts. A landmark, and any value that fills a bin, gets one to itself. */
function fitEdges({ sorted, landmarks }: Survey): Float64Array {
  const starts: number[] = [];
  for (let index = 0; index < sorted.length; index++) {
    if (index === 0 || sorted[index] !== sorted[index - 1]) starts.push(index);
  }
  starts.push(sorted.length);
  const distinct = starts.length - 1;
  const edges: number[] = [];
  let binStart = 0;
  // The least value is a landmark, so one has been passed from the start.
  for (let run = 1, passed = 1; run < distinct; run++) {
    const start = starts[run];
    const below = sorted[start - 1];
    const above = sorted[start];
    const isBesideLandmark = below === landmarks[passed - 1] || above === landmarks[passed];
    if (above === landmarks[passed]) passed++;
    const edgesLeft = MAX_BINS - 1 - edges.length;
    // Two edges are kept back for each landmark ahead.
    const spare = edgesLeft - 2 * (landmarks.length - passed);
    const fairCount = (sorted.length - binStart) / (spare + 1);
    const isFull = spare > 0 && Math.max(start - binStart, starts[run + 1] - start) >= fairCount;
    if (!isFull && !isBesideLandmark && distinct - run > edgesLeft) continue;
    const middle = (below + above) / 2;
    edges.push(middle < above ? middle : below);
    binStart = start;
  }
  return Float64Array.from(edges);
}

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

/** Chooses each feature's bins. */
export function fitBinnings(rows: TrainingRows): Binning[] {
  const prior = attackShare(rows);
  return rows.features.map((feature, index) => {
    const values = rows.columns[index];
    return feature.kind === "numeric"
      ? { edges: fitEdges(surveyValues(values, rows.labels, feature.fill)) }
      : { bins: fitCategoryBins(rows, values, feature.categories.length, prior) };
  });
}
