// Lines to trimmed values: by RFC 4180 with papaparse, at white space, or by a tool's alignment.

import Papa from "papaparse";
import { InputError } from "../../../internal/errors.js";
import { limits } from "../../../internal/limits.js";
import { isAlignedHeader, splitAligned } from "./flow-tools.js";

/** The delimiters that are looked for. In a tie the earlier wins: commas are likeliest inside values. */
export const delimiters = ["\t", ";", "|", ","];

/** In place of a delimiter: any run of white space. No option can spell it. */
export const SPACES = "\n";

/** In place of a delimiter: the aligned columns of nfdump or Argus. */
export const ALIGNED = "\r";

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

/** Splits the lines of one text, in their order. */
export class RowSplitter {
  private readonly papa: Papa.Parser;
  private readonly padding: RegExp;
  private alignedHeader = "";
  /** The lines so far of a row whose quote is still open. */
  private open: string[] = [];
  private openLength = 0;

  /** In a stream, `mayWrap` is false: one stray quote must not swallow the lines after it. */
  constructor(
    private readonly delimiter: string,
    private readonly mayWrap: boolean,
  ) {
    this.papa = new Papa.Parser({ delimiter, newline: "\n" });
    this.padding = delimiter === "\t" ? /[ \u00a0]/ : /[ \t\u00a0]/;
  }

  /** Whether the last line ended inside quotes. */
  get isOpen(): boolean {
    return this.open.length > 0;
  }

  /** The row that this line completes, unless all its values are empty. */
  split(line: string): string[] | undefined {
    const row = this.valuesOf(line);
    return row?.some(Boolean) ? row : undefined;
  }

  end(): void {
    const earlier = this.open.splice(0).length - 1;
    if (earlier < 0) return;
    const when = earlier > 0 ? ` that opened ${earlier} lines earlier` : "";
    throw new InputError(`a quote${when} is not closed`);
  }

  private valuesOf(line: string): string[] | undefined {
    const { delimiter, open, isOpen } = this;
    if (delimiter === SPACES) return splitAtSpaces(line);
    if (delimiter === ALIGNED) {
      if (isAlignedHeader(line)) this.alignedHeader = line;
      return splitAligned(line, this.alignedHeader);
    }
    if (isOpen) {
      open.push(line);
      this.openLength += line.length + 1;
      if (this.openLength > limits.lineLength) this.end();
      // Quotes within a quoted value come in pairs, so only an odd number can close it.
      if (line.split('"').length % 2 === 1) return undefined;
    }
    const text = isOpen ? open.join("\n") : line;
    const { data, errors }: Papa.ParseResult<string[]> = this.papa.parse(text, 0, false);
    if (isOpen) {
      if (errors.length > 0) this.end();
      this.open = [];
    } else if (this.mayWrap && errors[0]?.code === "MissingQuotes") {
      this.open = [line];
      this.openLength = line.length;
      return undefined;
    }
    if (errors.length > 0 || data.length > 1) {
      throw new InputError("a quote is not closed, or stands inside a quoted value undoubled");
    }
    return isOpen || this.padding.test(line) ? data[0]?.map(withoutPadding) : data[0];
  }
}

/** The rows of some lines, without those that are damaged. */
export function splitSample(
  lines: readonly string[],
  delimiter: string,
  mayWrap: boolean,
): string[][] {
  const splitter = new RowSplitter(delimiter, mayWrap);
  return lines.flatMap((line) => {
    try {
      const row = splitter.split(line);
      return row ? [row] : [];
    } catch (error) {
      // The line is reported when it is read in earnest.
      if (!(error instanceof InputError)) throw error;
      return [];
    }
  });
}
