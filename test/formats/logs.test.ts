import { chooseFeatures, createDataset, limits, parseTable } from "evo-ids";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { connObjects, connTsv, eveLog, jsonLines, rowsOf, stream, zeekLog } from "./support.js";

describe("Zeek logs", () => {
  it("reads types, gaps, Booleans and sets", () => {
    expect(rowsOf(connTsv)).toMatchObject([
      { ts: 1700000000.123456, service: null, duration: null, local_orig: "true" },
      { "id.resp_p": 443, local_orig: "false", local_resp: null, tunnel_parents: "Cx,Cy" },
    ]);
  });

  const isoTimes = ["2023-11-14T22:13:20.123456Z", "2023-11-14T22:13:21.000007Z"];
  const nested = connObjects.map((object) => {
    const entries = Object.entries(object);
    const inner = entries.filter(([key]) => key.startsWith("id."));
    return {
      ...Object.fromEntries(entries.filter((entry) => !inner.includes(entry))),
      id: Object.fromEntries(inner.map(([key, value]) => [key.slice(3), value])),
    };
  });

  it.each(
    Object.entries({
      JSON: jsonLines(connObjects),
      "JSON with ISO times": jsonLines(
        connObjects.map((one, at) => ({ ...one, ts: isoTimes[at] })),
      ),
      "JSON with a nested id": jsonLines(nested),
      "TSV with only a row of names": connTsv.replace("#fields\t", "").replace(/^#.*\n/gm, ""),
      "IoT-23's TSV": connTsv.replace(/\t(label|string|Malicious|Benign)$/gm, "   $1"),
    }),
  )("gives the same table and records from %s", (_, text) => {
    expect(parseTable(text)).toEqual(parseTable(connTsv));
    expect(stream(text).records).toEqual(rowsOf(connTsv));
  });

  it("reads times in milliseconds", () => {
    expect(rowsOf(jsonLines([{ ...connObjects[0], ts: 1700000000123 }]))[0].ts).toBe(
      1700000000.123,
    );
  });

  it("reads other logs alike in both forms, with escapes and vectors", () => {
    const tsv = zeekLog(
      "ts uid id.orig_h id.orig_p id.resp_h id.resp_p query rtt TTLs rcode",
      "time string addr port addr port string interval vector[interval] count",
      "1.500000 Ca ::1 1 ::2 53 a\\x09b\\\\c\\xff 0.000120 60.000000,0.500000 -",
    );
    const id = { orig_h: "::1", orig_p: 1, resp_h: "::2", resp_p: 53 };
    const row = { ts: 1.5, uid: "Ca", id, query: "a\tb\\c\\xff", rtt: 0.00011992, TTLs: [60, 0.5] };
    expect(rowsOf(jsonLines([row]), { optional: ["rcode"] })).toEqual(rowsOf(tsv));
  });

  it("follows rotated logs, but does not mix kinds of log in a table", () => {
    const other = zeekLog("ts query", "time string", "1.0 example.org");
    expect(parseTable(connTsv + connTsv).rowCount).toBe(4);
    expect(() => parseTable(connTsv + other)).toThrow(/columns change at row 3 .* lacks "uid"/);
    expect(stream(connTsv + other).records[2]).toEqual({ ts: 1, query: "example.org" });
  });

  it("does not fill another log's row with nulls and pass it off as a connection", () => {
    const dns = { ts: 1, "id.orig_h": "10.0.0.1", query: "example.org" };
    const text = jsonLines([connObjects[0], { ...dns, _path: "dns" }, dns]);
    const { counts, records } = stream(text);
    expect(counts).toEqual({ lines: 3, rows: 2, skipped: 1, bad: 0 });
    expect(records[1]).not.toHaveProperty("duration");
    expect(() => parseTable(text)).toThrow(/columns change at row 2/);
  });

  const conn = { _path: "conn", ...connObjects[0] };
  const other = (_path: string) => ({ _path, ts: 1, "id.orig_h": "10.0.0.1", version: "3" });

  it("reads conn.log alone where logs are mixed, whichever comes first", () => {
    const others = [other("dns"), { _path: "x509", ts: 1 }, { ...conn, _path: "conn_long" }];
    const text = jsonLines([...others, conn, ...others, conn]);
    const expected = rowsOf(jsonLines([conn, conn]));
    expect([rowsOf(text), stream(text).records]).toEqual([expected, expected]);
    expect(rowsOf(jsonLines(Array(1500).fill(other("dns"))) + text)).toEqual(expected);
    const named = (path: string) => connTsv.replace("#fields", `#path\t${path}\n#fields`);
    expect(rowsOf(named("conn") + named("conn_long") + named("conn"))).toHaveLength(4);
  });

  it("reads another log alone, with its texts as texts, and refuses two", () => {
    const rows = rowsOf(jsonLines([other("rfb"), { _path: "rfb", ts: 2 }]));
    expect(rows).toMatchObject([{ version: "3" }, { version: null, "id.orig_h": null }]);
    expect(() => parseTable(jsonLines([other("dns"), other("http")]))).toThrow(/"dns", "http"/);
  });

  it("reads weird.log, of which only some lines name a connection", () => {
    const weird = { ts: 1, name: "truncated_IP", notice: false, peer: "zeek" };
    const { records } = stream(jsonLines([{ ...weird, "id.orig_h": "10.0.0.1" }, weird]));
    expect(records.map((record) => record["id.orig_h"])).toEqual(["10.0.0.1", null]);
  });

  it("reads id_orig_h as it reads id.orig_h, and keeps the name", () => {
    const respell = (text: string) => text.replace(/id\.(?=orig|resp)/g, "id_");
    const expected = JSON.parse(respell(JSON.stringify(rowsOf(connTsv))));
    expect(stream(respell(jsonLines(connObjects))).records).toEqual(expected);
    expect(rowsOf(respell(connTsv))).toEqual(expected);
  });
});

describe("Suricata's EVE", () => {
  it("reads flows, and skips and counts other events", () => {
    const { records, counts } = stream(eveLog);
    expect(counts).toEqual({ lines: 4, rows: 2, skipped: 2, bad: 0 });
    expect(rowsOf(eveLog)).toMatchObject(records);
    expect(records).toMatchObject([
      { timestamp: 1709283600.25, "flow.start": 1709283600.000001, "tcp.tcp_flags": "02" },
      { dest_port: null, app_proto: null, "tcp.syn": null, icmp_type: 8 },
    ]);
    expect(records[0]).toMatchObject({ "tcp.ts_gap": null, "flow.tx_cnt": null, vlan: null });
  });

  const flow = (flow_id: number, alerted: boolean, more = {}) => ({
    flow_id,
    event_type: "flow",
    flow: { pkts_toserver: 2, alerted, action: alerted ? "drop" : undefined },
    metadata: alerted ? { flowbits: ["ET.Evil"] } : undefined,
    ...more,
  });
  const alert = (flow_id: number, signature: string, severity: number) => ({
    flow_id,
    event_type: "alert",
    alert: { signature, severity },
  });

  it("labels a flow by its most severe alert, which may come before or after it", () => {
    const text = jsonLines([
      ...[alert(1, "ET INFO Ping", 3), alert(1, "ET SCAN Nmap", 2), flow(1, true)],
      ...[alert(1, "ET SCAN Later", 2), flow(2, false), flow(3, true), alert(3, "ET C2", 1)],
      ...[flow(4, true), alert(5, "ET No flow", 1)],
    ]);
    expect(rowsOf(text).map(({ label }) => label)).toEqual([
      "ET SCAN Nmap",
      "normal",
      "ET C2",
      null,
    ]);
    const { classNames, features, unlabelledRows } = createDataset(parseTable(text));
    expect([classNames, unlabelledRows]).toEqual([["normal", "ET C2", "ET SCAN Nmap"], 1]);
    expect(features.filter((name) => /alert|action|metadata|bypass/.test(name))).toEqual([]);
  });

  it("keeps labels that the flows have, and refuses a log without flows", () => {
    const text = jsonLines([alert(1, "ET C2", 1), flow(1, true, { label: "benign" })]);
    expect(rowsOf(text)[0].label).toBe("benign");
    expect(() => parseTable(jsonLines([alert(1, "ET C2", 1)]))).toThrow(/no EVE event is a flow/);
  });

  it("keeps addresses, times and Suricata's own verdict from the features", () => {
    const { excluded } = chooseFeatures(parseTable(eveLog));
    expect(excluded.map(({ name }) => name)).toEqual(
      expect.arrayContaining(
        "timestamp flow_id event_type src_ip src_port dest_ip flow.start flow.end flow.alerted".split(
          " ",
        ),
      ),
    );
  });

  it("reads times as Date does", () => {
    const date = fc.date({ min: new Date(0), max: new Date("2100"), noInvalidDate: true });
    fc.assert(
      fc.property(date, fc.constantFrom("Z", "+05:30", "-08:00"), (time, zone) => {
        const timestamp = time.toISOString().replace("Z", zone);
        const [record] = rowsOf(jsonLines([{ timestamp, event_type: "flow", flow: {} }]));
        expect(record.timestamp).toBe(Date.parse(timestamp) / 1000);
      }),
    );
  });
});

describe("other JSON lines", () => {
  it("flattens keys, joins arrays and fills what a line lacks", () => {
    const text = '{"a":{"b":1},"tags":["x",{"y":2}]}\n{"ok":true,"__proto__":"p"}';
    expect(rowsOf(text).map(Object.entries)).toEqual([
      Object.entries({ "a.b": 1, tags: "x,{y:2}", ok: null, ["__proto__"]: null }),
      Object.entries({ "a.b": null, tags: null, ok: "true", ["__proto__"]: "p" }),
    ]);
    expect(Object.entries(stream(text).records[1])).toContainEqual(["__proto__", "p"]);
  });

  it("keeps the leading zeros of texts, and reads quoted numbers as numbers", () => {
    expect(rowsOf('{"code":"10","n":"5"}\n{"code":"003","n":"0.50"}')).toEqual([
      { code: "10", n: 5 },
      { code: "003", n: 0.5 },
    ]);
  });

  it("keeps the last zero of a version, or of a text that it tells from another", () => {
    const text = jsonLines([
      { version: "1.10", code: "2.10" },
      { version: "1.9", code: "2.1" },
    ]);
    expect(rowsOf(text)[0]).toEqual({ version: "1.10", code: "2.10" });
  });

  it("refuses too much nesting and too many fields, and keeps nothing of such a line", () => {
    const deep = `{"new":1,"a":${"[".repeat(5000)}${"]".repeat(5000)}}\n`;
    const wide = Array.from({ length: limits.columns + 1 }, (_, index) => [`k${index}`, 1]);
    const { records, bad } = stream([deep, jsonLines([Object.fromEntries(wide), {}, { a: 1 }])]);
    expect(bad.map(({ message }) => message).join()).toMatch(/levels deep.*fields.*no value/);
    expect(records).toEqual([{ a: 1 }]);
  });
});
