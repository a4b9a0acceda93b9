// The genetic search of Diaz-Gomez and Hougen (2007), section 2.2. A chromosome is a hypothesis:
// bit p says that intrusion p happened.

import * as z from "zod/mini";
import { selectAndVary } from "../../evolution/breeding.js";
import {
  bitFlipMutation,
  onePointBitCrossover,
} from "../../evolution/chromosomes/bit-operators.js";
import {
  type BitChromosome,
  bitsFrom,
  indicesOfOnes,
  randomBits,
} from "../../evolution/chromosomes/bits.js";
import { askAndTell, type Brood } from "../../evolution/genetic.js";
import { generationalReplacement } from "../../evolution/replacement.js";
import { type RunOptions, runSearch } from "../../evolution/run.js";
import { tournamentSelection } from "../../evolution/selection.js";
import type {
  Crossover,
  Mutation,
  PopulationState,
  Search,
  Selection,
} from "../../evolution/types.js";
import { checkedOperator } from "../../internal/identity.js";
import { integerSchema, numberSchema, operatorSchema } from "../../internal/schemas.js";
import { auditor, type MisuseFitness, violationFitness } from "./fitness.js";
import { type Intrusions, reportIntrusions } from "./intrusions.js";
import { type MisuseSearchOptions, parseSearchOptions } from "./options.js";
import { checkProblem, type MisuseKey, type MisuseProblem } from "./problem.js";

/** The state of {@link intrusionSearch}. */
export interface IntrusionSearchState extends PopulationState<BitChromosome> {
  /** The union of all the hypotheses so far that overspent nothing. */
  readonly found: BitChromosome;
}

/** Options of {@link evolveIntrusions}. */
export interface EvolveIntrusionsOptions extends MisuseSearchOptions<IntrusionSearchState> {
  /** Default: 500 and 4 more for each pattern, up to 20,000. */
  readonly generations?: number;
  /** Default {@link violationFitness}. */
  readonly fitness?: MisuseFitness;
  /** Default: tournaments of two. */
  readonly select?: Selection;
  /** Default: one-point. */
  readonly crossover?: Crossover<BitChromosome>;
  /** Default 0.6. */
  readonly crossoverRate?: number;
  /** Default: one bit in half of the children. */
  readonly mutate?: Mutation<BitChromosome>;
  /** Default 0. */
  readonly elites?: number;
  /** The share of intrusions that the first hypotheses claim. Default: one intrusion each. */
  readonly density?: number;
}

/** The paper's settings, with the smallest of its populations (40, 100 and 1,000). */
export const misusePaper = {
  populationSize: 40,
  generations: 20_000,
  fitness: /* @__PURE__ */ violationFitness(),
  select: /* @__PURE__ */ tournamentSelection({ size: 2, fitterWins: 0.75, independent: true }),
  crossover: /* @__PURE__ */ onePointBitCrossover(),
  crossoverRate: 0.6,
  mutate: /* @__PURE__ */ bitFlipMutation({ perChromosome: 0.024 }),
  elites: 0,
  density: 0.5,
} as const satisfies EvolveIntrusionsOptions;

function parseOptions(options: EvolveIntrusionsOptions, patternCount: number) {
  const shape = {
    generations: z._default(integerSchema(0), Math.min(500 + 4 * patternCount, 20_000)),
    fitness: operatorSchema(violationFitness()),
    select: operatorSchema(tournamentSelection()),
    crossover: operatorSchema(onePointBitCrossover()),
    crossoverRate: z._default(numberSchema(0, 1), 0.6),
    mutate: operatorSchema(bitFlipMutation({ perChromosome: 0.5 })),
    elites: z._default(integerSchema(0), 0),
    density: z._default(numberSchema(0, 1), 1 / Math.max(patternCount, 1)),
  };
  return parseSearchOptions("evolveIntrusions", shape, options);
}

/** The search that {@link evolveIntrusions} runs, for running it step by step or asynchronously. */
export function intrusionSearch<Problem extends MisuseProblem>(
  problem: Problem,
  options: Omit<EvolveIntrusionsOptions, keyof RunOptions<IntrusionSearchState>> = {},
): Search<IntrusionSearchState, Intrusions<MisuseKey<Problem>>> {
  const checked = checkProblem(problem);
  const patternCount = checked.patternKeys.length;
  const settings = parseOptions(options, patternCount);
  const { select, crossover, crossoverRate, mutate, density, elites, populationSize, seed } =
    settings;
  const fitness = checkedOperator("fitness", settings.fitness);
  const audit = auditor(checked);
  const { ask, tell, goal, generations } = askAndTell({
    goal: "maximize",
    create: randomBits(patternCount, { density }),
    breed: selectAndVary({ select, crossover, crossoverRate, mutate }),
    replace: generationalReplacement({ elites }),
    generations: settings.generations,
    populationSize,
    seed,
  });

  function complete(brood: Brood<BitChromosome>, known: BitChromosome): IntrusionSearchState {
    const words = known.words.slice();
    const scores = brood.genotypes.map((hypothesis) => {
      const claimed = indicesOfOnes(hypothesis);
      const result = audit(claimed);
      // The union operator: whatever a hypothesis claims without overspending is stored.
      if (result.overspentTypes === 0) {
        for (const pattern of claimed) words[pattern >>> 5] |= 1 << pattern;
      }
      return fitness(result);
    });
    return { ...tell(brood, scores), found: { length: patternCount, words } };
  }

  return {
    goal,
    generations,
    start: (random) => complete(ask(undefined, random), bitsFrom(new Uint8Array(patternCount))),
    step: (state) => complete(ask(state), state.found),
    finish({ best, found }) {
      const claimed = indicesOfOnes(best.genotype);
      const favoured = audit(claimed).overspentTypes === 0 ? claimed : [];
      return reportIntrusions(checked, indicesOfOnes(found), favoured);
    },
  };
}

/**
 * Looks for intrusions with a genetic algorithm, and answers in the form of `findIntrusions`. It
 * reports no impossible intrusion but may miss a possible one, which `findIntrusions` never does.
 *
 * @example
 * evolveIntrusions({ patterns, activity }, { ...misusePaper, populationSize: 100, seed: 2 });
 */
export function evolveIntrusions<Problem extends MisuseProblem>(
  problem: Problem,
  options: EvolveIntrusionsOptions = {},
): Intrusions<MisuseKey<Problem>> {
  const { stop, onState, from, ...settings } = options;
  return runSearch(intrusionSearch(problem, settings), { stop, onState, from });
}
