// Numbers as people and flow tools write them: 1,234.5 or 1.234,5, and 1.2 M.
import { InputError, showValue } from "../../../internal/errors.js";
import { parseNumber } from "../../table/cells.js";
import type { DecimalMark } from "../parser.js";

const POINT = 46;
const ZERO = 48;

// Without decimals, at most two dots may group digits: with three, the text is an IPv4 address.
const withComma =
  /^[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:[.\s'’]\d{3})+),\d+(?:e[+-]?\d+)?|[1-9]\d{0,2}(?:\.\d{3}){1,2})$/i;
const withPoint =
  /^[+-]?(?:(?:\d*|[1-9]\d{0,2}(?:[,\s'’]\d{3})+)\.\d+(?:e[+-]?\d+)?|[1-9]\d{0,2}(?:,\d{3})+)$/i;
const spacedWhole = /^[+-]?[1-9]\d{0,2}(?:[\s'’]\d{3})+$/;

/** A count that is scaled by a power of 1,000: nfdump's `1.2 M`, and `1.670K` of Argus's `-H`. */
const scaled = /^(\d+\.\d(?= )|\d+\.\d{3}(?! )) ?([KMGT])$/;

/** Whether a text is a number, with either decimal mark. */
export function isNumber(text = ""): boolean {
  const number = parseNumber(text);
  if (number !== undefined) return !Number.isNaN(number);
  return provenMark(text) !== undefined || /^\d+,\d+$/.test(text);
}

/** The decimal mark that a text proves, if it is a number that reads one way only. */
function provenMark(text: string): DecimalMark | undefined {
  const isComma = withComma.test(text);
  return isComma === withPoint.test(text) ? undefined : isComma ? "," : ".";
}

/** The first decimal mark that some rows prove, in the columns that may hold numbers. */
export function firstProvenMark(rows: readonly (readonly string[])[], mayBeNumber: boolean[]) {
  const proves = (text: string, column: number) => mayBeNumber[column] && provenMark(text);
  return provenMark(rows.find((row) => row.some(proves))?.find(proves) ?? "");
}

/** Respells one file's numbers with a decimal point and without grouping. */
export class NumberSpelling {
  mark?: DecimalMark;
  /** How many numbers have proved the decimal comma, less those that spoke against it. */
  private commaProofs = 0;
  /** Whether a number such as 1.234 has been read with a point, for want of proof. */
  private assumedPoint = false;

  /**
   * `given` is the user's word, and `proven` what the first rows show. Spreadsheets separate
   * values with semicolons where they write decimal commas, so there even 1.234 needs proof.
   */
  constructor(
    private readonly given: DecimalMark | undefined,
    proven: DecimalMark | undefined,
    private readonly delimiter: string,
    private readonly isStream: boolean,
  ) {
    this.mark = given ?? proven;
  }

  /** Whether a text may be a number that needs respelling, or that tells the mark. Most are not. */
  concerns(text: string): boolean {
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      const isPlain = (code >= ZERO && code <= ZERO + 9) || (code === POINT && this.mark === ".");
      if (!isPlain) return at > 0 || /^[+.-]/.test(text);
    }
    return false;
  }

  /** A value of that column, respelt if it is a number. */
  respell(text: string, column: string): string {
    const [, count, unit] = scaled.exec(text) ?? [];
    if (unit) return String(Number(`${count}e${3 * " KMGT".indexOf(unit)}`));
    if (this.mark === "." && !/[,\s'’]/.test(text)) return text;
    if (spacedWhole.test(text)) return text.replace(/[\s'’]/g, "");
    const isComma = withComma.test(text);
    const isPoint = withPoint.test(text);
    if (!isComma && !isPoint) return text;
    const mark = isComma && isPoint ? this.settle(text, column) : isComma ? "," : ".";
    if (isComma !== isPoint) {
      if (this.given !== undefined && mark !== this.given) return text;
      this.learn(mark, text, column);
    }
    if (mark === ".") return text.replace(/[,\s'’]/g, "");
    return text.replace(/[.\s'’]/g, "").replace(",", ".");
  }

  private settle(text: string, column: string): DecimalMark {
    if (this.mark !== undefined) return this.mark;
    if (text.includes(",") || this.delimiter === ";") {
      this.refuse(text, column, "which may be a decimal or a number in the thousands");
    }
    this.assumedPoint = true;
    return ".";
  }

  private learn(mark: DecimalMark, text: string, column: string): void {
    const earlier = this.mark ?? (this.assumedPoint ? "." : mark);
    if (earlier === ",") this.commaProofs += mark === "," ? 1 : -1;
    // In a stream, one stray list such as 22,80 must not spoil every number after it.
    const wasStray = this.isStream && earlier === "," && this.commaProofs <= 0;
    if (earlier !== mark && !wasStray) {
      this.refuse(text, column, `but other numbers have the decimal mark "${earlier}"`);
    }
    this.mark = mark;
  }

  private refuse(text: string, column: string, problem: string): never {
    throw new InputError(
      `column ${showValue(column)} has ${showValue(text)}, ${problem}. Set the option "decimal" to "." or ",", or list the column under "categorical"`,
    );
  }
}
