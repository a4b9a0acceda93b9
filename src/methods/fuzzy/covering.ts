// Iterative rule learning with backfitting. The rule base has a fixed number of places. Each step
// empties one, evolves a rule on the loss that the others leave, and keeps the better of the old rule
// and the new. The objective is the hinge loss of loss.ts plus a penalty for each condition.

import type { Random } from "../../evolution/random/random.js";
import { finalState } from "../../evolution/run.js";
import { rouletteSelection } from "../../evolution/selection.js";
import { stepwiseSearch } from "../../evolution/stepwise.js";
import { hasRow } from "../../fitting/row-sets.js";
import { toDigits } from "../../internal/rounding.js";
import { sumOf } from "../../internal/vectors.js";
import { geneCuts, POSITIVES, sampledConfusion, sampleLoss } from "./alpha-cuts.js";
import {
  activeGenes,
  decodeFuzzyChromosome,
  type FuzzyChromosome,
  randomWord,
  shorterChromosomes,
} from "./chromosome.js";
import { type FuzzyProblem, type RuleSearchSettings, ruleSearch } from "./fitness.js";
import {
  type EvaluatedRule,
  gainsByWeight,
  lossTerms,
  type Strengths,
  strengthsOf,
  termLosses,
} from "./loss.js";
import type { FuzzyRule } from "./rules.js";

/** The line search for a rule's weight tries this many, evenly spaced. */
const WEIGHT_STEPS = 50;
/** A condition must remove the loss of this many undecided rows, plus this share of all loss. */
const PENALTY_ROWS = 0.5;
const PENALTY_SHARE = 0.0001;
/** The chance that the GA starts from the rule that it may replace. */
const WARM_START_CHANCE = 0.5;
/** The least weight at which a rule is evolved, as a share of the greatest. */
const LEAST_TRIAL_WEIGHT = 0.4;
/** How much a lead beyond the margin counts in the final weights: only enough to break ties. */
const TIE_BREAK = 0.0002;
/** A smaller fall in the objective is rounding. */
const TOLERANCE = 1e-12;

/** A rule as the search holds it. `category` indexes the rows' class names. */
interface EvolvedRule {
  readonly chromosome: FuzzyChromosome;
  readonly category: number;
  readonly weight: number;
}

/** A rule, and the loss that it removes less its penalty. */
interface Candidate {
  readonly rule: EvolvedRule;
  readonly gain: number;
}

interface CoveringSettings extends RuleSearchSettings {
  readonly rules: number;
  readonly generations: number;
  readonly ruleGenerations: number;
  /** The classes that new rules may conclude. */
  readonly categories: readonly number[];
  readonly maxWeight: number;
  /** `costs[actual][predicted]`, in the order of the rows' class names. */
  readonly costs: readonly (readonly number[])[];
  /** Rules that stay as they are. */
  readonly fixed: readonly EvaluatedRule[];
}

/** The search for a rule base, with one run of the GA to a step. */
export function coveringSearch(problem: FuzzyProblem, settings: CoveringSettings) {
  const { rows, vocabulary } = problem;
  const { categories, maxWeight } = settings;
  const terms = lossTerms(rows, settings.costs);
  const fixed = strengthsOf(terms, settings.fixed);
  const weights = Float64Array.from({ length: WEIGHT_STEPS }, (_, step) =>
    toDigits((maxWeight * (step + 1)) / WEIGHT_STEPS, 3),
  );
  const penaltyOf = ({ chromosome }: EvolvedRule) =>
    (PENALTY_ROWS / rows.rowCount + PENALTY_SHARE) * activeGenes(chromosome).length;
  const knownTruths = new WeakMap<FuzzyChromosome, Float64Array>();

  function evaluated({ chromosome, category, weight }: EvolvedRule): EvaluatedRule {
    const truths =
      knownTruths.get(chromosome) ?? problem.truths(decodeFuzzyChromosome(vocabulary, chromosome));
    knownTruths.set(chromosome, truths);
    return { category, weight, truths };
  }

  /** A class, with a chance in proportion to the loss on its rows. */
  function drawCategory(losses: Float64Array, random: Random): number {
    const byClass = new Float64Array(rows.classNames.length);
    for (let term = 0; term < losses.length; term++) {
      byClass[rows.classes[terms.rows[term]]] += losses[term];
    }
    const shares = categories.map((category) => byClass[category]);
    return categories[rouletteSelection()(shares, 1, "maximize", random)[0]];
  }

  /** Draws a class and a weight, and evolves the conditions that suit them on a sample of the loss. */
  function evolveRule(
    old: EvolvedRule | null,
    others: Strengths,
    losses: Float64Array,
    random: Random,
  ) {
    const parent = old && random.chance(WARM_START_CHANCE) ? old : undefined;
    const category = parent?.category ?? drawCategory(losses, random);
    const share = LEAST_TRIAL_WEIGHT + (1 - LEAST_TRIAL_WEIGHT) * random.next();
    const weight = parent && random.chance(0.5) ? parent.weight : share * maxWeight;
    const sample = sampleLoss(terms, others, { category, weight }, random);
    const cutOf = geneCuts(problem, sample);

    // Few random rules cover anything useful, so each first member is made true of one positive.
    function create(stream: Random, index: number): FuzzyChromosome {
      if (parent && index === 0) return parent.chromosome;
      const positive = stream.int(POSITIVES);
      return Array.from({ length: settings.genes }, () => {
        const word = randomWord(vocabulary, stream);
        const gene = { word, negated: false, or: false, active: stream.chance(0.5) };
        const isFalse = gene.active && !hasRow(cutOf(gene), positive);
        return isFalse ? { ...gene, negated: true } : gene;
      });
    }
    const ofRule = { ...settings, generations: settings.ruleGenerations };
    const search = ruleSearch(vocabulary, ofRule, create, sampledConfusion(sample, cutOf));
    const { best, evaluations } = finalState(search, { from: search.start(random.fork("rule")) });
    return { rule: { chromosome: best.genotype, category, weight }, evaluations };
  }

  /** A rule at its best weight, by a line search on all rows. */
  function weighted(rule: EvolvedRule, others: Strengths): Candidate {
    const gains = gainsByWeight(terms, others, evaluated(rule), weights);
    const gain = Math.max(...gains);
    return {
      rule: { ...rule, weight: weights[gains.indexOf(gain)] },
      gain: gain - penaltyOf(rule),
    };
  }

  /** Backward elimination: drops conditions for as long as that raises the gain. */
  function pruned(candidate: Candidate, others: Strengths): Candidate {
    for (const chromosome of shorterChromosomes(candidate.rule.chromosome)) {
      const shorter = weighted({ ...candidate.rule, chromosome }, others);
      if (shorter.gain > candidate.gain) return pruned(shorter, others);
    }
    return candidate;
  }

  /**
   * The search keeps weights low, to leave room for exceptions. At the end, a loss with the widest
   * margin raises the rules that are seldom wrong, so that the score ranks verdicts by confidence.
   */
  function withFinalWeights(rules: readonly EvolvedRule[]): EvolvedRule[] {
    const heaviestFirst = (a: EvolvedRule, b: EvolvedRule) => b.weight - a.weight;
    const settled = [...rules].sort(heaviestFirst);
    settled.forEach((rule, index) => {
      const rest = settled.filter((other) => other !== rule);
      const others = strengthsOf(terms, rest.map(evaluated), fixed);
      const wide = gainsByWeight(terms, others, evaluated(rule), weights, maxWeight);
      const gains = gainsByWeight(terms, others, evaluated(rule), weights).map(
        (gain, step) => gain + TIE_BREAK * wide[step],
      );
      settled[index] = { ...rule, weight: weights[gains.indexOf(Math.max(...gains))] };
    });
    return settled.sort(heaviestFirst);
  }

  return stepwiseSearch<{ readonly places: readonly (EvolvedRule | null)[] }, FuzzyRule[]>({
    goal: "minimize",
    generations: settings.generations,
    start: () => ({
      places: new Array(settings.rules).fill(null),
      fitness: sumOf(termLosses(terms, fixed)),
      evaluations: 0,
    }),
    step({ places, generation, bestFitness }, random) {
      const place = generation % places.length;
      const old = places[place];
      const rest = places.flatMap((rule, index) => (rule && index !== place ? rule : []));
      const others = strengthsOf(terms, rest.map(evaluated), fixed);
      const losses = termLosses(terms, others);
      const { rule, evaluations } = evolveRule(old, others, losses, random);

      const fresh = weighted(rule, others);
      let kept = old && weighted(old, others);
      if (kept && kept.gain <= 0) kept = null;
      if (fresh.gain > (kept?.gain ?? 0)) kept = pruned(fresh, others);

      const objective = sumOf(losses) + sumOf(rest.map(penaltyOf)) - (kept?.gain ?? 0);
      return {
        places: places.map((each, index) => (index === place ? (kept?.rule ?? null) : each)),
        fitness: objective < bestFitness - TOLERANCE ? objective : bestFitness,
        evaluations,
      };
    },
    finish: ({ places }) =>
      withFinalWeights(places.filter((rule) => rule !== null)).map(
        ({ chromosome, category, weight }) => ({
          conditions: decodeFuzzyChromosome(vocabulary, chromosome),
          category: rows.classNames[category],
          weight,
        }),
      ),
  });
}
