// The values of the parent's nodes, kept block by block within a budget of memory.
import type { Interval } from "./intervals.js";

/** An ArrayBuffer costs far more to make than a view of one, so this many buffers share each. */
const BUFFERS_PER_ALLOCATION = 64;

/** Reusable arrays, each long enough for one block's values. */
export class BufferPool {
  private readonly free: Float64Array[] = [];
  private readonly temporaries: Float64Array[] = [];
  private temporariesUsed = 0;
  private unallocated: number;

  constructor(
    private readonly length: number,
    bytes: number,
  ) {
    this.unallocated = Math.floor(bytes / (8 * length));
  }

  /** A buffer to keep until it is released, or `undefined` if the budget is spent. */
  acquire(): Float64Array | undefined {
    if (this.free.length === 0 && this.unallocated > 0) {
      const count = Math.min(this.unallocated, BUFFERS_PER_ALLOCATION);
      const memory = new Float64Array(count * this.length);
      for (let at = 0; at < memory.length; at += this.length) {
        this.free.push(memory.subarray(at, at + this.length));
      }
      this.unallocated -= count;
    }
    return this.free.pop();
  }

  release(buffer: Float64Array): void {
    this.free.push(buffer);
  }

  /** A buffer that lasts until {@link releaseTemporaries}. */
  temporary(): Float64Array {
    if (this.temporariesUsed === this.temporaries.length) {
      this.temporaries.push(new Float64Array(this.length));
    }
    return this.temporaries[this.temporariesUsed++];
  }

  releaseTemporaries(): void {
    this.temporariesUsed = 0;
  }
}

/** One node's interval and values in each block, as far as they have been computed. */
export class NodeCache {
  readonly values: (Float64Array | undefined)[];
  /** `low`, `high` and `isTwoValued` of each block in turn. `low` is NaN until it is saved. */
  private readonly intervals: Float64Array;

  constructor(blockCount: number) {
    this.values = new Array(blockCount).fill(undefined);
    this.intervals = new Float64Array(3 * blockCount).fill(NaN);
  }

  saveInterval(block: number, { low, high, isTwoValued }: Interval): void {
    this.intervals[3 * block] = low;
    this.intervals[3 * block + 1] = high;
    this.intervals[3 * block + 2] = +isTwoValued;
  }

  /** Copies a block's interval to `target`, and says whether there was one. */
  loadInterval(block: number, target: Interval): boolean {
    const { intervals } = this;
    target.low = intervals[3 * block];
    target.high = intervals[3 * block + 1];
    target.isTwoValued = intervals[3 * block + 2] === 1;
    return !Number.isNaN(target.low);
  }

  /** Moves what another cache has for these blocks into this one. */
  takeOver(other: NodeCache, blocks: readonly number[]): void {
    for (const block of blocks) {
      for (let at = 3 * block; at < 3 * block + 3; at++) this.intervals[at] = other.intervals[at];
      this.values[block] = other.values[block];
      other.values[block] = undefined;
    }
  }
}
