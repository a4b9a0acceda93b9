// The classic selections, as compared by Blickle and Thiele (1996). NaN is always the worst fitness.

import { checkInteger, checkOptions, checkRange, type NoOptions } from "../internal/errors.js";
import { identified } from "../internal/identity.js";
import { isBetter } from "./fitness.js";
import type { Random } from "./random/random.js";
import { permutation } from "./random/shuffle.js";
import type { Goal, Selection } from "./types.js";

/** Options of {@link tournamentSelection}. */
export interface TournamentOptions {
  /** Entrants in each tournament. Default 2. */
  readonly size?: number;
  /** The chance that the fitter side wins each of a tournament's `size` − 1 duels. Default 1. */
  readonly fitterWins?: number;
  /**
   * Whether entrants are drawn independently. By default they are dealt like cards, so that every
   * member enters equally often and fewer good genes are lost by chance.
   */
  readonly independent?: boolean;
}

/** Deals the numbers below `length` in random order, and then again, for as long as it is asked. */
class Deck {
  private readonly cards: number[] = [];
  private left = 0;

  constructor(length: number) {
    for (let card = 0; card < length; card++) this.cards.push(card);
  }

  deal(random: Random): number {
    const { cards } = this;
    if (this.left === 0) this.left = cards.length;
    const place = random.int(this.left--);
    const card = cards[place];
    cards[place] = cards[this.left];
    cards[this.left] = card;
    return card;
  }
}

/** Each choice is the winner among a few random members. Only the order of fitness matters. */
export function tournamentSelection(options: TournamentOptions = {}): Selection {
  checkOptions("tournamentSelection", options, ["size", "fitterWins", "independent"]);
  const { size = 2, fitterWins = 1, independent = false } = options;
  checkInteger("size", size, 1);
  checkRange("fitterWins", fitterWins, 0.5, 1);
  const id = `tournamentSelection(${size}, ${fitterWins}, ${independent})`;
  return identified<Selection>(id, (fitness, count, goal, random) => {
    const deck = independent ? undefined : new Deck(fitness.length);
    const chosen = new Array<number>(count);
    for (let index = 0; index < count; index++) {
      let winner = deck ? deck.deal(random) : random.int(fitness.length);
      for (let duel = 1; duel < size; duel++) {
        const rival = deck ? deck.deal(random) : random.int(fitness.length);
        if (fitness[rival] === fitness[winner]) continue;
        const upset = fitterWins < 1 && !random.chance(fitterWins);
        if (isBetter(goal, fitness[rival], fitness[winner]) !== upset) winner = rival;
      }
      chosen[index] = winner;
    }
    return chosen;
  });
}

/** Each member's share of the wheel, from 0 to 1, and at least one of them 1. */
function proportionalShares(fitness: ArrayLike<number>, goal: Goal): number[] {
  const gains = Array.from(fitness, (value) => (goal === "maximize" ? value : -value));
  let best = -Infinity;
  let worst = Infinity;
  for (const gain of gains) {
    if (gain > best) best = gain;
    if (gain < worst && gain > -Infinity) worst = gain;
  }
  if (!Number.isFinite(best) || best === worst) {
    const allNaN = gains.every(Number.isNaN);
    return gains.map((gain) => +(allNaN || gain === best));
  }
  const floor = goal === "maximize" ? Math.min(worst, 0) : worst;
  // Halved where the span would overflow.
  const scale = best - floor === Infinity ? 0.5 : 1;
  const span = best * scale - floor * scale;
  return gains.map((gain) => (gain > floor ? (gain * scale - floor * scale) / span : 0));
}

/** Lays shares round a wheel, and returns the member at a point of it, from 0 up to 1. */
function wheelOf(shares: readonly number[]): (point: number) => number {
  let total = 0;
  const edges = shares.map((share) => {
    total += share;
    return total;
  });
  return (point) => {
    const mark = point * total;
    let low = 0;
    for (let high = edges.length - 1; low < high; ) {
      const middle = (low + high) >>> 1;
      if (edges[middle] > mark) high = middle;
      else low = middle + 1;
    }
    return low;
  };
}

function spin(shares: readonly number[], count: number, random: Random): number[] {
  const memberAt = wheelOf(shares);
  return Array.from({ length: count }, () => memberAt(random.next()));
}

/**
 * The chance of a member is in proportion to its fitness. Costs to minimise, and fitness that goes
 * below 0, count by their distance from the worst. Where all are equal, all are as likely.
 */
export function rouletteSelection(options: NoOptions = {}): Selection {
  checkOptions("rouletteSelection", options, []);
  return identified<Selection>("rouletteSelection()", (fitness, count, goal, random) =>
    spin(proportionalShares(fitness, goal), count, random),
  );
}

/**
 * The odds of {@link rouletteSelection} from one spin with evenly spaced pointers, so that each
 * member is chosen its expected number of times, rounded up or down (Baker, 1987).
 */
export function stochasticUniversalSelection(options: NoOptions = {}): Selection {
  checkOptions("stochasticUniversalSelection", options, []);
  return identified<Selection>("stochasticUniversalSelection()", (fitness, count, goal, random) => {
    const memberAt = wheelOf(proportionalShares(fitness, goal));
    const offset = random.next();
    // Shuffled, or neighbouring pointers would mate a member with itself.
    return Array.from(permutation(count, random), (pointer) =>
      memberAt((pointer + offset) / count),
    );
  });
}

/** Shares by rank, 0 being the best. Members that tie split their ranks' shares evenly. */
function rankShares(
  fitness: ArrayLike<number>,
  goal: Goal,
  shareOf: (rank: number) => number,
): number[] {
  const beats = (a: number, b: number) => isBetter(goal, fitness[a], fitness[b]);
  const order = Array.from(fitness, (_, member) => member).sort(
    (a, b) => +beats(b, a) - +beats(a, b),
  );
  const shares = order.map(() => 0);
  for (let first = 0, end = 0; first < order.length; first = end) {
    let total = 0;
    while (end < order.length && !beats(order[first], order[end])) total += shareOf(end++);
    for (let rank = first; rank < end; rank++) shares[order[rank]] = total / (end - first);
  }
  return shares;
}

/**
 * Linear ranking: the best member is `pressure` times as likely as the average one (from 1 to 2,
 * default 1.5), and the chances fall evenly from there.
 */
export function rankSelection(options: { readonly pressure?: number } = {}): Selection {
  checkOptions("rankSelection", options, ["pressure"]);
  const { pressure = 1.5 } = options;
  checkRange("pressure", pressure, 1, 2);
  return identified<Selection>(`rankSelection(${pressure})`, (fitness, count, goal, random) => {
    const fall = (2 * (pressure - 1)) / Math.max(fitness.length - 1, 1);
    const shares = rankShares(fitness, goal, (rank) => pressure - fall * rank);
    return spin(shares, count, random);
  });
}

/** Chooses evenly among the best `share` of the population (default 0.5), which is at least one. */
export function truncationSelection(options: { readonly share?: number } = {}): Selection {
  checkOptions("truncationSelection", options, ["share"]);
  const { share = 0.5 } = options;
  checkRange("share", share, 0, 1);
  return identified<Selection>(`truncationSelection(${share})`, (fitness, count, goal, random) => {
    const kept = Math.max(Math.round(share * fitness.length), 1);
    const shares = rankShares(fitness, goal, (rank) => +(rank < kept));
    return spin(shares, count, random);
  });
}
