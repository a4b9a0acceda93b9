// The quick way from a line to a table's columns. It makes no string for a plain number, or for a
// text that it has met before. Any line that it is unsure of is left to the format's own parser.

import { InputError } from "../../internal/errors.js";
import { type Cell, parseNumber } from "../table/cells.js";
import type { ColumnBuilder } from "../table/column-builder.js";
import type { NumberList } from "../table/number-list.js";
import type { PlainSyntax } from "./parser.js";
import { readTyped } from "./values.js";

// Every runtime has this, but the language's own types do not.
declare class TextEncoder {
  encodeInto(text: string, bytes: Uint8Array): { read: number; written: number };
}

const SPACE = 32;
const QUOTE = 34;
const MINUS = 45;
const ZERO = 48;

/** The cache has a slot for each hash of this many bits. */
const HASH_BITS = 14;

/** The bytes of a slot: a text's length, and then the text. Longer texts are not cached. */
const SLOT = 64;

/** A text that the cache did not have, and where it stands in the line. */
interface Miss {
  readonly column: number;
  readonly start: number;
  readonly end: number;
  readonly slot: number;
  readonly cell: Cell;
}

/** Adds the lines under one header to their columns. */
export class PlainRows {
  private readonly encoder = new TextEncoder();
  /** The line and one more delimiter. Bytes are read twice as fast as a sliced string's characters. */
  private bytes = new Uint8Array(0);
  /** The row so far, as numbers and codes of categories. */
  private readonly values: Float64Array;
  private readonly lists: readonly NumberList[];
  private misses: Miss[] = [];
  private readonly cachedTexts = new Uint8Array(SLOT << HASH_BITS);
  private readonly cachedColumns = new Int32Array(1 << HASH_BITS).fill(-1);
  private readonly cachedValues = new Float64Array(1 << HASH_BITS);
  private readonly timeColumns: readonly number[];

  constructor(
    readonly syntax: PlainSyntax,
    private readonly builders: readonly ColumnBuilder[],
  ) {
    this.values = new Float64Array(builders.length);
    this.lists = builders.map((builder) => builder.values);
    this.timeColumns = syntax.fields.flatMap(({ type }, column) =>
      (type === "time" || type === "interval") && builders[column].kind === "numeric"
        ? [column]
        : [],
    );
  }

  /** Adds a line if it is plainly a row, and says whether it did. */
  add(line: string): boolean {
    const { builders, lists, values, syntax } = this;
    if (this.bytes.length <= line.length) this.bytes = new Uint8Array(2 * line.length + 1);
    // Only in ASCII is each character one byte.
    const { read, written } = this.encoder.encodeInto(line, this.bytes);
    if (read !== line.length || written !== line.length) return false;
    this.bytes[line.length] = syntax.delimiter;
    if (this.misses.length > 0) this.misses = [];
    if (!this.scan(line)) return false;
    for (const column of this.timeColumns) {
      values[column] = readTyped(syntax.fields[column], values[column]) as number;
    }
    let column = 0;
    for (const miss of this.misses) {
      for (; column < miss.column; column++) lists[column].push(values[column]);
      this.remember(miss, builders[column++].add(miss.cell));
    }
    for (; column < builders.length; column++) lists[column].push(values[column]);
    return true;
  }

  private scan(line: string): boolean {
    const { builders, values, bytes } = this;
    const { delimiter, point, hasQuotes } = this.syntax;
    const { length } = line;
    let hasNumber = false;
    let at = 0;
    for (let column = 0; column < builders.length; column++, at++) {
      if (at > length) return false;
      let start = at;
      if (builders[column].kind === "numeric") {
        while (bytes[at] === SPACE && delimiter !== SPACE) at++;
        const sign = bytes[at] === MINUS ? -1 : 1;
        if (sign < 0) at++;
        const first = at;
        let digits = 0;
        let scale = 1;
        for (; (bytes[at] - ZERO) >>> 0 < 10; at++) digits = digits * 10 + (bytes[at] - ZERO);
        if (
          bytes[at] === point &&
          point !== delimiter &&
          at > first &&
          (bytes[at + 1] - ZERO) >>> 0 < 10
        ) {
          for (at++; (bytes[at] - ZERO) >>> 0 < 10; at++, scale *= 10) {
            digits = digits * 10 + (bytes[at] - ZERO);
          }
        }
        if (bytes[at] === delimiter && at > first) {
          // As in `parseNumber`: if the digits and the power of ten are exact, one division is too.
          const isExact = digits <= Number.MAX_SAFE_INTEGER && scale <= 1e22;
          const size = isExact ? digits / scale : Number(line.slice(first, at).replace(",", "."));
          values[column] = sign * size;
          hasNumber = true;
          continue;
        }
        at = start;
      }
      const isQuoted = hasQuotes && bytes[at] === QUOTE;
      if (isQuoted) start = ++at;
      const closer = isQuoted ? QUOTE : delimiter;
      let hash = column << 16;
      for (; at < length && bytes[at] !== closer; at++) hash = (31 * hash + bytes[at]) | 0;
      const slot = Math.imul(hash, 0x9e3779b1) >>> (32 - HASH_BITS);
      if (this.isCached(column, start, at, slot)) values[column] = this.cachedValues[slot];
      else if (!this.readText(line, column, start, at, slot)) return false;
      if (isQuoted && bytes[++at] !== delimiter) return false;
    }
    // Without a number, new words may be a header, and delimiters alone are an empty row.
    return at === length + 1 && (hasNumber || (this.misses.length === 0 && /\w/.test(line)));
  }

  private isCached(column: number, start: number, end: number, slot: number): boolean {
    const { bytes, cachedTexts } = this;
    let cached = slot * SLOT;
    if (this.cachedColumns[slot] !== column || cachedTexts[cached] !== end - start) return false;
    for (let at = start; at < end; at++) if (bytes[at] !== cachedTexts[++cached]) return false;
    return true;
  }

  private remember({ column, start, end, slot }: Miss, value: number | undefined): void {
    if (value === undefined || end - start >= SLOT) return;
    const { bytes, cachedTexts } = this;
    let cached = slot * SLOT;
    cachedTexts[cached] = end - start;
    for (let at = start; at < end; at++) cachedTexts[++cached] = bytes[at];
    this.cachedColumns[slot] = column;
    this.cachedValues[slot] = value;
  }

  /** Has the format read a text. False if the text does not plainly fit its column. */
  private readText(line: string, column: number, start: number, end: number, slot: number) {
    const text = line.slice(start, end);
    if (this.syntax.hasQuotes && text.includes('"')) return false;
    try {
      const cell = this.syntax.read(column, text.trim());
      this.misses.push({ column, start, end, slot, cell });
      const needsNumber = this.builders[column].kind === "numeric" && typeof cell === "string";
      return !needsNumber || parseNumber(cell) !== undefined;
    } catch (error) {
      if (error instanceof InputError) return false;
      throw error;
    }
  }
}
