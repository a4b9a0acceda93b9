import * as z from "zod/mini";
import type { TableOptions } from "../table/build.js";
import type { DecimalMark } from "./number-spelling.js";

/** `"delimited"` is CSV and TSV, `"zeek"` Zeek's TSV, and `"json"` any JSON lines. */
export type TextFormat = "delimited" | "arff" | "zeek" | "json";

/** Options of the functions that read text. What is left out is found from the text. */
export interface ReadOptions extends TableOptions {
  readonly format?: TextFormat;
  /** What separates the values of delimited text. Commas, tabs, semicolons, `|` and spaces are found. */
  readonly delimiter?: string;
  /** Whether delimited text has a header, or the names for text that has none. */
  readonly header?: boolean | readonly string[];
  /** The decimal mark of delimited text. The other mark then groups thousands. */
  readonly decimal?: DecimalMark;
  /** Fields that lines may leave out, even all of them. They read as `null`. */
  readonly optional?: readonly string[];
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
