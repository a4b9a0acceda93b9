// Chunks to rows, in any format: the one path under whole tables, chunked tables and streams.

import { InputError } from "../../internal/errors.js";
import { limits } from "../../internal/limits.js";
import { type Cell, ownText } from "../table/cells.js";
import { ArffParser } from "./arff.js";
import { DelimitedParser } from "./delimited.js";
import { JsonLinesParser } from "./json-lines.js";
import { LineSplitter } from "./lines.js";
import type { ReadOptions, TextFormat } from "./options.js";
import type { Field, LineParser } from "./parser.js";
import { startsPlainly } from "./sniff.js";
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

/** Where rows go. */
export interface RowSink {
  /** Whether the text may be endless, so that rows must come soon and no line may affect the next. */
  readonly isStream: boolean;
  row(cells: Cell[], fields: readonly Field[]): void;
  /** Without this, a bad line throws. */
  badLine?(problem: BadLine): void;
}

/** How much delimited text is held back to find its shape. */
const SAMPLE = { tableLines: 1000, streamLines: 20, characters: 1 << 22 };

/** A format may show itself this late, since a stream can start in the middle of a line. */
const TELLING_LINES = 5;

function formatShownBy(line: string): TextFormat | undefined {
  if (/^\s*\{\s*("|$)/.test(line)) return "json";
  if (/^#(separator|fields\t)/.test(line)) return "zeek";
  return /^\s*@(relation|attribute)\s/i.test(line) ? "arff" : undefined;
}

function checkStart(line: string): void {
  if (line.includes("\0") || line.startsWith("\u001f") || line.startsWith("\ufffd\ufffd")) {
    throw new InputError("This is not plain text: decompress it, or decode it if it is UTF-16");
  }
  if (/^\s*\[\s*(\{|$)/.test(line)) {
    throw new InputError("This is a JSON array, not lines: use tableFromRecords(JSON.parse(text))");
  }
}

/** Finds the format of text that comes in chunks, and hands each row to a sink. */
export class RowReader {
  /** The number of the line that is being read. */
  line = 0;
  /** The number of rows before the one that is being read. */
  rows = 0;
  private bad = 0;
  private parser?: LineParser;
  /** The lines that came before the format was known. */
  private readonly sample: string[] = [];
  private sampled = { lines: 0, characters: 0 };
  private isOpen = true;
  private readonly lines = new LineSplitter((line) =>
    this.parser ? this.read(this.parser, line) : this.hold(line),
  );

  constructor(
    private readonly options: ReadOptions,
    private readonly sink: RowSink,
  ) {}

  get counts(): ReadCounts {
    return { lines: this.line, rows: this.rows, skipped: this.parser?.skipped ?? 0, bad: this.bad };
  }

  write(chunk: string): void {
    this.whileOpen(() => this.lines.write(chunk));
    this.isOpen = true;
  }

  /** Reads what is left, and returns the last columns. */
  end(): readonly Field[] {
    return this.whileOpen(() => {
      this.lines.end();
      const parser = this.parser ?? this.start(this.options.format ?? "delimited");
      try {
        parser.end?.();
      } catch (error) {
        this.report(error);
      }
      return parser.fields;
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
    const shown = sampled.lines < TELLING_LINES ? formatShownBy(line) : undefined;
    // ARFF files often start with pages of comments.
    const counts = !/^\s*([%#]|$)/.test(line);
    if (counts) sampled.lines++;
    const isEnough =
      sampled.lines >= (sink.isStream ? SAMPLE.streamLines : SAMPLE.tableLines) ||
      sampled.characters > SAMPLE.characters ||
      (sink.isStream && counts && sampled.lines === 2 && startsPlainly(sample, options));
    const format = options.format ?? shown ?? "delimited";
    if (format !== "delimited" || isEnough) this.start(format);
  }

  private start(format: TextFormat): LineParser {
    const { options, sink } = this;
    const sample = this.sample.splice(0);
    const parsers = {
      arff: () => new ArffParser(),
      zeek: () => new ZeekParser(),
      json: () => new JsonLinesParser(options.optional ?? []),
      delimited: () => new DelimitedParser(sample, options, !sink.isStream),
    };
    this.parser = parsers[format]();
    for (const line of sample) this.read(this.parser, line);
    return this.parser;
  }

  private read(parser: LineParser, line: string): void {
    this.line++;
    let cells: Cell[] | undefined;
    try {
      if (line.length > limits.lineLength) {
        throw new InputError(`the line has more than ${limits.lineLength} characters`);
      }
      // A record that is kept must not keep its whole chunk alive.
      cells = parser.parse(this.sink.isStream ? ownText(line) : line);
    } catch (error) {
      this.report(error);
    }
    if (cells === undefined) return;
    this.sink.row(cells, parser.fields);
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
