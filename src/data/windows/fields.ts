import { InputError, showValues } from "../../internal/errors.js";
import { nameKey } from "../layouts/layout.js";

/** What a log calls the parts of a flow. A part that nothing reads may be left out. */
export interface FlowFields {
  /** When the flow began: seconds since 1970, or ISO 8601. */
  readonly time: string;
  readonly source: string;
  readonly destination: string;
  /** The destination's port. */
  readonly port?: string;
  /** How the connection ended. */
  readonly state?: string;
  /** The bytes from the source, and to it. */
  readonly sent?: string;
  readonly received?: string;
  /** The TCP flags seen from the source, and to it, in hexadecimal. Only TCP flows need have them. */
  readonly sentFlags?: string;
  readonly receivedFlags?: string;
}

/** The names in Zeek, Suricata, Argus, nfdump, VPC flow logs, CICFlowMeter and ECS, the best first. */
const usualNames: Record<keyof FlowFields, string> = {
  time: "flow.start ts StartTime DateFirstSeen event.start start stime timestamp time",
  source: "id.orig_h src_ip SrcAddr sa SrcIPAddr SourceIP source src",
  destination: "id.resp_h dest_ip DstAddr da DstIPAddr DestinationIP DstIP destination dst",
  port: "id.resp_p dest_port Dport dp DstPt DstPort DestinationPort dsport port",
  state: "conn_state flow.state",
  sent: "orig_bytes flow.bytes_toserver SrcBytes ibyt source.bytes sbytes",
  received: "resp_bytes flow.bytes_toclient DstBytes obyt destination.bytes dbytes",
  sentFlags: "tcp.tcp_flags_ts",
  receivedFlags: "tcp.tcp_flags_tc",
};

/** The fields of a log with these columns: those `given`, and the others by their usual names. */
export function knownFlowFields(
  columnNames: readonly string[],
  given: Partial<FlowFields> = {},
): Partial<FlowFields> {
  const columns = new Map(columnNames.map((name) => [nameKey(name), name]));
  const fields: Record<string, string> = {};
  for (const [part, names] of Object.entries(usualNames)) {
    const usual = names.split(" ").map((name) => columns.get(nameKey(name)));
    const name = given[part as keyof FlowFields] ?? usual.find(Boolean);
    if (name !== undefined) fields[part] = name;
  }
  return fields;
}

/** Like {@link knownFlowFields}, for work that needs a flow's time and both its hosts. */
export function findFlowFields(
  columnNames: readonly string[],
  given?: Partial<FlowFields>,
): FlowFields {
  const fields = knownFlowFields(columnNames, given);
  const { time, source, destination } = fields;
  if (time && source && destination) return { ...fields, time, source, destination };
  const lacking = (["time", "source", "destination"] as const).filter((part) => !fields[part]);
  throw new InputError(
    `Cannot tell which field is a flow's ${lacking.join(" or ")}: name it under "fields". The log has ${showValues(columnNames)}`,
  );
}
