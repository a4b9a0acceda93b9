// What a log's fields are called where a Sigma rule runs.

/** A field that holds numbers, Booleans or addresses there, and so never a word such as `-`. */
export interface TypedField {
  readonly type: "number" | "boolean" | "address";
  /** Its name, or several if the value may stand in any one of them. */
  readonly name: string | readonly string[];
  /** What its numbers are multiplied by, such as 1e9 from seconds to nanoseconds. */
  readonly scale?: number;
}

/** For each of the log's fields: its new name, a {@link TypedField}, or `null` if it is dropped. */
export type SigmaFields = Readonly<Record<string, string | TypedField | null>>;

/**
 * Zeek's conn.log as Elastic's Zeek integration stores it in ECS. That keeps the bytes of IP packets
 * and drops those of the payload, and it moves an ICMP flow's "ports" to its type and code.
 */
export const zeekToEcs: SigmaFields = {
  ts: { type: "number", name: "@timestamp", scale: 1e3 },
  uid: "zeek.session_id",
  "id.orig_h": { type: "address", name: "source.ip" },
  "id.orig_p": { type: "number", name: ["source.port", "zeek.connection.icmp.type"] },
  "id.resp_h": { type: "address", name: "destination.ip" },
  "id.resp_p": { type: "number", name: ["destination.port", "zeek.connection.icmp.code"] },
  proto: "network.transport",
  service: "network.protocol",
  duration: { type: "number", name: "event.duration", scale: 1e9 },
  orig_bytes: null,
  resp_bytes: null,
  conn_state: "zeek.connection.state",
  local_orig: { type: "boolean", name: "zeek.connection.local_orig" },
  local_resp: { type: "boolean", name: "zeek.connection.local_resp" },
  missed_bytes: { type: "number", name: "zeek.connection.missed_bytes" },
  history: "zeek.connection.history",
  orig_pkts: { type: "number", name: "source.packets" },
  orig_ip_bytes: { type: "number", name: "source.bytes" },
  resp_pkts: { type: "number", name: "destination.packets" },
  resp_ip_bytes: { type: "number", name: "destination.bytes" },
  tunnel_parents: null,
  ip_proto: { type: "number", name: "zeek.connection.ip_proto" },
  vlan: { type: "number", name: "zeek.connection.vlan" },
  inner_vlan: { type: "number", name: "zeek.connection.inner_vlan" },
  orig_l2_addr: "source.mac",
  resp_l2_addr: "destination.mac",
};
