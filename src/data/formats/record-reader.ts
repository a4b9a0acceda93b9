import * as z from "zod/mini";
import { InputError } from "../../internal/errors.js";
import { functionSchema, parseWith } from "../../internal/schemas.js";
import { type Cell, ownText } from "../table/cells.js";
import { headerIn, startsPlainly } from "./delimited/sniff.js";
import type { Field, LineParser, Parsed, ReadOptions, Row, TextFormat } from "./parser.js";
import {
  type BadLine,
  createParser,
  formatShownBy,
  type ReadCounts,
  RowReader,
  readOptionsShape,
} from "./row-reader.js";

/** One row of a stream, flat and ready for `detect`. A missing value is `null`. */
export type StreamRecord = Record<string, Cell>;

/** Options of {@link createRecordReader}. */
export interface RecordReaderOptions extends ReadOptions {
  /** Takes each record, which is the caller's to keep or change, and its line number from 1. */
  onRecord(record: StreamRecord, line: number): void;
  /** Takes each line that cannot be read, after which the stream goes on. Without it, one throws. */
  onBadLine?(problem: BadLine): void;
}

/** Turns text that comes in chunks into records, in flat memory. */
export interface RecordReader {
  /** Reads the next chunk, which may be cut anywhere, and calls back for each line it completes. */
  write(chunk: string): void;
  /** Reads what is left, such as a last line that has no line end. */
  end(): void;
  readonly counts: ReadCounts;
}

/** How many sets of absent fields keep their record maker. */
const MOST_SHAPES = 256;

/**
 * Makes the records of rows that have the fields of `first`. A field that nothing says is unset is
 * left out, so that a detector that reads it complains. All are copies of one object, and so share
 * its hidden class.
 */
function recordMaker(first: Row, fields: readonly Field[], optional: readonly string[] = []) {
  const names = fields.map(({ name }) => name);
  const kept = names.filter((name, at) => first[at] !== undefined || optional.includes(name));
  const nulls = Object.fromEntries([...kept, ...optional].map((name) => [name, null]));
  // V8 keeps an object from JSON.parse compact, and one of many added keys as a hash table.
  const blank: StreamRecord = JSON.parse(JSON.stringify(nulls));
  return (cells: Row): StreamRecord => {
    const record = { ...blank };
    for (let column = 0; column < names.length; column++) {
      const cell = cells[column];
      if (cell !== null && cell !== undefined && cell !== "") record[names[column]] = cell;
    }
    return record;
  };
}

/**
 * Hands on rows as records. The format may change, or may have been misjudged at the start. A parser
 * is kept for each format met, so that the stream comes back from a stray line of another.
 */
class RecordStream extends RowReader {
  private readonly parsers = new Map<TextFormat, LineParser>();
  /** The latest bad line that may be the header of delimited text. */
  private header?: string;
  private fields: readonly Field[] = [];
  private readonly makers = new Map<string, (cells: Row) => StreamRecord>();

  constructor(private readonly settings: RecordReaderOptions) {
    super(settings, true, settings.onBadLine);
  }

  protected override parse(text: string): Parsed {
    const { parsers, options } = this;
    const { format } = this.parser;
    // A record that is kept must not keep its whole chunk alive. JSON.parse copies texts anyway.
    const line = format === "json" ? text : ownText(text);
    if (options.format) return this.parser.parse(line);
    const isAsExpected = line[0] === "{" ? format === "json" : !"#@".includes(line[0]);
    const shown = isAsExpected ? undefined : formatShownBy(line);
    if (shown) {
      parsers.set(format, this.parser);
      this.parser = parsers.get(shown) ?? createParser(shown, [line], options);
    }
    try {
      return this.parser.parse(line);
    } catch (error) {
      if (!(error instanceof InputError) || formatShownBy(line)) throw error;
      parsers.set(this.parser.format, this.parser);
      const row = this.parseOtherwise(line);
      if (row) return row;
      if (this.parser.format !== "delimited" && headerIn(line)) this.header = line;
      throw error;
    }
  }

  /** Tries a bad line as the first row under a new header, and in each earlier format. */
  private parseOtherwise(line: string): Row | undefined {
    const { header, options } = this;
    // Without names, a parser would take any line of the right width, to no purpose.
    const others = [...this.parsers.values()].filter(
      (one) => one !== this.parser && one.fields.at(-1)?.name !== `column_${one.fields.length}`,
    );
    if (header !== undefined && startsPlainly([header, line], options)) {
      others.unshift(createParser("delimited", [header, line], options));
    }
    for (const other of others) {
      try {
        const row = other.parse(line);
        if (typeof row !== "object") continue;
        this.header = undefined;
        this.parser = other;
        return row;
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
    }
    return undefined;
  }

  protected addRow(cells: Row, fields: readonly Field[]): void {
    const { makers } = this;
    if (fields !== this.fields || makers.size > MOST_SHAPES) makers.clear();
    this.fields = fields;
    const absent = cells.includes(undefined) ? cells.map((one) => +(one === undefined)).join() : "";
    let make = makers.get(absent);
    if (make === undefined) {
      make = recordMaker(cells, fields, this.options.optional);
      makers.set(absent, make);
    }
    this.settings.onRecord(make(cells), this.line);
  }
}

/**
 * Reads an endless stream in any format that {@link parseTable} reads, one record a line.
 *
 * @example
 * const reader = createRecordReader({
 *   onRecord: (record) => detector.detect(record).attack && alert(record),
 *   onBadLine: ({ message }) => console.error(message),
 * });
 * for await (const chunk of process.stdin.setEncoding("utf8")) reader.write(chunk);
 * reader.end();
 */
export function createRecordReader(options: RecordReaderOptions): RecordReader {
  const schema = z.strictObject({
    ...readOptionsShape(),
    onRecord: functionSchema<RecordReaderOptions["onRecord"]>(),
    onBadLine: z.optional(functionSchema<(problem: BadLine) => void>()),
  });
  const reader = new RecordStream(parseWith(schema, options, "createRecordReader"));
  return {
    write: (chunk) => reader.write(chunk),
    end: () => reader.end(),
    get counts() {
      return reader.counts;
    },
  };
}
