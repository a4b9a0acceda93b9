import { parseTable } from "evo-ids";
import { describe, expect, it } from "vitest";
import { arffText, rowsOf } from "./support.js";

const head = "@relation r\n@attribute a numeric\n@attribute b {x,y}\n@data\n";

describe("ARFF", () => {
  it("reads dense and sparse rows, quotes, escapes and comments", () => {
    expect(rowsOf(arffText)).toEqual([
      { service: "http", "bytes sent": 540, secure: 1, note: "007" },
      { service: "web mail", "bytes sent": null, secure: -1, note: "a,'b'\n" },
      { service: "it's", "bytes sent": 0, secure: -1, note: "x" },
      { service: "http", "bytes sent": 0, secure: -1, note: null },
    ]);
  });

  it("reads values that tabs separate, and files that were joined", () => {
    expect(rowsOf(`${head}1\tx\n${head}2,y`)).toEqual([
      { a: 1, b: "x" },
      { a: 2, b: "y" },
    ]);
  });

  // The expected rows are those of Weka's SparseToNonSparse filter.
  it("gives an omitted value the first of its list, however the list and the row are written", () => {
    const lists = "@attribute c {TRUE,FALSE}\n@attribute d {b a}\n@attribute n {1,0}";
    expect(rowsOf(`@relation r\n${lists}\n@data\n{0 TRUE}\n{1 a 2 0}\n{0 ?,2 0}`)).toEqual([
      { c: "true", d: "b", n: 1 },
      { c: "true", d: "a", n: 0 },
      { c: null, d: "b", n: 0 },
    ]);
  });

  it.each([
    [`${head}{1 x, 0 2}`, /rising index/],
    [`${head}many,x`, /Line 5 \(row 1\): column "a" needs a number, but has "many"/],
    [`${head}1,x,{5}`, /weights/],
    [`${head}{2 x}`, /index below 2/],
    [`${head}1,'x`, /quote/],
    ["@relation r\n@attribute bag relational", /Line 2: attribute "bag"/],
    ["@relation r\n@attribute a real", /without @data/],
  ])("says what is wrong with damaged text %#", (text, message) => {
    expect(() => parseTable(text)).toThrow(message);
  });
});
