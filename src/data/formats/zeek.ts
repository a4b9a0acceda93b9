// Zeek's tab-separated logs, as its ASCII writer makes them (base/frameworks/logging/writers/ascii).

import { InputError } from "../../internal/errors.js";
import type { FieldType } from "../layouts/layout.js";
import { zeekConnTypes } from "../layouts/sensors.js";
import type { Cell } from "../table/cells.js";
import {
  checkWidth,
  type Field,
  Headers,
  hasJoinedLabels,
  type LineParser,
  type Parsed,
  type PlainSyntax,
  splitJoinedLabels,
  uniqueNames,
} from "./parser.js";
import { readTyped, readUntyped } from "./values.js";

interface ZeekField extends Field {
  /** For a set or a vector, its members. */
  readonly member?: Field;
}

function typeFor(zeekType: string): FieldType {
  if (zeekType === "time") return "time";
  if (zeekType === "bool") return "boolean";
  if (zeekType === "interval" || zeekType === "double") return "interval";
  return /^(count|int|port)$/.test(zeekType) ? "number" : "text";
}

function typedField(name: string, zeekType: string): ZeekField {
  const member = /^(?:set|vector|table)\[(.*)\]$/.exec(zeekType)?.[1];
  if (member === undefined) return { name, type: typeFor(zeekType) };
  return { name, type: "text", member: { name, type: typeFor(member) } };
}

/** Undoes the escapes that Zeek's JSON does not have. Other bytes stay `\xNN` in both. */
function unescaped(text: string): string {
  if (!text.includes("\\")) return text;
  return text.replace(/\\(?:\\|x(0[89acd]|[2-6][\da-f]|7[\da-e]))/gi, (_, code?: string) =>
    code === undefined ? "\\" : String.fromCharCode(Number.parseInt(code, 16)),
  );
}

/** Reads a Zeek log. A header may come again at any point, as it does when logs are rotated. */
export class ZeekParser implements LineParser {
  readonly format = "zeek";
  fields: readonly ZeekField[] = [];
  private separator = "\t";
  private setSeparator = ",";
  private empty = "(empty)";
  private unset = "-";
  private readonly headers: Headers<readonly ZeekField[]>;
  private plain?: PlainSyntax;
  private hasConn = false;
  /** Whether the rows are those of conn_long.log, which repeat flows of conn.log. */
  private isRepeat = false;

  constructor(isStream: boolean) {
    this.headers = new Headers(this.fields, isStream);
  }

  plainSyntax(): PlainSyntax | undefined {
    const { fields, separator } = this;
    if (fields !== this.headers.current || separator !== "\t" || this.isRepeat) return undefined;
    if (this.plain?.fields !== fields) {
      const read = (column: number, text: string) => this.readValue(fields[column], text);
      this.plain = { fields, delimiter: 9, point: 46, hasQuotes: false, read };
    }
    return this.plain;
  }

  parse(line: string): Parsed {
    if (line[0] === "#") {
      this.readDirective(line);
      this.fields = this.headers.current;
      return undefined;
    }
    const texts = line.split(this.separator);
    if (texts[0].trim() === "" && line.trim() === "") return undefined;
    if (this.isRepeat) return "skipped";
    const fields = this.headers.choose(({ length }) => length === texts.length);
    if (fields.length === 0) throw new InputError("a row comes before the #fields line");
    if (texts.length < fields.length) splitJoinedLabels(texts);
    checkWidth(texts, fields);
    this.fields = fields;
    return texts.map((text, column) => this.readValue(fields[column], text.trim()));
  }

  private readValue(field: ZeekField, text: string): Cell {
    if (text === this.unset || text === this.empty) return null;
    const { type, member } = field;
    if (type === undefined) return readUntyped(unescaped(text));
    if (member === undefined) return readTyped(field, type === "text" ? unescaped(text) : text);
    const members = text.split(this.setSeparator).map((one) => readTyped(member, unescaped(one)));
    return readTyped(field, members.join(","));
  }

  private readDirective(line: string): void {
    if (line.startsWith("#separator")) {
      const separator = unescaped(line.slice("#separator".length).trim());
      // Zeek's separator is one character, so anything else is a damaged line.
      this.separator = /^[^\\]$/.test(separator) ? separator : "\t";
      this.isRepeat = false;
      return;
    }
    const [directive, ...values] = line.trimEnd().split(this.separator);
    if (values.length === 0) return;
    if (directive === "#set_separator") this.setSeparator = unescaped(values[0]);
    else if (directive === "#empty_field") this.empty = values[0];
    else if (directive === "#unset_field") this.unset = values[0];
    else if (directive === "#path") {
      this.hasConn ||= values[0] === "conn";
      this.isRepeat = this.hasConn && values[0] === "conn_long";
    } else if (directive === "#fields" && !this.isRepeat) {
      if (hasJoinedLabels(values)) splitJoinedLabels(values);
      // The types of conn.log stand in until a #types line comes, if one does.
      const known = new Map(Object.entries(zeekConnTypes));
      const names = uniqueNames(values.map((name) => name.trim()));
      const typeOf = (name: string) => known.get(name.replace(/^id[\W_]/, "id."));
      const fields = names.map((name) => ({ name, type: typeOf(name) }));
      if (this.fields.length > 0) this.headers.announce(fields);
      else this.headers.current = fields;
    } else if (directive === "#types" && !this.isRepeat) {
      if (values.length < this.fields.length) splitJoinedLabels(values);
      this.headers.current = this.headers.current.map((field, index) =>
        index < values.length ? typedField(field.name, values[index].trim()) : field,
      );
    }
  }
}
