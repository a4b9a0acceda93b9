// Rules are added one a round, each evolved on what the others leave unexplained. Validation rows
// choose how many to keep. Then each of those is revised, on all rows and in the others' company.

import type { Random } from "../../evolution/random/random.js";
import { sumOf } from "../../internal/vectors.js";
import { evolveRule, type RuleSettings } from "./evolve-rule.js";
import { BinnedFitness, type ScorecardFitness } from "./fitness.js";
import { decodeScorecardRule } from "./genotype.js";
import { Odds, type Problem, type Term } from "./points.js";

/** How far the rules for one problem have come. */
export interface Stage {
  /** The bases, then the rules, the oldest first. */
  readonly terms: readonly Term[];
  /** The start and then each round of growth: whom it served, and what it left. */
  readonly rounds: readonly {
    readonly outcome: number;
    readonly terms: number;
    readonly error: number;
  }[];
  /** How many rounds of growth are kept, or `null` while it goes on. */
  readonly kept: number | null;
  readonly revisionsLeft: number;
  readonly evaluations: number;
}

/** The settings that boosting reads. */
export interface BoostingSettings extends RuleSettings {
  readonly rulePrice: number;
  readonly revisions: number;
}

/** Growth ends this many rounds after the best. */
export const PATIENCE = 10;

/** The part of one row's error that a rule must save in any case. */
const CHANCE_ERROR = 0.5;

/** An outcome's priority for the next round shrinks by this with each that it has had. */
const PRIORITY_DECAY = 0.5;

/** `regularization` is for this many rows, and grows in proportion past them. */
const REGULARIZED_ROWS = 10000;

const FEW_SWEEPS = 4;
const FULL_SWEEPS = 12;
/** Each round refits the points of this share of the rules. Refitting all is no more accurate. */
const REFIT_SHARE = 1 / 3;

/** Whether a stage has no rounds left. */
export function isComplete({ kept, revisionsLeft }: Stage): boolean {
  return kept !== null && revisionsLeft === 0;
}

/** Boosts rules for one problem, a round at a time. */
export class Booster {
  /** The outcomes that get points. Only differences matter, so of two that is just the second. */
  private readonly outcomes: number[];
  private readonly settings: BoostingSettings;

  constructor(
    readonly problem: Problem,
    settings: BoostingSettings,
  ) {
    // More rows would otherwise drown it out, and leave the verdict to fewer and bolder rules.
    const scale = Math.max(problem.size / REGULARIZED_ROWS, 1);
    this.settings = { ...settings, regularization: settings.regularization * scale };
    this.outcomes = problem.targets.length === 2 ? [1] : [...problem.targets.keys()];
  }

  /** A stage with bases alone. */
  start(): Stage {
    const bases = this.outcomes.map((outcome) => ({ genotype: null, outcome, points: 0 }));
    const odds = this.oddsOf(bases, this.problem.fitCount);
    const terms = this.refit(odds, bases, FULL_SWEEPS);
    const rounds = [{ outcome: -1, terms: terms.length, error: this.expectedError(odds) }];
    return { terms, rounds, kept: null, revisionsLeft: 0, evaluations: 0 };
  }

  /** What judges the first rule of the first outcome, on all rows. */
  firstFitness(): ScorecardFitness {
    const odds = this.oddsOf(this.start().terms, this.problem.rowCount);
    return new BinnedFitness(this.problem, odds.derivatives(this.outcomes[0]), this.settings);
  }

  /** One more round, for a stage that may keep `maxRules` rules. */
  step(stage: Stage, maxRules: number, random: Random): Stage {
    if (stage.kept !== null) return this.revise(stage, random);
    const grown = maxRules > 0 ? this.grow(stage, random) : stage;
    const { rulePrice } = this.settings;
    const priced = grown.rounds.map(
      ({ error }, round) => (error + CHANCE_ERROR * round) * (1 + rulePrice) ** round,
    );
    // Each outcome keeps its first rule, since a rare one may have no validation rows to show for it.
    const best = Math.max(priced.indexOf(Math.min(...priced)), this.outcomes.length);
    const hasEnded = grown.rounds.length > Math.min(maxRules, best + PATIENCE);
    return hasEnded ? this.truncate(grown, Math.min(best, maxRules)) : grown;
  }

  /** Takes over a stage that was boosted on other bins: each of its rules starts a round again. */
  adopt(old: Stage, random: Random): Stage {
    const rules = old.terms.filter(({ genotype }) => genotype);
    const grown = rules.reduce((stage, rule) => this.grow(stage, random, rule), this.start());
    const stage = { ...grown, evaluations: old.evaluations };
    if (old.kept === null) return stage;
    const kept = this.truncate(stage, rules.length);
    return { ...kept, revisionsLeft: Math.min(kept.revisionsLeft, old.revisionsLeft) };
  }

  private grow(stage: Stage, random: Random, from?: Term): Stage {
    const odds = this.oddsOf(stage.terms, this.problem.fitCount);
    const outcome = from?.outcome ?? this.nextOutcome(stage, odds);
    const grown = this.addRule(stage, odds, from ?? { outcome, genotype: null, points: 0 }, random);
    const round = { outcome, terms: grown.terms.length, error: this.expectedError(odds) };
    return { ...grown, rounds: [...stage.rounds, round] };
  }

  private truncate(stage: Stage, kept: number): Stage {
    const first = stage.terms.slice(0, stage.rounds[kept].terms);
    const revisionsLeft = this.settings.revisions * (first.length - this.outcomes.length);
    const terms = this.refitAll(first, revisionsLeft > 0 ? FEW_SWEEPS : FULL_SWEEPS);
    return { ...stage, terms, kept, revisionsLeft };
  }

  /** Evolves a rule in the place of the oldest, and keeps whichever leaves less error. */
  private revise(stage: Stage, random: Random): Stage {
    const { rowCount } = this.problem;
    const [oldest] = stage.terms.slice(this.outcomes.length);
    const others = stage.terms.filter((term) => term !== oldest);
    const odds = this.oddsOf(stage.terms, rowCount);
    const errorBefore = this.error(odds, 0, rowCount);
    odds.addPoints(oldest, -oldest.points);
    const revised = this.addRule({ ...stage, terms: others }, odds, oldest, random);
    const isBetter = this.error(odds, 0, rowCount) <= errorBefore;
    const terms = isBetter ? revised.terms : [...others, oldest];
    const revisionsLeft = terms.length > this.outcomes.length ? stage.revisionsLeft - 1 : 0;
    return {
      ...revised,
      terms: revisionsLeft > 0 ? terms : this.refitAll(terms, FULL_SWEEPS),
      revisionsLeft,
    };
  }

  /** Evolves a rule for the outcome of `seed`, from its genotype if it has one, and refits the points. */
  private addRule(stage: Stage, odds: Odds, seed: Term, random: Random): Stage {
    const { outcome } = seed;
    const { genotype, evaluations } = evolveRule(
      this.problem,
      odds.derivatives(outcome),
      this.settings,
      random,
      seed.genotype,
    );
    const added = decodeScorecardRule(genotype) ? [{ genotype, outcome, points: 0 }] : [];
    const terms = [...stage.terms, ...this.refit(odds, added, FEW_SWEEPS)].flatMap((term) =>
      term.genotype && !random.chance(REFIT_SHARE) ? term : this.refit(odds, [term], 1),
    );
    return { ...stage, terms, evaluations: stage.evaluations + evaluations };
  }

  /** Each outcome gets one round, the worst served first. After that they share them by need. */
  private nextOutcome({ rounds }: Stage, odds: Odds): number {
    const waiting = this.outcomes.filter((outcome) =>
      rounds.every((round) => round.outcome !== outcome),
    );
    const candidates = waiting.length > 0 ? waiting : this.outcomes;
    const priorities = candidates.map((outcome) => {
      const turns = rounds.filter((round) => round.outcome === outcome).length;
      return odds.squaredError(outcome, 0, this.problem.fitCount) * PRIORITY_DECAY ** turns;
    });
    return candidates[priorities.indexOf(Math.max(...priorities))];
  }

  /**
   * The error to expect of as much traffic again. The part that repeats a training row will fare as
   * the fitted rows do, and the rest as the validation rows do.
   */
  private expectedError(odds: Odds): number {
    const { fitCount, rowCount, fitScale, validationScale } = this.problem;
    return (
      fitScale * this.error(odds, 0, fitCount) +
      validationScale * this.error(odds, fitCount, rowCount)
    );
  }

  private error(odds: Odds, start: number, end: number): number {
    return sumOf(this.outcomes.map((outcome) => odds.squaredError(outcome, start, end)));
  }

  /** Fits all points on all rows. */
  private refitAll(terms: readonly Term[], sweeps: number): readonly Term[] {
    return this.refit(this.oddsOf(terms, this.problem.rowCount), terms, sweeps);
  }

  private oddsOf(terms: readonly Term[], fitCount: number): Odds {
    return new Odds(this.problem, fitCount, terms);
  }

  private refit(odds: Odds, terms: readonly Term[], sweeps: number): readonly Term[] {
    return odds.refit(terms, sweeps, this.settings.regularization);
  }
}
