import { kyotoColumns } from "./headerless.js";
import { kddFeatures } from "./kdd.js";
import { type Layout, nameKey } from "./layout.js";
import { eveFlowTypes, zeekConnTypes } from "./sensors.js";

const VERDICT = "another detector's verdict";
const OF_THE_LOG = "describes the log, not the flow";

function knownLayouts(): Layout[] {
  const kyoto = kyotoColumns();
  return [
    {
      name: "KDD",
      signature: ["num_failed_logins", "dst_host_srv_rerror_rate"],
      features: kddFeatures,
      excluded: {
        "counts the learners that got the label right": [
          "difficulty",
          "difficulty_level",
          "difficulty_score",
          "level",
          "last_flag",
          "success_pred",
        ],
      },
    },
    {
      name: "UNSW-NB15",
      signature: ["ct_state_ttl", "sttl"],
      features: /^(ct|is(sm|ftp))|^(state|[sd]tcpb|[sd]win|transdepth)$/,
      // The full files write some ports in hexadecimal.
      types: { sport: "number", dsport: "number" },
    },
    {
      name: "Kyoto 2006+",
      signature: ["ashula_detection", "label"],
      features: kyoto.slice(0, 14),
      excluded: {
        [VERDICT]: kyoto.slice(14, 17),
        "not among the data set's 14 features": ["destination_port_number", "protocol"],
      },
      label: { name: "label", normal: 1 },
      types: { ids_detection: "text", malware_detection: "text", ashula_detection: "text" },
    },
    {
      name: "Phishing Websites",
      signature: ["SSLfinal_State", "URL_of_Anchor"],
      features: /^having|url|ssl|domain|link|prefixsuffix|googleindex/,
      label: { name: "Result", normal: 1 },
    },
    {
      name: "DDoS 2016",
      signature: ["PKT_RATE", "PKT_DELAY_NODE"],
      features: /pkt(?!id|class)|^seqnumber$/,
      excluded: {
        "an address": ["SRC_ADD", "DES_ADD"],
        "an id": ["PKT_ID", "FID"],
        "names a node": ["FROM_NODE", "TO_NODE", "NODE_NAME_FROM", "NODE_NAME_TO"],
      },
      label: { name: "PKT_CLASS" },
    },
    {
      name: "CICFlowMeter",
      signature: ["Flow Duration", "Flow IAT Mean"],
      features: /fwd|bwd|flag|^(idle|active)/,
      excluded: { "a second label": ["Attempted Category"], "an address": ["SimillarHTTP"] },
      types: { SimillarHTTP: "text" },
    },
    {
      name: "Zeek conn.log",
      signature: ["id.orig_h", "conn_state"],
      features: /^(connstate|history|local(orig|resp))$/,
      excluded: { "an id": ["tunnel_parents"] },
      types: zeekConnTypes,
    },
    {
      name: "Suricata EVE",
      signature: ["flow.pkts_toserver", "event_type"],
      features: /^(tcp|appproto|flow(state|reason))/,
      excluded: {
        // Rules set the flowbits under `metadata`, and may bypass a flow.
        [VERDICT]: /^(flow(alerted|action|bypass)|alert|verdict|metadata|traffic(id|label))/,
        [OF_THE_LOG]: ["event_type", "in_iface", "pcap_cnt", "pcap_filename"],
      },
      types: eveFlowTypes,
    },
    {
      name: "nfdump CSV",
      signature: ["sa", "da", "ipkt", "ibyt"],
      features: /^(td|dp|pr|flg|[io](pkt|byt))$/,
      excluded: {
        "a timestamp": ["te", "tr"],
        "an address": /^(sa|da|ra|nhb?|[io][sd]mc|[sd]as|[sd]mk)$/,
        [OF_THE_LOG]: ["in", "out", "eng", "exid"],
      },
      types: { flg: "text" },
    },
    ...["Date first seen", "Date flow start"].map((time) => ({
      name: "nfdump",
      signature: [time, "Duration"],
      features: ["Duration", "Dst Pt", "Packets", "Bytes", "Flags"],
      types: { Duration: "interval", Flags: "text" } as const,
    })),
    {
      name: "VPC flow log",
      signature: ["srcaddr", "dstaddr", "start", "end"],
      features: ["dstport", "protocol", "packets", "bytes", "tcp-flags"],
      excluded: {
        "a timestamp": ["start", "end"],
        "an id": /^(account|interface|vpc|subnet|instance|az|sublocation)id$|^region$|^ecs/,
        [OF_THE_LOG]: ["version", "log-status"],
      },
      types: { "account-id": "text", dstport: "number", packets: "number", bytes: "number" },
    },
  ];
}

/** The known data set or log that has these columns, if there is one. */
export function recognizeLayout(columnNames: readonly string[]): Layout | undefined {
  const keys = new Set(columnNames.map(nameKey));
  return knownLayouts().find(({ signature }) => signature.every((name) => keys.has(nameKey(name))));
}
