import * as z from "zod/mini";
import { functionSchema, parseWith } from "../../internal/schemas.js";
import type { Cell } from "../table/cells.js";
import { type ReadOptions, readOptionsShape } from "./options.js";
import type { Field } from "./parser.js";
import { type BadLine, type ReadCounts, RowReader } from "./row-reader.js";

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
  const settings = parseWith(schema, options, "createRecordReader");
  const optional = settings.optional ?? [];
  let known: readonly Field[] = [];
  // Copying a blank record is quicker than adding keys, and makes even `__proto__` a plain key.
  let blank: StreamRecord = {};
  const reader: RowReader = new RowReader(settings, {
    isStream: true,
    badLine: settings.onBadLine,
    row(cells, fields) {
      if (fields !== known) {
        known = fields;
        const nulls = Object.fromEntries(
          [...fields.map(({ name }) => name), ...optional].map((name) => [name, null]),
        );
        // V8 keeps an object from JSON.parse compact, and one of many added keys as a hash table.
        blank = JSON.parse(JSON.stringify(nulls));
      }
      const record = { ...blank };
      for (let column = 0; column < fields.length; column++) {
        const cell = cells[column];
        if (cell === null || cell === "") continue;
        const { name } = fields[column];
        if (cell !== undefined) record[name] = cell;
        // Nothing says that it is unset, so a detector that reads it must get to complain.
        else if (!optional.includes(name)) delete record[name];
      }
      settings.onRecord(record, reader.line);
    },
  });
  return {
    write: (chunk) => reader.write(chunk),
    end: () => void reader.end(),
    get counts() {
      return reader.counts;
    },
  };
}
