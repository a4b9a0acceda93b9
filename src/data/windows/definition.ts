import * as z from "zod/mini";
import { canonicalText } from "../../internal/digest.js";
import { toJson } from "../../internal/json.js";
import { limits } from "../../internal/limits.js";
import { integerSchema, parseWith } from "../../internal/schemas.js";
import { nameKey } from "../layouts/layout.js";
import type { Table } from "../table/table.js";
import { type FlowFields, findFlowFields } from "./fields.js";

const MEASURES = [
  "connection_count",
  "host_count",
  "port_count",
  "failed_rate",
  "bytes_sent",
  "bytes_received",
  "gap_mean",
  "gap_regularity",
] as const;

const KEYS = ["source", "destination", "channel"] as const;

const MAX_FLOWS = 1_000_000;

/** What a window can say of its flows. */
export type WindowMeasure = (typeof MEASURES)[number];

/** The recent flows that have something in common with this flow. */
export type FlowWindow = {
  /** A channel is a source, a destination and a destination port together. */
  readonly by: (typeof KEYS)[number];
  /** Default: the counts and the failed rate. A channel has the gaps in place of hosts and ports. */
  readonly measures?: readonly WindowMeasure[];
} & (
  | { readonly seconds: number }
  | { readonly minutes: number }
  | { readonly hours: number }
  /** Counted over the whole stream, as KDD's host features are, not for each host. */
  | { readonly flows: number }
);

/** Which windows to keep over a stream of flows, and which fields to read. It is plain data. */
export interface WindowDefinition {
  readonly fields: FlowFields;
  /** The states of a connection that failed. Where a flow has TCP flags, they decide instead. */
  readonly failedStates: readonly string[];
  readonly windows: readonly FlowWindow[];
  /** The most flows that the windows of time hold. Past it, the oldest is evicted. Default 1,000,000. */
  readonly maxFlows?: number;
}

const usualWindows: readonly FlowWindow[] = [
  { by: "source", seconds: 2 },
  { by: "destination", seconds: 2 },
  { by: "source", seconds: 60 },
  { by: "destination", flows: 100 },
];

/** Windows over Zeek's conn.log. A connection failed if it was rejected or never answered. */
export const zeekWindows: WindowDefinition = {
  fields: {
    time: "ts",
    source: "id.orig_h",
    destination: "id.resp_h",
    port: "id.resp_p",
    state: "conn_state",
    sent: "orig_bytes",
    received: "resp_bytes",
  },
  failedStates: ["S0", "REJ", "RSTOS0", "SH"],
  windows: usualWindows,
};

/**
 * Windows over Suricata's EVE flow events. Its state alone does not tell failure: a refused TCP
 * connection is `closed`, and one joined midway stays `new`. So the flags decide for TCP.
 */
export const eveWindows: WindowDefinition = {
  fields: {
    time: "flow.start",
    source: "src_ip",
    destination: "dest_ip",
    port: "dest_port",
    state: "flow.state",
    sent: "flow.bytes_toserver",
    received: "flow.bytes_toclient",
    sentFlags: "tcp.tcp_flags_ts",
    receivedFlags: "tcp.tcp_flags_tc",
  },
  failedStates: ["new"],
  windows: usualWindows,
};

/** The sensors that rule text can name, as in `windows zeek`. */
export const sensorWindows = { zeek: zeekWindows, eve: eveWindows };

/** The sensor whose flows a definition reads in the usual way, if there is one. */
export function sensorOf(definition: WindowDefinition): string | undefined {
  const reading = ({ fields, failedStates, maxFlows = MAX_FLOWS }: WindowDefinition) =>
    canonicalText(toJson([fields, failedStates, maxFlows]));
  return Object.entries(sensorWindows).find(
    ([, usual]) => reading(usual) === reading(definition),
  )?.[0];
}

/** How to read the flows of a log with these columns. The definition has no windows yet. */
export function definitionForLog(
  columnNames: readonly string[],
  given?: Partial<FlowFields>,
): WindowDefinition {
  const fields = findFlowFields(columnNames, given);
  // A sensor leaves unset fields out of a line of JSON, so one record may not show them all.
  const sensor = Object.values(sensorWindows).find(
    (usual) => usual.fields.time === fields.time && usual.fields.source === fields.source,
  );
  const { failedStates } = nameKey(fields.state ?? "") === "flowstate" ? eveWindows : zeekWindows;
  return { fields: { ...sensor?.fields, ...fields }, failedStates, windows: [] };
}

/** The usual windows and an hour of each channel, without what needs a port or a state that the log lacks. */
export function usualWindowsFor(log: Table, given?: Partial<FlowFields>): WindowDefinition {
  const { port, state } = findFlowFields(log.columnNames, given);
  const isGiven = (name: string) =>
    (port !== undefined || !/^channel|port_count$/.test(name)) &&
    (state !== undefined || !name.endsWith("failed_rate"));
  const names = windowFeatureNames([...usualWindows, { by: "channel", hours: 1 }]);
  return {
    ...definitionForLog(log.columnNames, given),
    windows: windowsForFeatures(names.filter(isGiven)),
  };
}

/** A window's length, in seconds or in flows, and how its features' names write that. */
export function spanOf(window: FlowWindow): { length: number; text: string } {
  if ("flows" in window) return { length: window.flows, text: `${window.flows}flows` };
  if ("hours" in window) return { length: 3600 * window.hours, text: `${window.hours}h` };
  if ("minutes" in window) return { length: 60 * window.minutes, text: `${window.minutes}m` };
  return { length: window.seconds, text: `${window.seconds}s` };
}

/** What a window's features start with, such as `source_60s` or `destination_100flows`. */
export function windowName(window: FlowWindow): string {
  return `${window.by}_${spanOf(window).text}`;
}

/** What a window measures, in the order of its features. */
export function measuresOf(window: FlowWindow): readonly WindowMeasure[] {
  if (window.measures) return window.measures;
  if (window.by !== "channel") return MEASURES.slice(0, 4);
  const gaps = "flows" in window ? [] : (["gap_mean", "gap_regularity"] as const);
  return ["connection_count", "failed_rate", ...gaps];
}

/** The names of the features that windows add, such as `source_60s_port_count`. */
export function windowFeatureNames(windows: readonly FlowWindow[]): string[] {
  return windows.flatMap((window) =>
    measuresOf(window).map((measure) => `${windowName(window)}_${measure}`),
  );
}

/** The window that gives a feature of this name and no other, if it is the name of a window feature. */
function windowOfFeature(name: string): FlowWindow | undefined {
  const [, key, size, unit, suffix] =
    /^([a-z]+)_(\d[\d.e+-]*)(s|m|h|flows)_(\w+)$/.exec(name) ?? [];
  const by = KEYS.find((one) => one === key);
  const measures = MEASURES.filter((measure) => measure === suffix);
  if (!by || measures.length === 0) return undefined;
  const length = Number(size);
  return [{ seconds: length }, { minutes: length }, { hours: length }, { flows: length }]
    .map((span) => ({ by, ...span, measures }))
    .find((window) => windowName(window) === `${key}_${size}${unit}`);
}

/** Whether some definition could add a feature of this name. */
export function isWindowFeature(name: string): boolean {
  return windowOfFeature(name) !== undefined;
}

/** The windows with each name once, measuring all that its copies did. */
export function mergeWindows(windows: readonly FlowWindow[]): FlowWindow[] {
  const merged = new Map<string, FlowWindow>();
  for (const window of windows) {
    const first = merged.get(windowName(window)) ?? window;
    const measures = [...new Set([...measuresOf(first), ...measuresOf(window)])];
    const isSame = measures.length === measuresOf(first).length;
    merged.set(windowName(window), isSame ? first : { ...first, measures });
  }
  return [...merged.values()];
}

/** The windows that give just those of `names` that are window features. */
export function windowsForFeatures(names: readonly string[]): FlowWindow[] {
  return mergeWindows(names.flatMap((name) => windowOfFeature(name) ?? []));
}

/** The schema of a `fields` option. */
export function flowFieldsSchema() {
  const [name, optional] = [z.string(), z.optional(z.string())];
  return z.strictObject({
    time: name,
    source: name,
    destination: name,
    port: optional,
    state: optional,
    sent: optional,
    received: optional,
    sentFlags: optional,
    receivedFlags: optional,
  });
}

function windowSchema() {
  const shared = {
    by: z.enum(KEYS),
    measures: z.optional(z.array(z.enum(MEASURES)).check(z.minLength(1))),
  };
  const length = z.number().check(z.gt(0));
  return z
    .union(
      [
        z.strictObject({ ...shared, seconds: length }),
        z.strictObject({ ...shared, minutes: length }),
        z.strictObject({ ...shared, hours: length }),
        z.strictObject({ ...shared, flows: integerSchema(1) }),
      ],
      `expected "by" (${KEYS.join(", ")}), one of "seconds", "minutes", "hours" and "flows", and perhaps "measures" (${MEASURES.join(", ")})`,
    )
    .check(
      z.refine(
        (window) => !("flows" in window && window.measures?.some((name) => name.startsWith("gap"))),
        "gaps need a window of time, not of flows",
      ),
    );
}

/** Checks a definition and fills in its default. The error starts with `subject`. */
export function parseWindows(definition: unknown, subject: string): Required<WindowDefinition> {
  const isDistinct = (names: string[]) => new Set(names).size === names.length;
  const schema = z
    .strictObject({
      fields: flowFieldsSchema(),
      failedStates: z.array(z.string()),
      windows: z.array(windowSchema()).check(
        z.minLength(1),
        z.maxLength(limits.windows),
        z.refine((list) => isDistinct(windowFeatureNames(list)), "a window's measure stands twice"),
      ),
      maxFlows: z._default(integerSchema(1, limits.windowFlows), MAX_FLOWS),
    })
    .check(
      z.refine(
        ({ windows, maxFlows }) =>
          windows.every((one) => !("flows" in one) || one.flows <= maxFlows),
        "a window has more flows than maxFlows",
      ),
    );
  return parseWith(schema, definition, subject);
}
