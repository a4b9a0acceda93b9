// How cells become a column, and which kind of column. Every way of making a table goes through here.
import { InputError, showValue } from "../../internal/errors.js";
import { limits } from "../../internal/limits.js";
import { type Cell, cellToCategory, cellToNumber, ownText, parseNumber } from "./cells.js";
import { NumberList } from "./number-list.js";
import type { Column } from "./table.js";

/** How many values, not counting gaps, decide a column's kind. */
const DECIDING_VALUES = 1000;

/** A column with this many distinct numbers for each distinct word holds numbers and strays. */
const NUMBERS_PER_STRAY = 16;

/** As `cellToNumber`, except that a Boolean is a word: it should not make a column numeric. */
function numberIn(cell: Cell): number | undefined {
  if (typeof cell === "string") return parseNumber(cell);
  return typeof cell === "boolean" ? undefined : cellToNumber(cell);
}

/**
 * Whether some quoted texts would lose by being numbers: `"003"`, an id of 17 digits, or `"1.10"` in
 * a column of versions or beside `"1.1"`. Elsewhere `"0.50"` is a number with two decimals.
 */
function hasCodes(name: string, cells: readonly Cell[]): boolean {
  const texts = new Set(cells.filter((cell) => typeof cell === "string"));
  const isVersion = /version|release|(^|[\W_])ver$/i.test(name);
  return [...texts].some((text) => {
    if (/^(0\d+|\d{17,})$/.test(text)) return true;
    const shorter = /^(\d+\.\d*[1-9])0+$/.exec(text)?.[1];
    return shorter !== undefined && (isVersion || texts.has(shorter));
  });
}

/**
 * Collects one column, cell by cell. Unless its kind is given, it is numeric if its first values are
 * numbers and categorical if most are words. Anything between is an error, never a guess.
 */
export class ColumnBuilder {
  /** The cells that came while the kind was open. */
  private waiting: Cell[] = [];
  private numbers = 0;
  private words = 0;
  private firstWord?: { readonly cell: Cell; readonly place: string };
  private readonly codes = new Map<string, number>();
  /** The latest category and its code. Rows come in runs, and comparing is quicker than hashing. */
  private readonly latest = { category: "", code: -1 };
  /** Numbers or codes. */
  readonly values = new NumberList();

  /**
   * `place` says where the cell that is being added stands, for errors. With `isQuoted`, the
   * format tells texts from numbers, and digits that a number would lose make the column text.
   */
  constructor(
    private readonly name: string,
    public kind: Column["kind"] | undefined,
    private readonly place: () => string,
    private readonly isQuoted = false,
  ) {}

  add(cell: Cell): void {
    if (this.kind === undefined) this.hold(cell);
    else this.values.push(this.encode(cell));
  }

  /** The number or code that stands for a cell, once the kind is known. */
  encode(cell: Cell): number {
    if (this.kind === "categorical") return this.codeOf(cellToCategory(cell));
    return numberIn(cell) ?? this.refuse(cell, this.place());
  }

  /** The column. The builder gives up its memory, so it cannot be used again. */
  finish(): Column {
    if (this.kind === undefined) this.decide();
    const { kind, values } = this;
    if (kind === "numeric") return { kind, values: values.drain(Float64Array) };
    const categories = [...this.codes.keys()];
    if (this.firstWord) {
      const numbers = categories.filter((text) => Number.isFinite(parseNumber(text))).length;
      const isMostlyNumbers = numbers >= NUMBERS_PER_STRAY * (categories.length - numbers);
      if (isMostlyNumbers) this.refuse(this.firstWord.cell, this.firstWord.place);
    }
    return { kind: "categorical", codes: values.drain(Int32Array), categories };
  }

  private hold(cell: Cell): void {
    this.waiting.push(typeof cell === "string" ? ownText(cell) : cell);
    const value = numberIn(cell);
    if (value === undefined) {
      this.words++;
      this.firstWord ??= { cell: String(this.waiting.at(-1)), place: this.place() };
    } else if (!Number.isNaN(value)) this.numbers++;
    // Once most of the deciding values are known, the rest cannot change the outcome.
    const known = this.isQuoted ? 0 : Math.max(this.numbers, this.words);
    if (2 * known > DECIDING_VALUES || this.numbers + this.words === DECIDING_VALUES) this.decide();
  }

  private decide(): void {
    const isCoded = this.isQuoted && hasCodes(this.name, this.waiting);
    if (isCoded) this.firstWord = undefined;
    const { waiting, numbers, words, firstWord } = this;
    if (firstWord && words <= numbers) this.refuse(firstWord.cell, firstWord.place);
    // Gaps alone, such as "-", keep their spelling: in another file they may be a category.
    const isText = words > 0 || (numbers === 0 && waiting.some((cell) => cellToCategory(cell)));
    this.kind = isText || isCoded ? "categorical" : "numeric";
    this.waiting = [];
    for (const cell of waiting) this.add(cell);
  }

  private codeOf(category: string | null): number {
    if (category === null) return -1;
    const { latest } = this;
    if (category !== latest.category) {
      latest.category = category;
      latest.code = this.codes.get(category) ?? this.addCategory(category);
    }
    return latest.code;
  }

  private addCategory(category: string): number {
    if (this.codes.size === limits.texts) {
      throw new InputError(
        `Column ${showValue(this.name)} has more than ${limits.texts} distinct texts`,
      );
    }
    return this.codes.set(ownText(category), this.codes.size).size - 1;
  }

  private refuse(cell: Cell, place: string): never {
    throw new InputError(
      `Column ${showValue(this.name)} holds numbers, but ${place} has ${showValue(cell)}. Correct it, or list the column under "categorical"`,
    );
  }
}
