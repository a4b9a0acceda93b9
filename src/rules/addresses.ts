import ipaddr from "ipaddr.js";
import { looksLikeRange } from "./formula.js";

/** A range of addresses: those whose first `bits` bits are the address's. */
export type AddressRange = [address: ipaddr.IPv4 | ipaddr.IPv6, bits: number];

/** IPv4 counts only in four decimal parts: the library would also read `80` and `0x7f.1`. */
function parseAddress(text: string): AddressRange[0] | undefined {
  if (text.includes(":")) return ipaddr.IPv6.isValid(text) ? ipaddr.IPv6.parse(text) : undefined;
  return ipaddr.IPv4.isValidFourPartDecimal(text) ? ipaddr.IPv4.parse(text) : undefined;
}

/** A CIDR range such as `10.0.5.0/24`, or `undefined` for any other value. */
export function parseRange(value: number | string): AddressRange | undefined {
  if (typeof value !== "string" || !looksLikeRange(value)) return undefined;
  const [start, bits] = value.split("/");
  const address = parseAddress(start);
  const most = address?.kind() === "ipv4" ? 32 : 128;
  return address && Number(bits) <= most ? [address, Number(bits)] : undefined;
}

/** Parsing an address takes a microsecond and logs repeat them, so this many answers are kept. */
const REMEMBERED = 4096;

/** Makes a test of whether a text is an address in any of the ranges. */
export function rangeTest(ranges: readonly AddressRange[]): (text: string) => boolean {
  const known = new Map<string, boolean>();
  return (text) => {
    let isInside = known.get(text);
    if (isInside !== undefined) return isInside;
    const address = parseAddress(text);
    isInside = ranges.some((range) => address?.kind() === range[0].kind() && address.match(range));
    if (known.size === REMEMBERED) known.clear();
    known.set(text, isInside);
    return isInside;
  };
}
