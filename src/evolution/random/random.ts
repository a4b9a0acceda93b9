import alea from "seedrandom/lib/alea.js";
import { InputError, showValue } from "../../internal/errors.js";

/** What a stream starts from. `1` and `"1"` are the same seed. */
export type Seed = number | string;

/** A stream's position. It survives JSON. */
export interface RandomState {
  readonly c: number;
  readonly s0: number;
  readonly s1: number;
  readonly s2: number;
}

/** A seeded stream of random numbers (Baagøe's Alea). Not for cryptography. */
export interface Random {
  /** A number in [0, 1), with 32 random bits. */
  next(): number;
  /** A whole number in [0, bound). */
  int(bound: number): number;
  /** True with the given probability. */
  chance(probability: number): boolean;
  /** A draw from the standard normal distribution. */
  normal(): number;
  /** One of the items, each as likely. */
  pick<Item>(items: ArrayLike<Item>): Item;
  /** An independent stream, fixed by this one's position and `key`. This one does not advance. */
  fork(key: Seed): Random;
  /** The position, from which {@link restoreRandom} continues. */
  state(): RandomState;
}

class AleaRandom implements Random {
  readonly next: (() => number) & { state(): RandomState };

  constructor(seed: string, state: RandomState | true) {
    this.next = alea(seed, { state });
  }

  int(bound: number): number {
    return Math.floor(this.next() * bound);
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  // Box-Muller without its spare value, which would have to live in the state.
  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.next())) * Math.cos(2 * Math.PI * this.next());
  }

  pick<Item>(items: ArrayLike<Item>): Item {
    return items[this.int(items.length)];
  }

  fork(key: Seed): Random {
    const { c, s0, s1, s2 } = this.state();
    return createRandom(`${c} ${s0} ${s1} ${s2} ${key}`);
  }

  state(): RandomState {
    return this.next.state();
  }
}

/**
 * Starts a stream. The same seed gives the same numbers on every machine.
 *
 * @example
 * const random = createRandom(1);
 * const islands = [0, 1, 2].map((island) => random.fork(island));
 */
export function createRandom(seed: Seed = 1): Random {
  if (typeof seed !== "string" && !Number.isFinite(seed)) {
    throw new InputError(`seed must be a finite number or a string, but is ${showValue(seed)}`);
  }
  return new AleaRandom(String(seed), true);
}

/** Continues a stream from a saved position. */
export function restoreRandom(state: RandomState): Random {
  return new AleaRandom("", state);
}
