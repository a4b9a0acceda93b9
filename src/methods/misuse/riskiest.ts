// The riskiest set of intrusions is a multi-dimensional knapsack. The GA is that of Chu and Beasley
// (1998), with two changes that keep it off local peaks: a repair drops intrusions at random, and a
// child competes only with the member most like it.
import * as z from "zod/mini";
import { selectAndVary } from "../../evolution/breeding.js";
import { bitFlipMutation, uniformBitCrossover } from "../../evolution/chromosomes/bit-operators.js";
import {
  type BitChromosome,
  hammingDistance,
  indicesOfOnes,
  randomBits,
} from "../../evolution/chromosomes/bits.js";
import { geneticAlgorithm } from "../../evolution/genetic.js";
import { crowdingReplacement } from "../../evolution/replacement.js";
import { type RunOptions, runSearch } from "../../evolution/run.js";
import type { Mutation, PopulationState, Search, SearchState } from "../../evolution/types.js";
import { integerSchema } from "../../internal/schemas.js";
import { type Intrusions, reportIntrusions } from "./intrusions.js";
import { type MisuseSearchOptions, parseSearchOptions } from "./options.js";
import {
  type CheckedProblem,
  checkProblem,
  fits,
  type MisuseKey,
  type MisuseProblem,
  possiblePatterns,
  spend,
} from "./problem.js";

const SUBGRADIENT_STEPS = 400;

/** What a pattern's events cost at these prices. */
function costOf({ starts, types, needs }: CheckedProblem, pattern: number, prices: Float64Array) {
  let cost = 0;
  for (let entry = starts[pattern]; entry < starts[pattern + 1]; entry++) {
    cost += needs[entry] * prices[types[entry]];
  }
  return cost;
}

/**
 * The Lagrange multiplier of each type of event, by the subgradient method: an overspent type gets
 * dearer, and one with some left cheaper. They approach the duals of the linear programme.
 */
function lagrangeMultipliers(problem: CheckedProblem, patterns: readonly number[]): Float64Array {
  const { activity, risks } = problem;
  const totalRisk = patterns.reduce((total, pattern) => total + risks[pattern], 0);
  const prices = activity.map((count) => totalRisk / activity.length / Math.max(count, 1));
  for (let step = 0; step < SUBGRADIENT_STEPS; step++) {
    const left = activity.slice();
    for (const pattern of patterns) {
      if (risks[pattern] > costOf(problem, pattern, prices)) spend(problem, pattern, left);
    }
    // Steps are factors that shrink towards 1, so that the scale of risks and counts is no matter.
    const stepSize = 0.5 * (1 - step / SUBGRADIENT_STEPS) ** 3;
    left.forEach((count, type) => {
      const demand = Math.min(-count / Math.max(activity[type], 1), 1);
      prices[type] *= 1 + stepSize * demand;
    });
  }
  return prices;
}

/** Patterns by descending pseudo-utility, risk / Σ need · price (Pirkul, 1987). */
function byPseudoUtility(problem: CheckedProblem, patterns: readonly number[]): number[] {
  const prices = lagrangeMultipliers(problem, patterns);
  const utility = problem.risks.map(
    (risk, pattern) => risk / costOf(problem, pattern, prices) || 0,
  );
  return [...patterns].sort((a, b) => utility[b] - utility[a] || a - b);
}

/** Options of {@link riskiestIntrusions}. */
export interface RiskiestOptions extends MisuseSearchOptions<PopulationState<BitChromosome>> {
  /** Default: 5 for each possible intrusion, up to 2,000. */
  readonly generations?: number;
}

const FLIPS_PER_CHILD = 2;

/**
 * Keeps the intrusions of a hypothesis while they fit, in random order, and then adds all others
 * that still do. Bit i stands for `patterns[i]`, and the earlier are added first.
 */
function repairer(problem: CheckedProblem, patterns: readonly number[]): Mutation<BitChromosome> {
  const left = problem.activity.slice();

  function take(gene: number, words: number[]): void {
    if (!fits(problem, patterns[gene], left) || (words[gene >>> 5] >>> gene) & 1) return;
    spend(problem, patterns[gene], left);
    words[gene >>> 5] |= 1 << gene;
  }

  return (hypothesis, random) => {
    const words = hypothesis.words.slice().fill(0);
    left.set(problem.activity);
    const claimed = indicesOfOnes(hypothesis);
    for (let rest = claimed.length; rest > 0; rest--) {
      const place = random.int(rest);
      take(claimed[place], words);
      claimed[place] = claimed[rest - 1];
    }
    for (let gene = 0; gene < patterns.length; gene++) take(gene, words);
    return { length: patterns.length, words };
  };
}

/** The search that {@link riskiestIntrusions} runs, for running it step by step or asynchronously. */
export function riskiestSearch<Problem extends MisuseProblem>(
  problem: Problem,
  options: Omit<RiskiestOptions, keyof RunOptions<SearchState>> = {},
): Search<PopulationState<BitChromosome>, Intrusions<MisuseKey<Problem>>> {
  const checked = checkProblem(problem);
  const possible = possiblePatterns(checked);
  const { length } = possible;
  const shape = { generations: z._default(integerSchema(0), Math.min(5 * length, 2000)) };
  const settings = parseSearchOptions("riskiestIntrusions", shape, options);
  const iterative = reportIntrusions(checked, possible);
  const patterns = byPseudoUtility(checked, possible);
  const repair = repairer(checked, patterns);
  const flip = bitFlipMutation({ perGene: Math.min(FLIPS_PER_CHILD / length, 0.5) });
  const draw = randomBits(length, { density: iterative.compatible.length / (length || 1) });
  const search = geneticAlgorithm({
    ...settings,
    goal: "maximize",
    create: (random) => repair(draw(random), random),
    breed: selectAndVary({
      crossover: uniformBitCrossover(),
      mutate: (child, random) => repair(flip(child, random), random),
    }),
    replace: crowdingReplacement(hammingDistance),
    fitness: (bits) =>
      indicesOfOnes(bits).reduce((total, gene) => total + checked.risks[patterns[gene]], 0),
  });
  return {
    ...search,
    isDone: () => iterative.exclusive.length === 0,
    finish({ best }) {
      const riskiest = indicesOfOnes(best.genotype).map((gene) => patterns[gene]);
      const evolved = reportIntrusions(checked, possible, riskiest);
      return evolved.risk > iterative.risk ? evolved : iterative;
    },
  };
}

/**
 * Like `findIntrusions`, but the compatible set is the one of the greatest total risk that a genetic
 * algorithm finds. It is never less risky than the one that `findIntrusions` gives.
 *
 * @example
 * riskiestIntrusions({ patterns: [[3], [2], [2]], activity: [4], risks: [5, 3, 3] });
 * // compatible: [1, 2], risk: 6
 */
export function riskiestIntrusions<Problem extends MisuseProblem>(
  problem: Problem,
  options: RiskiestOptions = {},
): Intrusions<MisuseKey<Problem>> {
  const { stop, onState, from, ...settings } = options;
  return runSearch(riskiestSearch(problem, settings), { stop, onState, from });
}
