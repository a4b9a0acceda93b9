// The latest flows of a stream, as rows of one typed array. The timelines and windows over them keep
// their own fields of a flow in its row, so that a flow is one read from memory for all of them.

/** No flow. Its row may be written, but means nothing. */
export const NONE = 0;

/** The first field of each row. */
export const TIME = 0;

/** However old they are, this many flows are kept for the sake of those that are logged late. */
const KEPT_FLOWS = 100_000;

/** A flow is known by the number of its row, which a later flow takes over when it is dropped. */
export class History {
  /** Two views of the rows. A field holds one number, or two links to other flows. */
  numbers = new Float64Array(0);
  links = new Int32Array(0);
  /** The fields in a row. */
  stride = 1;
  /** How many rows there is room for. */
  capacity = 0;
  /** The flows in order of arrival: a circular list, in which the oldest follows the newest. */
  private following = new Int32Array(0);
  private newest = NONE;
  private size = 0;

  /** `span` is that of the longest window. */
  constructor(
    readonly maxFlows: number,
    private readonly span: number,
  ) {}

  /** Widens the rows, before any flow is added. Returns the first of the new fields. */
  addFields(count: number): number {
    this.stride += count;
    return this.stride - count;
  }

  get(flow: number, field: number): number {
    return this.numbers[flow * this.stride + field];
  }

  set(flow: number, field: number, value: number): void {
    this.numbers[flow * this.stride + field] = value;
  }

  /** The oldest flow, if it must or may make way for one at `time`. Otherwise `NONE`. */
  flowToDrop(time: number): number {
    if (this.size < Math.min(KEPT_FLOWS, this.maxFlows)) return NONE;
    const oldest = this.following[this.newest];
    // The nearer of two flows is asked, since either's time may be wrong.
    const since = this.get(oldest, TIME);
    const age = Math.min(Math.abs(time - since), Math.abs(this.get(this.newest, TIME) - since));
    return this.size === this.maxFlows || age > 2 * this.span ? oldest : NONE;
  }

  /** Adds a flow in the row of the one just dropped, or else in a new row. */
  add(time: number, dropped: number): number {
    this.newest = dropped === NONE ? this.addRow() : dropped;
    this.set(this.newest, TIME, time);
    return this.newest;
  }

  private addRow(): number {
    const { newest, numbers, following } = this;
    const row = ++this.size;
    if (row >= this.capacity) {
      this.capacity = Math.min(2 * row + 1024, this.maxFlows + 1);
      this.numbers = new Float64Array(this.capacity * this.stride);
      this.links = new Int32Array(this.numbers.buffer);
      this.following = new Int32Array(this.capacity);
      this.links.set(new Int32Array(numbers.buffer));
      this.following.set(following);
    }
    this.following[row] = newest === NONE ? row : this.following[newest];
    this.following[newest] = row;
    return row;
  }
}
