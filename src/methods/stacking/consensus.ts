// Fitting votes and their mean on held-out rows. Both go by the Brier score: every row has a say in
// it, where a count of errors rests on the few near the border, and so it is much harder to overfit.
import { type Ballot, voteOf } from "./votes.js";

const MOST_MEMBERS = 4;
/** The sharpnesses tried, as powers of 2, in units of one over the median score's size. */
const [BLUNTEST, SHARPEST, STRIDE] = [-3, 5, 0.5];
const SMALLEST_SCALE = 1e-100;

/** The sum of squared errors, reading a vote from −1 to 1 as a probability from 0 to 1. */
function brierScore(votes: Float64Array, labels: Uint8Array): number {
  let sum = 0;
  for (let row = 0; row < votes.length; row++) sum += ((1 + votes[row]) / 2 - labels[row]) ** 2;
  return sum;
}

/** The mean of some learners' votes, row by row. There must be at least one. */
function meanVotes(votes: readonly Float64Array[]): Float64Array {
  const sums = new Float64Array(votes[0].length);
  for (const values of votes) for (let row = 0; row < sums.length; row++) sums[row] += values[row];
  return sums.map((sum) => sum / votes.length);
}

/** The candidate with the lowest loss, the first of any tie. */
function lowest<Item>(candidates: readonly Item[], lossOf: (candidate: Item) => number) {
  return candidates
    .map((candidate) => ({ candidate, loss: lossOf(candidate) }))
    .reduce((best, other) => (other.loss < best.loss ? other : best));
}

/** The sharpness that makes a learner's votes the best probabilities. */
export function fitSharpness(scores: Float64Array, labels: Uint8Array): number {
  const sizes = scores
    .map(Math.abs)
    .filter((size) => size > SMALLEST_SCALE)
    .sort();
  const median = sizes[sizes.length >> 1] ?? 1;
  const length = (SHARPEST - BLUNTEST) / STRIDE + 1;
  const trials = Array.from({ length }, (_, step) => 2 ** (BLUNTEST + step * STRIDE) / median);
  const votes = new Float64Array(scores.length);
  return lowest(trials, (sharpness) => {
    for (let row = 0; row < votes.length; row++) votes[row] = voteOf(scores[row], sharpness);
    return brierScore(votes, labels);
  }).candidate;
}

/**
 * Picks learners one by one, each time the one that makes the best mean (Caruana et al., 2004). A mean
 * of more is the safer, so one joins unless it does harm by more than half a standard error.
 */
export function fitConsensus<Member extends Ballot>(
  ballots: readonly Member[],
  labels: Uint8Array,
): Member[] {
  const chosen: Member[] = [];
  let allowed = Infinity;
  while (chosen.length < Math.min(MOST_MEMBERS, ballots.length)) {
    const { candidate, loss } = lowest(
      ballots.filter((ballot) => !chosen.includes(ballot)),
      (ballot) => brierScore(meanVotes([...chosen, ballot].map(({ votes }) => votes)), labels),
    );
    if (loss > allowed) break;
    chosen.push(candidate);
    // The loss is about a count of errors, whose standard error is its root.
    allowed = Math.min(allowed, loss + Math.min(loss, Math.sqrt(loss)) / 2);
  }
  return ballots.filter((ballot) => chosen.includes(ballot));
}
