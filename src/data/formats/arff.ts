// Weka's Attribute-Relation File Format, dense and sparse. Its quoting is not CSV's: either kind of
// quote, after any padding, with backslash escapes.

import { InputError, showValue } from "../../internal/errors.js";
import { type Cell, parseNumber } from "../table/cells.js";
import { checkTableSize } from "../table/table.js";
import { checkWidth, type Field, type LineParser, uniqueNames } from "./parser.js";
import { foreignSpelling, readTyped, readUntyped } from "./values.js";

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

/** The values between commas, each as its words. */
function splitAtCommas(tokens: readonly string[]): string[][] {
  const values: string[][] = [[]];
  for (const token of tokens) {
    if (token === ",") values.push([]);
    else values[values.length - 1].push(unquote(token));
  }
  return values;
}

function readAttribute([, quotedName = "", type = "", ...rest]: readonly string[]): Attribute {
  const name = unquote(quotedName);
  if (/^(numeric|real|integer)$/i.test(type)) return { name, type: "number", omitted: "0" };
  if (/^(string|date)$/i.test(type)) return { name, type: "text", omitted: "" };
  if (type !== "{" || rest.pop() !== "}") {
    throw new InputError(
      `attribute ${showValue(name)} must be numeric, string, date or {a, list}, not ${showValue(type)}`,
    );
  }
  const values = splitAtCommas(rest).map((words) => words.join(" "));
  // Nominal values such as {-1, 0, 1} read as numbers, as they would from CSV.
  const areNumbers = values.every((value) => Number.isFinite(parseNumber(value)));
  return { name, type: areNumbers ? "number" : "text", omitted: values[0] };
}

/** Reads ARFF. */
export class ArffParser implements LineParser {
  /** Empty until the `@data` line. */
  fields: readonly Attribute[] = [];
  readonly skipped = 0;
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
    const cells: Cell[] = foreignSpelling.test(line) ? texts.map(readUntyped) : texts;
    for (let index = 0; index < cells.length; index++) {
      // Texts stay as they are, since a dash is a value like any other here.
      if (fields[index].type !== "text") cells[index] = readTyped(fields[index], cells[index]);
    }
    return cells;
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
    // Without commas, white space separates the values.
    if (!tokens.includes(",") && this.fields.length > 1) return tokens.map(unquote);
    return splitAtCommas(tokens).map((words) => words.join(" "));
  }

  private readSparse(tokens: readonly string[]): string[] {
    if (tokens.at(-1) !== "}") throw new InputError('a sparse row must end with "}"');
    const texts = this.fields.map(({ omitted }) => omitted);
    const pairs = tokens.length > 2 ? splitAtCommas(tokens.slice(1, -1)) : [];
    for (const pair of pairs) {
      if (pair.length !== 2 || !/^\d+$/.test(pair[0]) || Number(pair[0]) >= texts.length) {
        throw new InputError(
          `expected an index below ${texts.length} and a value, not ${showValue(pair.join(" "))}`,
        );
      }
      texts[Number(pair[0])] = pair[1];
    }
    return texts;
  }
}
