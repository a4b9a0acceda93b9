// CSV, TSV and their relatives, as people, spreadsheets and flow tools write them.

import { InputError, showValue } from "../../../internal/errors.js";
import { nameKey } from "../../layouts/layout.js";
import { recognizeLayout } from "../../layouts/layouts.js";
import type { Cell } from "../../table/cells.js";
import {
  checkWidth,
  type Field,
  Headers,
  hasJoinedLabels,
  type LineParser,
  type Parsed,
  type PlainSyntax,
  type ReadOptions,
  splitJoinedLabels,
  uniqueNames,
} from "../parser.js";
import { hexadecimal, readTyped, readUntyped } from "../values.js";
import { icmpColumnOf, icmpPort, namesServices } from "./flow-tools.js";
import { firstProvenMark, isNumber, NumberSpelling } from "./numbers.js";
import {
  couldBeHeader,
  headerIn,
  holdsNumbers,
  isDecoration,
  type Shape,
  sniffShape,
} from "./sniff.js";
import { RowSplitter } from "./splitter.js";

/** In these columns, Argus writes ICMP's type and code in hexadecimal. */
const portKey = /^(l4)?(src|source|dst|dest|destination|s|d|ds)?port$/;

/** Words in the names of a flow's fields, and hardly ever in its values. */
const fieldWord = /pkt|packet|byte|octet|dur|port|addr|proto|size|length|count|rate|src|dst/i;

/** A row's width without the empty values at its end. */
function usedWidth(row: readonly string[]): number {
  let width = row.length;
  while (row[width - 1] === "") width--;
  return width;
}

function fieldsOf(shape: Shape, { categorical = [] }: ReadOptions): Field[] {
  const given = [...shape.names];
  if (hasJoinedLabels(shape.names)) splitJoinedLabels(given);
  // A delimiter at the end of every line makes no column.
  const used = shape.rows.reduce((most, row) => Math.max(most, usedWidth(row)), usedWidth(given));
  given.length = Math.min(given.length, used);
  const names = uniqueNames(given);
  const types = Object.entries(recognizeLayout(names)?.types ?? {});
  const typeOf = new Map(types.map(([name, type]) => [nameKey(name), type]));
  if (namesServices(names, shape.rows)) typeOf.set("sport", "text").set("dport", "text");
  return names.map((name) => {
    const type = typeOf.get(nameKey(name));
    const isOverruled = categorical.includes(name) && type !== "boolean" && type !== "text";
    return { name, type: isOverruled ? undefined : type };
  });
}

/** The part of a text that stands under one header, and how its values are read. */
class Section implements PlainSyntax {
  readonly fields: readonly Field[];
  readonly splitter: RowSplitter;
  readonly delimiter: number;
  readonly hasQuotes = true;
  /** Whether no line but a row can have a number and the right width, so that `PlainRows` is safe. */
  readonly isPlain: boolean;
  /** The names of the columns that are known to hold numbers. */
  readonly numeric: ReadonlySet<string>;
  /** The header's names, as far as no row would have them for values. */
  readonly names: ReadonlySet<string>;
  private readonly hasJoinedLabels: boolean;
  private readonly numbers: NumberSpelling;
  private readonly mayBeNumber: boolean[];
  private readonly mayBeHexadecimal: boolean[];
  private readonly icmpColumn: number;
  private readonly protoColumn: number;
  readonly isOfTool: boolean;

  constructor(
    readonly shape: Shape,
    options: ReadOptions,
    isStream: boolean,
    before?: Section,
  ) {
    const { delimiter, header, rows, summary } = shape;
    const fields = fieldsOf(shape, options);
    this.fields = fields;
    this.splitter = new RowSplitter(delimiter, !isStream);
    this.delimiter = delimiter.charCodeAt(0);
    this.hasJoinedLabels = hasJoinedLabels(shape.names);
    this.isPlain = /^[\t,;| ]$/.test(delimiter) && !this.hasJoinedLabels && !header?.some(isNumber);
    const isNumeric = ({ name }: Field, column: number) =>
      before?.numeric.has(name) || holdsNumbers(rows, column);
    this.numeric = new Set(fields.filter(isNumeric).map(({ name }) => name));
    this.names = new Set(header?.filter((name) => name !== "" && !isNumber(name)));
    this.mayBeNumber = fields.map(
      ({ name, type }) => type !== "text" && !options.categorical?.includes(name),
    );
    this.mayBeHexadecimal = fields.map(({ name }, column) =>
      portKey.test(nameKey(name))
        ? !options.categorical?.includes(name)
        : this.numeric.has(name) && this.mayBeNumber[column],
    );
    this.icmpColumn = icmpColumnOf(shape.names);
    this.protoColumn = shape.names.map(nameKey).indexOf("proto");
    this.isOfTool = summary !== undefined || this.icmpColumn >= 0;
    const proven = firstProvenMark(rows, this.mayBeNumber);
    this.numbers =
      before?.delimiter === this.delimiter
        ? before.numbers
        : new NumberSpelling(options.decimal, proven, delimiter, isStream);
  }

  get point(): number {
    return this.numbers.mark?.charCodeAt(0) ?? -1;
  }

  /** Whether a line is something other than a header or a row. */
  isOther(line: string): boolean {
    return isDecoration(line) || this.shape.summary?.test(line) === true;
  }

  isSpecial(line: string): boolean {
    return this.isOther(line) || this.isIcmp(line);
  }

  /** Whether nfdump has written a type and a code for the port. Elsewhere, 80.0 is port 80. */
  private isIcmp(line: string): boolean {
    if (this.icmpColumn < 0) return false;
    const proto = line.split(this.shape.delimiter, this.protoColumn + 1)[this.protoColumn];
    return /^\W*(icmp|(1|58)\W*$)/i.test(proto);
  }

  /** A line's values, with as many as there are columns if only empty ones are in the way. */
  split(line: string): string[] | undefined {
    const texts = this.splitter.split(line);
    if (texts === undefined) return undefined;
    if (this.hasJoinedLabels) splitJoinedLabels(texts);
    const width = this.fields.length;
    if (texts.length > width) texts.length = Math.max(width, usedWidth(texts));
    return texts;
  }

  /** Whether a line that starts with `#` cannot be a row. */
  isComment(texts: readonly string[]): boolean {
    return texts.length < this.fields.length || (this.numeric.size > 0 && !texts.some(isNumber));
  }

  isOwnHeader(texts: readonly string[]): boolean {
    const { header } = this.shape;
    if (header === undefined || texts[0] !== header[0]) return false;
    const names = this.hasJoinedLabels ? this.fields.map(({ name }) => name) : header;
    return texts.length >= this.fields.length && texts.every((text, at) => text === names[at]);
  }

  /** Whether a row of words is surely a new header, and neither a row nor a damaged line. */
  isReplacedBy(names: readonly string[]): boolean {
    const { fields, numeric, shape } = this;
    const keys = new Set(fields.map(({ name }) => nameKey(name)));
    const shared = names.filter((name) => keys.has(nameKey(name))).length;
    if (names.length !== fields.length) return shared > 0;
    if (shared > names.length / 2) return true;
    if (numeric.size === 0) return false;
    if (shared > 0 || names.every((name) => fieldWord.test(name))) return true;
    // Words for numbers may be a damaged row or a message, so it takes more to rename every column.
    const looksNamed = names.some((name) => fieldWord.test(name) || /^\w$|\w[_.]\w|\d$/.test(name));
    return numeric.size > 1 && (!shape.header || (names.length > 2 && looksNamed));
  }

  read(column: number, text: string): Cell {
    const field = this.fields[column];
    let spelt = text;
    if (this.numbers.concerns(text)) {
      if (this.mayBeHexadecimal[column] && hexadecimal.test(text)) spelt = String(Number(text));
      else if (this.mayBeNumber[column]) spelt = this.numbers.respell(text, field.name);
    }
    const cell = readUntyped(spelt);
    return field.type ? readTyped(field, cell) : cell;
  }

  readRow(texts: string[], line: string): Cell[] {
    checkWidth(texts, this.fields);
    if (this.isIcmp(line)) texts[this.icmpColumn] = icmpPort(texts[this.icmpColumn]);
    return texts.map((text, column) => this.read(column, text));
  }
}

/** Reads delimited text. It learns the shape from `sample`, whose lines must then be parsed too. */
export class DelimitedParser implements LineParser {
  readonly format = "delimited";
  fields: readonly Field[];
  private readonly sections: Headers<Section>;
  private titleRows: number;
  private headers = 0;
  private readonly units?: string;
  private isUnderHeader = false;

  constructor(
    sample: readonly string[],
    private readonly options: ReadOptions,
    private readonly isStream: boolean,
  ) {
    const shape = sniffShape(sample, options, !isStream);
    this.sections = new Headers(new Section(shape, options, isStream), isStream);
    this.fields = this.sections.current.fields;
    this.titleRows = shape.titleRows;
    this.units = shape.units?.join();
  }

  plainSyntax(): PlainSyntax | undefined {
    const section = this.sections.current;
    return section.isPlain && !section.splitter.isOpen ? section : undefined;
  }

  parse(line: string): Parsed {
    const { current } = this.sections;
    if (current.isOther(line)) return "skipped";
    const texts = current.split(line);
    if (texts === undefined) return undefined;
    if (this.titleRows-- > 0) return "skipped";
    if (this.isUnderHeader && texts.join() === this.units) return "skipped";
    this.isUnderHeader = this.followsHeader(texts, line);
    if (this.isUnderHeader) return undefined;
    if (texts[0][0] === "#" && current.isComment(texts)) return "skipped";
    const section = this.sections.choose((one) => one.split(line)?.length === one.fields.length);
    this.fields = section.fields;
    return section.readRow(section === current ? texts : (section.split(line) ?? []), line);
  }

  end(): void {
    const { splitter, fields } = this.sections.current;
    splitter.end();
    if (this.isStream || fields === this.fields) return;
    throw new InputError("the text ends in a damaged row, or in a new header without rows");
  }

  /** Whether a line is a header. If it differs from the last, later rows are read by it. */
  private followsHeader(texts: readonly string[], line: string): boolean {
    const { options, isStream, sections } = this;
    const { current } = sections;
    const width = current.fields.length;
    // In a single column of words, the name may also be a value.
    if (current.isOwnHeader(texts))
      return ++this.headers === 1 || width > 1 || current.numeric.size > 0;
    if (options.header === false || (width === 1 && !isStream)) return false;

    const other = texts.length === 1 && !options.delimiter && headerIn(line, current.names);
    const { delimiter, names } = other || { delimiter: current.shape.delimiter, names: texts };
    if (!couldBeHeader(names, current.names)) return false;
    const isSure = current.isReplacedBy(names);
    // Other words that fit no row are a bad line, unless the next rows of a stream fit them.
    if (!isSure && (texts.length === width || names.length === 1 || !isStream)) return false;
    // The columns keep their names where only the letter case has changed.
    const spellings = new Map(current.fields.map(({ name }) => [name.toLowerCase(), name]));
    const respelt = names.flatMap((name) => spellings.get(name.toLowerCase()) ?? []);
    const spelt = new Set(respelt).size === names.length ? respelt : names;
    const shape = { ...current.shape, delimiter, header: names, names: spelt, rows: [] };
    sections.announce(new Section(shape, options, isStream, current));
    if (isSure) return true;
    throw new InputError(`expected ${width} values, but found ${showValue(line)}`);
  }
}
