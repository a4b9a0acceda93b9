import { createRowSet, type RowSet } from "../../fitting/row-sets.js";
import type { Condition, Formula } from "../../rules/formula.js";

/**
 * Finds the rows where formulas hold, for a search that tries many formulas of the same conditions:
 * each condition's rows are found once, and then joined 32 rows at a time.
 */
export class CachedMatcher {
  private readonly known = new Map<Condition, RowSet>();
  private readonly byDepth: RowSet[] = [];
  private readonly none: RowSet;
  private readonly all: RowSet;

  constructor(
    private readonly rowCount: number,
    private readonly rowsOf: (condition: Condition) => RowSet,
  ) {
    this.none = createRowSet(rowCount);
    this.all = createRowSet(rowCount).fill(-1);
  }

  /** The rows where a formula holds. The set must not be changed, and is valid until the next call. */
  match(formula: Formula): RowSet {
    return this.visit(formula, 0);
  }

  /** Like {@link match}, if one `part` of the formula held on all rows or on none. */
  matchAssuming(formula: Formula, part: Formula, holds: boolean): RowSet {
    return this.visit(formula, 0, part, holds ? this.all : this.none);
  }

  private visit(formula: Formula, depth: number, assumed?: Formula, itsRows = this.none): RowSet {
    if (formula === assumed) return itsRows;
    if (!("gate" in formula)) {
      const rows = this.known.get(formula) ?? this.rowsOf(formula);
      this.known.set(formula, rows);
      return rows;
    }
    this.byDepth[depth] ??= createRowSet(this.rowCount);
    const result = this.byDepth[depth];
    const { gate, parts } = formula;
    const words = result.length;
    for (let index = 0; index < parts.length; index++) {
      const rows = this.visit(parts[index], depth + 1, assumed, itsRows);
      if (gate === "not") for (let word = 0; word < words; word++) result[word] = ~rows[word];
      else if (index === 0) result.set(rows);
      else if (gate === "and") for (let word = 0; word < words; word++) result[word] &= rows[word];
      else for (let word = 0; word < words; word++) result[word] |= rows[word];
    }
    return result;
  }
}
