import { createRowSet, type RowSet } from "../../fitting/row-sets.js";
import type { Condition, Formula } from "./formula.js";

/**
 * The rows that pass a condition. The set is read before the next call, and is not changed. A word
 * is not needed where `sofar` has the word `decided`, since earlier conditions have settled its rows.
 */
export type RowsOfCondition = (condition: Condition, sofar?: RowSet, decided?: number) => RowSet;

/** Finds the rows where formulas hold. Each result is valid until the next call. */
export class RowMatcher {
  private readonly byDepth: RowSet[] = [];
  private readonly none: RowSet;
  private readonly all: RowSet;

  constructor(
    private readonly capacity: number,
    private readonly rowsOf: RowsOfCondition,
  ) {
    this.none = createRowSet(capacity);
    this.all = createRowSet(capacity).fill(-1);
  }

  /** The rows where a formula holds. */
  match(formula: Formula): RowSet {
    return this.visit(formula, 0);
  }

  /**
   * Splits rows by what one `part` of a formula does for them. The formula holds on `settled` rows
   * whatever the part says, and on `open` rows just if the part does. Both sets are new.
   */
  split(formula: Formula, part: Formula): { settled: RowSet; open: RowSet } {
    const settled = this.visit(formula, 0, part, this.none).slice();
    const open = this.visit(formula, 0, part, this.all).slice();
    for (let word = 0; word < open.length; word++) open[word] &= ~settled[word];
    return { settled, open };
  }

  private visit(formula: Formula, depth: number, forced?: Formula, to = this.none): RowSet {
    if (formula === forced) return to;
    if (!("gate" in formula)) return this.rowsOf(formula);
    this.byDepth[depth] ??= createRowSet(this.capacity);
    const result = this.byDepth[depth];
    const isAnd = formula.gate === "and";
    const words = result.length;
    for (let word = 0; word < words; word++) result[word] = isAnd ? -1 : 0;
    for (const part of formula.parts) {
      const rows =
        "gate" in part || part === forced
          ? this.visit(part, depth + 1, forced, to)
          : this.rowsOf(part, result, isAnd ? 0 : -1);
      if (isAnd) for (let word = 0; word < words; word++) result[word] &= rows[word];
      else for (let word = 0; word < words; word++) result[word] |= rows[word];
    }
    return result;
  }
}
