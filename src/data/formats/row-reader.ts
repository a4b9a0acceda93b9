// Chunks to rows, in any format: the one path under whole tables, chunked tables and streams.

import * as z from "zod/mini";
import { InputError, showValue } from "../../internal/errors.js";
import { limits } from "../../internal/limits.js";
import { ownText } from "../table/cells.js";
import { ArffParser } from "./arff.js";
import { DelimitedParser } from "./delimited/parser.js";
import { startsPlainly } from "./delimited/sniff.js";
import { isOtherZeekLog, JsonLinesParser, syslogPrefix } from "./json.js";
import type { Field, LineParser, Parsed, ReadOptions, Row, TextFormat } from "./parser.js";
import { ZeekParser } from "./zeek.js";

/** What a reader has met so far. */
export interface ReadCounts {
  /** Lines of any kind. */
  readonly lines: number;
  /** Rows or records that were read. */
  readonly rows: number;
  /** Lines passed over on purpose: titles, comments, and events other than flows. */
  readonly skipped: number;
  /** Lines that could not be read. */
  readonly bad: number;
}

/** A line that could not be read. */
export interface BadLine {
  /** Its number, from 1. */
  readonly line: number;
  /** What is wrong, starting with that number. */
  readonly message: string;
}

/** The schemas of {@link ReadOptions}. */
export function readOptionsShape() {
  const names = z.array(z.string());
  const isDelimiter = z.regex(/^[^\r\n"\ufeff]+$/, "expected no quote or line end");
  return {
    categorical: z.optional(names),
    format: z.optional(z.enum(["delimited", "arff", "zeek", "json"])),
    delimiter: z.optional(z.string().check(isDelimiter)),
    header: z.optional(z.union([z.boolean(), names], "expected a Boolean or a list of names")),
    decimal: z.optional(z.enum([".", ","])),
    optional: z.optional(names),
  };
}

/** The format that a line gives away, if it does. Delimited text has no such line. */
export function formatShownBy(line: string): TextFormat | undefined {
  if (/^\s*\{\s*("|$)/.test(line) || syslogPrefix.test(line)) return "json";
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

/** How much delimited text is held back to find its shape, in lines and in characters. */
const SAMPLE = { tableLines: 1000, streamLines: 20, enough: 1 << 18, most: 1 << 22 };

/** A format may show itself this late, since a stream can start in the middle of a line. */
const TELLING_LINES = 5;

function checkStart(line: string): void {
  if (line.includes("\0") || line.startsWith("\u001f") || line.startsWith("\ufffd\ufffd")) {
    throw new InputError("This is not plain text: decompress it, or decode it if it is UTF-16");
  }
  if (/^\s*\[\s*(\{|$)/.test(line)) {
    throw new InputError("This is a JSON array, not lines: use tableFromRecords(JSON.parse(text))");
  }
  if (/^\d{4}-\d\d-\d\d [\d:.]+ [\w :.]+ <?-> [\w :.]+$/.test(line)) {
    throw new InputError("This is nfdump's aligned text without its header: leave out -q");
  }
}

/** Throws if an option is for delimited text, and the text is not. */
function checkOptionsApply(options: ReadOptions, format: TextFormat): void {
  const idle = (["delimiter", "header", "decimal"] as const).find(
    (name) => options[name] !== undefined,
  );
  if (idle === undefined || format === "delimited") return;
  throw new InputError(`The option "${idle}" is for delimited text, but the format is ${format}`);
}

/** A large chunk is read in pieces, so that it is never copied whole. */
const PIECE = 1 << 18;
const BYTE_ORDER_MARK = 0xfeff;

/** Cuts chunks into lines, finds their format, and hands each row to a subclass. */
export abstract class RowReader {
  /** The number of the line that is being read. */
  line = 0;
  /** The number of rows before the one that is being read. */
  rows = 0;
  protected skipped = 0;
  private bad = 0;
  /** Set once the format is known. */
  protected parser!: LineParser;
  /** The start of a line whose end is yet to come. */
  private rest = "";
  private endedInCr = false;
  /** The lines that came before the format was known. */
  private readonly sample: string[] = [];
  private readonly sampled = { lines: 0, characters: 0 };
  private shown?: TextFormat;
  private isOpen = true;

  /** A stream may be endless, so its rows must come soon and no line may affect the next. */
  constructor(
    protected readonly options: ReadOptions,
    private readonly isStream: boolean,
    private readonly onBadLine?: (problem: BadLine) => void,
  ) {
    checkOptionsApply(options, this.format);
  }

  protected parse(line: string): Parsed {
    return this.parser.parse(line);
  }

  protected abstract addRow(cells: Row, fields: readonly Field[]): void;

  /** Takes back the rows so far, which a stream cannot. */
  protected readonly dropRows?: () => void;

  /** Takes lines from `start` on in some quicker way, and returns where it stopped. */
  protected addLines?(text: string, start: number): number;

  get counts(): ReadCounts {
    return { lines: this.line, rows: this.rows, skipped: this.skipped, bad: this.bad };
  }

  private get format(): TextFormat {
    return this.options.format ?? this.shown ?? "delimited";
  }

  write(chunk: string): void {
    this.close();
    if (typeof chunk !== "string") {
      throw new InputError(`Expected text but found ${showValue(chunk)}: decode bytes first`);
    }
    for (let at = 0; at < chunk.length; at += PIECE) this.readPiece(chunk.slice(at, at + PIECE));
    this.isOpen = true;
  }

  end(): void {
    this.close();
    if (this.rest !== "") this.readPiece("\n");
    if (!this.parser) this.start();
    try {
      this.parser.end?.();
    } catch (error) {
      this.report(error);
    }
  }

  /** A reader is closed while it works: after a throw, part of a chunk is unread. */
  private close(): void {
    if (!this.isOpen) throw new InputError("This reader has ended or failed: make a new one");
    this.isOpen = false;
  }

  /** Lines end in LF, CRLF or CR. Of one past the limit, only enough is kept to show that it is. */
  private readPiece(piece: string): void {
    let text = this.endedInCr && piece[0] === "\n" ? piece.slice(1) : piece;
    this.endedInCr = piece.endsWith("\r");
    if (text.includes("\r") && /\r(?!\n)/.test(text)) text = text.replace(/\r\n?/g, "\n");
    const end = text.lastIndexOf("\n") + 1;
    if (end > 0) {
      this.readLines(this.rest + text.slice(0, end));
      this.rest = "";
    }
    if (this.rest.length <= limits.lineLength + 1) this.rest += text.slice(end);
  }

  private readLines(text: string): void {
    for (let start = 0; start < text.length; ) {
      if (this.parser && this.addLines) start = this.addLines(text, start);
      const end = text.indexOf("\n", start);
      if (end < 0) return;
      // Files that were joined have a mark at the start of each.
      if (text.charCodeAt(start) === BYTE_ORDER_MARK) start++;
      const line = text.slice(start, end > start && text[end - 1] === "\r" ? end - 1 : end);
      if (this.parser) this.read(line);
      else this.hold(line);
      start = end + 1;
    }
  }

  private hold(line: string): void {
    const { sample, sampled, isStream } = this;
    if (sample.length === 0 && line.trim() === "") {
      this.line++;
      return;
    }
    if (sample.length === 0 && !isStream) checkStart(line);
    sample.push(ownText(line));
    sampled.characters += line.length + 1;
    if (sampled.lines < TELLING_LINES) this.shown ??= formatShownBy(line);
    // ARFF files often start with pages of comments.
    const counts = !/^\s*([%#]|$)/.test(line);
    if (counts) sampled.lines++;
    const isFull =
      sampled.lines >= (isStream ? SAMPLE.streamLines : SAMPLE.tableLines) ||
      sampled.characters > (sampled.lines > SAMPLE.streamLines ? SAMPLE.enough : SAMPLE.most);
    const isEnough =
      this.format === "delimited"
        ? isStream && counts && sampled.lines === 2 && startsPlainly(sample, this.options)
        : !(this.format === "json" && isOtherZeekLog(line));
    if (isFull || isEnough) this.start();
  }

  private start(): void {
    const sample = this.sample.splice(0);
    if (!this.isStream) checkOptionsApply(this.options, this.format);
    this.parser = createParser(this.format, sample, this.options, this.dropRows);
    this.readLines(sample.map((line) => `${line}\n`).join(""));
  }

  private read(line: string): void {
    this.line++;
    let cells: Parsed;
    try {
      if (line.length > limits.lineLength) {
        throw new InputError(`the line has more than ${limits.lineLength} characters`);
      }
      cells = this.parse(line);
    } catch (error) {
      this.report(error);
    }
    if (cells === "skipped") this.skipped++;
    if (typeof cells !== "object") return;
    this.addRow(cells, this.parser.fields);
    this.rows++;
  }

  private report(error: unknown): void {
    if (!(error instanceof InputError)) throw error;
    const row = !this.isStream && this.parser.fields.length ? ` (row ${this.rows + 1})` : "";
    const message = `Line ${this.line}${row}: ${error.message}`;
    this.bad++;
    if (!this.onBadLine) throw new InputError(message);
    this.onBadLine({ line: this.line, message });
  }
}
