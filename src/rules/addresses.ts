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

/** An address as its family, 4 or 6, and then its bits, so that a range is a prefix. */
function bitsOf(address: AddressRange[0]): string {
  const bytes = address.toByteArray().map((byte) => byte.toString(2).padStart(8, "0"));
  return address.kind().slice(-1) + bytes.join("");
}

/** Reads a text as the bits of an address, or as `""` if it is none. */
export type AddressReader = (text: string) => string;

/** Makes a reader that keeps its last `most` answers, since parsing is slow and many rules ask alike. */
export function addressReader(most = 1): AddressReader {
  const known = new Map<string, string>();
  return (text) => {
    let bits = known.get(text);
    if (bits !== undefined) return bits;
    const address = parseAddress(text);
    bits = address ? bitsOf(address) : "";
    if (known.size >= most) known.clear();
    known.set(text, bits);
    return bits;
  };
}

/** Makes a test of whether an address's bits are in any of the ranges: one look-up for each prefix length. */
export function rangeTest(ranges: readonly AddressRange[]): (bits: string) => boolean {
  const prefixes = new Set(ranges.map(([address, bits]) => bitsOf(address).slice(0, 1 + bits)));
  const lengths = [...new Set(ranges.map(([, bits]) => 1 + bits))];
  return (bits) => lengths.some((length) => prefixes.has(bits.slice(0, length)));
}
