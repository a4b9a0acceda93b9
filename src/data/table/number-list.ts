type Block = Int16Array | Float64Array;

const SMALLEST_BLOCK = 128;
const LARGEST_BLOCK = 1024;

/** A copy that takes a quarter of the room if it can: flags, counts and codes are mostly small. */
function packed(values: Float64Array): Block {
  for (let index = 0; index < values.length; index++) {
    if (!Object.is((values[index] << 16) >> 16, values[index])) return values.slice();
  }
  const small = new Int16Array(values.length);
  // This is quicker than the constructor's own conversion.
  for (let index = 0; index < values.length; index++) small[index] = values[index];
  return small;
}

/** Numbers whose count is not known beforehand. Growing moves none of them and wastes little. */
export class NumberList {
  private readonly blocks: Block[] = [];
  private latest = new Float64Array(16);
  private filled = 0;

  push(value: number): void {
    if (this.filled === this.latest.length) this.archive();
    this.latest[this.filled++] = value;
  }

  /** Adds a copy of some numbers. */
  append(values: Float64Array): void {
    if (values.length < SMALLEST_BLOCK) {
      for (let index = 0; index < values.length; index++) this.push(values[index]);
      return;
    }
    if (this.filled > 0) this.archive();
    this.blocks.push(packed(values));
  }

  /** Moves the numbers to one array of the given type, and lets go of their blocks. */
  drain<Joined extends Float64Array | Int32Array>(Joined: new (length: number) => Joined): Joined {
    const blocks = [...this.blocks.splice(0), this.latest.subarray(0, this.filled)];
    const joined = new Joined(blocks.reduce((count, block) => count + block.length, 0));
    let offset = 0;
    for (const block of blocks) {
      joined.set(block, offset);
      offset += block.length;
    }
    this.filled = 0;
    return joined;
  }

  private archive(): void {
    this.blocks.push(packed(this.latest.subarray(0, this.filled)));
    if (this.latest.length < LARGEST_BLOCK) this.latest = new Float64Array(8 * this.latest.length);
    this.filled = 0;
  }
}
