import {
  addWindows,
  createRandom,
  createWindowTracker,
  eveWindows,
  type FlowWindow,
  recordAt,
  tableFromRecords,
  usualWindowsFor,
  type WindowMeasure,
  zeekWindows,
} from "evo-ids";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { definitionOf, scannedLog, zeekFlow } from "../support/flows.js";

type Flow = ReturnType<typeof zeekFlow> & { orig_bytes: number | null; resp_bytes: number };

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const isClose = (value: number, right: number) =>
  Object.is(value, right) || Math.abs(value - right) < 1e-4 + 1e-12 * right;
const totals = [
  "connection_count",
  "host_count",
  "port_count",
  "failed_rate",
  "bytes_sent",
  "bytes_received",
] as const;
const keyFields = {
  source: ["id.orig_h"],
  destination: ["id.resp_h"],
  channel: ["id.orig_h", "id.resp_h", "id.resp_p"],
} as const;

/** The flows in the last flow's window, by looking back over the whole stream. */
function recentFlows(flows: Flow[], window: FlowWindow, maxFlows: number) {
  const last = flows[flows.length - 1];
  if ("flows" in window) return flows.slice(-window.flows);
  if (last.ts === null || !("seconds" in window)) return [last];
  const timed = flows.filter(({ ts }) => ts !== null).slice(-maxFlows);
  const age = (flow: Flow) => Number(last.ts) - Number(flow.ts);
  return timed.filter((flow) => age(flow) >= 0 && age(flow) < window.seconds);
}

function reference(flows: Flow[], window: FlowWindow, maxFlows: number) {
  const group = recentFlows(flows, window, maxFlows).filter((flow) =>
    keyFields[window.by].every((field) => flow[field] === flows[flows.length - 1][field]),
  );
  const times = group.map(({ ts }) => Number(ts)).sort((a, b) => a - b);
  const gaps = times.slice(1).map((time, index) => time - times[index]);
  const mean = sum(gaps) / gaps.length;
  const deviation = Math.sqrt(sum(gaps.map((gap) => (gap - mean) ** 2)) / gaps.length);
  const other = window.by === "source" ? "id.resp_h" : "id.orig_h";
  const measures = {
    connection_count: group.length,
    host_count: new Set(group.map((flow) => flow[other])).size,
    port_count: new Set(group.map((flow) => flow["id.resp_p"])).size,
    failed_rate: group.filter(({ conn_state }) => conn_state !== "SF").length / group.length,
    bytes_sent: sum(group.map((flow) => flow.orig_bytes ?? 0)),
    bytes_received: sum(group.map((flow) => flow.resp_bytes)),
    gap_mean: mean,
    gap_regularity: gaps.length < 2 ? NaN : Math.max(1 - deviation / mean, 0),
  };
  return (window.measures ?? []).map((name) => measures[name]);
}

function connectionCounts(
  times: (number | string | null)[],
  definition = definitionOf({ by: "source", seconds: 2 }),
) {
  const tracker = createWindowTracker(definition);
  return {
    connections: times.map((ts) => tracker.add({ ...zeekFlow(0), ts })[0]),
    ...tracker.counts(),
  };
}

describe("createWindowTracker", () => {
  it("equals a count over the whole stream, in any order of time", () => {
    const host = fc.constantFrom("a", "b", "__proto__");
    const time = fc.oneof(
      { arbitrary: fc.nat(12), weight: 12 },
      { arbitrary: fc.constantFrom(null, 1e9, -1e9), weight: 1 },
    );
    const flow = fc
      .tuple(time, host, host, fc.nat(2), fc.constantFrom("SF", "S0", "REJ"), fc.option(fc.nat(99)))
      .map(([ts, source, destination, port, state, bytes]) => ({
        ...zeekFlow(ts, source, destination, port, state),
        orig_bytes: bytes,
        resp_bytes: port + 7,
      }));
    const size = fc.integer({ min: 1, max: 12 });
    const by = fc.constantFrom("source", "destination", "channel");
    const measuresOf = (...names: WindowMeasure[]) => fc.shuffledSubarray(names, { minLength: 1 });
    const windowLists = fc.uniqueArray(
      fc.oneof(
        fc.record({
          by,
          seconds: size,
          measures: measuresOf(...totals, "gap_mean", "gap_regularity"),
        }),
        fc.record({ by, flows: size, measures: measuresOf(...totals) }),
      ),
      {
        minLength: 1,
        maxLength: 3,
        selector: ({ measures: _, ...window }) => JSON.stringify(window),
      },
    );
    const stream = fc
      .tuple(fc.array(flow, { maxLength: 70, size: "max" }), fc.constantFrom(0, 0.25, -0.5))
      .map(([flows, step]) =>
        flows.map((one, row) => ({ ...one, ts: one.ts === null ? null : one.ts + row * step })),
      );
    fc.assert(
      fc.property(
        stream,
        windowLists,
        fc.constantFrom(12, 30, 1000),
        (flows, windows, maxFlows) => {
          const tracker = createWindowTracker({ ...definitionOf(...windows), maxFlows });
          const wrong = flows.filter((one, row) => {
            const right = windows.flatMap((window) =>
              reference(flows.slice(0, row + 1), window, maxFlows),
            );
            return tracker.add(one).some((value, at) => !isClose(value, right[at]));
          });
          expect(wrong).toEqual([]);
        },
      ),
    );
  });

  it.each([
    ["in order", (row: number) => row],
    ["a little late", (row: number, chance: number) => row - 20 * chance],
    ["far too late", (row: number, chance: number) => row - 300 * chance],
    ["in batches, newest first", (row: number) => row - 2 * (row % 100)],
    ["in bursts", (row: number) => row / 64 + 90 * Math.floor(row / 100)],
    ["with wrong times", (row: number, chance: number) => (chance < 0.03 ? 1e9 * chance : row)],
    ["before an older log", (row: number) => (row % 250) + row / 1024],
  ])("equals that count for a busy host whose flows come %s", (_, timeOf) => {
    const random = createRandom(1);
    const flows = Array.from({ length: 500 }, (_, row) => ({
      ...zeekFlow(
        timeOf(row, random.next()),
        random.chance(0.7) ? "busy" : `other${random.int(1000)}`,
        `host${random.int(2)}`,
        random.int(40),
        random.pick(["SF", "REJ"]),
      ),
      orig_bytes: random.chance(0.005) ? Number.MAX_SAFE_INTEGER : random.int(99),
      resp_bytes: random.next(),
    }));
    const windows = [
      { by: "source", seconds: 80, measures: [...totals, "gap_mean", "gap_regularity"] },
      { by: "source", seconds: 5, measures: ["port_count", "host_count"] },
    ] as const;
    const tracker = createWindowTracker({ ...definitionOf(...windows), maxFlows: 200 });
    const wrong = flows.filter((flow, row) => {
      const right = windows.flatMap((window) => reference(flows.slice(0, row + 1), window, 200));
      return tracker.add(flow).some((value, at) => !isClose(value, right[at]));
    });
    expect(wrong).toEqual([]);
  });

  it("counts a late flow in its own window, and one without a time alone", () => {
    expect(connectionCounts([500, 1, null, 501.9, 2, 502])).toMatchObject({
      connections: [1, 1, 1, 2, 2, 2],
      late: 2,
      untimed: 1,
    });
  });

  it.each([1800, -1800, 1e9])("lets a time that is %d s wrong harm only its own flow", (error) => {
    const times = Array.from({ length: 300 }, (_, row) => 1.7e9 + row / 4);
    const { connections } = connectionCounts(times.toSpliced(100, 0, times[100] + error));
    expect(connections.toSpliced(100, 1)).toEqual(connectionCounts(times).connections);
  });

  it("takes ISO times and milliseconds", () => {
    const times = ["2024-01-01T00:00:00Z", "2024-01-01 01:00:01+01:00", 1_704_067_202_500];
    expect(connectionCounts(times).connections).toEqual([1, 2, 2]);
  });

  it("keeps no trace of a huge size", () => {
    const tracker = createWindowTracker(
      definitionOf({ by: "source", seconds: 2, measures: ["bytes_sent"] }),
    );
    const sizes = [3, Infinity, 1e300, 5, 7, 9].map(
      (orig_bytes, ts) => tracker.add({ ...zeekFlow(ts), orig_bytes })[0],
    );
    expect(sizes.slice(4)).toEqual([12, 16]);
  });

  it("holds more flows than it keeps for latecomers while its span needs them", () => {
    const tracker = createWindowTracker(
      definitionOf({ by: "source", hours: 1, measures: ["connection_count"] }),
    );
    let count = 0;
    for (let row = 0; row < 150_000; row++) [count] = tracker.add(zeekFlow(row / 32));
    expect([count, tracker.counts().evictions]).toEqual([3600 * 32, 0]);
  });

  // What Suricata 7.0.10 logs for each exchange, and whether Zeek's state for it is a failed one.
  it.each([
    ["a whole connection", "closed", "1b", "1b", 0],
    ["refused", "closed", "02", "14", 1],
    ["refused by a bare reset", "closed", "02", "04", 1],
    ["refused by a reset that Suricata doubts", "new", "02", "14", 1],
    ["unanswered", "new", "02", "00", 1],
    ["given up with a reset", "new", "06", "00", 1],
    ["half open, then reset", "closed", "06", "12", 0],
    ["half open", "new", "02", "12", 0],
    ["reset by the server after data", "closed", "1a", "16", 0],
    ["joined midway", "new", "00", "00", 0],
    ["answered UDP or ICMP", "established", null, null, 0],
    ["unanswered UDP or ICMP", "new", undefined, undefined, 1],
  ])("judges EVE's %s", (_, state, toServer, toClient, failed) => {
    const tracker = createWindowTracker({
      ...eveWindows,
      windows: [{ by: "source", seconds: 1, measures: ["failed_rate"] }],
    });
    const flow = { "flow.start": 1, src_ip: "a", dest_ip: "b", "flow.state": state };
    expect(
      tracker.add({ ...flow, "tcp.tcp_flags_ts": toServer, "tcp.tcp_flags_tc": toClient })[0],
    ).toBe(failed);
  });

  it("counts evictions when a window is full, and only then", () => {
    const definition = {
      ...definitionOf({ by: "source", seconds: 2 }, { by: "source", flows: 2 }),
      maxFlows: 3,
    };
    expect(connectionCounts([0, 0, 0, 0, 0, 9], definition)).toMatchObject({
      connections: [1, 2, 3, 3, 3, 1],
      evictions: 2,
    });
  });

  it("is unchanged by a record that it refuses", () => {
    const tracker = createWindowTracker(zeekWindows);
    expect(() => tracker.add({ ...zeekFlow(9), ts: "noon" })).toThrow(
      '"ts" must be a time, in seconds since 1970 or ISO 8601, but it is "noon"',
    );
    expect(() => tracker.add({ ts: 9 })).toThrow('lacks "id.orig_h"');
    expect(tracker.add(zeekFlow(1))[0]).toBe(1);
    expect(tracker.counts()).toMatchObject({ flows: 1, late: 0 });
  });

  it.each([
    [definitionOf(), "windows"],
    [definitionOf({ by: "source", seconds: 0 }), "windows.0"],
    [definitionOf({ by: "source", seconds: 1, flows: 1 }), 'one of "seconds"'],
    [
      definitionOf({ by: "source", flows: 9, measures: ["gap_mean"] }),
      "gaps need a window of time",
    ],
    [definitionOf({ by: "source", flows: 1 }, { by: "source", flows: 1 }), "stands twice"],
    [{ ...zeekWindows, maxFlows: 99 }, "more flows than maxFlows"],
    [{ ...zeekWindows, maxFlows: 1e9 }, "maxFlows"],
  ])("refuses a bad definition (%#)", (definition, message) => {
    expect(() => createWindowTracker(definition)).toThrow(message);
  });
});

describe("addWindows", () => {
  it("gives each row the values that it has in a stream", () => {
    const records = scannedLog(400);
    const table = addWindows(tableFromRecords(records), zeekWindows);
    const { featureNames, add, counts } = createWindowTracker(zeekWindows);
    expect(featureNames).toContain("destination_100flows_failed_rate");
    expect(records.map((_, row) => featureNames.map((name) => recordAt(table, row)[name]))).toEqual(
      records.map((record) => [...add(record)]),
    );
    expect(table.windowCounts).toEqual(counts());
  });

  it.each([
    ["newest first", (row: number) => 399 - row],
    ["shuffled", (row: number) => (row * 173) % 400],
  ])("counts a table that is %s in order of time, and moves no row", (_, placeOf) => {
    const sorted = scannedLog(400).map((record, row) => ({ ...record, ts: row / 10 }));
    const windowed = (records: object[]) => addWindows(tableFromRecords(records), zeekWindows);
    const right = windowed(sorted);
    const table = windowed(sorted.map((_, row) => sorted[placeOf(row)]));
    expect(sorted.map((_, row) => recordAt(table, row))).toEqual(
      sorted.map((_, row) => recordAt(right, placeOf(row))),
    );
  });

  it("takes the usual windows that a log's fields allow", () => {
    const added = (record: object) => {
      const log = tableFromRecords([record]);
      return addWindows(log, usualWindowsFor(log)).columnNames.slice(log.columnNames.length);
    };
    const flow = { StartTime: "2011/08/10 09:46:53.04", SrcAddr: "a", DstAddr: "b" };
    expect(added(zeekFlow(1))).toHaveLength(20);
    expect(added({ ...flow, Dport: 80 })).toHaveLength(15);
    expect(added(flow).filter((name) => !/connection_count|host_count/.test(name))).toEqual([]);
  });

  it("names the row of a time that it cannot read", () => {
    const table = tableFromRecords(
      ["2024-01-01T00:00:00Z", "noon"].map((ts) => ({ ...zeekFlow(2), ts })),
    );
    expect(() => addWindows(table, zeekWindows)).toThrow('Row 2: "ts" must be a time');
  });

  it("refuses a table that lacks a field, or has the features already", () => {
    expect(() => addWindows(tableFromRecords([{ ts: 1 }]), zeekWindows)).toThrow(
      'no column "id.orig_h"',
    );
    const table = addWindows(tableFromRecords([zeekFlow(1)]), zeekWindows);
    expect(() => addWindows(table, zeekWindows)).toThrow("already");
  });
});
