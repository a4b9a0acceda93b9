import { Worker } from "node:worker_threads";
import {
  createDataset,
  createRandom,
  findTimeColumn,
  foldDataset,
  generateTraffic,
  getColumn,
  groupClasses,
  holdOutRows,
  recordAt,
  shareDataset,
  splitDataset,
  subsetDataset,
  tableFromColumns,
  trainingRows,
} from "evo-ids";
import fc from "fast-check";
import { expect, test } from "vitest";

const traffic = createDataset(generateTraffic({ rows: 3000 }));
const keysOf = ({ table, rowCount, features }) =>
  Array.from({ length: rowCount }, (_, row) => {
    const record = recordAt(table, row);
    return JSON.stringify(features.map((name) => record[name]));
  });
const countOf = (data, index) => data.classes.filter((value) => value === index).length;
const datasetOf = (x, label) => createDataset(tableFromColumns({ x, label }), { features: ["x"] });
const repeated = subsetDataset(
  traffic,
  Array.from({ length: 3000 }, (_, row) => (row * row) % 701),
);

test("a stratified split holds out a fifth of every class", () => {
  const { test } = splitDataset(traffic, { seed: 4 });
  traffic.classNames.forEach((_, index) => {
    expect(Math.abs(countOf(test, index) - countOf(traffic, index) / 5)).toBeLessThanOrEqual(1);
  });
  expect(splitDataset(traffic, { seed: 4 }).test).toEqual(test);
  expect(keysOf(splitDataset(traffic, { seed: 5 }).test)).not.toEqual(keysOf(test));
});

test("splits and folds lose no row, and keep groups together", () => {
  const groupBy = repeated.features;
  const folds = [...foldDataset(repeated, { folds: 3, groupBy })];
  const splits = [
    splitDataset(repeated, { groupBy }),
    splitDataset(repeated, { groupBy, order: "in-order", testShare: 0.95 }),
  ];
  const all = keysOf(repeated).sort();
  for (const { train, test } of [...folds, ...splits]) {
    const trained = new Set(keysOf(train));
    expect(keysOf(test).filter((key) => trained.has(key))).toEqual([]);
    expect([...keysOf(train), ...keysOf(test)].sort()).toEqual(all);
  }
  expect(folds.flatMap(({ test }) => keysOf(test)).sort()).toEqual(all);
});

test("an in-order split is a plain cut, even where rows repeat", () => {
  const { test } = splitDataset(repeated, { order: "in-order", testShare: 0.1 });
  expect(keysOf(test)).toEqual(keysOf(repeated).slice(2700));
});

test("a split by time tests on the latest rows, wherever they stand", () => {
  const when = [5, 1, 4, 2, 3].map((day) => `2024-03-0${day}T10:00:00Z`);
  const data = createDataset(
    tableFromColumns({ x: [5, 1, 4, 2, 3], when, label: [0, 1, 0, 1, 0] }),
  );
  expect(findTimeColumn(data.table)).toBe("when");
  expect(findTimeColumn(traffic.table)).toBeUndefined();
  expect(keysOf(splitDataset(data, { orderBy: "when", testShare: 0.4 }).test)).toEqual([
    "[5]",
    "[4]",
  ]);
  expect(() => splitDataset(traffic, { orderBy: "label" })).toThrow(/row 1 of "label"/);
  expect(() => splitDataset(data, { orderBy: "when", order: "stratified" })).toThrow(/"orderBy"/);
});

test("hosts that attack are on both sides, though each begins with normal rows", () => {
  const x = Array.from({ length: 400 }, (_, row) => row);
  const data = datasetOf(
    x,
    x.map((row) => +(row >= 200 && row % 40 < 5)),
  );
  const groupBy = (record) => record.x % 40;
  const hostsOf = (side) => new Set(keysOf(side).map((key) => JSON.parse(key)[0] % 40));
  for (const seed of [1, 2, 3, 4, 5]) {
    const { train, test } = splitDataset(data, { groupBy, seed });
    expect([hostsOf(train).size, hostsOf(test).size, countOf(test, 1)]).toEqual([32, 8, 5]);
  }
});

test("captures of one class each still make folds", () => {
  const data = datasetOf([1, 1, 2, 2, 3, 3], ["normal", "normal", "dos", "dos", "scan", "scan"]);
  const folds = [...foldDataset(data, { folds: 3, groupBy: "x" })];
  expect(folds.map(({ test }) => keysOf(test).join())).toEqual(["[1],[1]", "[2],[2]", "[3],[3]"]);
  expect(() => foldDataset(data, { folds: 4, groupBy: "x" })).toThrow(/Too few groups/);
});

test("a class with one row trains, and a much repeated row starves no class", () => {
  const x = [...Array(900).fill(0), ...Array.from({ length: 101 }, (_, row) => row + 1)];
  const data = datasetOf(
    x,
    x.map((value) => (value === 7 ? "rare" : "normal")),
  );
  const { train, test } = splitDataset(data);
  expect([countOf(train, 1), test.rowCount]).toEqual([1, 200]);
  expect(new Set(keysOf(train)).size).toBeGreaterThan(70);
  const groups = { groupOf: Int32Array.from(x), classes: data.classes };
  expect(holdOutRows(groups, 0.2, createRandom(1)).validation).toHaveLength(31);
});

test("too few rows and unknown options are named", () => {
  expect(() => splitDataset(datasetOf([1, 2], ["normal", "dos"]))).toThrow(/Too few rows/);
  expect(() => splitDataset(traffic, { testShare: 20 })).toThrow(/testShare.*20/);
  // @ts-expect-error
  expect(() => splitDataset(traffic, { share: 0.2 })).toThrow(/"share"/);
});

test("training rows are the distinct rows with their counts", () => {
  const row = fc.tuple(fc.constantFrom(0, 1, -1, 0.5), fc.constantFrom("normal", "a", "b"));
  fc.assert(
    fc.property(fc.array(row, { maxLength: 60 }), (drawn) => {
      const pairs = [[0, "normal"], ...drawn];
      const rows = trainingRows(
        datasetOf(
          pairs.map(([x]) => x),
          pairs.map(([, label]) => label),
        ),
      );
      const expanded = [...rows.weights].flatMap((count, index) =>
        Array(count).fill(`${rows.columns[0][index]},${rows.classNames[rows.classes[index]]}`),
      );
      expect(expanded.sort()).toEqual(pairs.map(String).sort());
      expect(rows.rowCount).toBe(new Set(expanded).size);
    }),
  );
});

test("classes merge into groups, and one without a group is named", () => {
  const data = datasetOf([1, 2, 3, 4], ["normal", "Smurf.", "nmap", "dos"]);
  const { classes, classNames } = groupClasses(data, { dos: ["smurf"], probe: ["nmap"] });
  expect([...classes].map((index) => classNames[index])).toEqual(["normal", "dos", "probe", "dos"]);
  expect(() => groupClasses(data, { dos: ["smurf"] })).toThrow(/"nmap"/);
});

test("a shared dataset reaches a worker without a copy", async () => {
  const shared = shareDataset(traffic);
  expect(keysOf(shared)).toEqual(keysOf(traffic));
  const script = 'require("node:worker_threads").workerData.table.columns[0].values[0] = -5';
  await new Promise((done) =>
    new Worker(script, { eval: true, workerData: shared }).on("exit", done),
  );
  expect(getColumn(shared.table, "duration")).toHaveProperty("values.0", -5);
});
