import type { ModelKind } from "../../detector/loader.js";
import { checkedDetector, type RulesDetector, type ScorecardRule } from "../../rules/detector.js";
import type { ClassCard, RuleDraft, RuleSet } from "../../rules/rule-set.js";
import { type IndexedCard, migrateCard } from "./version-1.js";

/** The rules that speak for or against one attack class. Their figures count attacks alone. */
export type ScorecardClass = ClassCard<ScorecardRule>;

/** A detector whose score is `base` plus the points of the `rules` that hold. */
export interface ScorecardDetector extends RulesDetector {
  readonly base: number;
  /** The most important first. */
  readonly rules: readonly ScorecardRule[];
  /** An attack is of the class with most points. Empty if the data has one attack class. */
  readonly classes: readonly ScorecardClass[];
}

/** A scorecard as plain data: a rule set, or the model of a stored card of either version. */
export type ScorecardModel = RuleSet<RuleDraft> | IndexedCard;

function checkedCard(model: unknown, subject: string): ScorecardDetector {
  const given = Object(model);
  const set = "features" in given && !("detect" in given) ? migrateCard(given) : given;
  return checkedDetector({ ...set, base: set.base ?? 0 }, subject) as ScorecardDetector;
}

/** The detector of a scorecard, whether trained, edited or written by hand. The model is checked. */
export function scorecardDetector(model: ScorecardModel): ScorecardDetector {
  return checkedCard(model, "scorecardDetector");
}

/** Loads a stored scorecard. */
export const scorecardKind: ModelKind<ScorecardDetector> = {
  kind: "scorecard",
  load: (model) => checkedCard(model, "The scorecard model is damaged"),
};
