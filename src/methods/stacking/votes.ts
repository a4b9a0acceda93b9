// Learners score on scales of their own. The combiner reads them as votes, from −1 to 1.
// Votes and their mean are fitted by the Brier score. Every held-out row counts in it, where the error
// rate rests on the few near the border, so it is much harder to overfit.
import type { Table } from "../../data/table/table.js";
import { sumOf } from "../../internal/vectors.js";

/** The name by which a rule reads the joint vote of the consensus. */
export const CONSENSUS = "consensus";

/** Keeps a square finite. A vote has long been 1 by then. */
const LARGEST = 1e100;

/** x / √(1 + x²), for x = score · sharpness. It keeps the sign, and is slower than tanh to tie at ±1. */
export function voteOf(score: number, sharpness: number): number {
  const scaled = Math.min(Math.max(score * sharpness, -LARGEST), LARGEST);
  return scaled / Math.sqrt(1 + scaled * scaled);
}

/** Learners part most sharply on attacks that none has seen, so the most alarmed one counts extra. */
const HIGHEST_SHARE = 0.25;

/** The joint vote of a consensus on one row: its mean, moved a quarter of the way to its highest. */
export function jointVote(votes: readonly number[]): number {
  return (1 - HIGHEST_SHARE) * (sumOf(votes) / votes.length) + HIGHEST_SHARE * Math.max(...votes);
}

/** A learner, or the consensus, with its votes on some rows. */
export interface Voter {
  readonly name: string;
  readonly votes: Float64Array;
}

/** The {@link jointVote} of one or more learners, row by row. */
export function consensusVotes(members: readonly Voter[]): Voter {
  const jointAt = (row: number) => jointVote(members.map(({ votes }) => votes[row]));
  return { name: CONSENSUS, votes: members[0].votes.map((_, row) => jointAt(row)) };
}

/** The table that a rule reads. */
export function voteTable(voters: readonly Voter[], rowCount: number): Table {
  return {
    rowCount,
    columnNames: voters.map(({ name }) => name),
    columns: voters.map(({ votes }) => ({ kind: "numeric", values: votes })),
  };
}

const MOST_MEMBERS = 4;
/** The sharpnesses tried, as powers of 2, in units of one over the median score's size. */
const [LEAST_POWER, GREATEST_POWER, STRIDE] = [-3, 5, 0.5];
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
  const length = (GREATEST_POWER - LEAST_POWER) / STRIDE + 1;
  const trials = Array.from({ length }, (_, step) => 2 ** (LEAST_POWER + step * STRIDE) / median);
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
export function fitConsensus<Member extends Voter>(
  voters: readonly Member[],
  labels: Uint8Array,
): Member[] {
  const chosen: Member[] = [];
  let allowed = Infinity;
  while (chosen.length < Math.min(MOST_MEMBERS, voters.length)) {
    const { candidate, loss } = lowest(
      voters.filter((voter) => !chosen.includes(voter)),
      (voter) => brierScore(meanVotes([...chosen, voter].map(({ votes }) => votes)), labels),
    );
    if (loss > allowed) break;
    chosen.push(candidate);
    // The loss is about a count of errors, whose standard error is its root.
    allowed = Math.min(allowed, loss + Math.min(loss, Math.sqrt(loss)) / 2);
  }
  return voters.filter((voter) => chosen.includes(voter));
}
