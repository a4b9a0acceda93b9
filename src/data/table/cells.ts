// The meaning of one raw value, shared by tables, `detect` and the exports so that they cannot disagree.
import { InputError, nearestHint, showValue } from "../../internal/errors.js";

/** A raw value. `null`, NaN and `""` are missing; Booleans are `"true"` and `"false"`, or 1 and 0. */
export type Cell = number | string | boolean | bigint | null;

/** One flow, connection or event, by field name. Fields that no feature names may hold anything. */
export type DataRecord = object;

/** The texts, trimmed and in lower case, that stand for a missing value. */
export const gapWords = [
  "",
  "-",
  "?",
  "na",
  "n/a",
  "#n/a",
  "nan",
  "+nan",
  "-nan",
  "null",
  "(empty)",
];

/** How trimmed text spells a number in digits. */
export const decimalPattern = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

/** A small `t` or `f` is no Boolean: Zeek's `history` has those. */
const booleanWords = { T: 1, F: 0, true: 1, false: 0 };

/**
 * Every word that has a value, with NaN for a gap. A text is trimmed and looked up as it is, then in
 * lower case. Exported JavaScript and SQL carry this same table.
 */
export function wordValues(): Map<string, number> {
  const infinities = ["inf", "infinity"].flatMap((word): [string, number][] => [
    [word, Infinity],
    [`+${word}`, Infinity],
    [`-${word}`, -Infinity],
  ]);
  return new Map([
    ...Object.entries(booleanWords),
    ...infinities,
    ...gapWords.map((word) => [word, NaN] as const),
  ]);
}

const words = /* @__PURE__ */ wordValues();

function wordValue(text: string): number | undefined {
  const trimmed = text.trim();
  return words.get(trimmed) ?? words.get(trimmed.toLowerCase());
}

/** 1 or 0 for a text that spells a Boolean. */
export function parseBoolean(text: string): number | undefined {
  const value = wordValue(text);
  return Number.isFinite(value) ? value : undefined;
}

const ZERO = 48;
const POINT = 46;

/**
 * The value of plain digits such as `12` or `0.25`, or NaN for any other text. It is exact: the
 * digits and the power of ten are both exact doubles, and one division rounds correctly (Clinger).
 */
function plainNumber(text: string): number {
  const { length } = text;
  let digits = 0;
  let scale = 0;
  if (length === 0 || length > 20) return NaN;
  for (let at = 0; at < length; at++) {
    const code = text.charCodeAt(at);
    if (code >= ZERO && code <= ZERO + 9) {
      digits = digits * 10 + (code - ZERO);
      scale *= 10;
    } else if (code === POINT && scale === 0 && at > 0) scale = 1;
    else return NaN;
  }
  if (digits > Number.MAX_SAFE_INTEGER) return NaN;
  return scale > 1 ? digits / scale : digits;
}

/** The number that a text spells, NaN if it spells a gap, and `undefined` if it is a word. */
export function parseNumber(text: string): number | undefined {
  // Half of all the cells in flow records are this one.
  if (text.length === 1 && text === "0") return 0;
  const plain = plainNumber(text);
  return plain >= 0 ? plain : spelledNumber(text);
}

function spelledNumber(text: string): number | undefined {
  if (decimalPattern.test(text.trim())) return Number(text);
  const value = wordValue(text);
  return Number.isFinite(value) ? undefined : value;
}

/** A cell as a number: NaN if it is missing, `undefined` if it is a word. */
export function cellToNumber(cell: Cell): number | undefined {
  if (cell === null) return NaN;
  if (typeof cell !== "string") return Number(cell);
  return parseNumber(cell) ?? parseBoolean(cell);
}

/** Whether a cell is `null`, NaN or one of the {@link gapWords}. */
export function isMissing(cell: Cell): boolean {
  return Number.isNaN(cellToNumber(cell));
}

/** A cell as a category, or `null` if it is missing. */
export function cellToCategory(cell: Cell): string | null {
  return cell === null || cell === "" || Number.isNaN(cell) ? null : String(cell);
}

/** Whether a value can stand in a table. */
export function isCell(value: unknown): value is Cell {
  if (typeof value === "number" || typeof value === "string") return true;
  return value === null || typeof value === "boolean" || typeof value === "bigint";
}

/** A record's field. An absent key is an error, since reading it as missing would hide a typo. */
export function readField(record: DataRecord, name: string, subject = "The record"): Cell {
  const value = (record as Record<string, unknown> | undefined)?.[name];
  if (isCell(value)) return value;
  throw new InputError(
    value !== undefined && Object.hasOwn(record, name)
      ? `${subject} has ${showValue(value)} for ${showValue(name)}: expected a number, text, a Boolean or null`
      : `${subject} lacks ${showValue(name)}.${nearestHint(name, Object.keys(Object(record)))} Pass null where a value is missing`,
  );
}

/** `for…in` reads a field about this many times as fast as a look-up by name does. */
const ENUMERATION_GAIN = 4;

/** Makes a function that reads these distinct fields of a record, as {@link readField} would, into one reused array. */
export function fieldReader(names: readonly string[]): (record: DataRecord) => readonly Cell[] {
  const cells: Cell[] = names.map(() => null);
  const placeOf = new Map(names.map((name, place) => [name, place]));
  // The keys of the last record, and their places among the names. The next is likely to have the same.
  const keys: string[] = [];
  const places: number[] = [];
  return (record) => {
    let found = 0;
    if (names.length > 0 && keys.length <= ENUMERATION_GAIN * names.length) {
      // V8 renews an outdated hidden class at a look-up. One in the loop would slow it for good.
      readField(record, names[0]);
      let at = 0;
      for (const key in record) {
        if (at === keys.length || keys[at] !== key) {
          keys[at] = key;
          places[at] = placeOf.get(key) ?? -1;
        }
        const place = places[at++];
        if (place < 0) continue;
        const value = (record as Record<string, unknown>)[key];
        if (!isCell(value)) break;
        cells[place] = value;
        found++;
      }
    }
    if (found === names.length) return cells;
    for (let place = 0; place < names.length; place++)
      cells[place] = readField(record, names[place]);
    return cells;
  };
}

/** A copy of a text that does not keep alive the large one that it was cut from, as V8's slices do. */
export function ownText(text: string): string {
  return text.length < 13 ? text : ` ${text}`.slice(1);
}
