// The score of a signature set: the highest among the `alert` rules that hold, and 0 if none does.
import type { DataRecord } from "../data/table/cells.js";
import type { Table } from "../data/table/table.js";
import type { Scorer } from "../detector/assemble.js";
import type { ModelGraph } from "../detector/detector.js";
import {
  constantNode,
  formulaNode,
  labelledNode,
  operationNode,
} from "../detector/expression/expression.js";
import { listRows, type RowSet, removeRows } from "../fitting/row-sets.js";
import { fieldsOf } from "./formula.js";
import { recordMatcher } from "./match-record.js";
import { tableMatcher } from "./match-table.js";
import type { Rule } from "./rule-set.js";

/** The `alert` rules in the order in which they decide: the highest score first, then as written. */
export function rankedAlerts(rules: readonly Rule[]): Rule[] {
  const alerts = rules.filter(({ action }) => action === "alert");
  return alerts.sort((a, b) => (b.score ?? 1) - (a.score ?? 1));
}

/** For each row, the index of the first of `rules` that holds, or −1. */
export function firstMatches(rules: readonly Rule[], table: Table): Int32Array {
  const match = tableMatcher(table);
  const firsts = new Int32Array(table.rowCount).fill(-1);
  const listed = new Int32Array(table.rowCount);
  let open: RowSet = match({ gate: "and", parts: [] });
  rules.forEach(({ formula }, index) => {
    const caught = match(formula, open);
    const rows = listRows(caught, table.rowCount, listed);
    for (let place = 0; place < rows.length; place++) firsts[rows[place]] = index;
    open = removeRows(open, caught);
  });
  return firsts;
}

function signaturesGraph(ranked: readonly Rule[]): ModelGraph {
  const tests = ranked.map(formulaNode);
  const firstOf = (values: readonly number[], otherwise: number) =>
    tests.reduceRight(
      (later, test, index) => operationNode("choose", test, values[index], later),
      constantNode(otherwise),
    );
  const scores = ranked.map(({ score = 1 }) => score);
  const score = labelledNode("highest score", tests, firstOf(scores, 0));
  const names = [...new Set(ranked.flatMap(({ category }) => category ?? []))];
  if (names.length === 0) return { score };
  const places = ranked.map(({ category }) =>
    category === undefined ? -1 : names.indexOf(category),
  );
  return {
    score,
    category: { names, index: labelledNode("its class", tests, firstOf(places, -1)) },
  };
}

/** The model of a set of `alert` rules. */
export function signaturesScorer(rules: readonly Rule[]): Scorer {
  const ranked = rankedAlerts(rules);
  const formulas = ranked.map(({ formula }) => formula);
  const scores = Float64Array.from([0, ...ranked.map(({ score = 1 }) => score)]);
  const matcher = recordMatcher(formulas);
  function firstMatch(record: DataRecord): number {
    matcher.read(record);
    return matcher.next(0);
  }
  return {
    kind: "signatures",
    features: fieldsOf(rules.map(({ formula }) => formula)),
    scoreRecord: (record) => scores[firstMatch(record) + 1],
    scoreTable(table) {
      const firsts = firstMatches(ranked, table);
      const result = new Float64Array(firsts.length);
      for (let row = 0; row < firsts.length; row++) result[row] = scores[firsts[row] + 1];
      return result;
    },
    ...(ranked.some(({ category }) => category !== undefined) && {
      categoryOfRecord: (record) => ranked[firstMatch(record)]?.category,
      categoriesOfTable: (table) =>
        Array.from(firstMatches(ranked, table), (index) => ranked[index]?.category),
    }),
    detect(record, threshold) {
      const first = firstMatch(record);
      const score = scores[first + 1] - threshold;
      if (score <= 0 || first < 0) return { attack: score > 0, score };
      const { id: rule, category } = ranked[first];
      return category === undefined
        ? { attack: true, score, rule }
        : { attack: true, score, category, rule };
    },
    reasons(record) {
      const holding: Rule[] = [];
      for (let at = firstMatch(record); at >= 0; at = matcher.next(at + 1))
        holding.push(ranked[at]);
      return holding.map(({ id, text }) => ({ text: `${id}: ${text}`, rule: id }));
    },
    graph: () => signaturesGraph(ranked),
  };
}
