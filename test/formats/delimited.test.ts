import { limits, parseTable } from "evo-ids";
import fc from "fast-check";
import Papa from "papaparse";
import { describe, expect, it } from "vitest";
import { rowsOf, stream } from "./support.js";

const header = "service,duration,bytes,secure";
const body = ["http,0.25,1540,true", "dns,,88,false", ",1234.5,1250000,true"];
const clean = [header, ...body].join("\n");
const european = clean.replaceAll(",", ";").replaceAll(".", ",");

describe("delimited text", () => {
  it("reads numbers, categories and gaps", () => {
    expect(rowsOf(clean)).toEqual([
      { service: "http", duration: 0.25, bytes: 1540, secure: "true" },
      { service: "dns", duration: null, bytes: 88, secure: "false" },
      { service: null, duration: 1234.5, bytes: 1250000, secure: "true" },
    ]);
  });

  it.each(
    Object.entries({
      "a byte-order mark": `\ufeff${clean}`,
      CRLF: `${clean.replaceAll("\n", "\r\n")}\r\n`,
      CR: clean.replaceAll("\n", "\r"),
      tabs: clean.replaceAll(",", "\t"),
      bars: clean.replaceAll(",", "|"),
      semicolons: clean.replaceAll(",", ";"),
      "decimal commas": european,
      "decimal commas and dots for thousands": european
        .replace("1540", "1.540")
        .replace("1234,5;1250000", "1.234,5;1.250.000"),
      "spaces for thousands": european.replace("1234,5;1250000", "1 234,5;1\u00a0250\u00a0000"),
      "commas for thousands": clean.replace("1540", '"1,540"').replace("1234.5", '"1,234.5"'),
      "quoted decimal commas": clean.replace(/(\d+)\.(\d+)/g, '"$1,$2"'),
      padding: clean.replaceAll(",", " ,\t "),
      "padded quotes": clean.replace(",88,", ', "88" ,'),
      "empty rows": `\n\n${clean.replaceAll("\n", "\n,,,\n \n")}\n\n`,
      "a title": `Flows of March, sensor 4\n\n${clean}`,
      "a title that a spreadsheet padded": `Flows,,,\nExported,2024,,\n${clean}`,
      "a row of totals": `${clean}\nTotal,1234.75,1251628,`,
      "units under the header": [header, "-,s,[bytes],-", ...body].join("\n"),
      "dashes under the header": [header, "-,-,-,-", ...body].join("\n"),
      "a rule under the header": [header, "-------+--------+-----", ...body].join("\n"),
      "a comment as wide as a row": `${clean}\n# one, two, three, four`,
      "the header again in capitals": [
        header,
        body[0],
        header.toUpperCase(),
        ...body.slice(1),
      ].join("\n"),
      comments: `# one, two, three, four\n${clean}\n# end`,
      "a repeated header": [header, body[0], `\ufeff${header}`, ...body.slice(1)].join("\n"),
      "a delimiter after every line": `${clean.replaceAll("\n", ",\n")},`,
      "a delimiter after every row": [header, ...body.map((row) => `${row},`)].join("\n"),
      "question marks": clean.replace(",,", ",?,").replace("\n,", "\n?,"),
      NaN: clean.replace(",,", ",NaN,").replace("\n,", "\nNaN,"),
      "Zeek's gaps": clean.replace(",,", ",-,").replace("\n,", "\n(empty),"),
      "other Booleans": clean.replace("true", "True").replace("false", "FALSE"),
    }),
  )("reads a file with %s as the clean file", (_, text) => {
    expect(parseTable(text)).toEqual(parseTable(clean));
    expect(stream(text)).toMatchObject({ bad: [], counts: { rows: 3 } });
  });

  it("keeps a first row of gaps where other rows are like it", () => {
    expect(rowsOf("service,duration\n-,-\nhttp,1\n-,-")).toHaveLength(3);
  });

  it("reads infinities", () => {
    const rates = rowsOf("rate,n\nInfinity,1\n-inf,2\n1e3,3").map(({ rate }) => rate);
    expect(rates).toEqual([Infinity, -Infinity, 1000]);
  });

  it("reads back whatever papaparse writes", () => {
    const unit = fc.constantFrom("a", "é", " ", ",", ";", '"', "'", "\n", "\t", "|");
    const text = fc.string({ unit }).map((middle) => `x${middle}x`);
    const row = fc.record({ text, size: fc.double({ noNaN: true }).map((size) => size + 0) });
    fc.assert(
      fc.property(
        fc.array(row, { minLength: 1 }),
        fc.constantFrom(",", "\t"),
        (rows, delimiter) => {
          expect(rowsOf(Papa.unparse(rows, { delimiter }), { delimiter })).toEqual(rows);
        },
      ),
    );
  });

  it("names every column once", () => {
    const { columnNames } = parseTable(",a,a,a.1,__proto__,a\n1,2,3,4,5,6");
    expect(columnNames).toEqual(["column_1", "a", "a.2", "a.1", "__proto__", "a.3"]);
  });

  it("tells a header from data", () => {
    const names = (text: string, options = {}) => parseTable(text, options).columnNames;
    expect(names("1,tcp\n2,udp")).toEqual(["column_1", "column_2"]);
    expect(names("size,2024\n1,2")).toEqual(["size", "2024"]);
    expect(names("0,1,2\n5,5,5")).toEqual(["0", "1", "2"]);
    expect(names("# size,time\n1,2")).toEqual(["# size", "time"]);
    expect(names("size\n1\n2")).toEqual(["size"]);
    expect(names("7,8\n1,2", { header: true })).toEqual(["7", "8"]);
    expect(rowsOf("a,b\nc,d", { header: ["x", "y"] })).toHaveLength(2);
    expect(parseTable("a,b")).toMatchObject({ rowCount: 0, columnNames: ["a", "b"] });
  });

  it("takes the decimal mark from the user where the file does not show it", () => {
    const text = "a;b\n1,234;2.500\n5;6";
    expect(() => parseTable(text)).toThrow(/Line 2 \(row 1\): column "a" has "1,234".*"decimal"/);
    expect(() => parseTable("a;b\n1;2.500")).toThrow(/column "b" has "2.500"/);
    expect(rowsOf(text, { decimal: "," })[0]).toEqual({ a: 1.234, b: 2500 });
    expect(rowsOf(text, { decimal: "." })[0]).toEqual({ a: 1234, b: 2.5 });
    expect(rowsOf("a;b\n1,234;1\n0,5;2")[0].a).toBe(1.234);
    expect(rowsOf("1,5;2,5\n3,5;4,5")[0]).toEqual({ column_1: 1.5, column_2: 2.5 });
    expect(rowsOf("a,b\n1.234,1")[0].a).toBe(1.234);
  });

  it("does not take lists or addresses for numbers", () => {
    const text = "ports\tsize\n22,80\t0.5";
    expect(() => parseTable(text)).toThrow(/other numbers have the decimal mark/);
    expect(rowsOf(text, { categorical: ["ports"] })).toEqual([{ ports: "22,80", size: 0.5 }]);
    expect(rowsOf("host;size\n192.168.100.200;0,5")[0].host).toBe("192.168.100.200");
  });

  it.each([
    ["a,b\n1,2\n\n3,oops\n4,5", /Column "b" holds numbers, but row 2 \(line 4\) has "oops"/],
    [`a,b\n${"1,2\n".repeat(3000)}3,oops`, /Column "b" .* row 3001 \(line 3002\)/],
    ["a,b\n1,2\n3\n4,5", /Line 3 \(row 2\): expected 2 values, but found 1/],
    ["a,b\n1,2,3\n4,5,6", /Line 2 \(row 1\): expected 2 values, but found 3/],
    ["a,b,c\n1,2\n3,4,5,6", /expected 3 values, but found 2/],
    ['a,b\n1,2\n3,"x\n4,y\n5,z', /a quote that opened 2 lines earlier/],
    ['a,b\n1,2\n3,"x"y"\n', /Line 3 .*quote/],
    ["a,b,c\n1,2,3\n4,5,6\nx,y,z", /Line 4 .* damaged row/],
    [" \n", /empty/],
    ["a\0,\0b\0", /UTF-16/],
    ['[{"a":1}]', /tableFromRecords/],
    [`${"a,".repeat(limits.columns)}a`, /at most 10000 columns/],
  ])("says what is wrong with damaged text %#", (text, message) => {
    expect(() => parseTable(text)).toThrow(message);
  });

  it("checks its arguments", () => {
    expect(() => parseTable(new Uint8Array(1) as never)).toThrow(/decode bytes/);
    expect(() => parseTable(clean, { delimeter: ";" } as never)).toThrow(/delimeter/);
    expect(() => parseTable(clean, { categorical: ["port"] })).toThrow(/no column "port"/);
  });
});
