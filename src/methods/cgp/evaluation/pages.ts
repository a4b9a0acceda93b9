/** Arrays of one block's values, reused, and together no larger than a budget. */
export class PagePool {
  private readonly free: Float64Array[] = [];
  private readonly scratchPages: Float64Array[] = [];
  private scratchUsed = 0;
  private unallocated: number;

  constructor(
    private readonly length: number,
    bytes: number,
  ) {
    this.unallocated = Math.floor(bytes / (8 * length));
  }

  /** A page to keep until it is released, or `undefined` if the budget is spent. */
  take(): Float64Array | undefined {
    if (this.free.length === 0 && this.unallocated > 0) {
      // Many at once, since a buffer costs far more to make than a view of one.
      const pages = Math.min(this.unallocated, 64);
      const slab = new Float64Array(pages * this.length);
      for (let page = 0; page < pages; page++) {
        this.free.push(slab.subarray(page * this.length, (page + 1) * this.length));
      }
      this.unallocated -= pages;
    }
    return this.free.pop();
  }

  release(page: Float64Array): void {
    this.free.push(page);
  }

  /** A page that lasts until the next {@link clearScratch}. */
  scratch(): Float64Array {
    if (this.scratchUsed === this.scratchPages.length) {
      this.scratchPages.push(new Float64Array(this.length));
    }
    return this.scratchPages[this.scratchUsed++];
  }

  clearScratch(): void {
    this.scratchUsed = 0;
  }
}
