import type { Json } from "./json.js";

/** Stirs one 32-bit word into a hash. Fast, and good against accidents only. */
export function mixWord(hash: number, word: number): number {
  const mixed = Math.imul(hash ^ word, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}

/** A 64-bit digest, in hexadecimal, of texts and 32-bit words. */
export function digest(parts: Iterable<string | ArrayLike<number>>): string {
  let low = 0x243f6a88;
  let high = 0x13198a2e;
  for (const part of parts) {
    low = mixWord(low, part.length);
    for (let index = 0; index < part.length; index++) {
      const word = typeof part === "string" ? part.charCodeAt(index) : part[index];
      low = mixWord(low, word);
      high = mixWord(high + low, word);
    }
  }
  return [high, low].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
}

/** JSON text with sorted keys, since databases and queues reorder them. */
export function canonicalText(json: Json): string {
  return JSON.stringify(json, (_, value: Json) =>
    typeof value === "object" && value !== null && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
}
