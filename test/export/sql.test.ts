import {
  anyOf,
  categoricalFeature,
  cgpFunctions,
  cgpPaper,
  constantNode,
  createDataset,
  type Detector,
  type Expression,
  featureNode,
  foldNodes,
  type InexactOperator,
  InputError,
  limits,
  operationNode as node,
  numericFeature,
  parseRules,
  toSql,
  trainCgp,
  withExceptions,
} from "evo-ids";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import {
  type Engine,
  loadColumns,
  openEngine,
  plainVerdict,
  type SqlColumn,
  sqlColumns,
  sqlDialects,
  sqlVerdicts,
} from "../support/engines.js";
import { exportableDetectors } from "../support/exportable.js";
import { extremeNumbers, gappyTraffic } from "../support/gappy.js";
import {
  awkwardColumns,
  categoryDetector,
  graphDetector,
  graphDetectors,
  hostileCase,
  leaves,
  nearestCentreDetector,
  recordsOfColumns,
} from "./graphs.js";
import { categoryLists, manyRules, ruleDetectors, spelledColumns } from "./rules.js";

const [x, y] = leaves;
const train = createDataset(gappyTraffic(800, 0.02));
const trained = exportableDetectors(train);

/** Each level uses the one before three times, so written out in full it has 3^levels terms. */
function doubling(levels: number): Expression {
  let value = x;
  for (let level = 0; level < levels; level++) {
    value = node(
      "choose",
      node("greater", value, level),
      node("subtract", value, 1),
      node("abs", value),
    );
  }
  return value;
}

describe.each(sqlDialects)("toSql on %s", (dialect) => {
  let engine: Engine;
  let records: object[];
  async function load(columns: readonly SqlColumn[]) {
    await loadColumns(engine, columns);
    records = recordsOfColumns(columns);
  }
  async function expectAgreement(detector: Detector) {
    const expected = records.map((record) => plainVerdict(detector.detect(record)));
    expect(await sqlVerdicts(engine, detector)).toEqual(expected);
  }
  beforeAll(async () => {
    engine = await openEngine[dialect]();
  }, 60_000);
  afterAll(() => engine.close());

  it("encodes every sort of column as the library does", async () => {
    await load(awkwardColumns);
    for (const leaf of leaves) await expectAgreement(graphDetector(leaf));
  });

  it("reads every spelling of a value as the library does", async () => {
    await load(spelledColumns);
    for (const name of ["spelled", "real", "whole", "flag"]) {
      await expectAgreement(graphDetector(featureNode(numericFeature(name, 7))));
    }
    const fields = fc.constantFrom("word", "word", "real", "whole");
    const agrees = (name: string, categories: (string | null)[]) =>
      expectAgreement(categoryDetector(name, categories));
    await fc.assert(fc.asyncProperty(fields, categoryLists, agrees), { numRuns: 25 });
  });

  it("reads a table of constants", async () => {
    const query = toSql(graphDetector(x), { dialect });
    const flows = "WITH flows AS (SELECT CAST(5e9 AS DOUBLE PRECISION) AS x)";
    expect(await engine.query(`${flows} SELECT score FROM (${query}) AS verdicts`)).toEqual([
      [5e9],
    ]);
  });

  /** The query of a rule set must also list the rules that `explain` does. */
  async function expectSameRules(detector: Detector) {
    const query = toSql(detector, { dialect, keep: ["row_id"] });
    const rows = await engine.query(`SELECT * FROM (${query}) AS verdicts ORDER BY row_id`);
    const expected = records.map((record) => {
      const { score, attack, category = null, reasons } = detector.explain(record);
      return [
        score + 0,
        attack,
        category,
        reasons.flatMap(({ rule }) => rule ?? []).join() || null,
      ];
    });
    const found = rows.map(([, score, attack, category, rules]) => [
      score,
      !!attack,
      category,
      rules,
    ]);
    expect(found).toEqual(expected);
  }

  it("agrees on random rule sets, and lists the rules that fired", async () => {
    await load(spelledColumns);
    await fc.assert(fc.asyncProperty(ruleDetectors, expectSameRules), { numRuns: 25 });
  });

  it("compares a column of timestamps with a time", async () => {
    const query = toSql(parseRules("alert late when ts > 2024-03-01T10:00:00Z"), { dialect });
    const type = dialect === "sqlite" ? "TEXT" : "TIMESTAMPTZ";
    const rows = ["12:00:00", "12:00:00.5"].map(
      (time) => `SELECT CAST('2024-03-01 ${time}+02' AS ${type}) AS ts`,
    );
    const flows = `WITH flows AS (${rows.join(" UNION ALL ")})`;
    expect(await engine.query(`${flows} SELECT rules FROM (${query}) AS verdicts`)).toEqual([
      [null],
      ["late"],
    ]);
  });

  it("gives rules and fields any name", async () => {
    await load([
      ["key", "TEXT", ["10.0.0.1", "11.0.0.1", null]],
      ["score", "BIGINT", [1, null, 3]],
    ]);
    await expectSameRules(
      parseRules(`alert true when key in 10.0.0.0/8
        alert key when not score > 2
        alert KEY when score > 0
        alert row_id when key is missing`),
    );
  });

  it("runs rules beside other detectors", async () => {
    await load(spelledColumns);
    const rules = parseRules("alert word as odd when word = http or real > 20");
    const both = anyOf(rules, graphDetector(featureNode(numericFeature("real", -1))));
    await expectAgreement(withExceptions(both, "allow local when id.orig_h in 10.0.0.0/8"));
  });

  it("runs 1,000 rules", { timeout: 60_000 }, async () => {
    await load(spelledColumns.map(([name, type, values]) => [name, type, values.slice(0, 8)]));
    await expectSameRules(manyRules(1000, true));
    await expectSameRules(manyRules(120, false));
  });

  it("agrees to the last bit on random graphs", async () => {
    await load(awkwardColumns);
    await fc.assert(fc.asyncProperty(graphDetectors, expectAgreement), { numRuns: 60 });
  });

  it.each(Object.entries(trained))(
    "agrees with a trained %s on missing and extreme values",
    async (_, detector) => {
      await load(sqlColumns(gappyTraffic(200, 0.2, extremeNumbers)));
      await expectAgreement(detector);
    },
  );

  it("gives 0 where a product or a quotient is too small for a double", async () => {
    await load(awkwardColumns);
    const large = node("add", node("abs", y), 1);
    for (const score of [
      node("multiply", x, x),
      node("multiply", x, y),
      node("multiply", 0.3, x),
      node("multiply", node("multiply", node("add", x, 1e-150), 1e-100), 1e-100),
      node("divide", x, 3),
      node("divide", x, large),
      node("divide", 1e-300, large),
    ]) {
      await expectAgreement(graphDetector(score));
    }
  });

  it("divides integers as doubles, and rounds huge numbers", async () => {
    await load(awkwardColumns);
    const [count, isHttp] = [leaves[2], leaves[8]];
    await expectAgreement(graphDetector(node("divide", count, 2)));
    await expectAgreement(graphDetector(node("multiply", count, count)));
    await expectAgreement(graphDetector(node("divide", isHttp, node("add", isHttp, 2))));
    await expectAgreement(
      graphDetector(node("divide", node("floor", x), node("ceil", node("max", y, 2)))),
    );
  });

  it("writes constants that read back as the same double", async () => {
    await load([["x", "DOUBLE PRECISION", [0]]]);
    const doubles = fc.sample(fc.double({ noNaN: true, noDefaultInfinity: true }), 20);
    for (const value of [...doubles, 0.1, 0.246628, 100, 2 ** 63, 1e21, 0.30000000000000004]) {
      await expectAgreement(graphDetector(constantNode(value)));
      await expectAgreement(graphDetector(node("add", x, value)));
    }
  });

  it("comes close with inexact functions, if they are allowed", async () => {
    await load(awkwardColumns);
    const small = node("max", node("min", x, 3), -2000);
    const positive = node("add", node("abs", x), 5e-324);
    const cases: Record<InexactOperator, Expression[]> = {
      sin: [small],
      cos: [small],
      tan: [small],
      tanh: [x],
      exp: [small],
      log: [positive],
      log1p: [positive],
      pow: [positive, node("min", node("abs", y), 9)],
    };
    for (const [operator, operands] of Object.entries(cases)) {
      const detector = graphDetector(node(operator as InexactOperator, ...operands));
      expect(() => toSql(detector, { dialect })).toThrow(`uses ${operator}, which engines round`);
      const verdicts = await sqlVerdicts(engine, detector, { allowInexact: true });
      records.forEach((record, row) => {
        const { score } = detector.detect(record);
        expect(Math.abs(verdicts[row].score - score)).toBeLessThanOrEqual(
          1e-13 * Math.abs(score) + 1e-322,
        );
      });
    }
  });

  it("computes a shared node once, under a filter too", async () => {
    await load(awkwardColumns);
    const detector = graphDetector(doubling(60));
    const query = toSql(detector, { dialect });
    expect(query.length).toBeLessThan(20_000);
    const [[alarms]] = await engine.query(
      `SELECT COUNT(*) FROM (${query}) AS verdicts WHERE attack`,
    );
    expect(Number(alarms)).toBe(records.filter((record) => detector.detect(record).attack).length);
  });

  it("runs long sums, deep nests and more shared values than a query has columns", async () => {
    await load(awkwardColumns.map(([name, type, values]) => [name, type, values.slice(0, 5)]));
    const terms = Array.from({ length: 2100 }, (_, index) => node("add", y, index));
    await expectAgreement(
      graphDetector(
        foldNodes(
          "add",
          terms.map((term) => node("multiply", term, term)),
        ),
      ),
    );
    await expectAgreement(
      graphDetector(terms.slice(0, 300).reduce((inner, term) => node("subtract", term, inner))),
    );
    await expectAgreement(nearestCentreDetector(120, leaves.slice(5, 15)));
  });

  it("keeps hostile names and categories as text", async () => {
    const { detector, columns } = hostileCase();
    await load(columns);
    await expectAgreement(detector);
  });

  it("gives kept columns whatever they and the table are called", async () => {
    await engine.query(`CREATE TABLE "Step_1" ("RAW_X_1" TEXT, x_2 TEXT, flow TEXT, x INTEGER)`);
    await engine.query(`INSERT INTO "Step_1" VALUES ('a', 'b', 'c', 4)`);
    const table = dialect === "postgresql" ? ["public", "Step_1"] : ["main", "Step_1"];
    for (const path of [table, table[1]]) {
      const query = toSql(graphDetector(x), {
        dialect,
        table: path,
        keep: ["RAW_X_1", "x_2", "flow", "x"],
      });
      const [row] = await engine.query(query);
      expect(row.slice(0, 5)).toEqual(["a", "b", "c", 4, 4]);
    }
  });

  it("fails on a column that is absent, and on a word where a number belongs", async () => {
    await load([["x", "TEXT", ["1", "many"]]]);
    await expect(sqlVerdicts(engine, graphDetector(x))).rejects.toThrow("many");
    await expect(sqlVerdicts(engine, graphDetector(leaves[8]))).rejects.toThrow("service");
    for (const threshold of ["5", "2024-03-01T10:00:00Z"]) {
      await expect(
        sqlVerdicts(engine, parseRules(`alert a when x > ${threshold}`)),
      ).rejects.toThrow("many");
    }
  });
});

describe("toSql", () => {
  const sumOf = (...names: string[]) =>
    graphDetector(
      foldNodes(
        "add",
        names.map((name) => featureNode(numericFeature(name))),
      ),
    );

  it("merges nodes that are equal but built apart", () => {
    const build = () => node("sqrt", node("abs", featureNode(numericFeature("x"))));
    expect(toSql(graphDetector(node("add", build(), build()))).match(/SQRT|AS raw_x/g)).toEqual([
      "AS raw_x",
      "SQRT",
    ]);
  });

  it("writes a rule on one line, and names one that it cannot write", () => {
    const rules = parseRules(
      'alert irc as "C&C" when proto = tcp and port in (6667, 6697) and not bytes > 0',
    );
    expect(toSql(rules).split("\n")).toContain(
      `    "proto" = 'tcp' AND "port" IN (6667, 6697) AND ("bytes" > 0) IS NOT TRUE AS "irc" -- alert as "C&C"`,
    );
    expect(() => toSql(parseRules('alert odd when x = "\\u0000"'))).toThrow('in the rule "odd"');
  });

  it.each(sqlDialects)("starts with the rules on %s, and has words only if needed", (dialect) => {
    const linesOf = (text: string) =>
      toSql(parseRules(text), { dialect, comment: false }).split("\n");
    const plain = linesOf("alert a when port in (22, 23)\nalert b when proto = udp");
    expect([plain[1].slice(-7), plain[2].slice(-6)]).toEqual(['AS "a",', 'AS "b"']);
    expect(plain.join()).not.toContain("word_values");
    const mixed = linesOf("alert a when port > 22\nalert b when ip in 10.0.0.0/8");
    expect(mixed[mixed.findIndex((line) => line.endsWith('AS "a",')) + 1]).toMatch(/AS "b"$/);
  });

  it("drops a guard that can never bind", () => {
    const held = node("max", node("add", leaves[8], leaves[9]), -1e100);
    expect(toSql(graphDetector(held))).not.toContain("GREATEST");
  });

  it("refuses a rule of the paper's functions, unless that is allowed", () => {
    const functions = [cgpFunctions.sin];
    const detector = trainCgp(train, { ...cgpPaper, functions, generations: 20 });
    expect(() => toSql(detector)).toThrow("allowInexact");
    expect(toSql(detector, { allowInexact: true })).toContain("SIN(");
  });

  it("refuses names that the engine would confuse or cannot hold", () => {
    expect(() => toSql(sumOf("bytes", "Bytes"))).toThrow('cannot tell "bytes" from "Bytes"');
    expect(toSql(sumOf("bytes", "Bytes"), { dialect: "postgresql" })).toContain('"Bytes"');
    const long = "é".repeat(32);
    expect(() => toSql(sumOf(`${long}a`, `${long}b`), { dialect: "postgresql" })).toThrow(
      "cannot tell",
    );
    expect(() => toSql(sumOf("x"), { keep: ["Score"] })).toThrow("in the result");
    expect(() => toSql(sumOf(""))).toThrow("empty");
    expect(() => toSql(graphDetector(featureNode(categoricalFeature("x", ["\0"]))))).toThrow("NUL");
  });

  it("refuses a model past its limits, and unknown options", () => {
    expect(() => toSql(graphDetector(doubling(limits.sqlStages)))).toThrow(
      "too large for one query",
    );
    const names = Array.from({ length: limits.sqlColumns + 1 }, (_, index) => `f${index}`);
    expect(() => toSql(sumOf(...names))).toThrow("too large for one query");
    expect(() => toSql(sumOf("x"), { dialect: "oracle" as never })).toThrow(InputError);
  });
});
