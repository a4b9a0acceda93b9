import * as z from "zod/mini";
import { limits } from "../../internal/limits.js";
import { integerSchema, parseWith } from "../../internal/schemas.js";

/** The recent flows that share this flow's source, or its destination. */
export type FlowWindow = { readonly by: "source" | "destination" } & (
  | { readonly seconds: number }
  /** Counted over the whole stream, as KDD's host features are, not for each host. */
  | { readonly flows: number }
);

/** Which windows to keep over a stream of flows, and which fields to read. It is plain data. */
export interface WindowDefinition {
  readonly fields: {
    /** The flow's time, in seconds. */
    readonly time: string;
    readonly source: string;
    readonly destination: string;
    /** The destination's port. */
    readonly port: string;
    /** How the connection ended. */
    readonly state: string;
  };
  /** The states of a connection that failed. */
  readonly failedStates: readonly string[];
  readonly windows: readonly FlowWindow[];
  /** The most flows that one window holds. Past it, the oldest is evicted. Default 100,000. */
  readonly maxFlows?: number;
}

/** What each window measures, in the order of its features. */
export const MEASURES = ["connection_count", "host_count", "port_count", "failed_rate"] as const;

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
  },
  failedStates: ["S0", "REJ", "RSTOS0", "SH"],
  windows: usualWindows,
};

/** Windows over Suricata's EVE flow events. A flow failed if it never got past the state `new`. */
export const eveWindows: WindowDefinition = {
  fields: {
    time: "flow.start",
    source: "src_ip",
    destination: "dest_ip",
    port: "dest_port",
    state: "flow.state",
  },
  failedStates: ["new"],
  windows: usualWindows,
};

/** What a window's features start with, such as `source_60s` or `destination_100flows`. */
export function windowName(window: FlowWindow): string {
  return `${window.by}_${"seconds" in window ? `${window.seconds}s` : `${window.flows}flows`}`;
}

/** The names of the features that a definition adds, such as `source_60s_port_count`. */
export function windowFeatureNames({ windows }: WindowDefinition): string[] {
  return windows.flatMap((window) => MEASURES.map((measure) => `${windowName(window)}_${measure}`));
}

/** Whether some definition could add a feature of this name. */
export function isWindowFeature(name: string): boolean {
  return new RegExp(`^(source|destination)_[\\d.e+-]+(s|flows)_(${MEASURES.join("|")})$`).test(
    name,
  );
}

/** Checks a definition and fills in its default. The error starts with `subject`. */
export function parseWindows(definition: unknown, subject: string): Required<WindowDefinition> {
  const name = z.string();
  const by = z.enum(["source", "destination"]);
  const window = z.union(
    [
      z.strictObject({ by, seconds: z.number().check(z.gt(0)) }),
      z.strictObject({ by, flows: integerSchema(1) }),
    ],
    'expected `by`, "source" or "destination", and either `seconds` or `flows`',
  );
  const schema = z
    .strictObject({
      fields: z.strictObject({
        time: name,
        source: name,
        destination: name,
        port: name,
        state: name,
      }),
      failedStates: z.array(z.string()),
      windows: z.array(window).check(
        z.minLength(1),
        z.maxLength(limits.windows),
        z.refine(
          (list) => new Set(list.map(windowName)).size === list.length,
          "a window stands twice",
        ),
      ),
      maxFlows: z._default(integerSchema(1, limits.windowFlows), 100_000),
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
