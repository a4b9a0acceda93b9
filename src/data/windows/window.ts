// One window. A flow at time t is measured over the flows of its key that have arrived so far and
// whose times are in (t − span, t]. There is no clock, so no flow's time can move another's window.
import { type FlowWindow, measuresOf, spanOf, type WindowMeasure } from "./definition.js";
import { NONE } from "./sum-tree.js";
import { Timeline } from "./timeline.js";

/** A flow as windows count it. Hosts and ports are hashes, and their sums name pairs and triples. */
export interface Flow {
  time: number;
  source: number;
  destination: number;
  port: number;
  /** 1 or 0. */
  failed: number;
  sent: number;
  received: number;
}

/** However old they are, this many flows are kept for the sake of those that are logged late. */
const KEPT_FLOWS = 100_000;

/** What the timeline sums for each measure. */
const SUMS = {
  connection_count: [],
  host_count: ["hostStarts", "hostEnds"],
  port_count: ["portStarts", "portEnds"],
  failed_rate: ["failed"],
  bytes_sent: ["sent"],
  bytes_received: ["received"],
  gap_mean: [],
  gap_regularity: ["squaredGap"],
} as const;

const NO_VALUES = /* @__PURE__ */ new Float64Array(0);

/**
 * Counts distinct hosts, or ports. The flows of one value form runs, in which each is less than a span
 * after the one before. A window meets at most one run of a value, so it holds as many values as there
 * are runs that end in or after it, less those that start after it.
 */
class Runs {
  readonly byValue: Timeline;

  /** In `flows`, the column `starts` is 1 for the first flow of a run, and the next column for the last. */
  constructor(
    private readonly flows: Timeline,
    private readonly starts: number,
    private readonly span: number,
    maxFlows: number,
  ) {
    this.byValue = new Timeline(0, span, maxFlows);
  }

  /** Adds a node, and writes its own two marks to `values`. */
  insert(node: number, value: number, time: number, values: Float64Array): void {
    const { byValue, flows, starts } = this;
    byValue.insert(node, value, time, NO_VALUES);
    const previous = byValue.previous(node);
    const next = byValue.next(node);
    values[starts] = this.isBreak(previous, node);
    values[starts + 1] = this.isBreak(node, next);
    flows.set(previous, starts + 1, values[starts]);
    flows.set(next, starts, values[starts + 1]);
  }

  remove(node: number): void {
    const { byValue, flows, starts } = this;
    const previous = byValue.previous(node);
    const next = byValue.next(node);
    byValue.remove(node);
    flows.set(previous, starts + 1, this.isBreak(previous, next));
    flows.set(next, starts, this.isBreak(previous, next));
  }

  count(): number {
    const { flows, starts } = this;
    return flows.inside(starts + 1) + flows.later(starts + 1) - flows.later(starts);
  }

  private isBreak(earlier: number, later: number): number {
    if (earlier === NONE || later === NONE) return 1;
    return this.byValue.timeOf(later) - this.byValue.timeOf(earlier) < this.span ? 0 : 1;
  }
}

/** Remembers the latest flows, and measures each new one. */
export class SlidingWindow {
  /** How often the window was full, and dropped a flow before its time. */
  evictions = 0;
  private readonly by: FlowWindow["by"];
  private readonly measures: readonly WindowMeasure[];
  private readonly span: number;
  /** A window of flows is one of time, where a flow's time is its place in the stream. */
  private readonly isTimed: boolean;
  private readonly maxFlows: number;
  private readonly flows: Timeline;
  private readonly hosts: Runs | undefined;
  private readonly ports: Runs | undefined;
  /** The columns of the timeline, or −1. Column 0 counts flows. */
  private readonly columns: Record<"failed" | "sent" | "received" | "squaredGap", number>;
  private readonly values: Float64Array;
  /** The nodes in order of arrival: a circular list, in which the oldest follows the newest. */
  private following = new Int32Array(0);
  private newest = NONE;
  private size = 0;
  private arrivals = 0;

  constructor(window: FlowWindow, maxFlows: number) {
    this.by = window.by;
    this.measures = measuresOf(window);
    this.span = spanOf(window).length;
    this.isTimed = !("flows" in window);
    this.maxFlows = this.isTimed ? maxFlows : this.span;
    const sums: string[] = ["flows", ...this.measures.flatMap((measure) => SUMS[measure])];
    this.flows = new Timeline(sums.length, this.span, this.maxFlows);
    this.values = new Float64Array(sums.length);
    const runsAt = (column: number) =>
      column < 0 ? undefined : new Runs(this.flows, column, this.span, this.maxFlows);
    this.hosts = runsAt(sums.indexOf("hostStarts"));
    this.ports = runsAt(sums.indexOf("portStarts"));
    this.columns = {
      failed: sums.indexOf("failed"),
      sent: sums.indexOf("sent"),
      received: sums.indexOf("received"),
      squaredGap: sums.indexOf("squaredGap"),
    };
  }

  /** Counts a flow, and writes its features from `offset` on. Returns the offset after them. */
  add(flow: Flow, features: Float64Array, offset: number): number {
    const { by, flows, values, columns, measures } = this;
    const time = this.isTimed ? flow.time : this.arrivals++;
    if (Number.isNaN(time)) {
      for (const measure of measures) features[offset++] = measureAlone(measure, flow);
      return offset;
    }
    const node = this.takeNode(time);
    const pair = flow.source + flow.destination;
    const key =
      by === "source" ? flow.source : by === "destination" ? flow.destination : pair + flow.port;
    values[0] = 1;
    if (columns.failed > 0) values[columns.failed] = flow.failed;
    if (columns.sent > 0) values[columns.sent] = flow.sent;
    if (columns.received > 0) values[columns.received] = flow.received;
    this.hosts?.insert(node, by === "channel" ? key : pair, time, values);
    this.ports?.insert(node, key + flow.port, time, values);
    flows.insert(node, key, time, values);
    // The flow's own gap to a later one is set last, since it lies outside the flow's window.
    this.setGap(flows.previous(node), node);
    const elapsed = time - flows.timeOf(flows.measure(node));
    for (const measure of measures) features[offset++] = this.read(measure, elapsed);
    this.setGap(node, flows.next(node));
    return offset;
  }

  /** A measure of the window just summed, whose first flow was `elapsed` seconds before its last. */
  private read(measure: WindowMeasure, elapsed: number): number {
    const { columns, flows } = this;
    const count = flows.inside(0);
    switch (measure) {
      case "connection_count":
        return count;
      case "host_count":
        return this.hosts?.count() ?? NaN;
      case "port_count":
        return this.ports?.count() ?? NaN;
      case "failed_rate":
        return flows.inside(columns.failed) / count;
      case "bytes_sent":
        return flows.inside(columns.sent);
      case "bytes_received":
        return flows.inside(columns.received);
      case "gap_mean":
        return elapsed / (count - 1);
      case "gap_regularity":
        return regularity(count - 1, elapsed, flows.inside(columns.squaredGap));
    }
  }

  /** Each flow holds the square of its gap to the next, if one window can hold both. */
  private setGap(node: number, next: number): void {
    const { flows, columns } = this;
    if (columns.squaredGap < 0) return;
    const gap = next === NONE ? 0 : flows.timeOf(next) - flows.timeOf(node);
    flows.set(node, columns.squaredGap, gap < this.span ? gap * gap : 0);
  }

  /** A node for a flow at `time`: the oldest flow's, if that is no longer needed, or else a new one. */
  private takeNode(time: number): number {
    const { flows, newest, size } = this;
    if (size >= Math.min(KEPT_FLOWS, this.maxFlows)) {
      const oldest = this.following[newest];
      // The nearer of two flows is asked, since either's time may be wrong.
      const since = flows.timeOf(oldest);
      const age = Math.min(Math.abs(time - since), Math.abs(flows.timeOf(newest) - since));
      if (size === this.maxFlows || age > 2 * this.span) {
        if (Math.abs(time - since) < this.span) this.evictions++;
        this.remove(oldest);
        this.newest = oldest;
        return oldest;
      }
    }
    const node = ++this.size;
    if (node >= this.following.length) this.reserve(Math.min(2 * node + 1024, this.maxFlows + 1));
    this.following[node] = newest === NONE ? node : this.following[newest];
    this.following[newest] = node;
    this.newest = node;
    return node;
  }

  private remove(node: number): void {
    const { flows } = this;
    const previous = flows.previous(node);
    const next = flows.next(node);
    flows.remove(node);
    this.hosts?.remove(node);
    this.ports?.remove(node);
    this.setGap(previous, next);
  }

  private reserve(count: number): void {
    const { following } = this;
    this.following = new Int32Array(count);
    this.following.set(following);
    for (const timeline of [this.flows, this.hosts?.byValue, this.ports?.byValue])
      timeline?.reserve(count);
  }
}

/**
 * 1 − the gaps' coefficient of variation (standard deviation / mean), to four places and at least 0.
 * Clockwork has 1, and flows at random times have about 0. One gap alone says nothing.
 */
function regularity(gaps: number, sum: number, sumOfSquares: number): number {
  if (gaps < 2) return NaN;
  const variation = Math.sqrt(Math.max((gaps * sumOfSquares) / (sum * sum) - 1, 0));
  return Math.round(1e4 * Math.max(1 - variation, 0)) / 1e4;
}

/** A flow without a time is in no window but its own. */
function measureAlone(measure: WindowMeasure, flow: Flow): number {
  if (measure.endsWith("count")) return 1;
  if (measure.startsWith("gap")) return NaN;
  return measure === "failed_rate"
    ? flow.failed
    : measure === "bytes_sent"
      ? flow.sent
      : flow.received;
}
