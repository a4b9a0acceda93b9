type Block = Int16Array | Float64Array;

const LARGEST_BLOCK = 1024;

/** A copy that takes a quarter of the room if it can: flags, counts and codes are mostly small. */
function packed(values: Float64Array): Block {
  for (let index = 0; index < values.length; index++) {
    if (!Object.is((values[index] << 16) >> 16, values[index])) return values.slice();
  }
  return new Int16Array(values);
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
    this.blocks.push(packed(this.latest));
    if (this.filled < LARGEST_BLOCK) this.latest = new Float64Array(8 * this.filled);
    this.filled = 0;
  }
}
