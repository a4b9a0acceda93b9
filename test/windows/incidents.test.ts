import {
  createMonitor,
  type Detector,
  defineDetector,
  findIncidents,
  type Incident,
  type MonitorOptions,
  numericFeature,
  parseRules,
  parseTable,
  tableFromRecords,
  withIncidentsPerDay,
} from "evo-ids";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { scannedLog, zeekFlow } from "../support/flows.js";

const rules = parseRules(
  "alert telnet as scan when id.resp_p = 23\nalert irc when id.resp_p = 6667",
);
const byPort = defineDetector({
  features: [numericFeature("id.resp_p")],
  score: ([port]) => port - 80,
});
const many = <Item>(length: number, make: (index: number) => Item) =>
  Array.from({ length }, (_, index) => make(index));
const flowsIn = (incidents: Incident[]) => incidents.reduce((sum, { flows }) => sum + flows, 0);
const outline = (incidents: Incident[]) =>
  incidents
    .map(({ host, name, first, last, flows, peers }) =>
      [host, name, first, last, flows, peers].join(),
    )
    .sort();

function watch(records: object[], options: MonitorOptions = {}, detector: Detector = rules) {
  const [opened, closed]: Incident[][] = [[], []];
  const monitor = createMonitor(detector, {
    ...options,
    onOpen: (one) => opened.push(one),
    onClose: (one) => closed.push(one),
  });
  for (const record of records) monitor.observe(record);
  return { opened, closed, monitor };
}

function watchAll(records: object[], options?: MonitorOptions) {
  const { closed, monitor } = watch(records, options);
  monitor.end();
  return closed;
}

describe("findIncidents", () => {
  it("makes one incident of a scan of 10,000 hosts, and one of a flood from 10,000", () => {
    const records = many(20_000, (row) =>
      row % 2 ? zeekFlow(row, "scanner", `h${row}`, 23) : zeekFlow(row, `bot${row}`, "victim", 23),
    );
    const incidents = findIncidents(rules, tableFromRecords(records));
    expect(incidents).toMatchObject([
      { host: "scanner", role: "source", flows: 10_000, peers: 10_000, first: 1, last: 19_999 },
      { host: "victim", role: "destination", flows: 10_000, peers: 10_000, first: 0 },
    ]);
    expect(incidents[0]).toMatchObject({
      name: "telnet",
      rule: "telnet",
      category: "scan",
      examples: [records[1], records[3], records[5]],
    });
    expect(incidents[0].reasons[0].text).toContain("id.resp_p = 23");
    expect(outline(watchAll(records))).toEqual(outline(incidents));
  });

  it("splits each host's and rule's alerts at every silence, in any order of rows", () => {
    const flow = fc.tuple(
      fc.nat(60),
      fc.constantFrom("a", "b"),
      fc.constantFrom("x", "y"),
      fc.constantFrom(23, 80, 6667),
    );
    fc.assert(
      fc.property(fc.array(flow, { minLength: 1, maxLength: 40, size: "max" }), (flows) => {
        const sorted = flows.toSorted(([a], [b]) => a - b);
        const runs: (typeof flows)[] = [];
        for (const one of sorted.filter(([, , , port]) => port !== 80)) {
          const run = runs.findLast(([first]) => first[1] === one[1] && first[3] === one[3]);
          if (run && one[0] - run[run.length - 1][0] <= 5) run.push(one);
          else runs.push([one]);
        }
        const expected = runs.map((run) => {
          const [[first, host, , port]] = run;
          const peers = new Set(run.map(([, , peer]) => peer)).size;
          return [
            host,
            port === 23 ? "telnet" : "irc",
            first,
            run[run.length - 1][0],
            run.length,
            peers,
          ].join();
        });
        const [records, inOrder] = [flows, sorted].map((list) =>
          list.map((fields) => zeekFlow(...fields)),
        );
        const options = { quietSeconds: 5 };
        expect(outline(findIncidents(rules, tableFromRecords(records), options))).toEqual(
          expected.sort(),
        );
        expect(outline(watchAll(inOrder, options))).toEqual(expected);
        expect(flowsIn(watchAll(records, { ...options, maxOpen: 2, floodSources: 1 }))).toBe(
          runs.flat().length,
        );
      }),
    );
  });

  it("counts windows in order of time where the rows are in no sensor's order", () => {
    const scans = parseRules("alert scan when source_60s_port_count > 20");
    const sorted = scannedLog(400).sort((a, b) => Number(a.ts) - Number(b.ts));
    const expected = outline(findIncidents(scans, tableFromRecords(sorted)));
    expect(expected).toHaveLength(2);
    expect(outline(findIncidents(scans, tableFromRecords(sorted.toReversed())))).toEqual(expected);
  });

  it("puts the worst first, for a detector without rules or classes", () => {
    const records = [
      zeekFlow(1, "a", "x", 81),
      zeekFlow(2, "a", "x", 82),
      zeekFlow(null, "b", "x", 99),
    ];
    expect(findIncidents(byPort, tableFromRecords(records))).toMatchObject([
      { host: "b", name: "attack", score: 19, first: 2 },
      { host: "a", score: 2, flows: 2 },
    ]);
  });

  it("finds the usual fields, and asks for others", () => {
    const log = (header: string) => parseTable(`${header},id.resp_p\n1970-01-01T00:01:00Z,a,b,23`);
    expect(findIncidents(rules, log("StartTime,SrcAddr,DstAddr"))).toMatchObject([
      { host: "a", first: 60 },
    ]);
    expect(() => findIncidents(rules, log("ts,from,to"))).toThrow(
      'source or destination: name it under "fields"',
    );
    const fields = { source: "from", destination: "to" };
    expect(findIncidents(rules, log("ts,from,to"), { fields })).toMatchObject([
      { firstPeers: ["b"] },
    ]);
    expect(() => findIncidents(rules, log("ts,src,dst"), { maxOpen: 1 } as object)).toThrow(
      "maxOpen",
    );
  });
});

describe("a monitor's incidents", () => {
  it("open at the first alert, and close after the quiet time", () => {
    const { opened, closed, monitor } = watch([zeekFlow(10, "a", "x", 23)]);
    expect(opened).toMatchObject([{ id: 1, host: "a", flows: 1 }]);
    for (const flow of [zeekFlow(20, "a", "y", 23), zeekFlow(3600), zeekFlow(3610)])
      monitor.observe(flow);
    expect([closed, monitor.openIncidents()]).toMatchObject([[], [{ flows: 2 }]]);
    for (const flow of [zeekFlow(3700), zeekFlow(3701)]) monitor.observe(flow);
    expect([opened, closed]).toMatchObject([
      [{ flows: 1 }],
      [{ id: 1, flows: 2, closedBy: "quiet" }],
    ]);
  });

  it("close by the clock while the log is silent", () => {
    const { closed, monitor } = watch([zeekFlow(10, "a", "x", 23)]);
    monitor.advance(4000);
    expect(closed).toHaveLength(1);
  });

  it("are not split by one wrong time", () => {
    const records = many(9, (row) => zeekFlow(row === 4 ? 1e9 : row, "a", "x", 23));
    expect(watchAll(records).map(({ flows }) => flows)).toEqual([8, 1]);
  });

  it("stay within maxOpen, and lose nothing", () => {
    const { opened, closed, monitor } = watch(
      many(500, (row) => zeekFlow(row, `a${row}`, `x${row}`, 23)),
      { maxOpen: 20 },
    );
    expect(monitor.openIncidents().length).toBeLessThanOrEqual(20);
    expect(closed[0]).toMatchObject({ host: "a0", closedBy: "limit" });
    monitor.end();
    expect(outline(closed)).toEqual(outline(opened));
  });

  it("stay few for one host, though its log runs backward", () => {
    const { closed, monitor } = watch(many(150, (row) => zeekFlow(1e9 - 4000 * row, "a", "x", 23)));
    expect([closed.length, monitor.openIncidents().length]).toEqual([50, 100]);
  });

  it("name the incidents that a flood took in", () => {
    const { opened, closed, monitor } = watch(
      many(9, (row) => zeekFlow(row, `bot${row}`, "x", 23)),
      { floodSources: 3 },
    );
    monitor.end();
    expect(opened.map(({ host }) => host)).toEqual(["bot0", "bot1", "bot2", "x"]);
    expect(closed).toMatchObject([{ id: 4, merged: [1, 2, 3], flows: 9, peers: 9 }]);
  });

  it("refuse an option that would be ignored", () => {
    expect(() => createMonitor(rules, { quietSeconds: 5 })).toThrow('need "onOpen" or "onClose"');
    expect(() => createMonitor(rules, { fields: { time: "t" } })).toThrow("there are none");
  });
});

describe("withIncidentsPerDay", () => {
  // Two days, in which each flow is its own host's and scores more than the last.
  const log = tableFromRecords(many(97, (row) => zeekFlow(1800 * row, `a${row}`, "x", 81 + row)));

  it("raises the threshold as little as it must, with a margin for chance", () => {
    // A Poisson count with a mean of 10 is at most 5 in under a tenth of trials.
    expect(findIncidents(withIncidentsPerDay(byPort, log, 5), log)).toHaveLength(5);
    expect(withIncidentsPerDay(byPort, log, 1000).threshold).toBe(0);
  });

  it("refuses a log that is too short, and rules that it could only silence", () => {
    expect(() => withIncidentsPerDay(byPort, log, 0.1)).toThrow(
      "at least 240 hours of log to measure, but this one has 48",
    );
    expect(() => withIncidentsPerDay(parseRules("alert high when id.resp_p > 99"), log, 5)).toThrow(
      'such as "high"',
    );
  });
});
