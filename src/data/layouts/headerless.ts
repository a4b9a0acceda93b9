// The public data sets and logs whose files may have no header.
import { kddFeatures } from "./kdd.js";
import { zeekConnTypes } from "./sensors.js";

const words = (text: string) => text.split(/\s+/);

/** Kyoto 2006+: 14 features, then what was added for analysis. Some files lack the last column. */
export function kyotoColumns(): string[] {
  return words(`duration service source_bytes destination_bytes count same_srv_rate serror_rate
    srv_serror_rate dst_host_count dst_host_srv_count dst_host_same_src_port_rate
    dst_host_serror_rate dst_host_srv_serror_rate flag ids_detection malware_detection
    ashula_detection label source_ip_address source_port_number destination_ip_address
    destination_port_number start_time protocol`);
}

/** The four full files of UNSW-NB15. Its training and test files have a header. */
function unswColumns(): string[] {
  return words(`srcip sport dstip dsport proto state dur sbytes dbytes sttl dttl sloss dloss service
    sload dload spkts dpkts swin dwin stcpb dtcpb smeansz dmeansz trans_depth res_bdy_len sjit djit
    stime ltime sintpkt dintpkt tcprtt synack ackdat is_sm_ips_ports ct_state_ttl ct_flw_http_mthd
    is_ftp_login ct_ftp_cmd ct_srv_src ct_srv_dst ct_dst_ltm ct_src_ltm ct_src_dport_ltm
    ct_dst_sport_ltm ct_dst_src_ltm attack_cat label`);
}

/** The default format of AWS's VPC flow logs. CloudWatch gives it without a header. */
function vpcColumns(): string[] {
  return words(`version account-id interface-id srcaddr dstaddr srcport dstport protocol packets
    bytes start end action log-status`);
}

/** `nfdump -q -o csv`, up to version 1.7.4. */
function nfdumpColumns(): string[] {
  return words(`ts te td sa da sp dp pr flg fwd stos ipkt ibyt opkt obyt in out sas das smk dmk dtos
    dir nh nhb svln dvln ismc odmc idmc osmc mpls1 mpls2 mpls3 mpls4 mpls5 mpls6 mpls7 mpls8 mpls9
    mpls10 cl sl al ra eng exid tr`);
}

/** The column names of the known file that has this row of values, if there is one. */
export function namesForRow(row: readonly string[]): string[] | undefined {
  const width = row.length;
  if (width >= 41 && width <= 43 && /^(tcp|udp|icmp)$/i.test(row[1])) {
    return [...kddFeatures, "class", "difficulty"].slice(0, width);
  }
  if ((width === 23 || width === 24) && /^(1|-1|-2)$/.test(row[17]) && row[18].includes(":")) {
    return kyotoColumns().slice(0, width);
  }
  if (width === 49 && /^(\d+\.){3}\d+$/.test(row[0]) && /^\d{10}$/.test(row[28])) {
    return unswColumns();
  }
  if (width === 14 && row[0] === "2" && row[2].startsWith("eni-")) return vpcColumns();
  // An export from CloudWatch puts its own time before each.
  if (width === 15 && row[1] === "2" && row[3].startsWith("eni-"))
    return ["timestamp", ...vpcColumns()];
  if (width === 48 && /^\d+-\d-\d$/.test(row[31]) && row[45].includes("/")) return nfdumpColumns();
  // All of conn.log through zeek-cut. Zeek 7.1 added the last column.
  const isConn = /^(S[0-3FH]R?|REJ|RST[OR]\w*|OTH)$/.test(row[11]) && row[1].startsWith("C");
  if (isConn && (width === 21 || (width === 22 && /^\d+$/.test(row[21])))) {
    return [...Object.keys(zeekConnTypes), "ip_proto"].slice(0, width);
  }
  return undefined;
}
