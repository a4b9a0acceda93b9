import { InputError } from "../../internal/errors.js";
import { limits } from "../../internal/limits.js";
import type { FieldType } from "../layouts/layout.js";
import type { Field, Row } from "./parser.js";
import { readTyped, toSixDecimals } from "./values.js";

/** What `JSON.parse` makes of `{…}`. */
export type JsonObject = Readonly<Record<string, unknown>>;

/** Whether a parsed value is `{…}`. */
export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** What is known of some JSON before it is read. */
export interface Dialect {
  /** The fields that every row gets, in this order. */
  readonly types: Readonly<Record<string, FieldType>>;
  /** Whether the writer leaves out the fields that are unset, so that one that is absent is null. */
  readonly omitsUnset?: boolean;
  /** Whether other fields are read as in Zeek's TSV: numbers rounded, and all else as text. */
  readonly isZeek?: boolean;
}

/** A key at one level of nesting. Remembering these spares joining names for every line. */
interface Key {
  readonly name: string;
  /** Its column, or −1 until it has held something other than an object. */
  column: number;
  readonly children: Map<string, Key>;
}

function checkDepth(depth: number): void {
  if (depth > limits.nesting) throw new InputError(`JSON nests over ${limits.nesting} levels deep`);
}

/** A value inside an array, or the array itself, as one text. Members are joined as in Zeek's TSV. */
function spell(value: unknown, depth: number): string {
  if (typeof value === "boolean") return value ? "true" : "false";
  checkDepth(depth);
  if (Array.isArray(value)) return value.map((member) => spell(member, depth + 1)).join(",");
  if (!isObject(value)) return String(value ?? "");
  return `{${Object.keys(value).map((key) => `${key}:${spell(value[key], depth + 1)}`)}}`;
}

/** Turns nested objects into rows, whose columns are named like `flow.age` and grow in number. */
export class Flattener {
  fields: readonly Field[];
  private readonly columns = new Map<string, number>();
  private readonly root = new Map<string, Key>();
  private blank: Row;
  private keyCount = 0;
  /** The fields that the current line is the first to have. */
  private added: Field[] = [];
  private values = 0;

  constructor(private readonly dialect: Dialect) {
    this.fields = Object.entries(dialect.types).map(([name, type]) => ({ name, type }));
    this.blank = this.fields.map(() => null);
    for (const { name } of this.fields) this.columns.set(name, this.columns.size);
  }

  flatten(object: JsonObject): Row {
    const cells = this.blank.slice();
    this.values = 0;
    try {
      this.visit(object, undefined, cells, 1);
      if (this.values === 0) throw new InputError("the JSON object holds no value");
    } catch (error) {
      // A bad line leaves no columns behind.
      for (const { name } of this.added.splice(0)) this.columns.delete(name);
      this.forgetKeys();
      throw error;
    }
    if (this.added.length > 0) {
      this.fields = this.fields.concat(this.added.splice(0));
      this.blank = this.fields.map(() => (this.dialect.omitsUnset ? null : undefined));
    }
    if (this.keyCount > 2 * limits.columns) this.forgetKeys();
    return cells;
  }

  private visit(object: JsonObject, parent: Key | undefined, cells: Row, depth: number): void {
    checkDepth(depth);
    const keys = parent?.children ?? this.root;
    for (const name in object) {
      const value = object[name];
      const key = keys.get(name) ?? this.addKey(keys, name, parent);
      if (isObject(value)) {
        this.visit(value, key, cells, depth + 1);
        continue;
      }
      if (key.column < 0) key.column = this.columnFor(key.name, value);
      const isPlain = typeof value === "number" || typeof value === "string";
      const cell = isPlain ? value : spell(value, depth);
      const field = this.fields[key.column] ?? this.added[key.column - this.fields.length];
      if (field.type) cells[key.column] = readTyped(field, cell);
      else if (typeof cell === "number" && this.dialect.isZeek)
        cells[key.column] = toSixDecimals(cell);
      else cells[key.column] = cell;
      this.values++;
    }
  }

  private addKey(keys: Map<string, Key>, name: string, parent?: Key): Key {
    const key = { name: parent ? `${parent.name}.${name}` : name, column: -1, children: new Map() };
    if (key.name.length > limits.nameLength) {
      throw new InputError(`a field's name has over ${limits.nameLength} characters`);
    }
    keys.set(name, key);
    this.keyCount++;
    return key;
  }

  private columnFor(name: string, value: unknown): number {
    const { columns } = this;
    if (!columns.has(name)) {
      if (columns.size >= limits.columns) {
        throw new InputError(`there are more than ${limits.columns} different fields`);
      }
      columns.set(name, columns.size);
      const isText = this.dialect.isZeek && (typeof value === "string" || Array.isArray(value));
      this.added.push({ name, type: isText ? "text" : undefined, isQuoted: true });
    }
    return columns.get(name) as number;
  }

  private forgetKeys(): void {
    this.root.clear();
    this.keyCount = 0;
  }
}
