import {
  addWindows,
  anyOf,
  createDataset,
  createMonitor,
  createRecordReader,
  type Detector,
  defineDetector,
  evaluate,
  eveWindows,
  findIncidents,
  loadDetector,
  numericFeature,
  parseRules,
  parseTable,
  printRules,
  tableFromRecords,
  toSql,
  trainScorecard,
  windowsOf,
  withThreshold,
  withWindowFeatures,
  withWindows,
  zeekWindows,
} from "evo-ids";
import { describe, expect, it } from "vitest";
import { importDetect } from "../support/engines.js";
import { definitionOf, eveLines, scannedLog, zeekJsonLines } from "../support/flows.js";

const reload = (detector: Detector) => loadDetector(JSON.parse(JSON.stringify(detector)));
const above = (name: string, limit: number) =>
  defineDetector({ features: [numericFeature(name)], score: ([value]) => value - limit });

describe("withWindows", () => {
  const records = scannedLog(600, 2);
  const raw = tableFromRecords(records);
  const table = addWindows(raw, zeekWindows);
  const train = createDataset(addWindows(tableFromRecords(scannedLog(1000)), zeekWindows));
  const trained = withThreshold(trainScorecard(train), 0.25);
  const detector = reload(withWindows(trained, zeekWindows));
  const streamScores = (watched: Detector) => {
    const monitor = createMonitor(watched);
    return Float64Array.from(records, (record) => monitor.observe(record).score);
  };

  it("finds scans, and scores a stream after loading as it scored tables in training", () => {
    expect(evaluate(detector, createDataset(table)).accuracy).toBeGreaterThan(0.95);
    expect(detector.threshold).toBe(0.25);
    expect(streamScores(detector)).toEqual(trained.score(table));
  });

  it("gives reasons for attacks only", () => {
    const monitor = createMonitor(detector);
    const verdicts = records.map((record) => monitor.observe(record));
    expect(verdicts.map(({ reasons }) => reasons.length > 0)).toEqual(
      verdicts.map(({ attack }) => attack),
    );
    expect(monitor.windowCounts()).toEqual(table.windowCounts);
  });

  it("refuses raw rows, and says how to score them", async () => {
    expect(() => detector.detect(records[0])).toThrow("createMonitor");
    expect(() => anyOf(detector).predict(raw)).toThrow("addWindows");
    const exported = await importDetect(detector);
    expect(() => exported(records[0])).toThrow(/"(source|destination)_/);
    expect(toSql(detector)).toMatch(/"(source|destination)_\w+"/);
  });

  it("refuses windows other than those it was trained with", () => {
    expect(() => withWindows(trained, definitionOf({ by: "source", seconds: 3 }))).toThrow(
      "no such window",
    );
  });

  it("keeps every member's windows in a combination", () => {
    const other = withWindows(
      above("source_5s_port_count", 9),
      definitionOf({ by: "source", seconds: 5 }),
    );
    const combined = anyOf(detector, other, above("orig_bytes", 1990));
    const windows = windowsOf(combined) ?? expect.unreachable();
    expect(windows.windows).toHaveLength(5);
    expect(streamScores(combined)).toEqual(combined.score(addWindows(raw, windows)));
    expect(() => createMonitor(anyOf(detector, withWindows(trained, eveWindows)))).toThrow(
      "differ",
    );
  });

  it("keeps a detector's rules", () => {
    expect(withWindows(trained, zeekWindows).rules).toEqual(trained.rules);
  });

  it("needs no windows to monitor a plain detector", () => {
    const plain = above("orig_bytes", 1000);
    expect(windowsOf(plain)).toBeUndefined();
    expect(streamScores(plain)).toEqual(plain.score(raw));
  });
});

describe("rules that name window features", () => {
  const text = "alert scan when source_1m_port_count > 20 and channel_2h_connection_count < 3";
  const flows = scannedLog(400);
  const windows = definitionOf({ by: "source", minutes: 1 }, { by: "channel", hours: 2 });
  const expected = [...parseRules(text).predict(addWindows(tableFromRecords(flows), windows))];
  const renamed = zeekJsonLines(flows).map((line) => line.replaceAll('"id.', '"id_'));

  it.each([
    ["Zeek", zeekJsonLines(flows), ""],
    ["Zeek with underscores", renamed, ""],
    ["EVE", eveLines(flows), ""],
    ["Zeek, named", zeekJsonLines(flows), "windows zeek\n"],
    ["EVE, named", eveLines(flows), "windows eve\n"],
  ])("work on a table and a stream of %s", (_, lines, statement) => {
    const detector = reload(parseRules(statement + text));
    const log = parseTable(lines.join("\n"));
    const monitor = createMonitor(detector);
    const alarms: number[] = [];
    const reader = createRecordReader({
      onRecord: (record) => alarms.push(Number(monitor.observe(record).attack)),
      onBadLine: ({ message }) => expect.unreachable(message),
    });
    reader.write(lines.join("\n"));
    reader.end();
    expect(expected).toContain(1);
    expect(alarms).toEqual(expected);
    expect([...detector.predict(withWindowFeatures(detector, log))]).toEqual(expected);
    expect(findIncidents(detector, log).reduce((sum, { flows }) => sum + flows, 0)).toBe(
      expected.filter(Boolean).length,
    );
  });

  it("print a sensor's name, or else the whole definition", () => {
    expect(printRules(withWindows(parseRules(text), windows))).toContain("windows zeek\n");
    const own = withWindows(parseRules(text), { ...windows, failedStates: ["RSTO"] });
    expect(windowsOf(parseRules(printRules(own)))).toEqual(own.windows);
  });

  it("ask for a field that cannot be found, and take it", () => {
    const record = { when: 1, src_ip: "a", dst_ip: "b" };
    const detector = parseRules(text);
    expect(() => createMonitor(detector).observe(record)).toThrow(
      `flow's time: name it under "fields"`,
    );
    const monitor = createMonitor(detector, { fields: { time: "when" } });
    expect(() => monitor.observe(record)).toThrow("needs a flow's port");
    expect(monitor.observe({ ...record, dst_port: 1 }).attack).toBe(false);
    expect(monitor.fields).toEqual(["when", "src_ip", "dst_ip", "dst_port"]);
  });
});
