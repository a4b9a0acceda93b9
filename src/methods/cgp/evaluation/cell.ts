import type { Operation, Range } from "../functions/function.js";
import type { PagePool } from "./pages.js";

/** What is known of a cell's values in one block, short of the values themselves. */
export interface Summary extends Range {
  /** Whether every value is `low` or `high`, as a test's is. */
  isTwoValued: boolean;
}

/** A cell's summary and values for each block, as far as they have been needed. */
export class Store {
  readonly pages: (Float64Array | undefined)[];
  /** Three numbers for each block, of which the first is NaN until they are saved. */
  private readonly summaries: Float64Array;

  constructor(blocks: number) {
    this.pages = new Array(blocks).fill(undefined);
    this.summaries = new Float64Array(3 * blocks).fill(NaN);
  }

  save(block: number, { low, high, isTwoValued }: Summary): void {
    this.summaries[3 * block] = low;
    this.summaries[3 * block + 1] = high;
    this.summaries[3 * block + 2] = +isTwoValued;
  }

  /** Copies a block's summary to `target`, and says whether there was one. */
  load(block: number, target: Summary): boolean {
    const { summaries } = this;
    target.low = summaries[3 * block];
    target.high = summaries[3 * block + 1];
    target.isTwoValued = summaries[3 * block + 2] === 1;
    return !Number.isNaN(target.low);
  }

  /** Takes over what another store has for these blocks. */
  inherit(other: Store, blocks: readonly number[]): void {
    for (const block of blocks) {
      for (let at = 3 * block; at < 3 * block + 3; at++) this.summaries[at] = other.summaries[at];
      this.pages[block] = other.pages[block];
      other.pages[block] = undefined;
    }
  }
}

/** A feature's column, or an operation on other cells, as it stands in the block being read. */
export class Cell implements Summary {
  low = NaN;
  high = NaN;
  isTwoValued = false;
  values: Float64Array | undefined = undefined;
  /** Whether it is known to equal its twin throughout the block. */
  isUnchanged = false;
  /** The visit to a block that the fields above are of. */
  visit = -1;
  /** Every block in which it has equalled its twin. */
  readonly unchangedIn: number[] = [];
  /** Columns and the parent's cells have one, since many children read them. */
  store: Store | undefined = undefined;

  constructor(
    readonly source: Operation | Float64Array,
    readonly operands: readonly Cell[],
    /** For a child's own cell, the parent's cell at the same address. */
    public twin: Cell | undefined,
  ) {}

  /** Starts to keep its values, with those of its twin wherever the two are equal. */
  keep(blocks: number): void {
    this.store = new Store(blocks);
    if (this.twin?.store) this.store.inherit(this.twin.store, this.unchangedIn);
    this.twin = undefined;
    this.isUnchanged = false;
  }

  forget(pool: PagePool): void {
    for (const page of this.store?.pages ?? []) if (page) pool.release(page);
    this.store = undefined;
  }
}
