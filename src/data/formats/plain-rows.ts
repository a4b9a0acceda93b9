// The quick way from a line to a table's columns. It makes no string for a plain number, or for a
// text that it has met before. Any line that it is unsure of is left to the format's own parser.

import { InputError } from "../../internal/errors.js";
import { type Cell, ownText, parseNumber } from "../table/cells.js";
import type { ColumnBuilder } from "../table/column-builder.js";
import type { PlainSyntax } from "./parser.js";
import { readTyped } from "./values.js";

const [SPACE, QUOTE, MINUS, ZERO] = [32, 34, 45, 48];

/** The size of the cache of texts, in bits of their hash. */
const CACHE_BITS = 14;

/** Adds the lines of one header to their columns. */
export class PlainRows {
  /** The row so far, as numbers and codes of categories. */
  private readonly values: Float64Array;
  /** The row's texts that were not in the cache, which are added as cells. */
  private readonly misses: { column: number; slot: number; text: string; cell: Cell }[] = [];
  private readonly cachedTexts: string[] = new Array(1 << CACHE_BITS).fill("");
  private readonly cachedColumns = new Int32Array(1 << CACHE_BITS).fill(-1);
  private readonly cachedValues = new Float64Array(1 << CACHE_BITS);
  private readonly timeColumns: readonly number[];

  constructor(
    readonly syntax: PlainSyntax,
    private readonly builders: readonly ColumnBuilder[],
  ) {
    this.values = new Float64Array(builders.length);
    this.timeColumns = syntax.fields.flatMap(({ type }, column) =>
      type === "time" || type === "interval" ? [column] : [],
    );
  }

  /** Adds a line if it is plainly a row, and says whether it did. */
  add(line: string): boolean {
    const { builders, values, misses, syntax } = this;
    if (!this.scan(line)) return false;
    for (const column of this.timeColumns) {
      values[column] = readTyped(syntax.fields[column], values[column]) as number;
    }
    let column = 0;
    for (const miss of misses) {
      for (; column < miss.column; column++) builders[column].values.push(values[column]);
      const value = builders[column++].add(miss.cell);
      if (value === undefined) continue;
      this.cachedTexts[miss.slot] = ownText(miss.text);
      this.cachedColumns[miss.slot] = miss.column;
      this.cachedValues[miss.slot] = value;
    }
    for (; column < builders.length; column++) builders[column].values.push(values[column]);
    return true;
  }

  private scan(line: string): boolean {
    const { builders, values, misses } = this;
    const { delimiter, point, hasQuotes } = this.syntax;
    const { length } = line;
    if (misses.length > 0) misses.length = 0;
    let hasNumber = false;
    let at = 0;
    for (let column = 0; column < builders.length; column++, at++) {
      if (at > length) return false;
      let start = at;
      if (builders[column].kind === "numeric") {
        // As in `parseNumber`: the digits and the power of ten are exact, so one division is too.
        let digits = 0;
        let scale = 0;
        let sign = 1;
        let count = 0;
        for (; at < length; at++) {
          const code = line.charCodeAt(at);
          if (code >= ZERO && code <= ZERO + 9) {
            digits = digits * 10 + (code - ZERO);
            scale *= 10;
            count++;
          } else if (code === delimiter) break;
          else if (code === point && scale === 0 && count > 0) scale = 1;
          else if (code === MINUS && at === start) sign = -1;
          else if (code === SPACE && at === start) start++;
          else {
            count = 0;
            break;
          }
        }
        if (count > 0 && digits <= Number.MAX_SAFE_INTEGER && scale <= 1e22) {
          values[column] = sign * (scale > 1 ? digits / scale : digits);
          hasNumber = true;
          continue;
        }
        if (count > 0) {
          const text = line.slice(start, at);
          values[column] = Number(point === 44 ? text.replace(",", ".") : text);
          hasNumber = true;
          continue;
        }
        at = start;
      }
      const isQuoted = hasQuotes && at < length && line.charCodeAt(at) === QUOTE;
      const closer = isQuoted ? QUOTE : delimiter;
      if (isQuoted) start = ++at;
      let hash = column;
      for (; at < length; at++) {
        const code = line.charCodeAt(at);
        if (code === closer) break;
        hash = Math.imul(hash ^ (code << 8), 0x9e3779b1);
      }
      if (
        !this.lookUp(line, start, at, column, Math.imul(hash, 0x9e3779b1) >>> (32 - CACHE_BITS))
      ) {
        return false;
      }
      if (isQuoted && ++at < length && line.charCodeAt(at) !== delimiter) return false;
    }
    // Without a number, new words may be a header, and delimiters alone are an empty row.
    return at === length + 1 && (hasNumber || (misses.length === 0 && /\w/.test(line)));
  }

  /** Finds a text's value in the cache, or has the format read it. False if it does not fit. */
  private lookUp(line: string, start: number, end: number, column: number, slot: number): boolean {
    const cached = this.cachedTexts[slot];
    if (this.cachedColumns[slot] === column && cached.length === end - start) {
      let at = start;
      while (at < end && line.charCodeAt(at) === cached.charCodeAt(at - start)) at++;
      this.values[column] = this.cachedValues[slot];
      if (at === end) return true;
    }
    const text = line.slice(start, end);
    if (text.includes('"') && this.syntax.hasQuotes) return false;
    try {
      const cell = this.syntax.read(column, text.trim());
      this.misses.push({ column, slot, text, cell });
      const needsNumber = this.builders[column].kind === "numeric" && typeof cell === "string";
      return !needsNumber || parseNumber(cell) !== undefined;
    } catch (error) {
      if (error instanceof InputError) return false;
      throw error;
    }
  }
}
