// A flow at time t is measured over the flows of its key that have arrived so far and whose times are
// in (t − span, t]. There is no clock, so no flow's time can move another's window.
import { type FlowWindow, measuresOf, spanOf, type WindowMeasure } from "./definition.js";
import { History, NONE, TIME } from "./history.js";
import { RunningSums, type Term } from "./running-sums.js";
import { AFTER, BEFORE, Timeline } from "./timeline.js";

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

// The parts of a flow that a key is made of, as bits.
const SOURCE = 1;
const DESTINATION = 2;
const PORT = 4;
const KEY_PARTS = {
  source: SOURCE,
  destination: DESTINATION,
  channel: SOURCE | DESTINATION | PORT,
};

const VALUES = { failed_rate: "failed", bytes_sent: "sent", bytes_received: "received" } as const;

/** One feature: its measure, its first column in the window's sums, and its place among all features. */
interface Feature {
  readonly measure: WindowMeasure;
  readonly column: number;
  readonly place: number;
}

interface Window {
  readonly span: number;
  readonly sums: RunningSums;
  readonly features: readonly Feature[];
}

/**
 * Windows that share one history: all those of time, or one of flows. That is a window of time too,
 * where a flow's time is its place in the stream.
 */
export class SlidingWindows {
  /** How often a window was full, and dropped a flow before its time. */
  evictions = 0;
  private readonly isTimed: boolean;
  private readonly history: History;
  private readonly timelines: { readonly parts: number; readonly timeline: Timeline }[] = [];
  /** The fields of the history that hold these parts of a flow, or 0. */
  private readonly fields = { failed: 0, sent: 0, received: 0 };
  private readonly windows: readonly Window[];
  private arrivals = 0;

  /** `placeOf` says where a window's features start among all features. */
  constructor(
    windows: readonly FlowWindow[],
    maxFlows: number,
    placeOf: (window: FlowWindow) => number,
  ) {
    const span = Math.max(...windows.map((window) => spanOf(window).length));
    this.isTimed = !("flows" in windows[0]);
    this.history = new History(this.isTimed ? maxFlows : span, span);
    this.windows = windows.map((window) => this.createWindow(window, placeOf(window)));
  }

  /** Counts a flow, and writes its features. */
  add(flow: Flow, values: Float64Array): void {
    const { history, fields } = this;
    const time = this.isTimed ? flow.time : this.arrivals++;
    if (Number.isNaN(time)) {
      for (const { features } of this.windows)
        for (const { measure, place } of features) values[place] = measureAlone(measure, flow);
      return;
    }
    const dropped = history.flowToDrop(time);
    if (dropped !== NONE) this.remove(dropped, time);
    const row = history.add(time, dropped);
    if (fields.failed) history.set(row, fields.failed, flow.failed);
    if (fields.sent) history.set(row, fields.sent, flow.sent);
    if (fields.received) history.set(row, fields.received, flow.received);
    for (const { parts, timeline } of this.timelines) timeline.insert(row, keyOf(flow, parts));
    for (const { sums, features } of this.windows) {
      sums.insert(row);
      const elapsed = time - history.get(sums.first(), TIME);
      for (const feature of features) values[feature.place] = featureValue(feature, sums, elapsed);
      sums.finish();
    }
  }

  private remove(row: number, time: number): void {
    const age = Math.abs(time - this.history.get(row, TIME));
    for (const { span, sums } of this.windows) {
      if (age < span) this.evictions++;
      sums.remove(row);
    }
    for (const { timeline } of this.timelines) timeline.remove(row);
  }

  private timelineBy(parts: number): Timeline {
    const known = this.timelines.find((one) => one.parts === parts);
    if (known) return known.timeline;
    const timeline = new Timeline(this.history);
    this.timelines.push({ parts, timeline });
    return timeline;
  }

  private createWindow(window: FlowWindow, firstPlace: number): Window {
    const key = KEY_PARTS[window.by];
    const terms: Term[] = [{ kind: "one", field: TIME }];
    const addGap = (kind: Term["kind"], parts: number, side: typeof BEFORE | typeof AFTER) => {
      const column = terms.length;
      const field = this.timelineBy(parts).watchGap(side, (row, gap) =>
        sums.change(row, column, gap),
      );
      terms.push({ kind, field });
    };
    const features = measuresOf(window).map((measure, index) => {
      const column = terms.length;
      if (measure === "host_count" || measure === "port_count") {
        const parts = key | (measure === "port_count" ? PORT : SOURCE | DESTINATION);
        addGap("isLong", parts, BEFORE);
        addGap("isLong", parts, AFTER);
      } else if (measure === "gap_regularity") addGap("square", key, AFTER);
      else if (measure !== "connection_count" && measure !== "gap_mean") {
        this.fields[VALUES[measure]] ||= this.history.addFields(1);
        terms.push({ kind: "value", field: this.fields[VALUES[measure]] });
      }
      return { measure, column, place: firstPlace + index };
    });
    const span = spanOf(window).length;
    const sums = new RunningSums(this.timelineBy(key), span, terms);
    return { span, sums, features };
  }
}

function keyOf({ source, destination, port }: Flow, parts: number): number {
  return (
    (parts & SOURCE ? source : 0) +
    (parts & DESTINATION ? destination : 0) +
    (parts & PORT ? port : 0)
  );
}

/** A feature of the span just summed, whose first flow was `elapsed` seconds before its last. */
function featureValue({ measure, column }: Feature, sums: RunningSums, elapsed: number): number {
  const count = sums.inside(0);
  switch (measure) {
    case "connection_count":
      return count;
    case "host_count":
    case "port_count":
      // The flows of one value form runs, which start and end at gaps of a span or more. A window meets
      // at most one run of a value: one that ends in it or after it, but does not start after it.
      return sums.inside(column + 1) + sums.later(column + 1) - sums.later(column);
    case "failed_rate":
      return sums.inside(column) / count;
    case "bytes_sent":
    case "bytes_received":
      return sums.inside(column);
    case "gap_mean":
      return elapsed / (count - 1);
    case "gap_regularity":
      return regularity(count - 1, elapsed, sums.inside(column));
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
  return flow[VALUES[measure as keyof typeof VALUES]];
}
