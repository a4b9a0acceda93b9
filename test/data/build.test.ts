import {
  categoricalFeature,
  encodeTable,
  getColumn,
  numericFeature,
  parseTable,
  tableFromColumns,
  tableFromRecords,
} from "evo-ids";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { type Cell, parseNumber } from "../../src/data/table/cells.js";

const columnOf = (cells: Cell[]) => getColumn(tableFromColumns({ x: cells }), "x");
const counting = (length: number) => Array.from({ length }, (_, index) => index);

describe("a column's kind", () => {
  it("reads digits exactly as Number does", () => {
    fc.assert(
      fc.property(fc.stringMatching(/^\d{1,18}(\.\d{0,18})?$/), (text) => {
        expect(parseNumber(text)).toBe(Number(text));
      }),
      { numRuns: 2000 },
    );
  });

  it("keeps every number, across blocks of any size", () => {
    const odd = [-0, 0.5, NaN, 32_768, -32_769, 2 ** 32, Infinity];
    const cells = counting(40_000).map((row) => (row % 5000 === 0 && odd[row / 5000]) || row % 99);
    cells.push(...odd, ...counting(5000));
    expect(columnOf(cells)).toEqual({ kind: "numeric", values: Float64Array.from(cells) });
  });

  it("keeps the spelling of numbers among words", () => {
    expect(columnOf(["02", "1b", null, "1a", true])).toEqual({
      kind: "categorical",
      categories: ["02", "1b", "1a", "true"],
      codes: Int32Array.of(0, 1, -1, 2, 3),
    });
  });

  it("never lets one stray word make categories of numbers", () => {
    expect(() => columnOf([1, "oops"])).toThrow(/"x" holds numbers, but row 2 has "oops"/);
    expect(() => columnOf([...counting(2000), "oops"])).toThrow(/row 2001/);
    expect(() => columnOf([...Array(2000).fill("none"), ...counting(50)])).toThrow(/row 1 has/);
    const listed = tableFromColumns({ x: [1, "oops"] }, { categorical: ["x"] });
    expect(getColumn(listed, "x")).toMatchObject({ categories: ["1", "oops"] });
  });

  it("refuses what is no cell, and records that lack a key", () => {
    expect(() => columnOf([1, {} as never])).toThrow(/"x", row 2/);
    expect(() => tableFromRecords([{ a: 1, b: 2 }, { a: 1 }])).toThrow(/Record 2 lacks "b"/);
    expect(() => tableFromColumns([[1]] as never)).toThrow(/object of columns/);
  });
});

describe("a column whose kind differs from training", () => {
  const feature = categoricalFeature("x", ["http", "80", "02", "-", "2"]);
  const encode = (text: string, options = {}) => [
    ...encodeTable([feature], parseTable(text, options))[0],
  ];

  it("matches categories that read the same as numbers", () => {
    expect(encode("x\n80\n81")).toEqual([1, -1]);
    expect(encode("x\n-\n-")).toEqual([3, 3]);
  });

  it.each(["02", "-"])("refuses numbers that have lost the spelling %s", (category) => {
    expect(() => encode(`x\n80\n${category}`)).toThrow(/"x" has categories .*"categorical"/);
    expect(encode(`x\n80\n${category}`, { categorical: ["x"] })).not.toContain(-1);
  });

  it("reads categories as numbers for a numeric feature, and refuses words", () => {
    const numbers = (text: string) =>
      encodeTable([numericFeature("x", 7)], parseTable(text, { categorical: ["x"] }))[0];
    expect([...numbers("x\n02\n-")]).toEqual([2, 7]);
    expect(() => numbers("x\n2\nhttp")).toThrow(/numeric, but row 2 has "http"/);
  });
});
