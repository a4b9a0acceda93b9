// Builds a rule base one rule at a time. Each is evolved on what the others get wrong, and once all
// places are taken, each rule in turn must defend its own.

import { progressAfter } from "../../evolution/progress.js";
import { createRandom, type RandomState, restoreRandom } from "../../evolution/random/random.js";
import type { Search, SearchState } from "../../evolution/types.js";
import { toDigits } from "../../internal/rounding.js";
import { type ChallengerSettings, type EvolvedRule, evolveChallenger } from "./challenger.js";
import { type Contender, duelsOf, enter, gainsByWeight, lossOf, type Standings } from "./duels.js";
import {
  activeGenes,
  decodeFuzzyChromosome,
  type FuzzyChromosome,
  shorterChromosomes,
} from "./genotype.js";
import type { FuzzyProblem } from "./problem.js";
import type { FuzzyRule } from "./rules.js";

/** How many evenly spaced weights a rule is tried at. */
const WEIGHT_STEPS = 50;

/** A condition must remove the loss of this many undecided rows, and this share of all. */
const PRICE_IN_ROWS = 0.5;
const PRICE_IN_LOSS = 0.0001;

/** How much a lead beyond a clear one counts in the final weights: enough to settle ties. */
const CONFIDENCE_STAKE = 0.0002;

/** Less than this is rounding, and no improvement. */
const TOLERANCE = 1e-12;

/** The state of {@link coveringSearch}. Its fitness is the loss plus the price of all conditions. */
interface CoveringState extends SearchState {
  /** Each place's rule, or `null` while none has earned it. */
  readonly places: readonly (EvolvedRule | null)[];
  readonly random: RandomState;
}

/** How {@link coveringSearch} is set. */
interface CoveringSettings extends ChallengerSettings {
  readonly rules: number;
  readonly generations: number;
  /** `costs[actual][predicted]`, in the order of the rows' class names. */
  readonly costs: readonly (readonly number[])[];
  /** What stays, for the new rules to compete with. */
  readonly fixed: readonly Contender[];
}

/** A place's candidate, and the loss that it removes less the price of its conditions. */
interface Bid {
  readonly rule: EvolvedRule | null;
  readonly worth: number;
}

/** The search in which each step evolves one rule, and keeps it if the rule base gains. */
export function coveringSearch(
  problem: FuzzyProblem,
  settings: CoveringSettings,
): Search<CoveringState, FuzzyRule[]> {
  const { rows, vocabulary } = problem;
  const duels = duelsOf(rows, settings.costs);
  const fixed = enter(duels, settings.fixed);
  const weights = Float64Array.from({ length: WEIGHT_STEPS }, (_, step) =>
    toDigits((settings.maxWeight * (step + 1)) / WEIGHT_STEPS, 3),
  );
  const price = PRICE_IN_ROWS / rows.rowCount + PRICE_IN_LOSS;
  const priceOf = ({ chromosome }: EvolvedRule) => price * activeGenes(chromosome).length;
  const knownTruths = new WeakMap<FuzzyChromosome, Float64Array>();

  function contender({ chromosome, category, weight }: EvolvedRule): Contender {
    const truths =
      knownTruths.get(chromosome) ?? problem.truths(decodeFuzzyChromosome(vocabulary, chromosome));
    knownTruths.set(chromosome, truths);
    return { category, truths, weight };
  }

  /** A rule's bid at its best weight, measured on all rows. */
  function bidOf(rule: EvolvedRule, standings: Standings): Bid {
    const gains = gainsByWeight(duels, standings, contender(rule), weights);
    const gain = Math.max(...gains);
    return { rule: { ...rule, weight: weights[gains.indexOf(gain)] }, worth: gain - priceOf(rule) };
  }

  /** Drops conditions for as long as one does not earn its price. */
  function pruned(bid: Bid, standings: Standings): Bid {
    const { rule } = bid;
    if (!rule) return bid;
    for (const chromosome of shorterChromosomes(rule.chromosome)) {
      const shorter = bidOf({ ...rule, chromosome }, standings);
      if (shorter.worth > bid.worth) return pruned(shorter, standings);
    }
    return bid;
  }

  /**
   * The search keeps weights low, to leave room for exceptions. At the end, each rule that is seldom
   * wrong takes what room is left, so that the score ranks verdicts by how sure they are.
   */
  function confident(rules: readonly EvolvedRule[]): EvolvedRule[] {
    const settled = [...rules].sort((a, b) => b.weight - a.weight);
    settled.forEach((rule, index) => {
      const others = settled.filter((other) => other !== rule);
      const standings = enter(duels, others.map(contender), fixed);
      const beyond = gainsByWeight(duels, standings, contender(rule), weights, settings.maxWeight);
      const gains = gainsByWeight(duels, standings, contender(rule), weights).map(
        (gain, step) => gain + CONFIDENCE_STAKE * beyond[step],
      );
      settled[index] = { ...rule, weight: weights[gains.indexOf(Math.max(...gains))] };
    });
    return settled;
  }

  function step(state: CoveringState): CoveringState {
    const random = restoreRandom(state.random);
    const place = state.generation % settings.rules;
    const holder = state.places[place];
    const others = state.places.flatMap((rule, index) => (rule && index !== place ? rule : []));
    const standings = enter(duels, others.map(contender), fixed);
    const challenge = evolveChallenger({ problem, duels, standings, holder }, settings, random);

    let winner: Bid = { rule: null, worth: 0 };
    const defence = holder && bidOf(holder, standings);
    if (defence && defence.worth > 0) winner = defence;
    const bid = bidOf(challenge.rule, standings);
    if (bid.worth > winner.worth) winner = pruned(bid, standings);

    const prices = others.reduce((total, rule) => total + priceOf(rule), 0);
    const fitness = lossOf(duels, standings) + prices - winner.worth;
    const reached = fitness < state.bestFitness - TOLERANCE ? fitness : state.bestFitness;
    return {
      ...progressAfter("minimize", state, reached, challenge.evaluations),
      places: state.places.map((rule, index) => (index === place ? winner.rule : rule)),
      random: random.state(),
    };
  }

  return {
    goal: "minimize",
    generations: settings.generations,
    start: (random = createRandom()) => ({
      ...progressAfter("minimize", undefined, lossOf(duels, fixed), 0),
      places: new Array(settings.rules).fill(null),
      random: random.state(),
    }),
    step,
    finish: ({ places }) =>
      confident(places.filter((rule) => rule !== null))
        .sort((a, b) => b.weight - a.weight)
        .map(({ chromosome, category, weight }) => ({
          conditions: decodeFuzzyChromosome(vocabulary, chromosome),
          category: rows.classNames[category],
          weight,
        })),
  };
}
