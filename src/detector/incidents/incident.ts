import * as z from "zod/mini";
import type { DataRecord } from "../../data/table/cells.js";
import { flowFieldsSchema } from "../../data/windows/definition.js";
import type { FlowFields } from "../../data/windows/fields.js";
import { integerSchema } from "../../internal/schemas.js";
import type { Reason } from "../detector.js";

/** The alerts of one host and one rule or class, with no long silence between them. */
export interface Incident {
  /** Counts from 1, in the order that incidents open. */
  readonly id: number;
  /** The rule that fired, or else the class, or else `"attack"`. */
  readonly name: string;
  readonly rule?: string;
  readonly category?: string;
  /** `null` where the log has no address. */
  readonly host: string | null;
  /** The host is the flows' source, unless it is the destination of a flood from many sources. */
  readonly role: "source" | "destination";
  /** The earliest and the latest flow's time, in seconds since 1970. */
  readonly first: number;
  readonly last: number;
  /** How many flows alarmed. */
  readonly flows: number;
  /** How many distinct hosts were at the other end. The count stops at `limits.incidentPeers`. */
  readonly peers: number;
  /** The first few of them. */
  readonly firstPeers: readonly (string | null)[];
  /** The highest score of its flows, and the reasons for that flow. */
  readonly score: number;
  readonly reasons: readonly Reason[];
  /** Its first few flows. */
  readonly examples: readonly DataRecord[];
  /** Open incidents that proved to be part of this one. Their flows count here, and they never close. */
  readonly merged: readonly number[];
  /** Why it ended: a quiet time, too many open at once, or the log's end. Absent while it is open. */
  readonly closedBy?: "quiet" | "limit" | "end";
}

/** Worst first: by score, then by flows. */
export function compareIncidents(a: Incident, b: Incident): number {
  return b.score - a.score || b.flows - a.flows || a.id - b.id;
}

/** How alerts are grouped. */
export interface IncidentOptions {
  /** An incident ends after this long without an alert. Default 3,600. */
  readonly quietSeconds?: number;
  /** More sources than this, that alarm only against one destination, are one flood. Default 50. */
  readonly floodSources?: number;
  /** The log's names for the time, the hosts and so on, where they are not the usual ones. */
  readonly fields?: Partial<FlowFields>;
}

/** The shape of {@link IncidentOptions}, for a schema. */
export function incidentOptionsShape() {
  return {
    quietSeconds: z._default(z.number().check(z.gt(0)), 3600),
    floodSources: z._default(integerSchema(1), 50),
    fields: z.optional(z.partial(flowFieldsSchema())),
  };
}
