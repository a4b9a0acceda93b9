import { getColumn, parseTable, recordAt, selectRows } from "evo-ids";
import fc from "fast-check";
import Papa from "papaparse";
import { expect, it } from "vitest";
import { connTsv, rowsOf } from "./support.js";

/** Past this many rows, lines take the quick way. */
const LEAD = 600;

function outcome(text: string, skip: number) {
  try {
    const table = parseTable(text);
    return Array.from({ length: table.rowCount - skip }, (_, row) => recordAt(table, skip + row));
  } catch (error) {
    return (error as Error).name;
  }
}

it("reads a line far down a file as it reads it near the top", () => {
  const number = fc.constantFrom(
    ...'0|-0|12|-3.50| 7|7 |1.|.5|1e3||-|?|inf|0x1f|1.2 M|"4"|"1,234.5"|1.2.3|--1|x'.split("|"),
  );
  const word = fc.constantFrom(
    ...'tcp|"tcp"| udp |"a,b"|"a""b"|"a\nb"|"open||?|True|7|é|è|#'.split("|"),
  );
  const row = fc.oneof(
    { weight: 9, arbitrary: fc.tuple(number, word, number).map((cells) => cells.join()) },
    fc.constantFrom(
      "a,b,c",
      "c,b,a",
      ",,",
      "",
      "1,tcp",
      "1,tcp,2,",
      "1,tcp,2,3",
      "# note",
      "Total,,2",
      "1,tcp,2\r",
    ),
  );
  fc.assert(
    fc.property(fc.array(row, { minLength: 1, maxLength: 2 }), (rows) => {
      const after = (lead: number) =>
        outcome(`a,b,c\n${"1.5,tcp,2\n".repeat(lead)}${[...rows, ...rows].join("\n")}`, lead);
      expect(after(LEAD)).toEqual(after(20));
    }),
    { numRuns: 100 },
  );
});

it.each([".", ","])("reads every double exactly, with the decimal mark %s", (mark) => {
  const digits = fc
    .bigInt(0n, 10n ** 21n)
    .chain((most) => fc.tuple(fc.bigInt(0n, most), fc.nat(22)));
  const texts = [
    ...fc.sample(fc.double({ noNaN: true, noDefaultInfinity: true }), 2000).map(String),
    ...fc.sample(fc.nat(), 4000).map((value, at) => String(value / (at + 7))),
    ...fc
      .sample(digits, 4000)
      .map(([value, at]) => String(value).replace(new RegExp(`^\\d{${at + 1}}(?=\\d)`), "$&.")),
    ...["9007199254740993", "4503599627370496.5", "2251799813685248.25", "2251799813685248.75"],
  ];
  const rows = [...Array(LEAD).fill("0.5"), ...texts].map((text) => `${text.replace(".", mark)};1`);
  const table = parseTable(`x;n\n${rows.join("\n")}`);
  const tail = selectRows(
    table,
    texts.map((_, row) => LEAD + row),
  );
  expect(getColumn(tail, "x")).toEqual({
    kind: "numeric",
    values: Float64Array.from(texts, Number),
  });
});

it.each(["\n", "\r\n"])("keeps long runs of rows in order, with the line end %j", (end) => {
  const rows = Array.from({ length: 3000 }, (_, id) => ({
    id,
    name: id % 1400 === 0 ? 'a"b' : ["é", "è", "😀", "e"][id % 4],
    late: id < 1200 ? null : id / 4,
  }));
  const text = Papa.unparse(rows, { newline: end });
  expect(rowsOf(text)).toEqual(rows);
  expect(() => parseTable(`${text}${end}x,e,1`)).toThrow(/row 3001 \(line 3002\)/);
});

it("reads a long Zeek log as it reads a short one", () => {
  const body = connTsv.replace(/^#.*\n/gm, "");
  expect(rowsOf(connTsv + body.repeat(LEAD) + connTsv).slice(-4)).toEqual(
    rowsOf(connTsv + connTsv),
  );
});
