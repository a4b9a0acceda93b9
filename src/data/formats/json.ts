// One JSON object a line. Zeek's logs and Suricata's EVE are recognised, line by line.

import { InputError, showValue, showValues } from "../../internal/errors.js";
import { limits } from "../../internal/limits.js";
import type { FieldType } from "../layouts/layout.js";
import { eveFlowTypes, zeekCommonTypes, zeekConnTypes } from "../layouts/sensors.js";
import { ownText } from "../table/cells.js";
import type { Field, LineParser, Parsed, Row } from "./parser.js";
import { readTyped, toSixDecimals } from "./values.js";

/** What `JSON.parse` makes of `{…}`. */
type JsonObject = Readonly<Record<string, unknown>>;

/** Whether a parsed value is `{…}`. */
function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** What is known of some JSON before it is read. */
interface Dialect {
  /** The fields that every row gets, in this order. */
  readonly types: Readonly<Record<string, FieldType>>;
  /** Whether the writer leaves out the fields that are unset, so that one that is absent is null. */
  readonly omitsUnset?: boolean;
  /** Whether other fields are read as in Zeek's TSV: numbers rounded, and all else as text. */
  readonly isZeek?: boolean;
}

/** A key at one level of nesting. Remembering these spares joining names for every line. */
interface Key {
  readonly path: string;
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
class Flattener {
  fields: readonly Field[];
  /** `fields`, and those that the current line is the first to have. */
  private readonly known: Field[];
  private readonly columns: Map<string, number>;
  private readonly root = new Map<string, Key>();
  private keyCount = 0;
  private blank: Row;

  constructor(private readonly dialect: Dialect) {
    this.known = Object.entries(dialect.types).map(([name, type]) => ({ name, type }));
    this.fields = [...this.known];
    this.columns = new Map(this.known.map(({ name }, column) => [name, column]));
    this.blank = this.known.map(() => null);
  }

  flatten(object: JsonObject): Row {
    const { known } = this;
    const cells = this.blank.slice();
    try {
      if (!this.visit(object, undefined, cells, 1)) {
        throw new InputError("the JSON object holds no value");
      }
    } catch (error) {
      // A bad line leaves no columns behind.
      for (const { name } of known.splice(this.fields.length)) this.columns.delete(name);
      this.forgetKeys();
      throw error;
    }
    if (known.length > this.fields.length) {
      this.fields = [...known];
      this.blank = known.map(() => (this.dialect.omitsUnset ? null : undefined));
    }
    if (this.keyCount > 2 * limits.columns) this.forgetKeys();
    return cells;
  }

  /** Writes an object's values to their cells, and says whether it has any. */
  private visit(object: JsonObject, parent: Key | undefined, cells: Row, depth: number): boolean {
    checkDepth(depth);
    const keys = parent?.children ?? this.root;
    let hasValue = false;
    for (const name in object) {
      const key = keys.get(name) ?? this.addKey(keys, name, parent);
      const value = object[name];
      const isPlain = typeof value === "number" || typeof value === "string";
      if (!isPlain && isObject(value)) {
        hasValue = this.visit(value, key, cells, depth + 1) || hasValue;
        continue;
      }
      if (key.column < 0) key.column = this.columns.get(key.path) ?? this.addField(key.path, value);
      const cell = isPlain ? value : spell(value, depth);
      const field = this.known[key.column];
      const isRounded = typeof cell === "number" && this.dialect.isZeek;
      cells[key.column] = field.type
        ? readTyped(field, cell)
        : isRounded
          ? toSixDecimals(cell)
          : cell;
      hasValue = true;
    }
    return hasValue;
  }

  private addKey(keys: Map<string, Key>, name: string, parent?: Key): Key {
    const key = { path: parent ? `${parent.path}.${name}` : name, column: -1, children: new Map() };
    if (key.path.length > limits.nameLength) {
      throw new InputError(`a field's name has over ${limits.nameLength} characters`);
    }
    keys.set(name, key);
    this.keyCount++;
    return key;
  }

  private addField(name: string, value: unknown): number {
    const column = this.known.length;
    if (column === limits.columns) {
      throw new InputError(`there are more than ${limits.columns} different fields`);
    }
    const isText = this.dialect.isZeek && (typeof value === "string" || Array.isArray(value));
    this.known.push({ name, type: isText ? "text" : undefined, isQuoted: true });
    this.columns.set(name, column);
    return column;
  }

  private forgetKeys(): void {
    this.root.clear();
    this.keyCount = 0;
  }
}

/** How many kinds of line keep their fields. Zeek has about 100 logs. */
const MOST_KINDS = 256;

/** What joins `id` and `orig_h` in a line of Zeek's: its `Log::default_scope_sep`. */
function scopeSeparatorOf(event: JsonObject): string | undefined {
  if ("id.orig_h" in event || (isObject(event.id) && "orig_h" in event.id)) return ".";
  return "id_orig_h" in event ? "_" : undefined;
}

/** Lines of files.log and dhcp.log, and some of weird.log and notice.log, name no connection. */
function isZeekWithoutConnection(event: JsonObject): boolean {
  const isNotice = ("notice" in event && "peer" in event) || ("note" in event && "msg" in event);
  return "ts" in event && ("_path" in event || "fuid" in event || "uids" in event || isNotice);
}

function isConnection(event: JsonObject): boolean {
  return "conn_state" in event || "orig_pkts" in event || "missed_bytes" in event;
}

function zeekDialect(event: JsonObject, separator?: string): Dialect {
  const types = Object.entries(isConnection(event) ? zeekConnTypes : zeekCommonTypes);
  const spelt = separator ? types.map(([name, type]) => [name.replace(".", separator), type]) : [];
  return { types: { ts: "time", ...Object.fromEntries(spelt) }, omitsUnset: true, isZeek: true };
}

/** Whether a line names itself as of a Zeek log other than conn.log, which may yet follow. */
export function isOtherZeekLog(line: string): boolean {
  return /"_path"\s*:\s*"(?!conn")/.test(line);
}

/** What syslog writes before a message of JSON: `Mar  1 10:00:00 ids suricata[812]: `. */
export const syslogPrefix = /^[^{"\t,;|]{0,200}[\w\]]: (?=\{")/;

function parseObject(line: string): JsonObject {
  let value: unknown;
  try {
    value = JSON.parse(line);
  } catch (error) {
    const position = /position (\d+)/.exec(String(error))?.[1];
    const from = position === undefined ? "" : ` from character ${Number(position) + 1}`;
    throw new InputError(`${showValue(line)} is not valid JSON${from}`);
  }
  if (isObject(value)) return value;
  throw new InputError(`expected a JSON object, but found ${showValue(value)}`);
}

/** Reads JSON lines. Each kind of line has its own fields, so a stray one affects no other. */
export class JsonLinesParser implements LineParser {
  readonly format = "json";
  fields: readonly Field[] = [];
  readonly alerts = new Map<number, { signature: string; severity: number }>();
  private readonly kinds = new Map<string, Flattener>();
  /** Until conn.log shows itself, the Zeek logs that have, by their `_path`. */
  private readonly paths = new Set<string>();
  private hasConn: boolean;
  private connLines = 0;
  private hasEvents = false;

  /** A table passes `dropRows`, which takes back the rows so far. A stream cannot. */
  constructor(
    sample: readonly string[],
    private readonly dropRows?: () => void,
  ) {
    this.hasConn = sample.some((line) => line.includes('"conn_state"') && !isOtherZeekLog(line));
  }

  parse(line: string): Parsed {
    if (line[0] !== "{" && line.trim() === "") return undefined;
    const event = parseObject(line[0] === "{" ? line : line.replace(syslogPrefix, ""));
    const flattener =
      this.forEve(event) ?? this.forZeek(event) ?? this.kindFor("", () => ({ types: {} }));
    if (flattener === "skipped") return flattener;
    const row = flattener.flatten(event);
    this.fields = flattener.fields;
    return row;
  }

  end(): void {
    if (!this.dropRows) return;
    if (this.hasEvents && this.kinds.size === 0) {
      throw new InputError(`no EVE event is a flow: add "flow" to the types of Suricata's eve-log`);
    }
    if (!this.hasConn && this.paths.size > 1) {
      throw new InputError(
        `the text mixes Zeek's logs ${showValues([...this.paths])}. Read each on its own`,
      );
    }
  }

  private forEve(event: JsonObject): Flattener | "skipped" | undefined {
    const type = event.event_type;
    if (typeof type !== "string") return undefined;
    if (type === "flow" && isObject(event.flow)) {
      return this.kindFor("eve", () => ({ types: eveFlowTypes, omitsUnset: true }));
    }
    if (type === "flow" || !("flow_id" in event || isObject(event[type]))) return undefined;
    this.hasEvents = true;
    if (type === "alert" && this.dropRows && isObject(event.alert)) {
      this.noteAlert(Number(event.flow_id), event.alert);
    }
    return "skipped";
  }

  /** Keeps a flow's most severe alert, or the first of several such. Severity 1 is the highest. */
  private noteAlert(flow: number, alert: JsonObject): void {
    const severity = Number(alert.severity ?? Infinity);
    const kept = this.alerts.get(flow);
    if (Number.isNaN(flow) || (kept && !(severity < kept.severity))) return;
    const signature = String(alert.signature || `signature ${alert.signature_id ?? "unknown"}`);
    this.alerts.set(flow, { signature: ownText(signature), severity });
  }

  private forZeek(event: JsonObject): Flattener | "skipped" | undefined {
    const separator = scopeSeparatorOf(event);
    const isConn = separator !== undefined && isConnection(event);
    const path = typeof event._path === "string" ? event._path : isConn ? "conn" : undefined;
    const isZeek = separator !== undefined || isZeekWithoutConnection(event);
    if (path !== undefined && (isZeek || this.hasConn) && this.isSkipped(path)) return "skipped";
    if (!isZeek) return undefined;
    const kind = isConn ? (separator === "." ? "conn." : "conn_") : `zeek ${path ?? ""}`;
    return this.kindFor(kind, () => zeekDialect(event, separator));
  }

  /** Where Zeek's logs share a text, conn.log is read and the others are skipped. */
  private isSkipped(path: string): boolean {
    const { paths, dropRows } = this;
    if (path === "conn") {
      if (!this.hasConn && paths.size > 0) dropRows?.();
      // In a stream of another log, a single line of conn.log is a stray.
      this.hasConn ||= dropRows !== undefined || ++this.connLines > 1;
      return false;
    }
    if (this.hasConn || !dropRows) return this.hasConn;
    if (paths.size < MOST_KINDS) paths.add(path);
    return path !== paths.values().next().value;
  }

  private kindFor(kind: string, dialect: () => Dialect): Flattener {
    const { kinds } = this;
    let flattener = kinds.get(kind);
    if (flattener === undefined) {
      if (kinds.size === MOST_KINDS) kinds.clear();
      flattener = new Flattener(dialect());
      kinds.set(kind, flattener);
    }
    return flattener;
  }
}
