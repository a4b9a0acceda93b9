// Operators on sets of signatures. They are memetic: each looks at the training rows to choose its change.
import type { Random } from "../../evolution/random/random.js";
import type { Crossover, Mutation } from "../../evolution/types.js";
import { assess, type Prices } from "./fitness.js";
import { conditionKey, type Signature, type SignatureSet, signatureSetSize } from "./genotype.js";
import { LocalSearch } from "./local-search.js";
import type { SignatureProblem } from "./problem.js";

/** Along the front, cost falls about as size to the power of minus this. */
const ELASTICITY = 0.22;
const PRICE_NOISE = 0.9;

/**
 * The prices of one change to a set. A condition costs about the slope of the front at the set's size,
 * so that small sets stay small. Noise on the prices lets a search leave a local optimum.
 */
function drawPrices(set: SignatureSet, problem: SignatureProblem, random: Random): Prices {
  const { cost, falseAlarm, condition } = assess(set, problem);
  const slope = (ELASTICITY * cost) / (signatureSetSize(set) + problem.maxConditions);
  return {
    falseAlarm,
    condition: Math.max(slope, condition) * Math.exp(PRICE_NOISE * random.normal()),
  };
}

type Move = (
  search: LocalSearch,
  set: SignatureSet,
  prices: Prices,
  random: Random,
) => SignatureSet;

function mutationOf(problem: SignatureProblem, move: Move): Mutation<SignatureSet> {
  const search = new LocalSearch(problem);
  return (parent, random) => {
    const prices = drawPrices(parent, problem, random);
    return search.trim(move(search, parent, prices, random), prices, random);
  };
}

const drop: Move = (search, set, prices, random) =>
  set.length === 0 ? set : search.drop(set, prices, random, 1);

const grow: Move = (search, set, prices, random) => search.grow(set, prices, random);

const refine: Move = (search, set, prices, random) =>
  set.length === 0 ? set : search.refine(set, random.int(set.length), prices, random);

/** Drops one rule. Those that gain least for their size are likeliest to go. */
export function dropRuleMutation(problem: SignatureProblem): Mutation<SignatureSet> {
  return mutationOf(problem, drop);
}

/** Grows a rule around a missed attack. If the set is then too large, its weakest rules go. */
export function growRuleMutation(problem: SignatureProblem): Mutation<SignatureSet> {
  return mutationOf(problem, grow);
}

/** Takes one rule, and keeps, drops or replaces each of its conditions in turn. */
export function refineRuleMutation(problem: SignatureProblem): Mutation<SignatureSet> {
  return mutationOf(problem, refine);
}

/** Ruin and recreate (Schrimpf et al., 2000): each move of a list is made with its chance. */
export const ruinAndRecreate: Move = (search, parent, prices, random) => {
  const plan: [Move, number][] = [
    [drop, 0.4],
    [drop, 0.15],
    [grow, 0.8],
    [grow, 0.4],
    [refine, 1],
  ];
  return plan.reduce(
    (set, [move, chance]) => (random.chance(chance) ? move(search, set, prices, random) : set),
    parent,
  );
};

/** The default mutation: drops up to two rules, grows up to two, and refines one. */
export function signatureMutation(problem: SignatureProblem): Mutation<SignatureSet> {
  return mutationOf(problem, ruinAndRecreate);
}

/**
 * Swaps whole rules. Each child is one parent with about half of the other's rules, cut back to about
 * that parent's size by dropping the weakest.
 */
export function ruleCrossover(problem: SignatureProblem): Crossover<SignatureSet> {
  const search = new LocalSearch(problem);
  const keyOf = (signature: Signature) => signature.map(conditionKey).sort().join();
  function child(own: SignatureSet, other: SignatureSet, random: Random): SignatureSet {
    const known = new Set(own.map(keyOf));
    const gifts = other.filter((signature) => !known.has(keyOf(signature)) && random.chance(0.5));
    if (gifts.length === 0) return own;
    const size = signatureSetSize(own) + problem.maxConditions / 2;
    return search.trim([...own, ...gifts], assess(own, problem), random, size);
  }
  return (mother, father, random) => [child(mother, father, random), child(father, mother, random)];
}
