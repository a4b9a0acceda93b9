// What nfdump, Argus and AWS write besides plain rows under a header.

import { InputError, showValue } from "../../../internal/errors.js";
import { nameKey } from "../../layouts/layout.js";
import { isMissing } from "../../table/cells.js";

const nfdumpSign =
  /^\s*"?(ts\W+te\W+td\W|firstSeen\W|Date (first seen|flow start)|flows\W+bytes\W+packets\W+avg_bps)/;
const nfdumpSummary =
  /^"?(Summary\b|Time window:|Total flows processed:|Sys:|No match\w+ flows|flows\W+bytes\W+packets\W+avg_bps)|^\d{1,9}([,;\t|]\d+){5}[,;\t|]*$/;

/** The lines that are no flows, if the sample is from a program that writes some. */
export function summaryLinesOf(sample: readonly string[]): RegExp | undefined {
  if (sample.some((line) => nfdumpSign.test(line))) return nfdumpSummary;
  // A VPC flow log has a row of dashes for each interval in which it recorded nothing.
  const isVpc = sample.slice(0, 5).some((line) => /log[-_]status|\beni-[\da-f]+\b/.test(line));
  return isVpc ? /\b(NO|SKIP)DATA\b/ : undefined;
}

/** nfdump's aligned text has this header even above `-o fmt:` with commas. */
const alignedNfdump = /^Date (first seen|flow start) +\w[^,;\t|]*$/;
const alignedArgus = /^ +(StartTime|LastTime|SrcAddr|DstAddr) {2,}\w[^,;\t|]*$/;

/** Whether a line is the header of nfdump's or Argus's aligned text. */
export function isAlignedHeader(line: string): boolean {
  return alignedNfdump.test(line) || alignedArgus.test(line);
}

/** Splits a line of aligned text as the tool's CSV would be. `header` is the latest above it. */
export function splitAligned(line: string, header: string): string[] {
  return alignedArgus.test(header) ? splitArgus(line, header) : splitNfdump(line, header);
}

/** Each value ends where its name does. A dot joins a port to its address, and `*` ends a cut value. */
function splitArgus(line: string, header: string): string[] {
  return Array.from(header.matchAll(/ *(\S+)( *$)?/g), ({ 0: padded, 1: name, 2: last, index }) => {
    const text = line.slice(index, last === undefined ? index + padded.length : undefined).trim();
    if (/^[\da-f.:]+\*$/.test(text) && /\d/.test(text)) {
      throw new InputError(
        `Argus has cut ${showValue(text)} short: write the flows with ra -n -c ,`,
      );
    }
    return name.endsWith("port") ? text.replace(/^\./, "") : text;
  });
}

const nfdumpName =
  /Date (first seen|last seen|flow \w+)|(Src|Dst) (IP Addr(:Port)?|Pt|AS|Mask)|(In|Out) (Pkt|Byte)|\S+/g;
const nfdumpValue = /\d{4}-\d\d-\d\d [\d:.]+|\d+d [\d:.]+|\d+\.\d [MGT]\b|[^\s,;|]+/g;

/** `Src IP Addr:Port` becomes two columns. */
function splitNfdump(line: string, header: string): string[] {
  const names = header.match(nfdumpName) ?? [];
  if (line === header) {
    return names.flatMap((name) =>
      name.endsWith(":Port") ? [name.slice(0, -":Port".length), `${name.slice(0, 3)} Pt`] : name,
    );
  }
  const values = (line.match(nfdumpValue) ?? []).filter((text) => !/^<?->$/.test(text));
  return values.flatMap((text, column) => {
    if (names[column] === "Dst Pt") return icmpPort(text);
    if (!names[column]?.endsWith(":Port")) return text;
    // A colon stands before the port of an IPv4 address, and a dot before that of an IPv6 one.
    const parts = /^([\d.]+):([\d.]+)$/.exec(text) ?? /^(.+?)\.(\d+(?:\.\d+)?)$/.exec(text);
    return parts ? [parts[1], icmpPort(parts[2])] : text;
  });
}

/** nfdump's `type.code` of ICMP as NetFlow stores it in the port: 256 × type + code. */
export function icmpPort(text: string): string {
  const [, type, code] = /^(\d+)\.(\d+)$/.exec(text) ?? [];
  return Number(type) < 256 ? String(256 * Number(type) + Number(code)) : text;
}

/** The column in which nfdump's CSV has ICMP's `type.code`, or −1. */
export function icmpColumnOf(names: readonly string[]): number {
  const keys = names.map(nameKey);
  return keys.indexOf(names.includes("firstSeen") ? "dstport" : "dstpt");
}

/** Whether some rows of Argus name a port's service, as they do without `ra -n`. */
export function namesServices(
  names: readonly string[],
  rows: readonly (readonly string[])[],
): boolean {
  const isService = (text = "") => /^[a-z][\w-]+$/.test(text) && !isMissing(text);
  const ports = ["Sport", "Dport"].map((name) => names.indexOf(name));
  return ports.some((column) => column >= 0 && rows.some((row) => isService(row[column])));
}
