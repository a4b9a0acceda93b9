// The score of a scorecard: its base, plus the points of the rules that hold.
import type { DataRecord } from "../data/table/cells.js";
import type { Table } from "../data/table/table.js";
import type { Scorer } from "../detector/assemble.js";
import type { ModelGraph, Reason } from "../detector/detector.js";
import {
  constantNode,
  type Expression,
  foldNodes,
  formulaNode,
  indexNode,
  labelledNode,
  operationNode,
} from "../detector/expression/expression.js";
import { lowestOne } from "../evolution/chromosomes/bits.js";
import { createRowSet } from "../fitting/row-sets.js";
import { fieldsOf } from "./formula.js";
import { recordMatcher } from "./match-record.js";
import { tableMatcher } from "./match-table.js";
import { pointsText } from "./print.js";
import { type ClassCard, tenthsOf } from "./rule-set.js";

type Card = Omit<ClassCard, "name">;

/** A card's points for each row, in tenths. */
function tenthsOfTable({ base, rules }: Card, table: Table): Float64Array {
  const match = tableMatcher(table);
  const byRow = new Float64Array(table.rowCount);
  // Traffic comes in bursts, so a word whose 32 rows all pass takes the points once.
  const byWord = new Float64Array((table.rowCount + 31) >> 5).fill(tenthsOf(base));
  for (const { formula, points = 0 } of rules) {
    const [rows, tenths] = [match(formula), tenthsOf(points)];
    for (let index = 0; index < rows.length; index++) {
      let word = rows[index];
      if (word === -1) byWord[index] += tenths;
      else for (; word !== 0; word &= word - 1) byRow[32 * index + lowestOne(word)] += tenths;
    }
  }
  for (let row = 0; row < byRow.length; row++) byRow[row] += byWord[row >> 5];
  return byRow;
}

function tenthsNode({ base, rules }: Card): Expression {
  const terms = rules.map(({ id, formula, points = 0 }) => {
    const holds = formulaNode({ id, formula });
    const tenths = operationNode("choose", holds, tenthsOf(points), 0);
    return labelledNode(`${pointsText(points)} points`, [holds], tenths);
  });
  const start = labelledNode(`${pointsText(base)} base`, [], constantNode(tenthsOf(base)));
  return foldNodes("add", [start, ...terms]);
}

function scorecardGraph(card: Card, classes: readonly ClassCard[]): ModelGraph {
  const tenths = tenthsNode(card);
  const score = labelledNode("points", [tenths], operationNode("divide", tenths, 10));
  if (classes.length === 0) return { score };
  const sums = classes.map(tenthsNode);
  const index = indexNode(sums, foldNodes("max", sums));
  return { score, category: { names: classes.map(({ name }) => name), index } };
}

/** The model of a card of `add` rules, and of the cards that name its classes. */
export function scorecardScorer(card: Card, classes: readonly ClassCard[]): Scorer {
  const { rules } = card;
  // One matcher reads the record for all cards. The score's own rules come last, from `first` on.
  const naming = classes.flatMap(({ rules }, owner) => rules.map((rule) => ({ ...rule, owner })));
  const all = [...naming, ...rules];
  const first = naming.length;
  const matcher = recordMatcher(all.map(({ formula }) => formula));
  const tenths = Int32Array.from(all, ({ points = 0 }) => tenthsOf(points));
  const bases = Float64Array.from(classes, ({ base }) => tenthsOf(base));
  const sums = bases.slice();

  function scoreRecord(record: DataRecord): number {
    matcher.read(record);
    let sum = tenthsOf(card.base);
    for (let at = matcher.next(first); at >= 0; at = matcher.next(at + 1)) sum += tenths[at];
    return sum / 10;
  }

  /** The class with most points for the record that was read, the first among equals. */
  function leadingClass(): string {
    for (let owner = 0; owner < sums.length; owner++) sums[owner] = bases[owner];
    for (let at = matcher.next(0); at >= 0 && at < first; at = matcher.next(at + 1)) {
      sums[naming[at].owner] += tenths[at];
    }
    let leader = 0;
    for (let owner = 1; owner < sums.length; owner++)
      if (sums[owner] > sums[leader]) leader = owner;
    return classes[leader].name;
  }

  function categoriesOfTable(table: Table): string[] {
    const names = new Array<string>(table.rowCount);
    const most = new Float64Array(table.rowCount).fill(-Infinity);
    for (const named of classes) {
      tenthsOfTable(named, table).forEach((points, row) => {
        if (points > most[row]) [most[row], names[row]] = [points, named.name];
      });
    }
    return names;
  }

  return {
    kind: "scorecard",
    features: fieldsOf([...rules, ...naming].map(({ formula }) => formula)),
    scoreRecord,
    scoreTable(table) {
      // The classes' rules are tried on no rows, so that a table is refused just where its records are.
      const match = tableMatcher(table);
      for (const { formula } of naming) match(formula, createRowSet(0));
      const scores = tenthsOfTable(card, table);
      for (let row = 0; row < scores.length; row++) scores[row] /= 10;
      return scores;
    },
    ...(classes.length > 0 && {
      categoriesOfTable,
      categoryOfRecord(record) {
        matcher.read(record);
        return leadingClass();
      },
      detect(record, threshold) {
        const score = scoreRecord(record) - threshold;
        return score > 0
          ? { attack: true, score, category: leadingClass() }
          : { attack: false, score };
      },
    }),
    reasons(record) {
      const reasons: Reason[] = [];
      matcher.read(record);
      for (let at = matcher.next(first); at >= 0; at = matcher.next(at + 1)) {
        reasons.push({ text: all[at].text, points: all[at].points, rule: all[at].id });
      }
      return [...reasons, { text: "base", points: card.base }];
    },
    graph: () => scorecardGraph(card, classes),
  };
}
