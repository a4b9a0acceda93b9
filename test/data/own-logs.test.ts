import {
  concatTables,
  createDataset,
  generateTraffic,
  labelRows,
  loadDetector,
  parseRules,
  parseTable,
  printRules,
  recordAt,
  renameColumns,
  renameFields,
  selectRows,
  tableFromColumns,
  tableFromRecords,
  toJavaScript,
  trainLogistic,
} from "evo-ids";
import { describe, expect, test } from "vitest";

const cellsOf = (table, name) =>
  Array.from({ length: table.rowCount }, (_, row) => recordAt(table, row)[name]);

describe("labelRows", () => {
  const log = parseTable(`ts,host,port
1709280000,10.0.0.1,23
1709290000,10.0.0.1,23
1709280000,10.0.0.2,80
1709290000,10.0.0.2,80
1709280000,10.0.0.1,873
1709290000,10.0.0.1,873`);
  const labelsOf = (text) => cellsOf(labelRows(log, text), "label").join();

  test.each([
    ["alert a when host = 10.0.0.2", "normal,normal,attack,attack,normal,normal"],
    [
      'alert a as "C&C" when port = 23 and ts < 2024-03-01T09:00:00Z',
      "C&C,,normal,normal,normal,normal",
    ],
    ["alert a when port = 23 and not (ts < 1709285000)", ",attack,normal,normal,normal,normal"],
    ["alert a when ts > 1709285000", "normal,attack,normal,attack,normal,attack"],
    [
      "alert a when host in 10.0.0.0/31 and ts < 1709285000 allow b when port = 873",
      "attack,,normal,normal,normal,normal",
    ],
    [
      "alert a as x when port = 23 and ts < 1709285000 alert b as y when port < 50",
      "x,y,normal,normal,normal,normal",
    ],
  ])("%s", (text, labels) => {
    expect(labelsOf(text)).toBe(labels);
  });

  test("replaces old labels, and refuses a class that would not read as an attack", () => {
    const old = parseTable("port,Label,attack_cat\n23,0,-\n80,1,dos");
    expect(createDataset(labelRows(old, "alert a as worm when port = 23")).classNames).toEqual([
      "normal",
      "worm",
    ]);
    expect(() => labelRows(log, "alert a as unknown when port = 23")).toThrow(/"unknown" of "a"/);
    expect(() => labelRows(log, "alert a when prot = 23")).toThrow(/"prot"/);
  });
});

describe("concatTables", () => {
  test("keeps any class that a ticket names an attack", () => {
    const log = tableFromColumns({ port: [23, 22, 80] });
    const tickets = "alert a when port = 23\nalert b as other when port = 22";
    const data = createDataset(concatTables(labelRows(log, tickets), log));
    expect(data.classNames).toEqual(["normal", "attack", "other"]);
  });

  test("keeps the columns that all have, whatever their kinds", () => {
    const joined = concatTables(
      tableFromColumns({ a: [1, 2], b: ["x", null], c: [80, null], only: [1, 1] }),
      tableFromColumns({ c: ["http"], b: ["y"], a: ["-"] }),
    );
    expect(joined.columnNames).toEqual(["a", "b", "c"]);
    expect(["a", "b", "c"].map((name) => cellsOf(joined, name))).toEqual([
      [1, 2, null],
      ["x", null, "y"],
      ["80", null, "http"],
    ]);
  });

  test("counts a table without labels as normal, in the others' words", () => {
    const own = tableFromColumns({ bytes: [7] });
    const labels = (label) =>
      cellsOf(concatTables(own, tableFromColumns({ bytes: [1, 2], label })), "label");
    expect(labels(["Benign", "Mirai"])).toEqual(["Benign", "Benign", "Mirai"]);
    expect(labels([1, 1])).toEqual([0, 1, 1]);
    expect(() => labels([1, -1])).toThrow(/Give every table that column/);
    const [first, second] = ["label", "class"].map((name) =>
      tableFromColumns({ x: [1], [name]: [0] }),
    );
    expect(() => concatTables(first, second)).toThrow(/renameColumns/);
  });

  test("makes no feature of a column that only tells the tables apart", () => {
    const make = (record) => tableFromRecords(Array.from({ length: 60 }, (_, row) => record(row)));
    const capture = make((row) => ({
      inside: null,
      vlan: 7,
      zone: "lab",
      method: "get",
      proto: "tcp",
      dst_port: 23,
      bytes: row % 7,
    }));
    const own = make((row) => ({
      inside: row % 2 === 0,
      vlan: 10 + (row % 2),
      zone: "office",
      method: "GET",
      proto: "udp",
      dst_port: 53,
      bytes: row % 9,
    }));
    const joined = concatTables(labelRows(capture, "alert a when bytes < 3"), own);
    const { features } = createDataset(selectRows(joined, [0, 5, 60, 61]));
    expect(features).toEqual(["proto", "dst_port", "bytes"]);
  });
});

describe("renaming", () => {
  const table = generateTraffic({ rows: 600 });
  const names = { duration: "flow.age", packets: "duration" };
  const renamed = renameColumns(table, names);

  test("a rule set is rewritten", () => {
    const rules = renameFields(parseRules("alert slow when duration > 1 and packets < 9"), names);
    expect(printRules(rules)).toContain("flow.age > 1 and duration < 9");
  });

  test("any other model scores, saves and exports under the new names", async () => {
    const detector = trainLogistic(createDataset(table), { falsePositiveRate: 0.1 });
    const loaded = loadDetector(JSON.parse(JSON.stringify(renameFields(detector, names))));
    expect(loaded.score(renamed)).toEqual(detector.score(table));
    const verdict = detector.detect(recordAt(table, 0));
    expect(loaded.detect(recordAt(renamed, 0))).toEqual(verdict);
    const module = await import(`data:text/javascript,${encodeURIComponent(toJavaScript(loaded))}`);
    expect(module.detect(recordAt(renamed, 0)).score).toBeCloseTo(verdict.score, 9);
  });

  test("an unknown name and a clash are errors", () => {
    expect(() => renameColumns(table, { duratoin: "x" })).toThrow(/no "duratoin"/);
    expect(() => renameColumns(table, { packets: "duration" })).toThrow(/Two columns/);
    expect(() => renameFields(parseRules("alert a when x > 1 and y > 1"), { x: "y" })).toThrow(
      /two fields/,
    );
  });
});
