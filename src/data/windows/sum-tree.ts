// An index over sorted lists, that finds a range and its sums in logarithmic time. It is a treap
// (Seidel and Aragon, 1996) whose subtrees are summed only when asked for, so that keeping it up to
// date takes constant expected time.
import { mixWord } from "../../internal/digest.js";

/** No node. Its links may be written, but mean nothing. */
export const NONE = 0;

/** Where a node stands against a range. */
export const EARLIER = 0;
export const INSIDE = 1;
export const LATER = 2;

// A node's links, and whether its subtree's sums are up to date. If not, neither are its ancestors'.
const LEFT = 0;
const RIGHT = 1;
const PARENT = 2;
const IS_SUMMED = 3;
const LINKS = 4;

/** A range that is being searched for. */
export interface Range {
  zoneOf(node: number): number;
  /** Is given, in order, the nodes on the paths to the range's two ends. */
  takeNode(node: number, zone: number): void;
  /** Is given the sums of each subtree beside those paths, but for the earlier ones. */
  takeSums(sums: Float64Array, offset: number, zone: number): void;
}

function priorityOf(node: number): number {
  return mixWord(mixWord(0, node), node);
}

/** A tree for each list that needs one. A change takes a tree's root, and returns the new root. */
export class SumTrees {
  private links = new Int32Array(0);
  private sums = new Float64Array(0);

  constructor(
    private readonly width: number,
    private readonly valueAt: (node: number, column: number) => number,
  ) {}

  /** Makes room for the nodes below `count`. */
  reserve(count: number): void {
    const { links, sums } = this;
    if (links.length >= count * LINKS) return;
    this.links = new Int32Array(count * LINKS);
    this.sums = new Float64Array(count * this.width);
    this.links.set(links);
    this.sums.set(sums);
  }

  /** Adds a node between two neighbours. */
  insert(root: number, node: number, previous: number, next: number): number {
    const { links } = this;
    const at = node * LINKS;
    links[at + LEFT] = links[at + RIGHT] = links[at + IS_SUMMED] = 0;
    if (previous !== NONE && links[previous * LINKS + RIGHT] === NONE)
      this.attach(node, previous, RIGHT);
    else this.attach(node, next, LEFT);
    this.invalidate(links[at + PARENT]);
    const priority = priorityOf(node);
    while (links[at + PARENT] !== NONE && priorityOf(links[at + PARENT]) < priority)
      this.rotateUp(node);
    return links[at + PARENT] === NONE ? node : root;
  }

  remove(root: number, node: number): number {
    const { links } = this;
    this.invalidate(node);
    for (let top = root; ; ) {
      const left = links[node * LINKS + LEFT];
      const right = links[node * LINKS + RIGHT];
      const isLeft = right === NONE || (left !== NONE && priorityOf(left) > priorityOf(right));
      const child = isLeft ? left : right;
      if (top === node) top = child;
      if (left === NONE || right === NONE) {
        this.replace(node, child);
        return top;
      }
      this.rotateUp(child);
    }
  }

  /** Notes that a node's values have changed. */
  invalidate(node: number): void {
    const { links } = this;
    for (let at = node; links[at * LINKS + IS_SUMMED]; at = links[at * LINKS + PARENT])
      links[at * LINKS + IS_SUMMED] = 0;
  }

  /** Hands a subtree to a range. `low` and `high` are the zones of the nodes on either side of it. */
  search(node: number, range: Range, low = EARLIER, high = LATER): void {
    if (node === NONE || high === EARLIER) return;
    if (low === high) {
      if (this.width > 0) range.takeSums(this.sums, this.sum(node), low);
      return;
    }
    const zone = range.zoneOf(node);
    this.search(this.links[node * LINKS + LEFT], range, low, zone);
    range.takeNode(node, zone);
    this.search(this.links[node * LINKS + RIGHT], range, zone, high);
  }

  /** Brings a subtree's sums up to date, and returns their offset. */
  private sum(node: number): number {
    const { links, sums, width } = this;
    if (node !== NONE && !links[node * LINKS + IS_SUMMED]) {
      const left = this.sum(links[node * LINKS + LEFT]);
      const right = this.sum(links[node * LINKS + RIGHT]);
      for (let column = 0; column < width; column++) {
        sums[node * width + column] =
          sums[left + column] + this.valueAt(node, column) + sums[right + column];
      }
      links[node * LINKS + IS_SUMMED] = 1;
    }
    return node * width;
  }

  private attach(node: number, parent: number, side: number): void {
    this.links[parent * LINKS + side] = node;
    this.links[node * LINKS + PARENT] = parent;
  }

  /** Hangs `node` where `old` hung. */
  private replace(old: number, node: number): void {
    const parent = this.links[old * LINKS + PARENT];
    this.attach(node, parent, this.links[parent * LINKS + LEFT] === old ? LEFT : RIGHT);
  }

  /** Lifts a node above its parent, which is not summed, keeping their order. */
  private rotateUp(node: number): void {
    const { links } = this;
    const parent = links[node * LINKS + PARENT];
    const side = links[parent * LINKS + LEFT] === node ? LEFT : RIGHT;
    const otherSide = LEFT + RIGHT - side;
    this.replace(parent, node);
    this.attach(links[node * LINKS + otherSide], parent, side);
    this.attach(parent, node, otherSide);
    links[node * LINKS + IS_SUMMED] = 0;
  }
}
