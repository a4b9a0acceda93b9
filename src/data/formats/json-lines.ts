// One JSON object a line. Zeek's logs and Suricata's EVE are recognised, line by line.

import { InputError, showValue, showValues } from "../../internal/errors.js";
import { eveFlowTypes, zeekCommonTypes, zeekConnTypes } from "../layouts/sensors.js";
import { ownText } from "../table/cells.js";
import { type Dialect, Flattener, isObject, type JsonObject } from "./flatten.js";
import type { Field, LineParser, Row } from "./parser.js";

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
  skipped = 0;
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

  parse(line: string): Row | undefined {
    if (line[0] !== "{" && line.trim() === "") return undefined;
    const event = parseObject(line);
    const flattener =
      this.forEve(event) ?? this.forZeek(event) ?? this.kindFor("", () => ({ types: {} }));
    if (flattener === "skip") {
      this.skipped++;
      return undefined;
    }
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

  private forEve(event: JsonObject): Flattener | "skip" | undefined {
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
    return "skip";
  }

  /** Keeps a flow's most severe alert, or the first of several such. Severity 1 is the highest. */
  private noteAlert(flow: number, alert: JsonObject): void {
    const severity = Number(alert.severity ?? Infinity);
    const kept = this.alerts.get(flow);
    if (Number.isNaN(flow) || (kept && !(severity < kept.severity))) return;
    const signature = String(alert.signature || `signature ${alert.signature_id ?? "unknown"}`);
    this.alerts.set(flow, { signature: ownText(signature), severity });
  }

  private forZeek(event: JsonObject): Flattener | "skip" | undefined {
    const separator = scopeSeparatorOf(event);
    const isConn = separator !== undefined && isConnection(event);
    const path = typeof event._path === "string" ? event._path : isConn ? "conn" : undefined;
    const isZeek = separator !== undefined || isZeekWithoutConnection(event);
    if (path !== undefined && (isZeek || this.hasConn) && this.isSkipped(path)) return "skip";
    if (isConn) {
      return this.kindFor(separator === "." ? "conn." : "conn_", () =>
        zeekDialect(event, separator),
      );
    }
    if (!isZeek) return undefined;
    return this.kindFor(`zeek ${path ?? ""}`, () => zeekDialect(event, separator));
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
