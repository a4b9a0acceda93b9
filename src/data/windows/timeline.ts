// Flows in order of key and time: a hash table of sorted, linked lists. A sensor logs a flow when it
// ends, so it may belong anywhere. Its place is sought from that of the list's latest flow, which
// takes constant time if it is in order or a little late. Where that is too far, a tree finds it.
import { type History, NONE, TIME } from "./history.js";
import { EARLIER, LATER, type Lists, SumTrees } from "./sum-tree.js";

/** A place is sought step by step only this far. */
export const MOST_STEPS = 32;

/** The two sides of a flow. */
export const BEFORE = 0;
export const AFTER = 1;

const MOST_LISTS = 2 ** 17;

/** Is told when a flow's gap is about to change. */
type Watcher = (flow: number, gap: number) => void;

/** Flows must be removed in the order in which they were inserted. */
export class Timeline implements Lists {
  readonly listCount: number;
  /** The list's latest flow before the one just inserted, or `NONE`. */
  formerLatest = NONE;
  /** Whether those two stand more than `MOST_STEPS` apart. */
  wasFar = false;
  /** The field for the seconds since the key's previous flow, and after it that for its next, or 0. */
  private gaps = 0;
  private readonly watchers: [before: Watcher[], after: Watcher[]] = [[], []];
  /** The field of a flow's key. The next field links to its two neighbours in its list. */
  private readonly key: number;
  private readonly latest: Int32Array;
  private readonly trees: SumTrees;

  constructor(readonly history: History) {
    this.listCount = Math.min(2 ** Math.ceil(Math.log2(4 * history.maxFlows)), MOST_LISTS);
    this.key = history.addFields(2);
    this.latest = new Int32Array(this.listCount);
    this.trees = new SumTrees(this, 0, () => 0);
  }

  /** Starts keeping each flow's gaps, which are infinite where its key has no neighbour. Returns one's field. */
  watchGap(side: typeof BEFORE | typeof AFTER, watcher: Watcher): number {
    this.gaps ||= this.history.addFields(2);
    this.watchers[side].push(watcher);
    return this.gaps + side;
  }

  keyOf(flow: number): number {
    return this.history.get(flow, this.key);
  }

  listOf(flow: number): number {
    return this.keyOf(flow) & (this.listCount - 1);
  }

  previous(flow: number): number {
    return this.history.links[this.linksOf(flow)];
  }

  next(flow: number): number {
    return this.history.links[this.linksOf(flow) + 1];
  }

  /** Whether a flow stands after another that arrived since. */
  isAfter(flow: number, newer: number): boolean {
    const difference = this.keyOf(flow) - this.keyOf(newer);
    if (difference !== 0) return difference > 0;
    return this.history.get(flow, TIME) > this.history.get(newer, TIME);
  }

  /** Adds a flow after those of its key whose time is no later. `key` is a whole number. */
  insert(flow: number, key: number): void {
    const { history } = this;
    history.set(flow, this.key, key);
    const list = this.listOf(flow);
    this.formerLatest = this.latest[list];
    this.latest[list] = flow;
    this.wasFar = false;
    const beside = this.formerLatest === NONE ? NONE : this.findNeighbour(flow, this.formerLatest);
    const isNext = beside !== NONE && this.isAfter(beside, flow);
    const previous = isNext ? this.previous(beside) : beside;
    const next = isNext || beside === NONE ? beside : this.next(beside);
    this.join(previous, flow);
    this.join(flow, next);
    this.trees.insert(flow);
    if (this.gaps === 0) return;
    const before = this.gap(previous, flow);
    const after = this.gap(flow, next);
    history.set(flow, this.gaps + BEFORE, before);
    history.set(flow, this.gaps + AFTER, after);
    if (before < Infinity) this.setGap(previous, AFTER, before);
    if (after < Infinity) this.setGap(next, BEFORE, after);
  }

  remove(flow: number): void {
    const { history } = this;
    const previous = this.previous(flow);
    const next = this.next(flow);
    if (previous === NONE && next === NONE) this.latest[this.listOf(flow)] = NONE;
    this.join(previous, next);
    this.trees.remove(flow);
    if (this.gaps === 0) return;
    const gap = this.gap(previous, next);
    if (history.get(flow, this.gaps + BEFORE) < Infinity) this.setGap(previous, AFTER, gap);
    if (history.get(flow, this.gaps + AFTER) < Infinity) this.setGap(next, BEFORE, gap);
  }

  /** One of the two flows between which a new flow belongs. */
  private findNeighbour(flow: number, start: number): number {
    const isBack = this.isAfter(start, flow);
    for (let at = start, steps = 0; steps < MOST_STEPS; steps++) {
      const beyond = isBack ? this.previous(at) : this.next(at);
      if (beyond === NONE || this.isAfter(beyond, flow) !== isBack) return at;
      at = beyond;
    }
    this.wasFar = true;
    return this.searchNeighbour(flow, start);
  }

  private searchNeighbour(flow: number, start: number): number {
    // The last flow that a search compares is next to the place.
    let neighbour = start;
    this.trees.search(start, {
      zoneOf: (other) => {
        neighbour = other;
        return this.isAfter(other, flow) ? LATER : EARLIER;
      },
    });
    return neighbour;
  }

  private gap(earlier: number, later: number): number {
    if (earlier === NONE || later === NONE || this.keyOf(earlier) !== this.keyOf(later))
      return Infinity;
    return this.history.get(later, TIME) - this.history.get(earlier, TIME);
  }

  private setGap(flow: number, side: number, gap: number): void {
    for (const watcher of this.watchers[side]) watcher(flow, gap);
    this.history.set(flow, this.gaps + side, gap);
  }

  private linksOf(flow: number): number {
    return 2 * (flow * this.history.stride + this.key + 1);
  }

  private join(previous: number, next: number): void {
    const { links } = this.history;
    links[this.linksOf(previous) + 1] = next;
    links[this.linksOf(next)] = previous;
  }
}
