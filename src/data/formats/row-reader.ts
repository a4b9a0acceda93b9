// Chunks to rows, in any format: the one path under whole tables, chunked tables and streams.

import { InputError } from "../../internal/errors.js";
import { limits } from "../../internal/limits.js";
import { ownText } from "../table/cells.js";
import { createParser, FormatFollower, formatShownBy } from "./find-format.js";
import { refuseAlignedArgus } from "./flow-exports.js";
import { isOtherZeekLog } from "./json-lines.js";
import { LineSplitter } from "./lines.js";
import type { ReadOptions, TextFormat } from "./options.js";
import type { Field, LineParser, PlainSyntax, Row } from "./parser.js";
import { startsPlainly } from "./sniff.js";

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

/** Where rows go. */
export interface RowSink {
  /** Whether the text may be endless, so that rows must come soon and no line may affect the next. */
  readonly isStream: boolean;
  row(cells: Row, fields: readonly Field[]): void;
  /** Takes a line as it is if it can, which is quicker. */
  plainRow?(line: string, syntax: PlainSyntax): boolean;
  /** Forgets the rows so far. */
  clear?(): void;
  /** Without this, a bad line throws. */
  badLine?(problem: BadLine): void;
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
  refuseAlignedArgus(line);
}

/** Throws if an option is for delimited text, and the text is not. */
function checkOptionsApply(options: ReadOptions, format: TextFormat): void {
  const idle = (["delimiter", "header", "decimal"] as const).find(
    (name) => options[name] !== undefined,
  );
  if (idle === undefined || format === "delimited") return;
  throw new InputError(`The option "${idle}" is for delimited text, but the format is ${format}`);
}

/** Finds the format of text that comes in chunks, and hands each row to a sink. */
export class RowReader {
  /** The number of the line that is being read. */
  line = 0;
  /** The number of rows before the one that is being read. */
  rows = 0;
  private bad = 0;
  private dropped = 0;
  private parser?: LineParser;
  /** The lines that came before the format was known. */
  private readonly sample: string[] = [];
  private sampled = { lines: 0, characters: 0 };
  private shown?: TextFormat;
  private isOpen = true;
  private readonly lines = new LineSplitter((line) =>
    this.parser ? this.read(this.parser, line) : this.hold(line),
  );

  constructor(
    private readonly options: ReadOptions,
    private readonly sink: RowSink,
  ) {
    checkOptionsApply(options, options.format ?? "delimited");
  }

  get counts(): ReadCounts {
    const skipped = this.dropped + (this.parser?.skipped ?? 0);
    return { lines: this.line, rows: this.rows, skipped, bad: this.bad };
  }

  write(chunk: string): void {
    this.whileOpen(() => this.lines.write(chunk));
    this.isOpen = true;
  }

  /** Reads what is left, and returns the parser that read it. */
  end(): LineParser {
    return this.whileOpen(() => {
      this.lines.end();
      const parser = this.parser ?? this.start(this.options.format ?? this.shown ?? "delimited");
      try {
        parser.end?.();
      } catch (error) {
        this.report(error);
      }
      return parser;
    });
  }

  /** Leaves the reader closed. After a throw, part of a chunk is unread, so it must not go on. */
  private whileOpen<Result>(work: () => Result): Result {
    if (!this.isOpen) throw new InputError("This reader has ended or failed: make a new one");
    this.isOpen = false;
    return work();
  }

  private hold(line: string): void {
    const { sample, sampled, options, sink } = this;
    if (sample.length === 0 && line.trim() === "") {
      this.line++;
      return;
    }
    if (sample.length === 0 && !sink.isStream) checkStart(line);
    sample.push(ownText(line));
    sampled.characters += line.length + 1;
    if (sampled.lines < TELLING_LINES) this.shown ??= formatShownBy(line);
    // ARFF files often start with pages of comments.
    const counts = !/^\s*([%#]|$)/.test(line);
    if (counts) sampled.lines++;
    const format = options.format ?? this.shown ?? "delimited";
    const isFull =
      sampled.lines >= (sink.isStream ? SAMPLE.streamLines : SAMPLE.tableLines) ||
      sampled.characters > (sampled.lines > SAMPLE.streamLines ? SAMPLE.enough : SAMPLE.most);
    const isEnough =
      format === "delimited"
        ? sink.isStream && counts && sampled.lines === 2 && startsPlainly(sample, options)
        : !(format === "json" && isOtherZeekLog(line));
    if (isFull || isEnough) this.start(format);
  }

  private start(format: TextFormat): LineParser {
    const { options, sink } = this;
    const sample = this.sample.splice(0);
    if (!sink.isStream) checkOptionsApply(options, format);
    const dropRows = sink.isStream ? undefined : () => this.dropRows();
    const parser = createParser(format, sample, options, dropRows);
    this.parser = sink.isStream && !options.format ? new FormatFollower(parser, options) : parser;
    for (const line of sample) this.read(this.parser, line);
    return this.parser;
  }

  private dropRows(): void {
    this.sink.clear?.();
    this.dropped += this.rows;
    this.rows = 0;
  }

  private read(parser: LineParser, line: string): void {
    const { sink } = this;
    this.line++;
    const isTooLong = line.length > limits.lineLength;
    const syntax = sink.plainRow && !isTooLong && parser.plainSyntax?.(line);
    if (syntax && sink.plainRow?.(line, syntax)) {
      this.rows++;
      return;
    }
    let cells: Row | undefined;
    try {
      if (isTooLong) throw new InputError(`the line has more than ${limits.lineLength} characters`);
      // A record that is kept must not keep its whole chunk alive. JSON.parse copies texts anyway.
      cells = parser.parse(sink.isStream && parser.format !== "json" ? ownText(line) : line);
    } catch (error) {
      this.report(error);
    }
    if (cells === undefined) return;
    sink.row(cells, parser.fields);
    this.rows++;
  }

  private report(error: unknown): void {
    if (!(error instanceof InputError)) throw error;
    const { line, sink } = this;
    const row = !sink.isStream && this.parser?.fields.length ? ` (row ${this.rows + 1})` : "";
    const message = `Line ${line}${row}: ${error.message}`;
    this.bad++;
    if (!sink.badLine) throw new InputError(message);
    sink.badLine({ line, message });
  }
}
