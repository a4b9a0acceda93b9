// Which format a text is in, and how a stream follows it into another.

import { InputError } from "../../internal/errors.js";
import { ArffParser } from "./arff.js";
import { DelimitedParser } from "./delimited.js";
import { JsonLinesParser } from "./json-lines.js";
import type { ReadOptions, TextFormat } from "./options.js";
import type { Field, LineParser, Row } from "./parser.js";
import { delimiters, splitSample } from "./row-splitter.js";
import { couldBeHeader, startsPlainly } from "./sniff.js";
import { ZeekParser } from "./zeek.js";

/** The format that a line gives away, if it does. Delimited text has no such line. */
export function formatShownBy(line: string): TextFormat | undefined {
  if (/^\s*\{\s*("|$)/.test(line)) return "json";
  if (/^#(separator|fields\t)/.test(line)) return "zeek";
  return /^\s*@(relation|attribute)\s/i.test(line) ? "arff" : undefined;
}

/** A parser for a text that starts with `sample`. Only a table has `dropRows`, to start again. */
export function createParser(
  format: TextFormat,
  sample: readonly string[],
  options: ReadOptions,
  dropRows?: () => void,
): LineParser {
  if (format === "delimited") return new DelimitedParser(sample, options, !dropRows);
  if (format === "zeek") return new ZeekParser(!dropRows);
  return format === "arff" ? new ArffParser() : new JsonLinesParser(sample, dropRows);
}

function isHeaderLine(line: string): boolean {
  return delimiters.some((delimiter) => {
    const [row = []] = line.includes(delimiter) ? splitSample([line], delimiter, false) : [];
    return row.length > 1 && couldBeHeader(row);
  });
}

/**
 * Reads a stream whose format may change, or may have been misjudged at the start. It keeps a parser
 * for each format met, so that the stream comes back from a stray line of another.
 */
export class FormatFollower implements LineParser {
  private readonly parsers = new Map<TextFormat, LineParser>();
  /** The latest bad line that may be the header of delimited text. */
  private header?: string;
  /** The lines that parsers now replaced have skipped. */
  private skippedBefore = 0;

  constructor(
    private current: LineParser,
    private readonly options: ReadOptions,
  ) {
    this.parsers.set(current.format, current);
  }

  get format(): TextFormat {
    return this.current.format;
  }

  get fields(): readonly Field[] {
    return this.current.fields;
  }

  get skipped(): number {
    return [...this.parsers.values()].reduce((sum, one) => sum + one.skipped, this.skippedBefore);
  }

  parse(line: string): Row | undefined {
    const isAsExpected = line[0] === "{" ? this.format === "json" : !"#@".includes(line[0]);
    const shown = isAsExpected ? undefined : formatShownBy(line);
    if (shown) this.use(this.parsers.get(shown) ?? createParser(shown, [line], this.options));
    try {
      return this.current.parse(line);
    } catch (error) {
      if (!(error instanceof InputError) || formatShownBy(line)) throw error;
      const row = this.parseOtherwise(line);
      if (row) return row;
      if (this.format !== "delimited" && isHeaderLine(line)) this.header = line;
      throw error;
    }
  }

  end(): void {
    this.current.end?.();
  }

  /** Tries a bad line as the first row under a new header, and in each earlier format. */
  private parseOtherwise(line: string): Row | undefined {
    const { header, options } = this;
    // Without names, a parser would take any line of the right width, to no purpose.
    const others = [...this.parsers.values()].filter(
      (one) => one !== this.current && one.fields.at(-1)?.name !== `column_${one.fields.length}`,
    );
    if (header !== undefined && startsPlainly([header, line], options)) {
      others.unshift(createParser("delimited", [header, line], options));
    }
    for (const other of others) {
      try {
        const row = other.parse(line);
        if (row === undefined) continue;
        this.header = undefined;
        this.use(other);
        return row;
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
    }
    return undefined;
  }

  private use(parser: LineParser): void {
    const replaced = this.parsers.get(parser.format);
    if (replaced !== parser) this.skippedBefore += replaced?.skipped ?? 0;
    this.parsers.set(parser.format, parser);
    this.current = parser;
  }
}
