import type { Block } from "./blocks.js";

/** Visiting a block takes about as long as reading this many more rows. */
const VISIT_WORK = 32;

/** The order in which blocks are read: first those where a child makes most errors for the work. */
export class Agenda {
  /** For each block, the errors that children have added to their parents', and their visits. */
  private readonly added: Float64Array;
  private readonly visits: Float64Array;
  private readonly urgency: Float64Array;

  constructor(
    readonly blocks: Block[],
    /** The weight of the normal rows and of the attacks. */
    private readonly totals: readonly number[],
  ) {
    this.added = new Float64Array(blocks.length);
    this.visits = new Float64Array(blocks.length);
    this.urgency = new Float64Array(blocks.length);
  }

  /** Notes a child's visit to the block at `place`. One that has come far is hard to sink, and counts more. */
  record(place: number, addedErrors: number): void {
    const { index } = this.blocks[place];
    this.added[index] += (place + 1) * Math.max(addedErrors, 0);
    this.visits[index] += place + 1;
  }

  /** A child mostly repeats its parent's errors, and adds to them where other children have. */
  reorder(parentErrors: Float64Array): void {
    const { added, visits, urgency } = this;
    for (const { index, label, size, weight } of this.blocks) {
      // Until children have been seen, a tenth of the block is expected to go wrong.
      const expected = parentErrors[index] + (added[index] + weight) / (visits[index] + 10);
      urgency[index] = expected / this.totals[label] / (size + VISIT_WORK);
    }
    this.blocks.sort((a, b) => urgency[b.index] - urgency[a.index]);
  }
}
