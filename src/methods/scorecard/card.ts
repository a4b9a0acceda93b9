// From fitted terms to the card that people read: simplified, merged, rounded and ranked. None of this
// changes which training rows a rule holds on.
import { getColumn, selectColumns, selectRows } from "../../data/table/table.js";
import { thresholdBetween } from "../../fitting/cuts.js";
import type { FieldBins } from "../../fitting/field-bins.js";
import { countRows, listRows, type RowSet } from "../../fitting/row-sets.js";
import type { DistinctRows } from "../../fitting/training-rows.js";
import { gather, sumOf } from "../../internal/vectors.js";
import { isComparison } from "../../rules/conditions.js";
import {
  type Condition,
  conditionsOf,
  type Formula,
  fieldsOf,
  join,
  type Literal,
  negate,
} from "../../rules/formula.js";
import { tableMatcher } from "../../rules/match-table.js";
import { decodeScorecardRule } from "./genotype.js";
import { CachedMatcher } from "./matcher.js";
import type { Term } from "./points.js";

const OPPOSITES = { "=": "!=", "!=": "=", ">": "<=", "<=": ">" } as const;

/** Every part of a formula at any depth, each before its own parts. A negated condition is one part. */
function partsOf(formula: Formula): Formula[] {
  const isJoined = "gate" in formula && formula.gate !== "not";
  return [formula, ...(isJoined ? formula.parts.flatMap(partsOf) : [])];
}

/** A formula with one part replaced or, given `null`, left out. */
function replaced(formula: Formula, old: Formula, part: Formula | null): Formula | null {
  if (formula === old) return part;
  if (!("gate" in formula)) return formula;
  const parts = formula.parts.flatMap((each) => replaced(each, old, part) ?? []);
  if (
    parts.every((each, at) => each === formula.parts[at]) &&
    parts.length === formula.parts.length
  ) {
    return formula;
  }
  return formula.gate === "not" ? negate(parts[0]) : join(formula.gate, parts);
}

/** The values that a part looks for under `or`, or rules out under `and`. */
function listedBy(part: Formula, gate: "and" | "or"): readonly Literal[] {
  const isNegated = "gate" in part && part.gate === "not";
  const inner = isNegated ? part.parts[0] : part;
  if ("gate" in inner || inner.test === "is" || isComparison(inner)) return [];
  const rulesOut = isNegated !== (inner.test === "!=");
  return rulesOut === (gate === "and") ? [inner.value].flat() : [];
}

/** Plainer parts that might do a part's work: without `not`, with `=` for `!=`, or with a list. */
function plainerThan(part: Formula, fields: readonly FieldBins[]): Formula[] {
  if (!("gate" in part)) {
    const values = fields.find(({ field }) => field === part.field)?.values ?? [];
    const others = values.filter((value) => value !== part.value);
    const isEitherOr = part.test === "!=" && others.length === 1;
    return isEitherOr ? [{ field: part.field, test: "=", value: others[0] }] : [];
  }
  const { gate, parts } = part;
  if (gate === "not") {
    const { field, test, value } = parts[0] as Condition;
    const opposite = OPPOSITES[test as keyof typeof OPPOSITES];
    return opposite ? [{ field, test: opposite, value: value as Literal }] : [];
  }
  return fieldsOf(parts).flatMap((field) => {
    const members = parts.filter(
      (each) => listedBy(each, gate).length > 0 && conditionsOf(each)[0].field === field,
    );
    if (members.length < 2) return [];
    const value = members.flatMap((each) => listedBy(each, gate));
    const list: Formula = { field, test: "in", value };
    const others = parts.filter((each) => !members.includes(each));
    return join(gate, [gate === "or" ? list : negate(list), ...others]);
  });
}

/** Categories come first and brackets last; the bounds of a range stand together, the lower first. */
function inReadingOrder(formula: Formula, fields: readonly string[]): Formula {
  if (!("gate" in formula)) return formula;
  const keyed = formula.parts.map((unordered) => {
    const part = inReadingOrder(unordered, fields);
    const [first, second] = conditionsOf(part);
    const rank = second ? 2 : +isComparison(first);
    return { part, rank, field: fields.indexOf(first.field), value: Number(first.value) };
  });
  keyed.sort((a, b) => a.rank - b.rank || a.field - b.field || a.value - b.value || 0);
  return { gate: formula.gate, parts: keyed.map(({ part }) => part) };
}

/** A rule on the training rows. */
interface MatchedRule {
  readonly formula: Formula;
  readonly set: RowSet;
}

/**
 * Makes a function that simplifies formulas. A part goes if no row's result needs it, which covers
 * repeated, implied and constant conditions alike. Then each threshold is rounded.
 */
export function formulaSimplifier(
  rows: Pick<DistinctRows, "table" | "sources">,
  fields: readonly FieldBins[],
): (formula: Formula) => MatchedRule {
  const table = selectRows(
    selectColumns(
      rows.table,
      fields.map(({ field }) => field),
    ),
    rows.sources,
  );
  const { rowCount } = table;
  const matchTable = tableMatcher(table);
  const listed = new Int32Array(rowCount);

  /** The roundest threshold that decides the same way on every row where this one matters. */
  function rounded(formula: Formula, condition: Condition, matcher: CachedMatcher): Formula {
    const column = getColumn(table, condition.field);
    const isThreshold = condition.test === ">" || condition.test === "<=";
    if (column.kind !== "numeric" || !isThreshold) return formula;
    const ifTrue = matcher.matchAssuming(formula, condition, true).slice();
    const decided = differences(ifTrue, matcher.matchAssuming(formula, condition, false));
    const threshold = condition.value as number;
    const list = listRows(decided, rowCount, listed);
    let [low, high] = [-Infinity, Infinity];
    for (let index = 0; index < list.length; index++) {
      const value = column.values[list[index]];
      if (value > low && value <= threshold) low = value;
      if (value < high && value > threshold) high = value;
    }
    const value = high - low === Infinity ? threshold : thresholdBetween(low, high);
    if (value === threshold) return formula;
    return replaced(formula, condition, { ...condition, value }) as Formula;
  }

  return (original) => {
    const matcher = new CachedMatcher(rowCount, (condition) => matchTable(condition));
    const set = matcher.match(original).slice();
    function shortened(formula: Formula): Formula {
      const parts = partsOf(formula);
      const candidates = [
        ...parts.slice(1).map((part) => replaced(formula, part, null)),
        ...parts.flatMap((part) =>
          plainerThan(part, fields).map((to) => replaced(formula, part, to)),
        ),
      ] as Formula[];
      const same = candidates.find(
        (one) => countRows(differences(set, matcher.match(one)), rowCount) === 0,
      );
      return same ? shortened(same) : formula;
    }
    // A copy, since parts are told apart by identity and one condition may stand twice.
    const short = shortened(JSON.parse(JSON.stringify(original)));
    const round = conditionsOf(short).reduce((whole, one) => rounded(whole, one, matcher), short);
    const formula = round === short ? short : shortened(round);
    return { formula: inReadingOrder(formula, table.columnNames), set };
  };
}

/** The rows that are in one of two sets and not the other. */
function differences(a: RowSet, b: RowSet): RowSet {
  const result = new Int32Array(a.length);
  for (let word = 0; word < a.length; word++) result[word] = a[word] ^ b[word];
  return result;
}

/** `not a and not b` for `a or b` (De Morgan). Points for that read better than points against this. */
function conjunctionAgainst(formula: Formula): Formula | undefined {
  if (!("gate" in formula) || formula.gate !== "or") return undefined;
  const isFlat = formula.parts.every((part) => conditionsOf(part).length === 1);
  return isFlat ? join("and", formula.parts.map(negate)) : undefined;
}

function toTenths(points: number): number {
  return Math.round(10 * points) / 10 + 0;
}

/** A sum of points: the base, and those of each rule that holds. */
interface Card {
  readonly base: number;
  readonly rules: { readonly formula: Formula; readonly points: number }[];
}

/**
 * The card of one outcome's terms, the most important rule first. `weights` says how much each row
 * counts for that. A rule that always holds joins the base, and rules that part the rows alike merge.
 */
export function cardOf(
  terms: readonly Term[],
  simplify: (formula: Formula) => MatchedRule,
  weights: Float64Array,
): Card {
  const rowCount = weights.length;
  const rules: (MatchedRule & { points: number })[] = [];
  let base = 0;
  for (const term of terms) {
    let [formula, points] = [term.genotype && decodeScorecardRule(term.genotype), term.points];
    const opposed = formula && points < 0 && conjunctionAgainst(formula);
    if (opposed) [formula, points, base] = [opposed, -points, base + points];
    const rule = formula && simplify(formula);
    if (!rule || countRows(rule.set, rowCount) === rowCount) {
      base += points;
      continue;
    }
    const distances = rules.map(({ set }) => countRows(differences(set, rule.set), rowCount));
    const [twin, opposite] = [0, rowCount].map((distance) => rules[distances.indexOf(distance)]);
    if (twin) twin.points += points;
    else if (opposite) [opposite.points, base] = [opposite.points - points, base + points];
    else rules.push({ ...rule, points });
  }
  const [total, listed] = [sumOf(weights), new Int32Array(rowCount)];
  const ranked = rules.map(({ formula, set, points }) => {
    const list = listRows(set, rowCount, listed);
    const support = sumOf(gather(weights, list, new Float64Array(list.length)));
    // In proportion to the standard deviation of the rule's points over the rows.
    const importance = Math.abs(points) * Math.sqrt(support * (total - support));
    return { formula, points: toTenths(points), support, importance };
  });
  return {
    base: toTenths(base),
    rules: ranked
      .filter(({ points, support }) => points !== 0 && support > 0)
      .sort((a, b) => b.importance - a.importance)
      .map(({ formula, points }) => ({ formula, points })),
  };
}
