import { parseTable } from "evo-ids";
import { describe, expect, it } from "vitest";
import { eveLog, jsonLines, rowsOf, stream, zeekLog } from "./support.js";

const sizes = [100, 200, 300, 400, 500, 600];
const sizesIn = (text: string) => stream(text).records.flatMap(({ bytes }) => Number(bytes) || []);
const linesOf = (text: string) => text.trimEnd().split("\n");

const logs = {
  CSV: `pkts,rate,bytes\n${sizes.map((size) => `3,0.5,${size}\n`).join("")}`,
  TSV: `pkts\trate\tbytes\n${sizes.map((size) => `3\t0.5\t${size}\n`).join("")}`,
  JSON: jsonLines(sizes.map((bytes) => ({ pkts: 3, bytes }))),
  Zeek: zeekLog("pkts rate bytes", "count double count", ...sizes.map((size) => `3 0.5 ${size}`)),
};

const strays = [
  ...linesOf(eveLog),
  '{"_path":"conn","id.orig_h":"10.0.0.1","conn_state":"SF"}',
  '{"_path":"dns","ts":1,"id.orig_h":"10.0.0.1"}',
  '{"cut":',
  "tail: conn.log: file truncated",
  "oops,bad",
  "error, connection lost, retrying",
  "udp\tunknown\tnone",
  "pkts,ra",
  "pkts",
  '3,"open',
  "3,oops,",
  "3\t22,80\t",
  "#fields\tpkts\tra",
  "#separator \\x0",
  "@relation r",
];

describe("a stream", () => {
  it.each(Object.entries(logs))("loses no row of %s to a stray line anywhere", (_, text) => {
    const lines = linesOf(text);
    for (const stray of strays) {
      for (let at = 0; at <= lines.length; at++) {
        const spoilt = [...lines.slice(0, at), stray, ...lines.slice(at)].join("\n");
        expect(sizesIn(spoilt), `${stray} before line ${at + 1}`).toEqual(sizes);
      }
    }
  });

  it("follows a log from any format into any other", () => {
    for (const first of Object.values(logs)) {
      for (const second of Object.values(logs)) {
        expect(sizesIn(first + second), first + second).toEqual([...sizes, ...sizes]);
      }
    }
  });

  it.each([
    ["reordered", "bytes,rate,pkts\n7,0.5,3", { bytes: "7", rate: "0.5", pkts: "3" }],
    ["added", "pkts,x,rate,bytes\n3,a,0.5,7", { pkts: "3", x: "a", rate: "0.5", bytes: "7" }],
    ["dropped", "rate,pkts\n0.5,3", { rate: "0.5", pkts: "3" }],
    ["renamed", "packets,speed,octets\n3,0.5,7", { packets: "3", speed: "0.5", octets: "7" }],
  ])("follows a header whose columns are %s", (_, more, last) => {
    const { records, bad } = stream(logs.CSV + more);
    expect([records.length, records.at(-1), bad]).toEqual([7, last, []]);
  });

  it("tells a new header of two columns from a damaged row", () => {
    const last = (line: string) => stream(`pkts,bytes\n3,100\n${line}\n4,200`).records.at(-1);
    expect(last("packets,octets")).toEqual({ packets: "4", octets: "200" });
    expect(last("oops,bad")).toEqual({ pkts: "4", bytes: "200" });
  });

  it("reads JSON behind syslog's prefix", () => {
    const text = logs.JSON.replace(/^\{/gm, "Mar  1 10:00:00 ids suricata[812]: {");
    expect([sizesIn(text), rowsOf(text)]).toEqual([sizes, rowsOf(logs.JSON)]);
  });

  it("reads joined files into a table by their names too", () => {
    expect(rowsOf("a,b\nx,y\nx,z\nb,a\ny,x").at(-1)).toEqual({ a: "x", b: "y" });
    expect(rowsOf("Unnamed: 0,% lost\n1,2\n% lost,Unnamed: 0\n4,3")[1]["% lost"]).toBe(4);
    for (const longer of ["b;a\n2;1\n2;1\n2;1", "b,c,a\n2,0,1\n2,0,1\n2,0,1"]) {
      expect(rowsOf(`a,b\n1,2\n${longer}`)).toMatchObject(Array(4).fill({ a: 1, b: 2 }));
    }
    expect(() => parseTable(`${logs.CSV}rate,pkts\n0.5,3`)).toThrow(/lacks "bytes"/);
  });

  it.each([logs.CSV, logs.Zeek])(
    "recovers at the next header if it missed the first %#",
    (text) => {
      const row = linesOf(text).at(-2);
      for (const missed of [1, 3, 25]) {
        expect(sizesIn(`${row}\n`.repeat(missed) + text)).toEqual(sizes);
      }
    },
  );

  it("does not read a field that stops arriving as missing, unless it is optional", () => {
    const text = jsonLines([
      { bytes: 1, pkts: 1 },
      { bytes: null, pkts: 1 },
      { octets: 1, pkts: 1 },
    ]);
    expect(stream(text).records.map(({ bytes }) => bytes)).toEqual([1, null, undefined]);
    expect(stream(text, { optional: ["bytes"] }).records[2].bytes).toBeNull();
  });

  it("gives records with the same fields the same keys in the same order", () => {
    const text = jsonLines([{ a: 1, b: 2, c: 3 }, { c: 3, a: null }, { a: 1, c: 3 }, { b: 2 }]);
    const keys = stream(text).records.map((record) => Object.keys(record).join(""));
    expect(keys).toEqual(["abc", "ac", "ac", "b"]);
  });

  it("refuses an option that the format has no use for", () => {
    expect(() => stream("", { format: "json", header: true })).toThrow(/"header" is for delimited/);
    expect(() => parseTable(logs.JSON, { decimal: "," })).toThrow(/"decimal" is for delimited/);
  });
});
