import type { Random } from "./random.js";

/** The numbers 0 to `length` − 1 in random order (Fisher-Yates). */
export function permutation(length: number, random: Random): Int32Array {
  const order = new Int32Array(length);
  for (let index = 0; index < length; index++) {
    const other = random.int(index + 1);
    order[index] = order[other];
    order[other] = index;
  }
  return order;
}
