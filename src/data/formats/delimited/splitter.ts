import Papa from "papaparse";
import { InputError } from "../../../internal/errors.js";
import { limits } from "../../../internal/limits.js";
import { alignedNfdumpSplitter } from "./flow-tools.js";

/** The delimiters that are looked for. In a tie the earlier wins: commas are likeliest inside values. */
export const delimiters = ["\t", ";", "|", ","];

/** In place of a delimiter: any run of white space. No option can spell it. */
export const SPACES = "\n";

/** In place of a delimiter: nfdump's aligned columns. */
export const NFDUMP = "\r";

function splitAtSpaces(line: string): string[] {
  if (!line.includes('"')) return line.trim().split(/\s+/);
  return Array.from(line.matchAll(/"((?:[^"]|"")*)"(?!\S)|\S+/g), ([word, quoted]) =>
    quoted === undefined ? word : quoted.replaceAll('""', '"'),
  );
}

function withoutPadding(text: string): string {
  const trimmed = text.trim();
  // Padding before a quote hides it from papaparse.
  return text[0] !== '"' && /^"[^"]*"$/.test(trimmed) ? trimmed.slice(1, -1).trim() : trimmed;
}

function tidyRow({ data, errors }: Papa.ParseResult<string[]>, mayBePadded: boolean) {
  if (errors.length > 0 || data.length > 1) {
    throw new InputError("a quote is not closed, or stands inside a quoted value undoubled");
  }
  const row = mayBePadded ? data[0].map(withoutPadding) : data[0];
  return row?.some(Boolean) ? row : undefined;
}

/** Splits lines of delimited text into trimmed values, with papaparse and by RFC 4180. */
export class RowSplitter {
  private readonly papa: Papa.Parser;
  private readonly splitAligned?: (line: string) => string[];
  private readonly paddings: readonly string[];
  /** The lines so far of a row whose quote is still open. */
  private open = "";
  private openLines = 0;

  /** In a stream, `mayWrap` is false: one stray quote must not swallow the lines after it. */
  constructor(
    delimiter: string,
    private readonly mayWrap: boolean,
  ) {
    this.papa = new Papa.Parser({ delimiter, newline: "\n" });
    this.paddings = [" ", "\t", "\u00a0"].filter((padding) => padding !== delimiter);
    if (delimiter === SPACES) this.splitAligned = splitAtSpaces;
    if (delimiter === NFDUMP) this.splitAligned = alignedNfdumpSplitter();
  }

  /** Whether the last line ended inside quotes. */
  get isOpen(): boolean {
    return this.openLines > 0;
  }

  /** The row that this line completes, unless all its values are empty. */
  split(line: string): string[] | undefined {
    if (this.splitAligned) {
      const row = this.splitAligned(line);
      return row.some(Boolean) ? row : undefined;
    }
    if (this.isOpen) return this.extend(line);
    const result: Papa.ParseResult<string[]> = this.papa.parse(line, 0, false);
    if (this.mayWrap && result.errors[0]?.code === "MissingQuotes") {
      this.open = line;
      this.openLines = 1;
      return undefined;
    }
    return tidyRow(
      result,
      this.paddings.some((padding) => line.includes(padding)),
    );
  }

  end(): void {
    if (this.openLines === 0) return;
    const earlier = this.openLines > 1 ? ` that opened ${this.openLines - 1} lines earlier` : "";
    throw new InputError(`a quote${earlier} is not closed`);
  }

  private extend(line: string): string[] | undefined {
    this.open += `\n${line}`;
    this.openLines++;
    if (this.open.length > limits.lineLength) this.end();
    // Quotes within a quoted value come in pairs, so only an odd number can close it.
    if (line.split('"').length % 2 === 1) return undefined;
    const result: Papa.ParseResult<string[]> = this.papa.parse(this.open, 0, false);
    if (result.errors.length > 0) this.end();
    this.openLines = 0;
    return tidyRow(result, true);
  }
}

/** The rows of some lines, without those that are damaged. */
export function splitSample(
  lines: readonly string[],
  delimiter: string,
  mayWrap: boolean,
): string[][] {
  let splitter = new RowSplitter(delimiter, mayWrap);
  return lines.flatMap((line) => {
    try {
      const row = splitter.split(line);
      return row ? [row] : [];
    } catch (error) {
      // The line is reported when it is read in earnest.
      if (!(error instanceof InputError)) throw error;
      splitter = new RowSplitter(delimiter, mayWrap);
      return [];
    }
  });
}
