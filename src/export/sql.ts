import * as z from "zod/mini";
import type { Detector } from "../detector/detector.js";
import type { Expression, InexactOperator } from "../detector/expression/expression.js";
import { nodesInOrder, rewriteNodes } from "../detector/expression/walk.js";
import { InputError, showValue } from "../internal/errors.js";
import { parseWith } from "../internal/schemas.js";
import { exportedGraph, rootsOf } from "./graph.js";
import { breakLines, joinParts, printer, type Syntax } from "./print.js";
import { simplify } from "./simplify.js";
import { type Dialect, dialects, type SqlDialect } from "./sql-dialects.js";
import { expandLog1p } from "./sql-guards.js";
import { type Stage, toStages } from "./sql-stages.js";
import { foldCase, quoteName } from "./sql-text.js";
import { isRead, type Step, toSteps } from "./steps.js";
import { toText } from "./text.js";
import { toVariables, type Variable } from "./variables.js";

/** Options of {@link toSql}. */
export interface SqlOptions {
  /** Default `"duckdb"`. */
  readonly dialect?: SqlDialect;
  /** The table or view to read, or its path, such as `["logs", "conn"]`. Default `"flows"`. */
  readonly table?: string | readonly string[];
  /** The table's columns to give beside each verdict, such as an id. Default none. */
  readonly keep?: readonly string[];
  /** Allows sin, log and the like, whose last bit may differ from the library's. Default false. */
  readonly allowInexact?: boolean;
  /** Whether the query starts with the model in words, as a comment. Default true. */
  readonly comment?: boolean;
}

const INEXACT: Record<InexactOperator, true> = {
  sin: true,
  cos: true,
  tan: true,
  tanh: true,
  exp: true,
  log: true,
  log1p: true,
  pow: true,
};

function parseOptions(options: SqlOptions) {
  const schema = z.strictObject({
    dialect: z._default(z.enum(["duckdb", "sqlite", "postgresql"]), "duckdb"),
    table: z._default(z.union([z.string(), z.array(z.string()).check(z.minLength(1))]), "flows"),
    keep: z._default(z.array(z.string()), []),
    allowInexact: z._default(z.boolean(), false),
    comment: z._default(z.boolean(), true),
  });
  return parseWith(schema, options, "toSql");
}

function checkExact(nodes: readonly Expression[]): void {
  const operators = nodes.flatMap((node) => (node.kind === "operation" ? node.operator : []));
  const inexact = new Set(operators.filter((operator) => operator in INEXACT));
  if (inexact.size === 0) return;
  throw new InputError(
    `toSql: the model uses ${[...inexact].join(", ")}, which engines round differently, so some verdicts could change. Pass allowInexact: true to accept that`,
  );
}

function checkDistinct(names: readonly string[], dialect: Dialect, place: string): void {
  const seen = new Map<string, string>();
  for (const name of names) {
    const other = seen.get(dialect.nameKey(name));
    if (other !== undefined) {
      throw new InputError(
        `toSql: the engine cannot tell ${showValue(other)} from ${showValue(name)} in ${place}. Rename one`,
      );
    }
    seen.set(dialect.nameKey(name), name);
  }
}

/** The categories of each field that the graph tests, with "" for a missing value. */
function categoriesByField(nodes: readonly Expression[]): Map<string, string[]> {
  const features = new Set(nodes.flatMap((node) => (node.kind === "category" ? node.feature : [])));
  const byField = new Map<string, string[]>();
  for (const { kind, name, categories } of features) {
    if (kind === "presence") continue;
    byField.set(name, [...(byField.get(name) ?? []), ...categories.map((text) => text ?? "")]);
  }
  return byField;
}

// Columns are qualified, because SQLite reads an unknown name in double quotes as a text.
const sourceColumn = (name: string) => `flow.${quoteName(name)}`;

function syntaxOf(dialect: Dialect, categories: ReadonlyMap<string, string[]>): Syntax {
  return {
    symbols: { is: "=", equal: "=", and: "AND", or: "OR", not: "NOT " },
    number: dialect.number,
    text: dialect.text,
    read: ({ op, field }) =>
      op === "number"
        ? dialect.readNumber(sourceColumn(field))
        : `COALESCE(${dialect.readText(sourceColumn(field), categories.get(field) ?? [])}, '')`,
    call: (op, operands) =>
      op === "missing"
        ? `(${operands[0]} IS NULL)`
        : `${dialect.functions[op] ?? op.toUpperCase()}(${joinParts(operands, ",")})`,
    cases: (cases, otherwise) =>
      `CASE ${joinParts(cases.map(([test, result]) => `WHEN ${test} THEN ${result}`))} ELSE ${otherwise} END`,
  };
}

function verdictColumns([score, index]: Variable[], classes: readonly string[]): string[] {
  const cases = classes.map((name, at) => `WHEN ${at} THEN ${name}`);
  const category =
    cases.length > 0
      ? `CASE WHEN ${score.name} > 0 THEN CASE ${index.name} ${joinParts(cases)} END END`
      : "CAST(NULL AS TEXT)";
  return [`${score.name} AS score`, `${score.name} > 0 AS attack`, `${category} AS category`];
}

interface Query {
  readonly table: readonly string[];
  readonly keep: readonly string[];
  readonly stages: readonly Stage[];
  readonly verdict: readonly string[];
  readonly fence: string;
  print(step: Step): string;
}

function writeQuery({ table, keep, stages, verdict, fence, print }: Query): string {
  // A subquery named like the table would hide it.
  const stem = foldCase(table[0]).startsWith("step_") ? "stage" : "step";
  const subqueries = stages.map(({ carried, computed }, level) => {
    const handedOn =
      carried === "all"
        ? ["*"]
        : [[...keep.map(quoteName), ...carried.map(({ name }) => name)].join(", ")];
    const columns = [
      ...(level === 0
        ? keep.map((name) => `${sourceColumn(name)} AS ${quoteName(name)}`)
        : handedOn),
      ...computed.map(({ name, step }) => `${print(step)} AS ${name}`),
    ].filter(Boolean);
    const source = level === 0 ? `${table.map(quoteName).join(".")} AS flow` : `${stem}_${level}`;
    const list = columns.join(",\n    ") || "0 AS nothing_read";
    return `${stem}_${level + 1} AS (\n  SELECT\n    ${list}\n  FROM ${source} ${fence}\n)`;
  });
  const results = [...keep.map(quoteName), ...verdict].join(",\n  ");
  const query = `WITH ${subqueries.join(", ")}\nSELECT\n  ${results}\nFROM ${stem}_${stages.length}\n`;
  return breakLines(query, "      ");
}

/**
 * One SELECT that gives `score`, `attack` and `category` for each row of a table whose columns are
 * named like the detector's features. It has no final semicolon, so it can be a view or a subquery.
 *
 * @example
 * const query = toSql(detector, { dialect: "postgresql", table: "conn", keep: ["uid"] });
 * await client.query(`SELECT * FROM (${query}) AS verdicts WHERE attack`);
 */
export function toSql(detector: Detector, options: SqlOptions = {}): string {
  const { dialect: engine, table, keep, allowInexact, comment } = parseOptions(options);
  const dialect = dialects[engine];
  const graph = exportedGraph("toSql", detector);
  const simplified = simplify(rootsOf(graph));
  const nodes = nodesInOrder(simplified);
  if (!allowInexact) checkExact(nodes);
  const guarded = rewriteNodes(rewriteNodes(simplified, expandLog1p), dialect.guard());
  const roots = toSteps(simplify(guarded));

  const kept = new Set(keep.map(foldCase));
  const variables = toVariables(roots, (name) => kept.has(name));
  const fields = [...variables.keys()].filter(isRead).map(({ field }) => field);
  checkDistinct([...new Set([...fields, ...keep])], dialect, "the table");
  checkDistinct([...keep, "score", "attack", "category"], dialect, "the result");

  const results = roots.map((root) => variables.get(root) as Variable);
  const query = writeQuery({
    table: [table].flat(),
    keep,
    stages: toStages([...variables.values()], results, keep.length),
    verdict: verdictColumns(results, graph.category?.names.map(dialect.text) ?? []),
    fence: dialect.fence,
    print: printer(
      syntaxOf(dialect, categoriesByField(nodes)),
      (step) => variables.get(step)?.name,
    ),
  });
  return comment ? `${toText(detector, { prefix: "-- " })}\n${query}` : query;
}
