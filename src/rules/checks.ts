// A rule's figures carry digests of what they were measured on, so that an edit drops them.
import { digest } from "../internal/digest.js";
import { mapRules, type Rule, type RuleSet } from "./rule-set.js";

const DIGITS = 5;

/** Makes a function that gives a rule's check: a digest of its condition, then one of the set's. */
export function checkMaker({ rules }: RuleSet): (rule: Rule, className?: string) => string {
  const short = (texts: string[]) => digest(texts).slice(-DIGITS);
  const alerts = rules.filter(({ action }) => action === "alert").map(({ text }) => text);
  const ofSet = short(alerts.sort());
  return ({ text }, className = "") => short([text, className]) + ofSet;
}

/** The same set without the figures that no longer hold. */
export function withCurrentMeasures(set: RuleSet): RuleSet {
  const checkOf = checkMaker(set);
  return mapRules(set, (rule, card) => {
    const { measured, ...bare } = rule;
    const check = measured && checkOf(rule, card?.name);
    if (!measured || !check?.startsWith(measured.check.slice(0, DIGITS).padEnd(DIGITS)))
      return bare;
    const { alone: _, ...own } = measured;
    return check === measured.check ? rule : { ...bare, measured: { ...own, check } };
  });
}
