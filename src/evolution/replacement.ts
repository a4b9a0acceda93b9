import { checkInteger, checkOptions, type NoOptions } from "../internal/errors.js";
import { identified, identityOf } from "../internal/identity.js";
import type { GenerationContext } from "./breeding.js";
import { isBetter } from "./fitness.js";
import type { Goal, Individual } from "./types.js";

/** Chooses the next population from the last one and its children. Its size may change. */
export type Replacement<Genotype> = (
  parents: readonly Individual<Genotype>[],
  children: readonly Individual<Genotype>[],
  context: GenerationContext,
) => readonly Individual<Genotype>[];

/** The best `count` members, in the order in which they stand. The earlier wins a tie. */
export function fittest<Member extends { readonly fitness: number }>(
  members: readonly Member[],
  count: number,
  goal: Goal,
): Member[] {
  if (count <= 0) return [];
  if (count >= members.length) return [...members];
  if (count === 1) {
    return [
      members.reduce((best, one) => (isBetter(goal, one.fitness, best.fitness) ? one : best)),
    ];
  }
  // A typed array sorts without a comparator, and puts NaN last.
  const sign = goal === "minimize" ? 1 : -1;
  const costs = new Float64Array(members.length);
  for (let index = 0; index < costs.length; index++) costs[index] = sign * members[index].fitness;
  const cutoff = sign * costs.sort()[count - 1];
  let ties = 1;
  while (ties < count && !isBetter(goal, sign * costs[count - 1 - ties], cutoff)) ties++;
  return members.filter(
    ({ fitness }) =>
      isBetter(goal, fitness, cutoff) || (!isBetter(goal, cutoff, fitness) && ties-- > 0),
  );
}

/**
 * The children replace their parents, but for the best `elites` of those (default 1). Where there
 * are too few children, the best parents fill the gap.
 */
export function generationalReplacement<Genotype>(
  options: { readonly elites?: number } = {},
): Replacement<Genotype> {
  checkOptions("generationalReplacement", options, ["elites"]);
  const { elites = 1 } = options;
  checkInteger("elites", elites, 0);
  const id = `generationalReplacement(${elites})`;
  return identified<Replacement<Genotype>>(id, (parents, children, { goal }) => {
    checkInteger("elites", elites, 0, parents.length - 1);
    const places = Math.min(parents.length - elites, children.length);
    return fittest(parents, parents.length - places, goal).concat(fittest(children, places, goal));
  });
}

/**
 * The children join their parents and the worst are dropped; a child wins a tie. With one or two
 * children a generation this is the steady-state GA (Whitley, 1989), and with many it is (μ+λ).
 */
export function steadyStateReplacement<Genotype>(options: NoOptions = {}): Replacement<Genotype> {
  checkOptions("steadyStateReplacement", options, []);
  return identified<Replacement<Genotype>>(
    "steadyStateReplacement()",
    (parents, children, { goal }) => fittest(children.concat(parents), parents.length, goal),
  );
}

/**
 * Each child takes the place of the member most like it, unless that one is better (restricted
 * tournaments; Harik, 1995). Unlike members never compete, so the population keeps several peaks.
 * A child is compared with `window` members (default 100), from a random place on.
 */
export function crowdingReplacement<Genotype>(
  distance: (a: Genotype, b: Genotype) => number,
  options: { readonly window?: number } = {},
): Replacement<Genotype> {
  checkOptions("crowdingReplacement", options, ["window"]);
  const { window = 100 } = options;
  checkInteger("window", window, 1);
  const id = `crowdingReplacement(${identityOf(distance)}, ${window})`;
  return identified<Replacement<Genotype>>(id, (parents, children, { goal, random }) => {
    const members = [...parents];
    for (const child of children) {
      const first = random.int(members.length);
      let nearest = first;
      let least = Infinity;
      for (let step = 0; step < Math.min(window, members.length); step++) {
        const place = (first + step) % members.length;
        const apart = distance(child.genotype, members[place].genotype);
        if (!(apart < least)) continue;
        least = apart;
        nearest = place;
      }
      if (!isBetter(goal, members[nearest].fitness, child.fitness)) members[nearest] = child;
    }
    return members;
  });
}
