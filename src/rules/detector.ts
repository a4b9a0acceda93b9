// Between rule sets, their text and their detectors.

import { parseWindows } from "../data/windows/definition.js";
import { assembleDetector, scorerOf } from "../detector/assemble.js";
import type { Detector } from "../detector/detector.js";
import type { ModelKind } from "../detector/loader.js";
import { coveringFeatures, windowsOf, withWindows } from "../detector/windowed.js";
import { InputError, showValue } from "../internal/errors.js";
import { withCurrentMeasures } from "./checks.js";
import { silenced } from "./exceptions.js";
import { fieldsOf } from "./formula.js";
import { parseFormula, parseRuleText } from "./parse.js";
import { formulaText, ruleSetText } from "./print.js";
import {
  allRules,
  checkRules,
  mapRules,
  parseRuleSet,
  type Rule,
  type RuleDraft,
  type RuleSet,
} from "./rule-set.js";
import { scorecardScorer } from "./scorecard.js";
import { signaturesScorer } from "./signatures.js";

/** A detector whose whole model is rules: a signature set or a scorecard. */
export interface RulesDetector extends Detector, Omit<RuleSet, "threshold"> {
  /** Its `alert` or `add` rules as they were written, and then its `allow` rules. */
  readonly rules: readonly Rule[];
}

/** A rule of a scorecard. */
export interface ScorecardRule extends Rule {
  readonly points: number;
  /** How many rows it holds on. NaN if it has not been measured. */
  readonly support: number;
  /** The share of those that are what its points speak for: attacks if above 0, else normal. */
  readonly precision: number;
}

function completeRule(draft: RuleDraft, subject: string): Rule {
  const { id, action = draft.points === undefined ? "alert" : "add" } = draft;
  const written = draft.text;
  const formula = draft.formula ?? (written === undefined ? undefined : parseFormula(written));
  const fail = (fault: string) => new InputError(`${subject}: the rule ${showValue(id)} ${fault}`);
  if (!formula) throw fail('needs a "text" or a "formula"');
  const text = formulaText(formula);
  if (draft.formula && written !== undefined && written !== text) {
    if (formulaText(parseFormula(written)) !== text) {
      throw fail('has a "text" and a "formula" that differ: give only the one that you changed');
    }
  }
  return { ...draft, action, formula, text };
}

function completeSet(draft: RuleSet<RuleDraft>, subject: string): RuleSet {
  const set = mapRules(draft, (rule) => completeRule(rule, subject));
  const isCard = set.classes?.length || allRules(set).some(({ action }) => action === "add");
  const based = isCard ? { ...set, base: set.base ?? 0 } : set;
  checkRules(based, subject);
  return withCurrentMeasures(based);
}

function withSupport(rule: Rule): Rule | ScorecardRule {
  const { points, measured: { attacks = NaN, falseAlarms = NaN } = {} } = rule;
  if (points === undefined) return rule;
  const support = attacks + falseAlarms;
  return { ...rule, points, support, precision: (points > 0 ? attacks : falseAlarms) / support };
}

function detectorOf(set: RuleSet): RulesDetector {
  const { base, classes = [], threshold, windows } = set;
  const fields = new Set(fieldsOf(allRules(set).map(({ formula }) => formula)));
  const usual = set.usual?.filter(({ formula }) => fields.has(formula.field));
  const rules = set.rules.filter(({ action }) => action !== "allow");
  const allowed = set.rules.filter(({ action }) => action === "allow");
  const own = {
    rules,
    ...(base !== undefined && { base, classes }),
    ...(usual?.length && { usual }),
  };
  const scorer =
    base === undefined ? signaturesScorer(rules) : scorecardScorer({ base, rules }, classes);
  let detector = assembleDetector(
    {
      ...scorer,
      describe: () => ruleSetText(own, false),
      // The threshold is saved here too, so that a detector rebuilt from the model alone keeps it.
      save: (saved) => ({ ...mapRules(own, ({ text: _, ...rule }) => rule), threshold: saved }),
    },
    threshold,
  );
  const shown = mapRules(own, withSupport);
  detector = { ...detector, ...shown };
  if (allowed.length > 0) detector = { ...detector, ...silenced(detector, allowed) };
  const whole = { ...detector, rules: [...shown.rules, ...allowed] };
  if (!windows) return whole;
  return withWindows(whole, coveringFeatures(parseWindows(windows, "windows"), whole.features));
}

/** Checks a rule set and makes its detector. The error starts with `subject`. */
export function checkedDetector(set: unknown, subject: string): RulesDetector {
  const { rules, base, classes, threshold, windows, usual } = Object(set);
  const data = "detect" in Object(set) ? { rules, base, classes, threshold, windows, usual } : set;
  return detectorOf(completeSet(parseRuleSet(data, subject), subject));
}

/**
 * Makes the detector of a rule set. A detector is a rule set too, so its rules can be edited as data.
 *
 * @example
 * rulesDetector({ rules: [{ id: "telnet", text: "id.resp_p = 23" }] });
 * rulesDetector({ ...detector, rules: detector.rules.filter(({ id }) => id !== "noisy") });
 */
export function rulesDetector(set: RuleSet<RuleDraft>): RulesDetector {
  return checkedDetector(set, "rulesDetector");
}

/** The whole model of a signature set or a scorecard, or `undefined` for any other detector. */
export function ruleSetOf(detector: Detector): RuleSet | undefined {
  let core = scorerOf(detector);
  while (core.members?.length === 1 && ["windowed", "exceptions"].includes(core.kind)) {
    core = scorerOf(core.members[0]);
  }
  if (core.kind !== "signatures" && core.kind !== "scorecard") return undefined;
  const { rules, base, classes, threshold, usual } = detector as RulesDetector;
  return { rules, base, classes, threshold, usual, windows: windowsOf(detector) };
}

/** Like {@link ruleSetOf}, but any other detector is an error that starts with `subject`. */
export function requireRuleSet(detector: Detector, subject: string): RuleSet {
  const set = ruleSetOf(detector);
  if (set) return set;
  throw new InputError(
    `${subject} needs a signature set or a scorecard, but this detector is of kind ${showValue(detector.kind)}`,
  );
}

/**
 * Reads rule text as a detector. An error gives the line, the column and what was expected.
 *
 * @example
 * parseRules("alert telnet when proto = tcp and id.resp_p in (23, 2323)");
 */
export function parseRules(text: string): RulesDetector {
  const set = parseRuleText(text);
  if (set.base === undefined && set.rules.every(({ action }) => action === "allow")) {
    throw new InputError(
      "Rules: there is no alert rule, so nothing would ever alarm. To silence a detector with allow rules, use withExceptions",
    );
  }
  return detectorOf(completeSet(set, "Rules"));
}

/** A signature set or a scorecard as text, which {@link parseRules} reads back with the same scores. */
export function printRules(detector: Detector): string {
  return `${ruleSetText(requireRuleSet(detector, "printRules"), true)}\n`;
}

function withAllowRules<Kind extends Detector>(
  detector: Kind,
  draft: RuleSet<RuleDraft>,
  subject: string,
): Kind {
  const { rules, ...others } = completeSet(draft, subject);
  const other = rules.find(({ action }) => action !== "allow");
  if (
    other ||
    rules.length === 0 ||
    (others.base ?? others.threshold ?? others.windows) !== undefined
  ) {
    const found = other ? `, but ${showValue(other.id)} is an ${other.action} rule` : "";
    throw new InputError(`${subject}: expected one or more allow rules and nothing else${found}`);
  }
  const set = ruleSetOf(detector);
  const joined = set && { ...set, rules: [...set.rules, ...rules] };
  if (joined) checkRules(joined, subject);
  return { ...detector, ...silenced(detector, rules), ...(joined && { rules: joined.rules }) };
}

/**
 * Any detector, silenced where an `allow` rule of the text holds. It saves, loads and exports.
 *
 * @example
 * withExceptions(detector, "allow backups when id.orig_h in 10.0.5.0/24 and id.resp_p = 873");
 */
export function withExceptions<Kind extends Detector>(detector: Kind, text: string): Kind {
  return withAllowRules(detector, parseRuleText(text), "withExceptions");
}

/** Loads a stored signature set. */
export const signaturesKind: ModelKind<RulesDetector> = {
  kind: "signatures",
  load: (model) => checkedDetector(model, "The signatures model is damaged"),
};

/** Loads a detector that has `allow` rules. The loader needs the inner detector's kind too. */
export const exceptionsKind: ModelKind = {
  kind: "exceptions",
  load(model, members) {
    const damaged = "The exceptions model is damaged";
    if (members.length !== 1) throw new InputError(`${damaged}: it must have one member`);
    return withAllowRules(members[0], parseRuleSet(model, damaged), damaged);
  },
};
