// The rows are as nfdump 1.7.1 and Argus 3.0.8 print a made-up capture, and as AWS documents its own.
import { chooseFeatures, parseTable } from "evo-ids";
import { describe, expect, it } from "vitest";
import { cellToNumber } from "../../src/data/table/cells.js";
import { parseTime } from "../../src/data/table/times.js";
import { connTsv, rowsOf, stream } from "./support.js";

/** A column's numbers, which must be the same in a table and in a stream. */
function numbers(text: string, name: string) {
  const { records, bad } = stream(text);
  const values = rowsOf(text).map((row) => row[name]);
  expect(bad).toEqual([]);
  expect(records.map((one) => (one[name] === null ? null : cellToNumber(one[name])))).toEqual(
    values,
  );
  return values;
}

describe("Argus", () => {
  it("reads hexadecimal ports, gaps and scaled counts", () => {
    const text = `StartTime,Proto,Sport,Dir,Dport,TotBytes
2023/11/14 22:13:20.916933,icmp,0x0008,   ->,0x0100,46.000
2023/11/14 22:13:20.005999,tcp,44444,   ->,4444,1.309M
2023/11/14 22:13:20.918933,gre,,   ->,,3.124K`;
    expect(numbers(text, "Dport")).toEqual([256, 4444, null]);
    expect(numbers(text, "TotBytes")).toEqual([46, 1_309_000, 3124]);
  });

  it("leaves hexadecimal flags as text", () => {
    expect(rowsOf("flags,n\n0x0002,1\n0x0012,0x10")[1]).toEqual({ flags: "0x0012", n: 16 });
  });

  const aligned = `         StartTime      Flgs  Proto            SrcAddr  Sport   Dir            DstAddr  Dport   TotBytes State
   22:13:20.000999  e           tcp          192.0.2.1.40080     ->          192.0.2.2.80           1670   FIN
   22:13:20.917933  e          icmp          192.0.2.2.0x0a03    ->          192.0.2.1.0x0100         70 URHP*
   22:13:20.918933  *           gre          192.0.2.1           ->          192.0.2.2                54   INT
`;

  it("reads aligned text, but no value that was cut short", () => {
    expect(numbers(aligned + aligned, "Dport")).toEqual([80, 256, null, 80, 256, null]);
    expect(rowsOf(aligned)[0]).toMatchObject({ SrcAddr: "192.0.2.1", Sport: 40080, State: "FIN" });
    expect(() => parseTable(aligned.replace("1670", "167*"))).toThrow(/Line 2.*"167\*".*ra -n -c/);
  });

  it("reads ports as texts where some are named", () => {
    const ports = rowsOf(aligned.replace(".80  ", ".http")).map(({ Dport }) => Dport);
    expect(ports).toEqual(["http", "256", null]);
  });
});

describe("nfdump", () => {
  const summary = `Summary: total flows: 9, total bytes: 1.3 M, total packets: 918, avg bps: 11.3 M
Time window: 2023-11-14 22:13:20 - 2023-11-14 22:13:20
Total flows processed: 9, passed: 9, Blocks skipped: 0, Bytes read: 684
Sys: 0.0016s User: 0.0000s Wall: 0.0002s flows/second: 42896.3 Runtime: 0.0002s
`;

  it("reads its aligned text", () => {
    const text = `Date first seen             Duration     Proto      Src IP Addr:Port          Dst IP Addr:Port   Packets    Bytes Flows
2023-11-14 22:13:20.917     00:00:00.000 ICMP         192.0.2.2:0     ->        192.0.2.1:3.10         1       56     1
2023-11-14 22:13:20.005  1d 00:01:00.902 TCP        2001:db8::1.44444 ->      2001:db8::2.4444       902    1.3 M     1
${summary}`;
    expect(rowsOf(text)[1]).toMatchObject({ "Src IP Addr": "2001:db8::1", "Src Pt": 44444 });
    expect(numbers(text + text, "Dst Pt")).toEqual([778, 4444, 778, 4444]);
    expect(numbers(text, "Bytes")).toEqual([56, 1_300_000]);
    expect(numbers(text, "Duration")).toEqual([0, 86_460.902]);
    expect(() => parseTable(text.replace(/.*\n/, ""))).toThrow(/leave out -q/);
  });

  it("reads a format with commas under its aligned header", () => {
    const text = `Date first seen             Duration     Proto Dst Pt    Bytes
2023-11-14 22:13:20.005,    00:00:00.902,TCP  ,  4444,   1.3 G\n${summary}`;
    expect(numbers(text, "Bytes")).toEqual([1.3e9]);
  });

  it.each([
    ["Date first seen,Proto,Dst Pt", "Dst Pt", "TCP  ", "ICMP "],
    ["firstSeen,proto,dstPort", "dstPort", "6", "1"],
  ])("reads ICMP's type and code under %s, however far down", (header, port, tcp, icmp) => {
    const rows = [`${icmp},3.10`, `${icmp},3.1`, `${icmp},8.0`, `${tcp},8.0`];
    const text = `${header}\n${rows
      .map((row) => `2023-11-14 22:13:20,${row}\n`)
      .join("")
      .repeat(200)}`;
    expect(numbers(text, port)).toEqual(Array(200).fill([778, 769, 2048, 8]).flat());
  });

  it("does not take flows of six numbers for its summary", () => {
    expect(numbers("ts,te,td,sp,dp,ibyt\n1700000000,1700000001,1,2,3,4", "ibyt")).toEqual([4]);
  });

  it("skips the summary of its CSV, also between joined files", () => {
    const text = `ts,te,td,sa,da,sp,dp,pr,ipkt,ibyt,exid
2023-11-14 22:13:20,2023-11-14 22:13:20,0.004,192.0.2.1,192.0.2.2,40022,22,TCP,4,2960,1
Summary
flows,bytes,packets,avg_bps,avg_pps,avg_bpp
9,1300920,918,11349356,1001,1417
`;
    expect(numbers(text, "dp")).toEqual([22]);
    expect(numbers(text + text, "dp")).toEqual([22, 22]);
    expect(chooseFeatures(parseTable(text)).features).toEqual(["td", "dp", "pr", "ipkt", "ibyt"]);
  });
});

describe("VPC flow logs", () => {
  const header =
    "version account-id interface-id srcaddr dstaddr srcport dstport protocol packets bytes start end action log-status\n";
  const rows = `2 011122223333 eni-0a - - - - - - - 1700000000 1700000060 - NODATA
2 011122223333 eni-0a 192.0.2.1 192.0.2.2 20641 22 6 20 4249 1700000000 1700000060 ACCEPT OK
2 011122223333 eni-0a 192.0.2.1 192.0.2.2 20642 23 6 1 40 1700000000 1700000060 REJECT OK
`;

  it.each([header + rows, rows, rows.replace(/^2/gm, "2023-11-14T22:13:20.000Z 2")])(
    "reads the flows, with a header or without %#",
    (text) => {
      expect(numbers(text, "bytes")).toEqual([4249, 40]);
      expect(rowsOf(text)[0]["account-id"]).toBe("011122223333");
      expect(chooseFeatures(parseTable(text)).features).toEqual(
        expect.not.arrayContaining(["account-id", "interface-id", "start", "end"]),
      );
    },
  );

  it("reads other text with spaces between values, but not a column of phrases", () => {
    expect(rowsOf('name   size  n\n"a b"   1.5  2')).toEqual([{ name: "a b", size: 1.5, n: 2 }]);
    expect(rowsOf("srcaddr dstaddr\n10.0.0.1 10.0.0.2")[0].dstaddr).toBe("10.0.0.2");
    expect(rowsOf("note\nseen on day 1\nseen on day 2")).toHaveLength(2);
  });
});

describe("zeek-cut", () => {
  it.each([
    "192.0.2.1\t-\t-\tS0\n192.0.2.1\thttp\t0.5\tSF\n192.0.2.1\thttp\t0.7\tSF",
    "fe80::1\ta.example\n192.0.2.1\tb.example\n192.0.2.1\tc.example",
    "2023-11-14T22:13:20+0000\tudp\n2023-11-14T22:13:21+0000\ttcp\n2023-11-14T22:13:22+0000\ttcp",
    "CHhAvVGS1DHFjwGM9\tssh\nClEkJM2Vm5giqnMf4h\tdns\nC4J4Th3PJpwUYZZ6gc\thttp",
    "http\tSF\nssl\tS0\ndns\tREJ",
    "tcp\thttp\tSF\nudp\tdns\tSF\ntcp\tssh\tS0",
  ])("does not take the first row for a header %#", (text) => {
    expect([parseTable(text).rowCount, stream(text).records.length]).toEqual([3, 3]);
  });

  it("still takes words for one, even if a name is also a value", () => {
    expect(rowsOf("proto,attack\ntcp,attack\nudp,none")).toHaveLength(2);
    expect(rowsOf("attack\nattack\nnone")).toHaveLength(2);
  });

  it("names and types all of conn.log", () => {
    const text = connTsv.replace(/^#.*\n/gm, "").replace(/\t\w+$/gm, "");
    expect(rowsOf(text)).toEqual(rowsOf(connTsv).map(({ label, ...row }) => row));
  });
});

describe("times", () => {
  it.each([
    ["2011/08/10 09:46:59.5", "2011-08-10T09:46:59.5Z"],
    ["2011/08/10.09:46:59", "2011-08-10T09:46:59Z"],
    ["2011-8-1 9:46", "2011-08-01T09:46:00Z"],
    ["10.08.2011 09:46", "2011-08-10T09:46:00Z"],
    ["10/Aug/2011:09:46:59 +0200", "2011-08-10T07:46:59Z"],
    ["Aug  1, 2011 09:46:59.25 UTC", "2011-08-01T09:46:59.25Z"],
    ["2011-08-10", "2011-08-10T00:00:00Z"],
    ["2011-08-10T09:46Z", "2011-08-10T09:46:00Z"],
    ["2011-08-10 09:46:59,25 UTC", "2011-08-10T09:46:59.25Z"],
    ["2011-08-10 09:46:59-03", "2011-08-10T09:46:59-03:00"],
    ["2012-02-29 09:46:59 +0530", "2012-02-29T09:46:59+05:30"],
  ])("reads %s", (text, iso) => expect(parseTime(text)).toBe(Date.parse(iso) / 1000));

  it.each(["02/03/2018 08:47:38", "2011-02-30T00:00:00Z", "22:13:20.5", "2011-08-10 09:46 CET"])(
    "does not guess at %s",
    (text) => expect(parseTime(text)).toBeUndefined(),
  );
});
