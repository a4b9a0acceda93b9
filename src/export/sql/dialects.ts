// How the engines differ. In each, every value is made a double as it is read, so that no sum or
// quotient is ever an integer's or a decimal's.
import { wordValues } from "../../data/table/cells.js";
import { joinParts } from "../steps/print.js";
import { type Guard, guardRounding, underflowGuard } from "./guards.js";
import { foldCase, quoteName, quoteText, truncateName } from "./quoting.js";

/** The engines that `toSql` writes for. */
export type SqlDialect = "duckdb" | "sqlite" | "postgresql";

/** The form of an address: `count` parts between separators, each of up to `width` digits. */
export interface AddressForm {
  readonly separator: string;
  readonly count: number;
  readonly width: number;
  /** What a valid part is: as a regular expression, and as SQLite's test of a column `value`. */
  readonly pattern: string;
  readonly test: string;
}

type Spelling = readonly [name: string, value: string];

/** What one engine needs written in its own way. */
export interface Dialect {
  /** The functions whose name is not the operator's own. */
  readonly functions: Readonly<Record<string, string>>;
  /** Ends a subquery so that the planner cannot paste its expressions into each place that uses them. */
  readonly fence: string;
  /** A literal that gives exactly this double. `alone` says that nothing else gives it its type. */
  number(value: number, alone: boolean): string;
  text(value: string): string;
  /** Whether a value is one of several literals. */
  among(value: string, literals: readonly string[]): string;
  /** The library's table of words, and the like, by name. The reading of a field refers to them. */
  spellings(): Record<string, string>;
  /** The SELECT that reads the table's columns, with the `spellings` that they need at hand. */
  selectRaw(columns: string, table: string, spellings: readonly Spelling[]): string;
  /** A column of the table. */
  column(name: string): string;
  asText(column: string): string;
  /** The entries of some texts in the table of words, between commas. A gap's entry is `'NaN'`. */
  words(texts: readonly string[]): string;
  /** A column as a double if it holds or spells a number. `otherwise` is an ELSE clause, or empty. */
  readNumber(column: string, otherwise: string): string;
  /** Makes the query fail with this text, unless it is NULL. */
  fail(message: string): string;
  /** Whether a column holds a number, as against text that spells one. */
  holdsNumber(column: string): string;
  /** A number's text as the library spells it: 80 and not 80.0, and NaN as nothing. */
  numberText(text: string): string;
  /** The seconds since 1970 of `YYYY-MM-DD hh:mm` in UTC. */
  epoch(text: string): string;
  /** A whole number up to 65,535 in hexadecimal. */
  hex(value: string): string;
  /** An address with each part padded with zeros, or NULL if the text has another form. */
  padAddress(text: string, form: AddressForm): string;
  /** Names that a column of the query must not take, since they mean something else there. */
  readonly reserved: readonly string[];
  /** Two columns with the same key are one to the engine. */
  nameKey(name: string): string;
  guard(): Guard;
}

const WORDS_WIDTH = 100;

const functions = { min: "LEAST", max: "GREATEST", log: "LN", pow: "POW", fill: "COALESCE" };
const among = (value: string, literals: readonly string[]) =>
  `${value} IN (${literals.join(", ")})`;

const asText = (column: string) => `${column}::TEXT`;

/** The pattern of `decimalPattern`, given that of an exponent's digits. */
function numberPattern(exponent: string): string {
  return `'^[[:space:]]*[+-]?([0-9]+([.][0-9]*)?|[.][0-9]+)([eE][+-]?${exponent})?[[:space:]]*$'`;
}

/** Puts zeros before each part, and keeps its last digits. */
function padByPattern(text: string, form: AddressForm, firstGroup: string): string {
  const { separator, count, width, pattern } = form;
  const zeros = "0".repeat(width);
  const long = `'${zeros}' || replace(${text}, '${separator}', '${separator}${zeros}')`;
  return `CASE WHEN ${text} ~ '^${pattern}([${separator}]${pattern}){${count - 1}}$' THEN regexp_replace(${long}, '0*([^${separator}]{${width}})', ${firstGroup}, 'g') END`;
}

const duckdb: Dialect = {
  functions,
  fence: "OFFSET 0",
  number(value, alone) {
    const text = String(value);
    if (!Number.isFinite(value)) return `'${text}'::DOUBLE`;
    // Without an exponent, a literal with a point is a DECIMAL, which does not convert exactly.
    return text.includes("e") || (Number.isSafeInteger(value) && !alone) ? text : `${text}e0`;
  },
  text: quoteText,
  // From five values on, IN becomes a join. That suits a long list, but hundreds of joins take minutes to plan.
  among: (value, literals) =>
    literals.length < 5 || literals.length > 500
      ? among(value, literals)
      : `list_position([${literals.join(", ")}], ${value}) IS NOT NULL`,
  spellings() {
    const words = Array.from(wordValues(), ([word, value]) => `'${word}': '${value}'`);
    return {
      number_types: "'[A-Z]*INT(EGER)?|DOUBLE|FLOAT|DECIMAL.*|BOOLEAN'",
      number_text: numberPattern("[0-9]+"),
      word_values: `MAP {${joinParts(words, WORDS_WIDTH, ",")}}::MAP(TEXT, DOUBLE)`,
    };
  },
  selectRaw: (columns, table, spellings) =>
    `SELECT${spellings.map(([name, value]) => `\n    ${value} AS ${name},`).join("")}${columns}\n  FROM ${table}`,
  column: quoteName,
  asText,
  words: (texts) => texts.map((text) => `word_values[${text}]`).join(", "),
  readNumber: (column, otherwise) =>
    `CASE WHEN typeof(${column}) ~ number_types OR ${column}::TEXT ~ number_text THEN ${column}::DOUBLE${otherwise} END`,
  fail: (message) => `(${message})::DOUBLE`,
  holdsNumber: (column) => `typeof(${column}) ~ number_types`,
  numberText: (text) =>
    `replace(regexp_replace(${text}, '^-(0)[.]0$|[.]0$|-?nan', '\\1'), 'inf', 'Infinity')`,
  epoch: (text) => `epoch(${text}::TIMESTAMP)`,
  hex: (value) => `printf('%x', ${value})`,
  padAddress: (text, form) => padByPattern(text, form, "'\\1'"),
  reserved: ["word_values", "number_text", "number_types"],
  nameKey: foldCase,
  guard: () => (node) => node,
};

/**
 * Older SQLite misreads about one shortest spelling in 10,000, and any number under 1e-290. It rounds
 * twice, which cannot matter with four decimals or fewer.
 */
function sqliteNumber(value: number): string {
  if (!Number.isFinite(value)) return value > 0 ? "9e999" : "-9e999";
  if (value !== 0 && Math.abs(value) < 1e-280) {
    return `(${sqliteNumber(value * 2 ** 200)} / ${sqliteNumber(2 ** 200)})`;
  }
  if (/^-?\d{1,11}\.\d{1,4}$/.test(String(value))) return String(value);
  const [digits, exponent] = value.toPrecision(17).split("e");
  const trimmed = digits.includes(".") ? digits.replace(/(?<=\.\d+?)0+$/, "") : `${digits}.0`;
  return exponent ? `${trimmed}e${exponent}` : trimmed;
}

const sqlite: Dialect = {
  functions: { ...functions, min: "MIN", max: "MAX", strpos: "instr" },
  fence: "LIMIT -1 OFFSET 0",
  number: sqliteNumber,
  text: quoteText,
  among,
  spellings() {
    const rows = Array.from(
      wordValues(),
      ([word, value]) => `('${word}', ${Number.isNaN(value) ? "'NaN'" : sqliteNumber(value)})`,
    );
    return { word_values: `(VALUES ${joinParts(rows, WORDS_WIDTH, ",")})` };
  },
  selectRaw: (columns, table, spellings) =>
    `${spellings.map(([name, rows]) => `WITH ${name}(word, value) AS ${rows}\n  `).join("")}SELECT${columns}\n  FROM ${table} AS flow`,
  // Unless it is qualified, an unknown name in quotes is read as a text.
  column: (name) => `flow.${quoteName(name)}`,
  asText: (column) => `${column} || ''`,
  words: (texts) => `(SELECT value FROM word_values WHERE word IN (${texts.join(", ")}))`,
  // CAST reads any word as 0, but a comparison converts only what spells a number.
  readNumber: (column, otherwise) =>
    `CASE WHEN ${column} = CAST(${column} AS NUMERIC) THEN CAST(${column} AS REAL)${otherwise} END`,
  // A bad JSON path is the only error that can say what was found.
  fail: (message) => `json_extract('0', ${message})`,
  holdsNumber: (column) => `typeof(${column}) IN ('integer', 'real')`,
  numberText: (text) =>
    `CASE WHEN ${text} LIKE '%.0' THEN replace(${text}, '.0', '') ELSE replace(${text}, 'Inf', 'Infinity') END`,
  epoch: (text) => `unixepoch(${text})`,
  hex: (value) => `printf('%x', ${value})`,
  padAddress: (text, { separator, count, width, test }) =>
    `(SELECT CASE WHEN count(*) = ${count} AND min(${test}) THEN group_concat(substr('0000' || value, -${width}), '${separator}') END FROM json_each('[' || replace(json_quote(${text} || ''), '${separator}', '","') || ']'))`,
  // A column would hide TRUE, and would be hidden by one of json_each.
  reserved: "true key value type atom id parent fullkey path json root rowid".split(" "),
  nameKey: foldCase,
  guard: () => guardRounding,
};

const postgresql: Dialect = {
  functions,
  fence: "OFFSET 0",
  number(value, alone) {
    if (!Number.isFinite(value)) return `'${value}'::float8`;
    return alone ? `${value}::float8` : String(value);
  },
  // What a backslash means in a plain literal depends on a setting. In an E literal it does not.
  text: (value) =>
    value.includes("\\") ? `E${quoteText(value.replaceAll("\\", "\\\\"))}` : quoteText(value),
  among,
  spellings() {
    const words = Array.from(wordValues(), ([word, value]) => `"${word}": "${value}"`);
    return {
      number_types: "'{int2,int4,int8,float4,float8,numeric}'::regtype[]",
      // A cast fails past a double's range, so a text such as the hash 12e456 must not reach one.
      number_text: numberPattern("0*(30[0-8]|[12]?[0-9]?[0-9])"),
      word_values: `'{${joinParts(words, WORDS_WIDTH, ",")}}'::jsonb`,
    };
  },
  selectRaw(columns, table, spellings) {
    const values = spellings.map(([name, value]) => `\n    ${value} AS ${name}`).join(",");
    return `SELECT${columns}\n  FROM ${table}${values && `, (SELECT${values}) AS word_spellings`}`;
  },
  column: quoteName,
  asText,
  words: (texts) => texts.map((text) => `word_values ->> ${text}`).join(", "),
  // Text is the only type that any column can be cast to. The cast back stands outside the CASE,
  // because the planner works out each branch of a constant, whether it is taken or not.
  readNumber: (column, otherwise) =>
    `CASE WHEN pg_typeof(${column}) = ANY (number_types) OR ${column}::TEXT ~ number_text THEN ${column}::TEXT${otherwise} END::float8`,
  fail: (message) => message,
  holdsNumber: (column) => `pg_typeof(${column}) = ANY (number_types || 'boolean'::regtype)`,
  numberText: (text) => `NULLIF(${text}, 'NaN')`,
  epoch: (text) => `extract(epoch FROM ${text}::timestamp)::float8`,
  hex: (value) => `to_hex(${value})`,
  padAddress: (text, form) => `${padByPattern(text, form, "E'\\\\1'")} COLLATE "C"`,
  reserved: [],
  nameKey: truncateName,
  guard: underflowGuard,
};

/** Each engine's ways, by name. */
export const dialects: Readonly<Record<SqlDialect, Dialect>> = { duckdb, sqlite, postgresql };
