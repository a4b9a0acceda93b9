// One run of the GA, for a rule that mends what the rest of a rule base gets wrong.

import type { Random } from "../../evolution/random/random.js";
import { finalState } from "../../evolution/run.js";
import { rouletteSelection } from "../../evolution/selection.js";
import { drawDuels, GAIN_DRAWS } from "./draws.js";
import { type Duels, type Standings, shortfall } from "./duels.js";
import { type FuzzyChromosome, randomWord } from "./genotype.js";
import { type DrawJudge, drawJudge } from "./judge.js";
import { type FuzzyProblem, fuzzyRuleSearch, type RuleSearchSettings } from "./problem.js";

/** The chance that a run refines the rule it challenges, and does not start afresh. */
const REFINE_CHANCE = 0.5;

/** The least weight at which a rule is evolved, as a share of the greatest. */
const LEAST_TRIAL_WEIGHT = 0.4;

/** A rule while it can still be bred from. `category` indexes the rows' class names. */
export interface EvolvedRule {
  readonly chromosome: FuzzyChromosome;
  readonly category: number;
  readonly weight: number;
}

/** How {@link evolveChallenger} is set. */
export interface ChallengerSettings extends RuleSearchSettings {
  readonly ruleGenerations: number;
  /** The classes that new rules may conclude. */
  readonly categories: readonly number[];
  readonly maxWeight: number;
}

/** What a new rule is up against. */
interface Contest {
  readonly problem: FuzzyProblem;
  readonly duels: Duels;
  /** Of every rule but the holder. */
  readonly standings: Standings;
  /** The rule whose place is at stake. */
  readonly holder: EvolvedRule | null;
}

/** A class, with a chance in proportion to the loss on its rows. */
function needyCategory(contest: Contest, categories: readonly number[], random: Random): number {
  const { classes, classNames } = contest.problem.rows;
  const { rows, stakes } = contest.duels;
  const { cheap, dear } = contest.standings;
  const losses = new Float64Array(classNames.length);
  for (let duel = 0; duel < rows.length; duel++) {
    const lacking = shortfall(cheap[duel] - dear[duel]);
    losses[classes[rows[duel]]] += stakes[duel] * lacking * lacking;
  }
  const shares = categories.map((category) => losses[category]);
  return categories[rouletteSelection()(shares, 1, "maximize", random)[0]];
}

/** A conjunction that is true of a row that needs help, which few random rules are. */
function helpfulChromosome(
  { vocabulary }: FuzzyProblem,
  judge: DrawJudge,
  genes: number,
  random: Random,
): FuzzyChromosome {
  const draw = random.int(GAIN_DRAWS);
  return Array.from({ length: genes }, () => {
    const word = randomWord(vocabulary, random);
    const gene = { word, negated: false, or: false, active: random.chance(0.5) };
    return !gene.active || judge.passes(gene, draw) ? gene : { ...gene, negated: true };
  });
}

/** Chooses a class and a weight, and evolves the conditions that suit them best. */
export function evolveChallenger(
  contest: Contest,
  settings: ChallengerSettings,
  random: Random,
): { rule: EvolvedRule; evaluations: number } {
  const { problem, duels, standings, holder } = contest;
  const parent = holder && random.chance(REFINE_CHANCE) ? holder : undefined;
  const category = parent?.category ?? needyCategory(contest, settings.categories, random);
  const share = LEAST_TRIAL_WEIGHT + (1 - LEAST_TRIAL_WEIGHT) * random.next();
  const weight = parent && random.chance(0.5) ? parent.weight : share * settings.maxWeight;
  const judge = drawJudge(problem, drawDuels(duels, standings, { category, weight }, random));
  const search = fuzzyRuleSearch(
    problem.vocabulary,
    { ...settings, generations: settings.ruleGenerations },
    (stream, index) =>
      parent && index === 0
        ? parent.chromosome
        : helpfulChromosome(problem, judge, settings.genes, stream),
    judge.confusion,
  );
  const { best, evaluations } = finalState(search, { from: search.start(random.fork("rule")) });
  return { rule: { chromosome: best.genotype, category, weight }, evaluations };
}
