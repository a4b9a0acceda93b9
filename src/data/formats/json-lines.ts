// One JSON object a line. Zeek's logs and Suricata's EVE flows are recognised and typed.

import { InputError, showValue } from "../../internal/errors.js";
import { eveFlowTypes, zeekCommonTypes, zeekConnTypes } from "../layouts/sensors.js";
import type { Cell } from "../table/cells.js";
import { type Dialect, Flattener, isObject, type JsonObject } from "./flatten.js";
import type { Field, LineParser } from "./parser.js";

/** A program that writes flows among other events, and leaves out the fields that are unset. */
interface Sensor extends Dialect {
  /** What it logs, for errors. */
  readonly flow: string;
  /** Whether this line shows that the stream is this sensor's. */
  wrote(event: JsonObject): boolean;
  isFlow(event: JsonObject): boolean;
  /** Whether the line says that it is something else. One that is neither is a bad line. */
  isOther(event: JsonObject): boolean;
}

const eve: Sensor = {
  flow: "an EVE flow",
  types: eveFlowTypes,
  wrote: (event) =>
    typeof event.event_type === "string" &&
    ("flow_id" in event || isObject(event[event.event_type])),
  isFlow: (event) => event.event_type === "flow" && isObject(event.flow),
  isOther: (event) => typeof event.event_type === "string" && event.event_type !== "flow",
};

const zeekLog: Sensor = {
  flow: "a row of a Zeek log",
  types: zeekCommonTypes,
  rounds: true,
  wrote: (event) => "id.orig_h" in event || (isObject(event.id) && "orig_h" in event.id),
  isFlow: (event) => zeekLog.wrote(event),
  isOther: (event) => "_path" in event,
};

const zeekConn: Sensor = {
  flow: "a row of Zeek's conn.log",
  types: zeekConnTypes,
  rounds: true,
  wrote: (event) =>
    ("conn_state" in event || "orig_pkts" in event || "missed_bytes" in event) &&
    zeekLog.wrote(event),
  isFlow: (event) => zeekConn.wrote(event),
  isOther: (event) => "_path" in event && event._path !== "conn",
};

const sensors = [eve, zeekConn, zeekLog];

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

/** Reads JSON lines. A field that is known, and that a line lacks, is null. */
export class JsonLinesParser implements LineParser {
  skipped = 0;
  private sensor?: Sensor;
  private flattener: Flattener;

  /** `optional` names fields that are known before any line has them. */
  constructor(private readonly optional: readonly string[]) {
    this.flattener = new Flattener({ types: {} }, optional);
  }

  get fields(): readonly Field[] {
    return this.flattener.fields;
  }

  parse(line: string): Cell[] | undefined {
    if (line[0] !== "{" && line.trim() === "") return undefined;
    const event = parseObject(line);
    // Where Zeek's logs share a stream, conn.log takes over once it appears.
    if (this.sensor === undefined || this.sensor === zeekLog) this.recognize(event);
    const { sensor } = this;
    if (sensor === undefined || sensor.isFlow(event)) return this.flattener.flatten(event);
    if (!sensor.isOther(event))
      throw new InputError(`expected ${sensor.flow}, as on earlier lines`);
    this.skipped++;
    return undefined;
  }

  private recognize(event: JsonObject): void {
    const sensor = sensors.find((candidate) => candidate.wrote(event));
    if (sensor === undefined || sensor === this.sensor) return;
    this.sensor = sensor;
    this.flattener = new Flattener(sensor, this.optional);
  }
}
