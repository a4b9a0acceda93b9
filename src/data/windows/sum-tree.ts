// An index over sorted lists, that finds a range and its sums in logarithmic time. It is a treap
// (Seidel and Aragon, 1996) whose subtrees are summed only when asked for, so that keeping it up to
// date takes constant expected time. A list has no tree until it is first searched.
import { mixWord } from "../../internal/digest.js";
import { type History, NONE } from "./history.js";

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

/** Linked lists of flows. */
export interface Lists {
  readonly history: History;
  listOf(flow: number): number;
  previous(flow: number): number;
  next(flow: number): number;
}

/** A range that is being searched for. */
interface Range {
  zoneOf(flow: number): number;
  /** Is given, in order, the flows on the paths to the range's two ends. */
  takeFlow?(flow: number, zone: number): void;
  /** Is given the sums of each subtree beside those paths, but for the earlier ones. */
  takeSum?(zone: number, column: number, sum: number): void;
}

function priorityOf(node: number): number {
  return mixWord(mixWord(0, node), node);
}

/** The trees of some lists, whose nodes are flows with `width` values each. */
export class SumTrees {
  private readonly roots = new Map<number, number>();
  private links = new Int32Array(0);
  private sums = new Float64Array(0);

  constructor(
    private readonly lists: Lists,
    private readonly width: number,
    private readonly valueAt: (node: number, column: number) => number,
  ) {}

  /** Is told of a node that has joined its list. */
  insert(node: number): void {
    if (this.hasTree(node))
      this.insertBetween(node, this.lists.previous(node), this.lists.next(node));
  }

  remove(node: number): void {
    if (!this.hasTree(node)) return;
    const { links } = this;
    this.invalidate(node);
    let left = links[node * LINKS + LEFT];
    let right = links[node * LINKS + RIGHT];
    while (left !== NONE && right !== NONE) {
      this.rotateUp(priorityOf(left) > priorityOf(right) ? left : right);
      left = links[node * LINKS + LEFT];
      right = links[node * LINKS + RIGHT];
    }
    this.replace(node, left === NONE ? right : left);
  }

  /** Is told that a node's values are changing. */
  invalidate(node: number): void {
    if (!this.hasTree(node)) return;
    const { links } = this;
    for (let at = node; links[at * LINKS + IS_SUMMED]; at = links[at * LINKS + PARENT])
      links[at * LINKS + IS_SUMMED] = 0;
  }

  /** Searches the list that holds `member`. */
  search(member: number, range: Range): void {
    const { lists } = this;
    if (!this.hasTree(member)) {
      let node = member;
      while (lists.previous(node) !== NONE) node = lists.previous(node);
      for (; node !== NONE; node = lists.next(node))
        this.insertBetween(node, lists.previous(node), NONE);
    }
    this.searchBelow(this.roots.get(lists.listOf(member)) ?? NONE, range, EARLIER, LATER);
  }

  /** `low` and `high` are the zones of the nodes on either side of the subtree. */
  private searchBelow(node: number, range: Range, low: number, high: number): void {
    if (node === NONE || high === EARLIER) return;
    if (low === high) {
      for (let column = 0; column < this.width; column++)
        range.takeSum?.(low, column, this.sums[this.sum(node) + column]);
      return;
    }
    const zone = range.zoneOf(node);
    this.searchBelow(this.links[node * LINKS + LEFT], range, low, zone);
    range.takeFlow?.(node, zone);
    this.searchBelow(this.links[node * LINKS + RIGHT], range, zone, high);
  }

  private hasTree(node: number): boolean {
    return this.roots.size > 0 && this.roots.has(this.lists.listOf(node));
  }

  private insertBetween(node: number, previous: number, next: number): void {
    if (this.links.length < this.lists.history.capacity * LINKS) this.grow();
    const { links } = this;
    const at = node * LINKS;
    links[at + LEFT] = links[at + RIGHT] = links[at + IS_SUMMED] = 0;
    if (previous !== NONE && links[previous * LINKS + RIGHT] === NONE)
      this.attach(node, previous, RIGHT);
    else if (next !== NONE) this.attach(node, next, LEFT);
    else this.makeRoot(node, this.lists.listOf(node));
    if (links[at + PARENT] !== NONE) this.invalidate(links[at + PARENT]);
    const priority = priorityOf(node);
    while (links[at + PARENT] !== NONE && priorityOf(links[at + PARENT]) < priority)
      this.rotateUp(node);
  }

  private grow(): void {
    const { links, sums } = this;
    this.links = new Int32Array(this.lists.history.capacity * LINKS);
    this.sums = new Float64Array(this.lists.history.capacity * this.width);
    this.links.set(links);
    this.sums.set(sums);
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
    if (parent === NONE) this.makeRoot(node, this.lists.listOf(old));
    else this.attach(node, parent, this.links[parent * LINKS + LEFT] === old ? LEFT : RIGHT);
  }

  private makeRoot(node: number, list: number): void {
    this.links[node * LINKS + PARENT] = NONE;
    if (node === NONE) this.roots.delete(list);
    else this.roots.set(list, node);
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
