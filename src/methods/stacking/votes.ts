// Learners score on scales of their own. The combiner reads them as votes, from −1 to 1.
import type { Table } from "../../data/table/table.js";
import { sumOf } from "../../internal/vectors.js";

/** The name by which a rule reads the joint vote of the consensus. */
export const CONSENSUS = "consensus";

/** Keeps a square finite. A vote has long been 1 by then. */
const LARGEST = 1e100;

/** An S-curve through 0, so that a vote has its score's sign. Unlike tanh it is slow to reach a tie at 1. */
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

/** One learner's votes on some rows. */
export interface Ballot {
  readonly name: string;
  readonly votes: Float64Array;
}

/** The {@link jointVote} of one or more learners, row by row. */
export function consensusBallot(members: readonly Ballot[]): Ballot {
  const jointAt = (row: number) => jointVote(members.map(({ votes }) => votes[row]));
  return { name: CONSENSUS, votes: members[0].votes.map((_, row) => jointAt(row)) };
}

/** The table that a rule reads. */
export function ballotTable(ballots: readonly Ballot[], rowCount: number): Table {
  return {
    rowCount,
    columnNames: ballots.map(({ name }) => name),
    columns: ballots.map(({ votes }) => ({ kind: "numeric", values: votes })),
  };
}
