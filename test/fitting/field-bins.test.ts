import { createDataset, tableFromColumns } from "evo-ids";
import fc from "fast-check";
import { expect, it } from "vitest";
import { rowsInBins } from "../../src/fitting/bins.js";
import { binFields, fitFieldBins, formulaOfBins } from "../../src/fitting/field-bins.js";
import { listRows } from "../../src/fitting/row-sets.js";
import { distinctRows } from "../../src/fitting/training-rows.js";
import { tableMatcher } from "../../src/rules/match-table.js";

const word = ["22", "22.0", "T", "true", "003", "-", null, "tcp", "udp", "inf", "0"];
const size = [1, 2.5, NaN, Infinity, -Infinity, 1e300, 0, 0, -4, 2.5, 9];
const table = tableFromColumns(
  { word, size, label: size.map((_, row) => row % 2) },
  { categorical: ["word"] },
);
const rows = distinctRows(createDataset(table, { features: ["word", "size"] }));
const every = Int32Array.from(size.keys());
const binned = binFields(table, fitFieldBins(rows, every), every);

it("gives one bin to the spellings that a condition cannot tell apart", () => {
  expect(binned.fields[0].values).toEqual([22, "true", "003", "tcp", "udp", "inf", 0]);
});

it.each([0, 1])("turns any set of field %i's bins into a formula with the same rows", (feature) => {
  const length = binned.binCounts[feature];
  const list = (set: Int32Array) => [...listRows(set, every.length, every.slice())];
  fc.assert(
    fc.property(fc.uint8Array({ max: 1, minLength: length, maxLength: length }), (passes) => {
      fc.pre(passes.includes(0) && passes.includes(1));
      const formula = formulaOfBins(binned.fields[feature], passes);
      expect(list(tableMatcher(table)(formula))).toEqual(list(rowsInBins(binned, feature, passes)));
    }),
  );
});
