// Sums over a sliding span of a timeline. Each list keeps the sums for the span that ends at its latest
// flow. The span's two ends step from there to the next flow's, adding and subtracting what they pass,
// so the work is the distance moved. Where that is too far, a tree gives the sums instead.
import { type History, NONE, TIME } from "./history.js";
import { EARLIER, INSIDE, LATER, SumTrees } from "./sum-tree.js";
import { MOST_STEPS, type Timeline } from "./timeline.js";

/** What a flow adds to a sum: 1, a field, 1 if a gap is at least the span, or else the gap's square. */
export type Term = { readonly kind: "one" | "value" | "isLong" | "square"; readonly field: number };

// A list's state: the key and time at which its span ends, and the span's first flow. Three rows follow:
// the sums inside the span, the sums after it, and a bound on the rounding errors of the first.
const END_KEY = 0;
const END_TIME = 1;
const FIRST = 2;
const SUMS = 3;

/** Sums are added up afresh at this relative error, so that a huge value leaves no trace. */
const TOLERANCE = 1e-12;

/** It is told of a flow after the timeline has inserted it, and before the timeline removes it. */
export class RunningSums {
  private readonly history: History;
  private readonly width: number;
  /** The column of the squared gaps, or −1. */
  private readonly squares: number;
  /** The states stand side by side, in order of first use, so that those of a few busy keys stay in the cache. */
  private states = new Float64Array(0);
  /** For each list, the number of its state, counted from 1. */
  private readonly stateNumbers: Int32Array;
  private stateCount = 0;
  private readonly trees: SumTrees;
  /** The flow being measured. Its gap to a later flow lies outside its span, so it counts only after `finish`. */
  private current = NONE;
  /** The offset of the state at hand. */
  private state = 0;

  constructor(
    private readonly timeline: Timeline,
    private readonly span: number,
    private readonly terms: readonly Term[],
  ) {
    this.history = timeline.history;
    this.width = terms.length;
    this.squares = terms.findIndex(({ kind }) => kind === "square");
    this.stateNumbers = new Int32Array(timeline.listCount);
    this.trees = new SumTrees(timeline, this.width, (flow, column) => this.termOf(flow, column));
  }

  /** After `insert`: the span's first flow. */
  first(): number {
    return this.states[this.state + FIRST] | 0;
  }

  /** After `insert`: a term's sum over the span. */
  inside(column: number): number {
    return this.states[this.state + SUMS + column];
  }

  /** After `insert`: its sum over the rest of the list, which may hold all the flows of other keys. */
  later(column: number): number {
    return this.states[this.state + SUMS + this.width + column];
  }

  /** Moves the span to end at a new flow. */
  insert(flow: number): void {
    const state = this.turnTo(flow);
    const { states, width } = this;
    this.current = flow;
    states[state + END_KEY] = this.timeline.keyOf(flow);
    states[state + END_TIME] = this.history.get(flow, TIME);
    this.trees.insert(flow);
    if (this.timeline.formerLatest === NONE) {
      states[state + FIRST] = flow;
      this.clear(1);
    } else if (!this.slide(flow)) {
      this.search(flow);
      return;
    }
    if (this.first() === flow) {
      this.clear(0);
      this.clear(2);
    }
    this.count(flow, INSIDE, 1);
    for (let column = 0; column < width; column++) {
      if (states[state + SUMS + 2 * width + column] > TOLERANCE * this.inside(column))
        this.search(flow);
    }
  }

  /** Call it when the sums have been read. */
  finish(): void {
    const { current } = this;
    this.current = NONE;
    if (this.squares >= 0) this.add(INSIDE, this.squares, this.termOf(current, this.squares));
  }

  remove(flow: number): void {
    const state = this.turnTo(flow);
    this.count(flow, this.zoneOf(flow), -1);
    if (this.first() === flow) this.states[state + FIRST] = this.timeline.next(flow);
    this.trees.remove(flow);
  }

  /** Is told that a flow's field is about to change. */
  change(flow: number, column: number, value: number): void {
    const old = this.termOf(flow, column);
    const term = this.term(column, value);
    if (term === old) return;
    this.turnTo(flow);
    const zone = this.zoneOf(flow);
    this.add(zone, column, -old);
    this.add(zone, column, term);
    this.trees.invalidate(flow);
  }

  /** Steps both ends of the span to those of a new flow. Returns false if either is too far. */
  private slide(flow: number): boolean {
    const { timeline } = this;
    if (timeline.wasFar) return false;
    const isBack = timeline.isAfter(timeline.formerLatest, flow);
    let at = isBack ? timeline.formerLatest : timeline.next(timeline.formerLatest);
    for (; at !== flow; at = isBack ? timeline.previous(at) : timeline.next(at)) {
      this.count(at, INSIDE, isBack ? -1 : 1);
      this.count(at, LATER, isBack ? 1 : -1);
    }
    let first = this.first();
    for (let steps = 0; steps < MOST_STEPS; steps++) {
      const passed = isBack ? timeline.previous(first) : first;
      if (passed === NONE || (this.zoneOf(passed) === EARLIER) === isBack) {
        this.states[this.state + FIRST] = first;
        return true;
      }
      if (passed !== flow) this.count(passed, INSIDE, isBack ? 1 : -1);
      first = isBack ? passed : timeline.next(passed);
    }
    return false;
  }

  /** Finds the span that ends at a flow, and its sums, afresh. */
  private search(flow: number): void {
    let first = NONE;
    for (let row = 0; row < 3; row++) this.clear(row);
    this.trees.search(flow, {
      zoneOf: (other) => this.zoneOf(other),
      takeFlow: (other, zone) => {
        if (first === NONE && zone === INSIDE) first = other;
        this.count(other, zone, 1);
      },
      takeSum: (zone, column, sum) => this.add(zone, column, sum),
    });
    this.states[this.state + FIRST] = first;
  }

  private zoneOf(flow: number): number {
    const difference = this.timeline.keyOf(flow) - this.states[this.state + END_KEY];
    if (difference !== 0) return difference < 0 ? EARLIER : LATER;
    const age = this.states[this.state + END_TIME] - this.history.get(flow, TIME);
    return age < 0 ? LATER : age < this.span ? INSIDE : EARLIER;
  }

  private termOf(flow: number, column: number): number {
    if (column === this.squares && flow === this.current) return 0;
    return this.term(column, this.history.get(flow, this.terms[column].field));
  }

  private term(column: number, value: number): number {
    const { kind } = this.terms[column];
    if (kind === "isLong") return value < this.span ? 0 : 1;
    if (kind === "square") return value < this.span ? value * value : 0;
    return kind === "one" ? 1 : value;
  }

  private count(flow: number, zone: number, sign: number): void {
    if (zone === EARLIER) return;
    for (let column = 0; column < this.width; column++)
      this.add(zone, column, sign * this.termOf(flow, column));
  }

  private add(zone: number, column: number, value: number): void {
    const { states, width } = this;
    const at = this.state + SUMS + column;
    if (zone === LATER) states[at + width] += value;
    if (zone !== INSIDE) return;
    const sum = states[at] + value;
    states[at] = sum;
    if (!Number.isSafeInteger(sum)) states[at + 2 * width] += Number.EPSILON * Math.abs(sum);
  }

  private clear(row: number): void {
    const start = this.state + SUMS + row * this.width;
    for (let at = start; at < start + this.width; at++) this.states[at] = 0;
  }

  /** Makes the state of a flow's list the one at hand. */
  private turnTo(flow: number): number {
    const { states, stateNumbers } = this;
    const list = this.timeline.listOf(flow);
    const stride = SUMS + 3 * this.width;
    stateNumbers[list] ||= ++this.stateCount;
    this.state = (stateNumbers[list] - 1) * stride;
    if (this.state === states.length) {
      this.states = new Float64Array(2 * states.length || stride);
      this.states.set(states);
    }
    return this.state;
  }
}
