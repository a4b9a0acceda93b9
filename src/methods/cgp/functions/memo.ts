const SLOT_BITS = 11;

/** Recent results of one slow function, in a direct-mapped table of (x, y, result). */
export class Memo {
  private table: Float64Array | undefined;
  private readonly key = new Float64Array(1);
  private readonly keyWords = new Int32Array(this.key.buffer);

  /** Like `mapRows`, but computes only the rows that it does not remember. It reads −0 as 0. */
  mapRows(
    out: Float64Array,
    count: number,
    a: Float64Array,
    b: Float64Array,
    compute: (x: number, y: number) => number,
  ): void {
    // NaN equals nothing, so an empty slot never matches.
    this.table ??= new Float64Array(3 << SLOT_BITS).fill(NaN);
    const { table, key, keyWords } = this;
    let x = NaN;
    let y = NaN;
    let result = NaN;
    for (let i = 0; i < count; i++) {
      if (a[i] !== x || b[i] !== y) {
        x = a[i] + 0;
        y = b[i];
        key[0] = x + Math.PI * y;
        const slot = 3 * (Math.imul(keyWords[0] ^ keyWords[1], 0x9e3779b1) >>> (32 - SLOT_BITS));
        if (table[slot] !== x || table[slot + 1] !== y) {
          table[slot] = x;
          table[slot + 1] = y;
          table[slot + 2] = compute(x, y);
        }
        result = table[slot + 2];
      }
      out[i] = result;
    }
  }
}
