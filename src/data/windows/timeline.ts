// Flows in order of key and time, with running sums over the span that ends at the latest flow.
// This is a hash table of sorted, linked lists, in typed arrays. Each list has two cursors that bound
// the span last asked for. They step from there to the next flow's span, so a flow that is in order,
// or a little late, costs constant time. Where that is too far, a tree finds the span instead.
import { EARLIER, INSIDE, LATER, NONE, type Range, SumTrees } from "./sum-tree.js";

// A node. Its values follow.
const KEY = 0;
const TIME = 1;
const PREVIOUS = 2;
const NEXT = 3;
const VALUES = 4;

// A list's nodes: its first, the last before the span, the last up to the span's end, and its tree's root.
const HEAD = 0;
const BEFORE = 1;
const LAST = 2;
const ROOT = 3;
const CURSORS = 4;

// A list's span ends at a KEY and a TIME. Three rows follow: the sums inside it, the sums after it,
// and a bound on the rounding errors of the first.
const SUMS = 2;

const MOST_LISTS = 2 ** 17;
const MOST_STEPS = 32;
/** Running sums are added up afresh at this relative error, so that a huge value leaves no trace. */
const TOLERANCE = 1e-12;

/** Nodes are numbered from 1 by the caller, and each has `width` values. */
export class Timeline implements Range {
  private readonly stride: number;
  private readonly mask: number;
  private readonly cursors: Int32Array;
  private readonly spans: Float64Array;
  private readonly trees: SumTrees;
  private nodes = new Float64Array(0);
  /** The offsets, in `cursors` and `spans`, of the list at hand. */
  private list = 0;
  private state = 0;

  constructor(
    private readonly width: number,
    private readonly span: number,
    maxNodes: number,
  ) {
    const lists = Math.min(2 ** Math.ceil(Math.log2(4 * maxNodes)), MOST_LISTS);
    this.stride = VALUES + width;
    this.mask = lists - 1;
    this.cursors = new Int32Array(lists * CURSORS);
    this.spans = new Float64Array(lists * (SUMS + 3 * width));
    this.trees = new SumTrees(width, (node, column) => this.valueAt(node, column));
  }

  /** Makes room for the nodes below `count`. */
  reserve(count: number): void {
    const { nodes } = this;
    this.nodes = new Float64Array(count * this.stride);
    this.nodes.set(nodes);
    this.nodes[NONE + KEY] = -1;
    this.trees.reserve(count);
  }

  timeOf(node: number): number {
    return this.nodes[node * this.stride + TIME];
  }

  /** The flow of the same key just before this one, or `NONE`. */
  previous(node: number): number {
    return this.ofSameKey(node, this.link(node, PREVIOUS));
  }

  /** The flow of the same key just after this one, or `NONE`. */
  next(node: number): number {
    return this.ofSameKey(node, this.link(node, NEXT));
  }

  /** Adds a node after those of its key whose time is no later. `key` is a whole number, at least 0. */
  insert(node: number, key: number, time: number, values: Float64Array): void {
    const { nodes, cursors, spans } = this;
    const at = node * this.stride;
    nodes[at + KEY] = key;
    nodes[at + TIME] = time;
    for (let column = 0; column < this.width; column++)
      nodes[at + VALUES + column] = values[column];
    const list = this.turnTo(node);
    spans[this.state + KEY] = key;
    spans[this.state + TIME] = time;
    if (!this.slide()) this.search();
    const previous = cursors[list + LAST];
    const next = this.after(previous);
    this.join(previous, node);
    this.join(node, next);
    cursors[list + LAST] = node;
    this.count(node, INSIDE, 1);
    const root = cursors[list + ROOT];
    if (root !== NONE) cursors[list + ROOT] = this.trees.insert(root, node, previous, next);
  }

  remove(node: number): void {
    const { cursors } = this;
    const list = this.turnTo(node);
    const previous = this.link(node, PREVIOUS);
    if (this.width > 0) this.count(node, this.zoneOf(node), -1);
    this.join(previous, this.link(node, NEXT));
    if (cursors[list + BEFORE] === node) cursors[list + BEFORE] = previous;
    if (cursors[list + LAST] === node) cursors[list + LAST] = previous;
    const root = cursors[list + ROOT];
    if (root !== NONE) cursors[list + ROOT] = this.trees.remove(root, node);
  }

  /** Changes one of a node's values. */
  set(node: number, column: number, value: number): void {
    const old = this.valueAt(node, column);
    if (node === NONE || old === value) return;
    this.nodes[node * this.stride + VALUES + column] = value;
    const list = this.turnTo(node);
    const zone = this.zoneOf(node);
    this.add(zone, column, -old);
    this.add(zone, column, value);
    if (this.cursors[list + ROOT] !== NONE) this.trees.invalidate(node);
  }

  /** Readies `inside` and `later` for the node that was inserted last, and returns its span's first node. */
  measure(node: number): number {
    const { spans, width } = this;
    const list = this.turnTo(node);
    for (let column = 0; column < width; column++) {
      if (spans[this.state + SUMS + 2 * width + column] > TOLERANCE * this.inside(column))
        this.search();
    }
    return this.after(this.cursors[list + BEFORE]);
  }

  /** A column's sum over the span. */
  inside(column: number): number {
    return this.spans[this.state + SUMS + column];
  }

  /** Its sum over all that come after the span, which may include all the flows of other keys. */
  later(column: number): number {
    return this.spans[this.state + SUMS + this.width + column];
  }

  zoneOf(node: number): number {
    const { nodes, spans, state } = this;
    const key = nodes[node * this.stride + KEY];
    if (key !== spans[state + KEY]) return key < spans[state + KEY] ? EARLIER : LATER;
    const age = spans[state + TIME] - this.timeOf(node);
    return age < 0 ? LATER : age < this.span ? INSIDE : EARLIER;
  }

  takeNode(node: number, zone: number): void {
    if (zone === EARLIER) this.cursors[this.list + BEFORE] = node;
    if (zone !== LATER) this.cursors[this.list + LAST] = node;
    this.count(node, zone, 1);
  }

  takeSums(sums: Float64Array, offset: number, zone: number): void {
    for (let column = 0; column < this.width; column++)
      this.add(zone, column, sums[offset + column]);
  }

  /** Steps both cursors to the span's ends. Returns false if one is too far. */
  private slide(): boolean {
    const { cursors, spans, list, state, width } = this;
    if (!this.step(LAST, INSIDE)) return false;
    if (width > 0 && !this.step(BEFORE, EARLIER)) return false;
    if (cursors[list + BEFORE] === cursors[list + LAST]) {
      for (let at = state + SUMS; at < state + SUMS + width; at++)
        spans[at] = spans[at + 2 * width] = 0;
    }
    return true;
  }

  /** Steps a cursor to the last node that is not past `zone`. Each node that it passes changes zones. */
  private step(cursor: number, zone: number): boolean {
    let node = this.cursors[this.list + cursor];
    for (let steps = 0; steps < MOST_STEPS; steps++) {
      const isBack = this.zoneOf(node) > zone;
      const passed = isBack ? node : this.after(node);
      if (!isBack && (passed === NONE || this.zoneOf(passed) > zone)) {
        this.cursors[this.list + cursor] = node;
        return true;
      }
      this.count(passed, zone, isBack ? -1 : 1);
      this.count(passed, zone + 1, isBack ? 1 : -1);
      node = isBack ? this.link(node, PREVIOUS) : passed;
    }
    return false;
  }

  /** Finds the span and its sums afresh. A list gets its tree the first time that it needs one. */
  private search(): void {
    const { cursors, trees, list, state } = this;
    if (cursors[list + ROOT] === NONE) {
      for (
        let last = NONE, node = this.after(last);
        node !== NONE;
        last = node, node = this.after(last)
      )
        cursors[list + ROOT] = trees.insert(cursors[list + ROOT], node, last, NONE);
    }
    cursors[list + BEFORE] = cursors[list + LAST] = NONE;
    this.spans.fill(0, state + SUMS, state + SUMS + 3 * this.width);
    trees.search(cursors[list + ROOT], this);
  }

  private count(node: number, zone: number, sign: number): void {
    if (zone === EARLIER) return;
    for (let column = 0; column < this.width; column++)
      this.add(zone, column, sign * this.valueAt(node, column));
  }

  private add(zone: number, column: number, value: number): void {
    const { spans, width } = this;
    const at = this.state + SUMS + column;
    if (zone === LATER) spans[at + width] += value;
    if (zone !== INSIDE) return;
    const sum = spans[at] + value;
    spans[at] = sum;
    if (!Number.isSafeInteger(sum)) spans[at + 2 * width] += Number.EPSILON * Math.abs(sum);
  }

  /** Makes a node's list the one at hand. */
  private turnTo(node: number): number {
    const index = this.nodes[node * this.stride + KEY] & this.mask;
    this.state = index * (SUMS + 3 * this.width);
    this.list = index * CURSORS;
    return this.list;
  }

  private valueAt(node: number, column: number): number {
    return this.nodes[node * this.stride + VALUES + column];
  }

  private link(node: number, side: number): number {
    return this.nodes[node * this.stride + side] | 0;
  }

  private ofSameKey(node: number, other: number): number {
    const { nodes, stride } = this;
    return nodes[other * stride + KEY] === nodes[node * stride + KEY] ? other : NONE;
  }

  /** The next node in the list at hand, or its first after `NONE`. */
  private after(node: number): number {
    return node === NONE ? this.cursors[this.list + HEAD] : this.link(node, NEXT);
  }

  private join(previous: number, next: number): void {
    if (previous === NONE) this.cursors[this.list + HEAD] = next;
    else this.nodes[previous * this.stride + NEXT] = next;
    this.nodes[next * this.stride + PREVIOUS] = previous;
  }
}
