export { type AuditOptions, auditDetector, type Finding } from "./audit.js";
export {
  exceptionsKind,
  parseRules,
  printRules,
  type RulesDetector,
  ruleSetOf,
  rulesDetector,
  type ScorecardRule,
  signaturesKind,
  withExceptions,
} from "./detector.js";
export { diffRules, type MovedVerdicts, type RulesDiff } from "./diff.js";
export {
  type Condition,
  type Formula,
  formulaSize,
  type Junction,
  type Literal,
} from "./formula.js";
export { labelRows } from "./label-rows.js";
export { measureRules } from "./measure.js";
export { renamedKind, renameFields } from "./rename.js";
export type { ClassCard, Rule, RuleDraft, RuleMeasures, RuleSet, UsualShare } from "./rule-set.js";
