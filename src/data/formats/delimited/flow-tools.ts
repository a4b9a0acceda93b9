// What nfdump, Argus and AWS write besides a header and rows.

import { InputError } from "../../../internal/errors.js";

const nfdumpHeader = /^\s*"?(ts\W+te\W+td\W|firstSeen\W|Date (first seen|flow start))/;
const nfdumpSummary = /^"?(Summary\b|Time window:|Total flows processed:|Sys:|No match\w+ flows)/;
const nfdumpTotals = /^"?flows\W+bytes\W+packets\W+avg_bps/;
const sixCounts = /^\d+([,;\t|]\d+){5}[,;\t|]*$/;

/** A test for the lines that are no flows, if the sample is from a program that writes some. */
export function otherLinesOf(sample: readonly string[]): ((line: string) => boolean) | undefined {
  if (sample.some((line) => nfdumpHeader.test(line) || nfdumpTotals.test(line))) {
    return (line) => nfdumpSummary.test(line) || nfdumpTotals.test(line) || sixCounts.test(line);
  }
  // A VPC flow log has a row of dashes for each interval in which it recorded nothing.
  const isVpc = sample.slice(0, 5).some((line) => /log[-_]status|\beni-[\da-f]+\b/.test(line));
  return isVpc ? (line) => /\b(NO|SKIP)DATA\b/.test(line) : undefined;
}

/** Whether a line is the header of nfdump's aligned text. It is so even above `-o fmt:` with commas. */
export function isAlignedNfdump(line: string): boolean {
  return /^Date (first seen|flow start) +\w[^,;\t|]*$/.test(line);
}

/** Refuses Argus's aligned text, in which long numbers are cut short and gaps cannot be placed. */
export function refuseAlignedArgus(line: string): void {
  if (!/^ +StartTime +\w[^,;\t|]*$/.test(line)) return;
  throw new InputError("Argus cuts values short to align them: write the flows with ra -n -c ,");
}

const nfdumpName =
  /Date (first seen|last seen|flow \w+)|(Src|Dst) (IP Addr(:Port)?|Pt|AS|Mask)|(In|Out) (Pkt|Byte)|\S+/g;
const nfdumpValue = /\d{4}-\d\d-\d\d [\d:.]+|\d+d [\d:.]+|\d+\.\d [MGT]\b|[^\s,;|]+/g;

/** Splits nfdump's aligned text as its CSV would be: `Src IP Addr:Port` becomes two columns. */
export function alignedNfdumpSplitter(): (line: string) => string[] {
  let names: readonly string[] = [];
  return (line) => {
    if (isAlignedNfdump(line)) {
      names = line.match(nfdumpName) ?? [];
      return names.flatMap((name) =>
        name.endsWith(":Port") ? [name.slice(0, -":Port".length), `${name.slice(0, 3)} Pt`] : name,
      );
    }
    const values = (line.match(nfdumpValue) ?? []).filter((text) => !/^<?->$/.test(text));
    return values.flatMap((text, column) => {
      if (names[column] === "Dst Pt") return portOf(text);
      if (!names[column]?.endsWith(":Port")) return text;
      // A colon stands before the port of an IPv4 address, and a dot before that of an IPv6 one.
      const parts = /^([\d.]+):([\d.]+)$/.exec(text) ?? /^(.+?)\.(\d+(?:\.\d+)?)$/.exec(text);
      return parts ? [parts[1], portOf(parts[2])] : text;
    });
  };
}

/** ICMP's `type.code` as NetFlow stores it: 256 × type + code. */
function portOf(text: string): string {
  return text.replace(/^(\d+)\.(\d+)$/, (_, type, code) => `${256 * Number(type) + Number(code)}`);
}
