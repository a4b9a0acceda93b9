// Flows in order of key and time, with sums over any stretch of time. A sensor logs a flow when it
// ends, so flows must be inserted anywhere. This is a hash table of treaps (Seidel and Aragon, 1996)
// whose nodes carry their subtrees' sums. It lives in typed arrays, so it makes no garbage.
import { mixWord } from "../../internal/digest.js";

/** No node. Its sums are all 0, and its links may be written but mean nothing. */
export const NONE = 0;

// A node's links. The last two join the flows of one key in order of time.
const [LEFT, RIGHT, PARENT, PREVIOUS, NEXT, LINKS] = [0, 1, 2, 3, 4, 5];
// A node's numbers. Its own values follow, and then its subtree's sums.
const [KEY, TIME, VALUES] = [0, 1, 2];
const BUCKETS = 2 ** 16;

function priorityOf(node: number): number {
  return mixWord(mixWord(0, node), node);
}

/** Nodes are numbered from 1 by the caller, and each has `width` values. */
export class Timeline {
  /** After `measure`: the sums over the span that ends at the node, and over all that come after it. */
  readonly inside: Float64Array;
  readonly later: Float64Array;
  private readonly roots = new Int32Array(BUCKETS);
  private readonly stride: number;
  private links = new Int32Array(0);
  private numbers = new Float64Array(0);

  constructor(private readonly width: number) {
    this.stride = VALUES + 2 * width;
    this.inside = new Float64Array(width);
    this.later = new Float64Array(width);
  }

  /** Makes room for the nodes below `count`. */
  reserve(count: number): void {
    const { links, numbers } = this;
    this.links = new Int32Array(count * LINKS);
    this.numbers = new Float64Array(count * this.stride);
    this.links.set(links);
    this.numbers.set(numbers);
  }

  timeOf(node: number): number {
    return this.numbers[node * this.stride + TIME];
  }

  valueOf(node: number, column: number): number {
    return this.numbers[node * this.stride + VALUES + column];
  }

  /** The flow of the same key just before this one, or `NONE`. */
  previous(node: number): number {
    return this.links[node * LINKS + PREVIOUS];
  }

  /** The flow of the same key just after this one, or `NONE`. */
  next(node: number): number {
    return this.links[node * LINKS + NEXT];
  }

  /** Adds a node after those of its key whose time is no later. `key` is a whole number. */
  insert(node: number, key: number, time: number, values: Float64Array): void {
    const { links, numbers, stride, width } = this;
    let [parent, before, after] = [NONE, NONE, NONE];
    for (let at = this.roots[key & (BUCKETS - 1)]; at !== NONE; ) {
      const other = numbers[at * stride + KEY];
      const sums = at * stride + VALUES + width;
      for (let column = 0; column < width; column++) numbers[sums + column] += values[column];
      parent = at;
      if (other === key ? numbers[at * stride + TIME] > time : other > key) {
        after = at;
        at = links[at * LINKS + LEFT];
      } else {
        before = at;
        at = links[at * LINKS + RIGHT];
      }
    }
    numbers[node * stride + KEY] = key;
    numbers[node * stride + TIME] = time;
    for (let column = 0, at = node * stride + VALUES; column < width; column++, at++) {
      numbers[at] = numbers[at + width] = values[column];
    }
    links[node * LINKS + LEFT] = links[node * LINKS + RIGHT] = NONE;
    this.attach(node, parent, parent === after ? LEFT : RIGHT, key);
    this.join(numbers[before * stride + KEY] === key ? before : NONE, node);
    this.join(node, numbers[after * stride + KEY] === key ? after : NONE);
    const priority = priorityOf(node);
    while (parent !== NONE && priorityOf(parent) < priority) {
      this.rotateUp(node);
      parent = links[node * LINKS + PARENT];
    }
  }

  remove(node: number): void {
    const { links } = this;
    let left = links[node * LINKS + LEFT];
    let right = links[node * LINKS + RIGHT];
    while (left !== NONE && right !== NONE) {
      this.rotateUp(priorityOf(left) > priorityOf(right) ? left : right);
      left = links[node * LINKS + LEFT];
      right = links[node * LINKS + RIGHT];
    }
    this.replace(node, left === NONE ? right : left);
    this.join(this.previous(node), this.next(node));
    this.sumUpward(links[node * LINKS + PARENT]);
  }

  /** Changes one of a node's values. */
  set(node: number, column: number, value: number): void {
    if (node === NONE || this.valueOf(node, column) === value) return;
    this.numbers[node * this.stride + VALUES + column] = value;
    this.sumUpward(node);
  }

  /**
   * Fills `inside` and `later` for the node that was inserted last, and returns the earliest node of
   * its key that is less than `span` before it.
   */
  measure(node: number, span: number): number {
    const { links, numbers, stride, inside, later } = this;
    const key = numbers[node * stride + KEY];
    const time = numbers[node * stride + TIME];
    for (let column = 0; column < this.width; column++) inside[column] = later[column] = 0;
    let first = node;
    // The span grows leftward from the node. It takes an ancestor whole, with all that lies between.
    for (let at = node, parent = links[at * LINKS + PARENT]; parent !== NONE; ) {
      if (links[parent * LINKS + LEFT] === at) this.addWithSubtree(later, parent, RIGHT);
      else if (
        numbers[parent * stride + KEY] === key &&
        time - numbers[parent * stride + TIME] < span
      ) {
        this.addWithSubtree(inside, first, LEFT);
        first = parent;
      }
      at = parent;
      parent = links[at * LINKS + PARENT];
    }
    this.addSubtree(later, links[node * LINKS + RIGHT]);
    this.addOwn(inside, first);
    // The span's start lies in the left subtree of the last ancestor that it took.
    for (let at = links[first * LINKS + LEFT]; at !== NONE; ) {
      const isInside =
        numbers[at * stride + KEY] === key && time - numbers[at * stride + TIME] < span;
      if (isInside) {
        this.addWithSubtree(inside, at, RIGHT);
        first = at;
      }
      at = links[at * LINKS + (isInside ? LEFT : RIGHT)];
    }
    return first;
  }

  private addOwn(totals: Float64Array, node: number): void {
    const { numbers, width } = this;
    const own = node * this.stride + VALUES;
    for (let column = 0; column < width; column++) totals[column] += numbers[own + column];
  }

  private addSubtree(totals: Float64Array, node: number): void {
    const { numbers, width } = this;
    const sums = node * this.stride + VALUES + width;
    for (let column = 0; column < width; column++) totals[column] += numbers[sums + column];
  }

  private addWithSubtree(totals: Float64Array, node: number, side: number): void {
    this.addOwn(totals, node);
    this.addSubtree(totals, this.links[node * LINKS + side]);
  }

  /** Sums are added up afresh, never subtracted from, so a huge value leaves no error behind. */
  private sum(node: number): void {
    const { links, numbers, stride, width } = this;
    const own = node * stride + VALUES;
    const left = links[node * LINKS + LEFT] * stride + VALUES + width;
    const right = links[node * LINKS + RIGHT] * stride + VALUES + width;
    for (let column = 0; column < width; column++) {
      numbers[own + width + column] =
        numbers[left + column] + numbers[own + column] + numbers[right + column];
    }
  }

  private sumUpward(node: number): void {
    for (let at = node; at !== NONE; at = this.links[at * LINKS + PARENT]) this.sum(at);
  }

  private join(previous: number, next: number): void {
    this.links[previous * LINKS + NEXT] = next;
    this.links[next * LINKS + PREVIOUS] = previous;
  }

  private attach(node: number, parent: number, side: number, key: number): void {
    if (parent === NONE) this.roots[key & (BUCKETS - 1)] = node;
    else this.links[parent * LINKS + side] = node;
    this.links[node * LINKS + PARENT] = parent;
  }

  /** Hangs `node` where `old` hung. */
  private replace(old: number, node: number): void {
    const parent = this.links[old * LINKS + PARENT];
    const side = this.links[parent * LINKS + LEFT] === old ? LEFT : RIGHT;
    this.attach(node, parent, side, this.numbers[old * this.stride + KEY]);
  }

  /** Lifts a node above its parent, keeping their order. */
  private rotateUp(node: number): void {
    const { links } = this;
    const parent = links[node * LINKS + PARENT];
    const side = links[parent * LINKS + LEFT] === node ? LEFT : RIGHT;
    const otherSide = LEFT + RIGHT - side;
    this.replace(parent, node);
    this.attach(links[node * LINKS + otherSide], parent, side, 0);
    this.attach(parent, node, otherSide, 0);
    this.sum(parent);
    this.sum(node);
  }
}
