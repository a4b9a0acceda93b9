// The quick way from lines to a table's columns. It makes no string for a plain number, or for a
// text that it has met before. Any line that it is unsure of is left to the format's own parser.

import { InputError } from "../../internal/errors.js";
import { type Cell, parseNumber } from "../table/cells.js";
import type { ColumnBuilder } from "../table/column-builder.js";
import type { PlainSyntax } from "./parser.js";
import { readTyped } from "./values.js";

// Every runtime has this, but the language's own types do not.
declare class TextEncoder {
  encodeInto(text: string, bytes: Uint8Array): { read: number; written: number };
}

const LF = 10;
const CR = 13;
const SPACE = 32;
const QUOTE = 34;
const MINUS = 45;
const ZERO = 48;

/** The kinds of column, by number. One whose kind is still open takes its cells one by one. */
const KINDS = [undefined, "numeric", "categorical"];
const OPEN = 0;
const NUMERIC = 1;

/** Rows are collected this many at a time. With a power of two, columns would share cache lines. */
const BLOCK = 1032;

/** The cache has a slot for each hash of this many bits. */
const HASH_BITS = 14;

/** The bytes of a slot: a text's length, and then the text. Longer texts are not cached. */
const SLOT = 64;

/** A text that the cache did not have, and where it stands in the lines. */
interface Miss {
  readonly column: number;
  readonly start: number;
  readonly end: number;
  readonly slot: number;
  readonly cell: Cell;
}

function isDigit(byte: number): boolean {
  return (byte - ZERO) >>> 0 < 10;
}

/** Adds the lines under one header to their columns. */
export class PlainRows {
  private readonly encoder = new TextEncoder();
  private text = "";
  private lineEnd = LF;
  /** The text, with 0 for each character beyond ASCII. Bytes are read twice as fast as characters. */
  private bytes = new Uint8Array(0);
  /** The rows so far, column by column, as numbers and codes of categories. */
  private readonly block: Float64Array;
  private rows = 0;
  /** What each column held when the block was begun. */
  private readonly kinds: Uint8Array;
  private misses: Miss[] = [];
  private readonly cachedTexts = new Uint8Array(SLOT << HASH_BITS);
  private readonly cachedColumns = new Int32Array(1 << HASH_BITS).fill(-1);
  private readonly cachedValues = new Float64Array(1 << HASH_BITS);

  /** `position` is moved on with each row, since errors name it. */
  constructor(
    readonly syntax: PlainSyntax,
    private readonly builders: readonly ColumnBuilder[],
    private readonly position: { line: number; rows: number },
  ) {
    this.block = new Float64Array(BLOCK * builders.length);
    this.kinds = new Uint8Array(builders.length);
  }

  /** Adds lines, which all end in LF, while they are plainly rows. Returns where it stopped. */
  add(text: string, start: number): number {
    if (text !== this.text) this.encode(text);
    this.text = text;
    const { builders, block, kinds, position } = this;
    let at = start;
    for (; at < text.length; position.rows++) {
      if (this.rows === 0) kinds.set(builders.map(({ kind }) => KINDS.indexOf(kind)));
      if (this.misses.length > 0) this.misses = [];
      const next = this.scan(at);
      if (next < 0) break;
      at = next;
      position.line++;
      for (let index = 0; index < this.misses.length; index++) {
        const miss = this.misses[index];
        const { column, cell } = miss;
        if (kinds[column] === OPEN) builders[column].add(cell);
        else block[column * BLOCK + this.rows] = this.remember(miss, builders[column].encode(cell));
      }
      if (++this.rows === BLOCK) this.flush();
    }
    return at;
  }

  /** Moves the rows so far to their columns, as must be done before any other row is added. */
  flush(): void {
    const { builders, kinds, rows } = this;
    if (rows === 0) return;
    this.syntax.fields.forEach((field, column) => {
      const values = this.block.subarray(column * BLOCK, column * BLOCK + rows);
      if (kinds[column] === NUMERIC && (field.type === "time" || field.type === "interval")) {
        for (let row = 0; row < rows; row++) values[row] = readTyped(field, values[row]) as number;
      }
      if (kinds[column] !== OPEN) builders[column].values.append(values);
    });
    this.rows = 0;
  }

  private encode(text: string): void {
    this.lineEnd = text.endsWith("\r\n") ? CR : LF;
    if (this.bytes.length < text.length) this.bytes = new Uint8Array(2 * text.length);
    const { read, written } = this.encoder.encodeInto(text, this.bytes);
    if (read === text.length && written === read) return;
    this.encoder.encodeInto(text.replace(/[\u0080-\uffff]/g, "\0"), this.bytes);
  }

  /** Reads one line into a row of the block. Returns where the next starts, or −1 if it is unsure. */
  private scan(lineStart: number): number {
    const { block, bytes, kinds, text, lineEnd, syntax } = this;
    const { delimiter, hasQuotes } = syntax;
    const point = syntax.point === delimiter ? -1 : syntax.point;
    const last = kinds.length - 1;
    let hasNumber = false;
    let at = lineStart;
    for (let column = 0, cell = this.rows; column <= last; column++, cell += BLOCK, at++) {
      const ending = column < last ? delimiter : lineEnd;
      let start = at;
      let byte = bytes[at];
      if (kinds[column] === NUMERIC) {
        while (byte === SPACE && delimiter !== SPACE) byte = bytes[++at];
        const isNegative = byte === MINUS;
        if (isNegative) byte = bytes[++at];
        const first = at;
        let digits = 0;
        for (; isDigit(byte); byte = bytes[++at]) digits = digits * 10 + (byte - ZERO);
        let scale = 1;
        if (byte === point && at > first && isDigit(bytes[at + 1])) {
          for (byte = bytes[++at]; isDigit(byte); byte = bytes[++at], scale *= 10) {
            digits = digits * 10 + (byte - ZERO);
          }
        }
        if (byte === ending && at > first) {
          // As in `parseNumber`: if the digits and the power of ten are exact, one division is too.
          const isExact = digits <= Number.MAX_SAFE_INTEGER && scale <= 1e22;
          const size = isExact ? digits / scale : Number(text.slice(first, at).replace(",", "."));
          block[cell] = isNegative ? -size : size;
          hasNumber = true;
          continue;
        }
        at = start;
        byte = bytes[at];
      }
      const isQuoted = hasQuotes && byte === QUOTE;
      if (isQuoted) start = ++at;
      const closer = isQuoted ? QUOTE : delimiter;
      let hash = column << 16;
      for (byte = bytes[at]; byte !== closer && byte !== LF && byte !== CR; byte = bytes[++at]) {
        hash = (Math.imul(hash, 31) + byte) | 0;
      }
      const end = at;
      if (isQuoted && bytes[at++] !== QUOTE) return -1;
      if (bytes[at] !== ending) return -1;
      const slot = Math.imul(hash, 0x9e3779b1) >>> (32 - HASH_BITS);
      if (this.isCached(column, start, end, slot)) block[cell] = this.cachedValues[slot];
      else if (!this.readText(column, start, end, slot)) return -1;
    }
    const next = lineEnd === CR ? at + 1 : at;
    if (hasNumber && this.misses.length === 0 && !syntax.isOfTool) return next;
    // Without a number, new words may be a header, and delimiters alone are an empty row.
    const line = text.slice(lineStart, at - 1);
    const isRow = hasNumber ? !syntax.isSpecial?.(line) : !this.misses.length && /\w/.test(line);
    return isRow ? next : -1;
  }

  private isCached(column: number, start: number, end: number, slot: number): boolean {
    const { bytes, cachedTexts } = this;
    let cached = slot * SLOT;
    if (this.cachedColumns[slot] !== column || cachedTexts[cached] !== end - start) return false;
    for (let at = start; at < end; at++) if (bytes[at] !== cachedTexts[++cached]) return false;
    return true;
  }

  private remember({ column, start, end, slot }: Miss, value: number): number {
    const { bytes, cachedTexts } = this;
    if (end - start >= SLOT) return value;
    let cached = slot * SLOT;
    this.cachedColumns[slot] = column;
    this.cachedValues[slot] = value;
    cachedTexts[cached] = end - start;
    for (let at = start; at < end; at++) {
      cachedTexts[++cached] = bytes[at];
      if (bytes[at] === 0) this.cachedColumns[slot] = -1;
    }
    return value;
  }

  /** Has the format read a text. False if the text does not plainly fit its column. */
  private readText(column: number, start: number, end: number, slot: number) {
    const text = this.text.slice(start, end);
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
