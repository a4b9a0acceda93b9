import * as z from "zod/mini";
import type { Detector } from "../../detector/detector.js";
import type { Expression, InexactOperator } from "../../detector/expression/expression.js";
import { nodesInOrder, rewriteNodes } from "../../detector/expression/walk.js";
import { InputError, showValue } from "../../internal/errors.js";
import { parseWith } from "../../internal/schemas.js";
import { ruleSetOf } from "../../rules/detector.js";
import { exportedGraph, rootsOf } from "../graph.js";
import { toSteps } from "../steps/from-graph.js";
import { breakLines, joinParts, printer } from "../steps/print.js";
import { simplify } from "../steps/simplify.js";
import { isRead, type Step, stepFactory, stepsInOrder } from "../steps/step.js";
import { numberedNames, toVariables, type Variable } from "../steps/variables.js";
import { toText } from "../text.js";
import { type Dialect, dialects, type SqlDialect } from "./dialects.js";
import { expandLog1p } from "./guards.js";
import { foldCase, quoteName } from "./quoting.js";
import { checkRules, firedRules, ruleNotes, ruleSetComment } from "./rules.js";
import { type Stage, toStages } from "./stages.js";
import { SQL_WIDTH, sqlSyntax } from "./syntax.js";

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

/** Names a column after its rule or field where that name is free, and else by a number. */
function columnNames(
  keep: readonly string[],
  { nameKey, reserved }: Dialect,
): (step: Step) => string {
  const taken = new Set([...keep, ...reserved, ""].map(nameKey));
  const isTaken = (name: string) => taken.has(nameKey(name));
  const numbered = numberedNames(isTaken);
  return (step) => {
    const wanted = step.label === undefined ? [] : [step.label, `${step.label} (${step.op})`];
    const label = wanted.find((name) => !isTaken(name));
    const name = label ?? numbered(step);
    taken.add(nameKey(name));
    return label === undefined ? name : quoteName(name);
  };
}

function categoryColumn(score: string, index: string, classes: readonly string[]): string {
  if (classes.length === 0) return "CAST(NULL AS TEXT)";
  const cases = classes.map((name, at) => `WHEN ${at} THEN ${name}`);
  return `CASE WHEN ${score} > 0 THEN CASE ${index} ${joinParts(cases, SQL_WIDTH)} END END`;
}

interface Query {
  readonly dialect: Dialect;
  readonly table: readonly string[];
  readonly keep: readonly string[];
  readonly stages: readonly Stage[];
  readonly verdict: readonly string[];
  /** The comments beside rules, by id. */
  readonly notes?: ReadonlyMap<string, string>;
  print(step: Step): string;
}

function writeQuery({ dialect, table, keep, stages, verdict, notes, print }: Query): string {
  // A subquery named like the table would hide it.
  const stem = foldCase(table[0]).startsWith("step_") ? "stage" : "step";
  const kept = keep.map(quoteName);
  function columnsOf(handedOn: readonly string[], { computed }: Stage): string {
    const lines = computed.map(({ name, step }, at) => {
      const note = step.op === "rule" && notes?.get(step.rule);
      return `\n    ${print(step)} AS ${name}${at < computed.length - 1 ? "," : ""}${note ? ` -- ${note}` : ""}`;
    });
    return handedOn.map((name) => ` ${name},`).join("") + (lines.join("") || " 0 AS nothing_read");
  }

  const [reading, ...later] = stages;
  const fields = columnsOf(
    keep.map((name) => `${dialect.column(name)} AS ${quoteName(name)}`),
    reading,
  );
  const spellings = Object.entries(dialect.spellings()).filter(([name]) => fields.includes(name));
  const read = dialect.selectRaw(fields, table.map(quoteName).join("."), spellings);
  // The reading is nested in the first step, so that the query starts with the model.
  const sourceOf = (level: number) =>
    level > 0 ? `${stem}_${level}` : `(\n\n  ${read} ${dialect.fence}) AS fields`;
  const subqueries = later.map((stage, level) => {
    const { carried } = stage;
    const handedOn = carried === "all" ? ["*"] : [...kept, ...carried.map(({ name }) => name)];
    return `${stem}_${level + 1} AS (SELECT${columnsOf(handedOn, stage)}\n  FROM ${sourceOf(level)} ${dialect.fence})`;
  });
  const start = later.length > 0 ? `WITH ${subqueries.join(",\n\n")}\n\n` : "";
  const results = [...kept, ...verdict].join(",\n  ");
  return breakLines(`${start}SELECT ${results}\nFROM ${sourceOf(later.length)}\n`, "      ");
}

/**
 * One SELECT that gives `score`, `attack` and `category` for each row of a table whose columns are
 * named like the detector's features. A model with rules also gives `rules`, the ids of those that
 * hold. It has no final semicolon, so it can be a view or a subquery.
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
  checkRules(nodes);
  const guarded = rewriteNodes(rewriteNodes(simplified, expandLog1p), dialect.guard());
  const set = ruleSetOf(detector);
  const allowing = set?.rules.filter(({ action }) => action === "allow").map(({ id }) => id);
  const step = stepFactory();
  const values = toSteps(simplify(guarded), step);
  const fired = firedRules(values[0], new Set(allowing), step);
  const roots = [...values, ...fired];
  values[0].label ??= "score";
  for (const ids of fired) ids.label = "fired";

  const variables = toVariables(roots, columnNames(keep, dialect));
  const results = roots.map((root) => variables.get(root) as Variable);
  const [score, index] = results.map(({ name }) => name);
  const verdict = Object.entries({
    score,
    attack: `${score} > 0`,
    category: categoryColumn(score, index, graph.category?.names.map(dialect.text) ?? []),
    ...(fired.length > 0 && { rules: `NULLIF(substr(${results.at(-1)?.name}, 2), '')` }),
  });
  const fields = [...variables.keys()].filter(isRead).map(({ field }) => field);
  checkDistinct([...new Set([...fields, ...keep])], dialect, "the table");
  checkDistinct([...keep, ...verdict.map(([name]) => name)], dialect, "the result");

  const syntax = sqlSyntax(dialect, stepsInOrder(roots));
  const query = writeQuery({
    dialect,
    table: [table].flat(),
    keep,
    stages: toStages([...variables.values()], results, keep.length),
    verdict: verdict.map(([name, value]) => `${value} AS ${name}`),
    notes: comment && set ? ruleNotes(set) : undefined,
    print: printer(syntax, (one) => variables.get(one)?.name),
  });
  if (!comment) return query;
  return `${set ? ruleSetComment(set) : toText(detector, { prefix: "-- " })}\n${query}`;
}
