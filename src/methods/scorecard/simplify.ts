// Makes a formula as short and as round as it can be while it holds on the same training rows.

import { createRowSet, listRows, type RowSet } from "../../fitting/row-sets.js";
import type { TrainingRows } from "../../fitting/training-rows.js";
import { roundestBetween } from "../../internal/rounding.js";
import { ColumnMarker } from "./column-marker.js";
import {
  type Condition,
  conditionsOf,
  type Formula,
  isThreshold,
  join,
  mapConditions,
} from "./formula.js";
import { RowMatcher } from "./row-sets.js";

/** A simplified formula, and the rows where it holds. They are valid until the next call. */
export interface Simplified {
  readonly formula: Formula;
  readonly rows: Int32Array;
}

/** Every part of a formula at any depth, each before its own parts. */
function partsOf(formula: Formula): Formula[] {
  return "gate" in formula ? formula.parts.flatMap((part) => [part, ...partsOf(part)]) : [];
}

function without(formula: Formula, unwanted: Formula): Formula | undefined {
  if (formula === unwanted) return undefined;
  if (!("gate" in formula)) return formula;
  return join(
    formula.gate,
    formula.parts.map((part) => without(part, unwanted)),
  );
}

/** Categories come first and brackets last; the bounds of a range stand together, the lower first. */
function inReadingOrder(formula: Formula): Formula {
  if (!("gate" in formula)) return formula;
  const rank = (part: Formula) => ("gate" in part ? 2 : +isThreshold(part));
  const parts = formula.parts.map(inReadingOrder).sort((a, b) => {
    const [[first], [second]] = [conditionsOf(a), conditionsOf(b)];
    return rank(a) - rank(b) || first.feature - second.feature || first.value - second.value;
  });
  return { gate: formula.gate, parts };
}

/**
 * Makes a function that simplifies formulas. A part goes if no row's result needs it, which covers
 * repeated, implied and constant conditions alike. Then each threshold is rounded.
 */
export function formulaSimplifier({
  features,
  columns,
  rowCount,
}: Pick<TrainingRows, "features" | "columns" | "rowCount">): (formula: Formula) => Simplified {
  const known = new Map<Condition, RowSet>();
  const markers: ColumnMarker[] = [];
  const matcher = new RowMatcher(rowCount, (condition) => {
    const { feature } = condition;
    markers[feature] ??= new ColumnMarker(rowCount).read(columns[feature], rowCount);
    const rows = known.get(condition) ?? markers[feature].mark(condition, createRowSet(rowCount));
    known.set(condition, rows);
    return rows;
  });
  const listed = new Int32Array(rowCount);

  function differs(formula: Formula, from: RowSet): boolean {
    const changed = matcher.match(formula).map((word, index) => word ^ from[index]);
    return listRows(changed, rowCount, listed).length > 0;
  }

  function shortened(formula: Formula): Formula {
    const rows = matcher.match(formula).slice();
    for (const part of partsOf(formula)) {
      const shorter = without(formula, part) as Formula;
      if (!differs(shorter, rows)) return shortened(shorter);
    }
    return formula;
  }

  /** The plainest condition that decides the same way on every row where this one matters. */
  function plainest(formula: Formula, condition: Condition): Condition {
    const { feature, test, value } = condition;
    const described = features[feature];
    if (described.kind !== "numeric") {
      const isEitherOr = test === "!=" && described.categories.length === 2;
      return isEitherOr ? { feature, test: "=", value: 1 - value } : condition;
    }
    const rows = listRows(matcher.split(formula, condition).open, rowCount, listed);
    const column = columns[feature];
    let [low, high] = [-Infinity, Infinity];
    for (let index = 0; index < rows.length; index++) {
      const cell = column[rows[index]];
      if (cell > low && cell <= value) low = cell;
      if (cell < high && cell > value) high = cell;
    }
    if (high - low === Infinity) return condition;
    const rounded = roundestBetween(low, high);
    return rounded === value ? condition : { feature, test, value: rounded };
  }

  return (original) => {
    known.clear();
    let formula = shortened(original);
    for (const condition of conditionsOf(formula)) {
      const plain = plainest(formula, condition);
      formula = mapConditions(formula, (old) => (old === condition ? plain : old));
    }
    formula = inReadingOrder(shortened(formula));
    return { formula, rows: listRows(matcher.match(formula), rowCount, listed) };
  };
}
