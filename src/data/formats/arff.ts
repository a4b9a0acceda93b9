// Weka's Attribute-Relation File Format, dense and sparse. Its quoting is not CSV's: either kind of
// quote, after any padding, with backslash escapes.

import { InputError, showValue } from "../../internal/errors.js";
import { type Cell, parseNumber } from "../table/cells.js";
import { checkTableSize } from "../table/table.js";
import { checkWidth, type Field, type LineParser, uniqueNames } from "./parser.js";
import { readTyped, readUntyped } from "./values.js";

interface Attribute extends Field {
  /** What a sparse row means by leaving it out. */
  readonly omitted: string;
}

const escapes: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t" };

/** Cuts a line into words, quoted texts and `{`, `}` or `,`, up to any `%` comment. */
function tokenize(line: string): string[] {
  const tokens = line.match(
    /'[^'\\]*(?:\\.[^'\\]*)*'?|"[^"\\]*(?:\\.[^"\\]*)*"?|%.*|[{},]|[^\s{},%]+/g,
  );
  return (tokens ?? []).filter((token) => token[0] !== "%");
}

function unquote(token: string): string {
  if (token[0] !== "'" && token[0] !== '"') return token;
  if (token.length < 2 || token.at(-1) !== token[0]) throw new InputError("a quote is not closed");
  return token.slice(1, -1).replace(/\\(.)/g, (_, letter: string) => escapes[letter] ?? letter);
}

/** The values between commas or, where there is no comma, between white space. */
function splitValues(tokens: readonly string[]): string[] {
  if (!tokens.includes(",")) return tokens.map(unquote);
  const values = [""];
  for (const token of tokens) values.push(token === "," ? "" : `${values.pop()} ${unquote(token)}`);
  return values.map((words) => words.slice(1));
}

function readAttribute([, quotedName = "", type = "", ...rest]: readonly string[]): Attribute {
  const name = unquote(quotedName);
  if (/^(numeric|real|integer)$/i.test(type)) return { name, type: "number", omitted: "0" };
  if (/^string$/i.test(type)) return { name, type: "text", omitted: "" };
  if (/^date$/i.test(type)) return { name, type: "text", omitted: "1970-01-01T00:00:00" };
  if (type !== "{" || rest.pop() !== "}") {
    throw new InputError(
      `attribute ${showValue(name)} must be numeric, string, date or {a, list}, not ${showValue(type)}`,
    );
  }
  const values = splitValues(rest);
  // Nominal values such as {-1, 0, 1} read as numbers, as they would from CSV.
  const areNumbers = values.every((value) => Number.isFinite(parseNumber(value)));
  return { name, type: areNumbers ? "number" : "text", omitted: values[0] };
}

/** Reads ARFF. */
export class ArffParser implements LineParser {
  readonly format = "arff";
  /** Empty until the `@data` line. */
  fields: readonly Attribute[] = [];
  private declared: Attribute[] = [];

  parse(line: string): Cell[] | undefined {
    const { fields } = this;
    if (fields.length === 0 || line[0] === "@") {
      this.readDeclaration(tokenize(line));
      return undefined;
    }
    const texts = /['"%{\s]|^$/.test(line) ? this.readValues(tokenize(line)) : line.split(",");
    if (texts.length === 0) return undefined;
    checkWidth(texts, fields);
    // A dash among texts is a value like any other here.
    return texts.map((text, index) =>
      fields[index].type === "text" ? readUntyped(text) : readTyped(fields[index], text),
    );
  }

  end(): void {
    if (this.fields.length === 0) throw new InputError("the ARFF header ends without @data");
  }

  private readDeclaration(tokens: readonly string[]): void {
    const keyword = tokens[0]?.toLowerCase();
    if (keyword === "@relation") this.declared = [];
    else if (keyword === "@attribute") {
      checkTableSize(0, this.declared.length + 1);
      this.declared.push(readAttribute(tokens));
    } else if (keyword === "@data" && this.declared.length > 0) {
      const names = uniqueNames(this.declared.map(({ name }) => name.trim()));
      this.fields = this.declared.map((attribute, index) => ({ ...attribute, name: names[index] }));
      this.declared = [];
    } else if (keyword !== undefined) {
      throw new InputError(`expected @attribute lines and then @data, not ${showValue(tokens[0])}`);
    }
  }

  private readValues(tokens: readonly string[]): string[] {
    if (tokens.lastIndexOf("{") > 0) throw new InputError("rows with weights are not supported");
    if (tokens[0] === "{") return this.readSparse(tokens);
    if (tokens.length === 0) return [];
    const values = splitValues(tokens);
    return this.fields.length === 1 && !tokens.includes(",") ? [values.join(" ")] : values;
  }

  private readSparse(tokens: readonly string[]): string[] {
    if (tokens.at(-1) !== "}") throw new InputError('a sparse row must end with "}"');
    const texts = this.fields.map(({ omitted }) => omitted);
    const words = tokens.slice(1, -1).filter((token) => token !== ",");
    for (let at = 0, least = 0; at < words.length; at += 2) {
      const index = /^\d+$/.test(words[at]) ? Number(words[at]) : -1;
      if (index < least || index >= texts.length || at + 1 === words.length) {
        throw new InputError(
          `expected a rising index below ${texts.length} and a value, not ${showValue(words.slice(at, at + 2).join(" "))}`,
        );
      }
      texts[index] = unquote(words[at + 1]);
      least = index + 1;
    }
    return texts;
  }
}
