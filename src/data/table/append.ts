import { cellToCategory, parseBoolean, parseNumber } from "./cells.js";
import { type CategoricalColumn, type Column, cellAt, storageOf } from "./table.js";

/** A column's numbers, or `undefined` if it holds a word. */
function asNumbers(column: Column): Float64Array | undefined {
  if (column.kind === "numeric") return column.values;
  const numbers = column.categories.map((text) => parseNumber(text) ?? parseBoolean(text));
  if (numbers.includes(undefined)) return undefined;
  return Float64Array.from(column.codes, (code) => numbers[code] ?? NaN);
}

function asCategories(column: Column): CategoricalColumn {
  if (column.kind === "categorical") return column;
  const codeOf = new Map<string, number>();
  const codes = Int32Array.from(column.values, (_, row) => {
    const text = cellToCategory(cellAt(column, row));
    if (text === null) return -1;
    return codeOf.get(text) ?? codeOf.set(text, codeOf.size).size - 1;
  });
  return { kind: "categorical", codes, categories: [...codeOf.keys()] };
}

/**
 * One column after another. Where their kinds differ, the result is numeric if every text spells a
 * number, a Boolean or a gap, and categorical otherwise.
 */
export function appendColumns(columns: readonly Column[]): Column {
  const starts = [0];
  for (const column of columns) starts.push(storageOf(column).length + starts[starts.length - 1]);
  const rowCount = starts[columns.length];
  // A column of gaps alone is numeric for want of evidence, and so has no say.
  const hasNumbers = (column: Column) =>
    column.kind === "numeric" && !column.values.every(Number.isNaN);
  const isNumeric = columns.some(hasNumbers) || columns.every(({ kind }) => kind === "numeric");
  const numbers = isNumeric ? columns.map(asNumbers) : [undefined];
  if (numbers.every((part) => part !== undefined)) {
    const values = new Float64Array(rowCount);
    for (const [index, part] of numbers.entries()) values.set(part, starts[index]);
    return { kind: "numeric", values };
  }
  const codeOf = new Map<string, number>();
  const codes = new Int32Array(rowCount);
  columns.map(asCategories).forEach((part, index) => {
    const recoded = part.categories.map(
      (text) => codeOf.get(text) ?? codeOf.set(text, codeOf.size).size - 1,
    );
    codes.set(
      part.codes.map((code) => recoded[code] ?? -1),
      starts[index],
    );
  });
  return { kind: "categorical", codes, categories: [...codeOf.keys()] };
}
