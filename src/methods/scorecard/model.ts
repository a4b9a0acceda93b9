import type { Feature } from "../../data/encoding/features.js";
import { type Condition, conditionsOf, type Formula } from "./formula.js";

/** A rule as a model stores it. */
export interface WeightedFormula {
  readonly formula: Formula;
  /** What it adds where it holds, to one decimal place. */
  readonly points: number;
  /** How many training rows it holds on. */
  readonly support: number;
  /** The share of those that are what its points speak for: attacks if above 0, else normal. */
  readonly precision: number;
}

/** A sum of points: the base, and those of each rule that holds. */
export interface Card {
  readonly base: number;
  /** The most important first. */
  readonly rules: readonly WeightedFormula[];
}

/** A scorecard as plain data. Its own card gives the score. */
export interface ScorecardModel extends Card {
  readonly features: readonly Feature[];
  /** An attack is of the class whose card gives most points, the first among equals. May be empty. */
  readonly classes: readonly (Card & { readonly name: string })[];
}

/** Points in whole tenths. Sums of these are exact, so a score is what a reader adds up. */
export function tenthsOf(points: number): number {
  return Math.round(10 * points) + 0;
}

/** The conditions of all a model's cards. */
export function allConditions(model: ScorecardModel): Condition[] {
  const rules = [model, ...model.classes].flatMap((card) => card.rules);
  return rules.flatMap(({ formula }) => conditionsOf(formula));
}
