// A detector that is silent where an `allow` rule holds.
import { MAX_MAGNITUDE } from "../data/encoding/features.js";
import type { DataRecord } from "../data/table/cells.js";
import { assembleDetector, scorerOf, withThreshold } from "../detector/assemble.js";
import type { Detector } from "../detector/detector.js";
import {
  foldNodes,
  formulaNode,
  labelledNode,
  operationNode,
} from "../detector/expression/expression.js";
import { fieldsOf } from "./formula.js";
import { recordMatcher } from "./match-record.js";
import { ruleSetText } from "./print.js";
import type { Rule } from "./rule-set.js";
import { firstMatches } from "./signatures.js";

/** The score of an allowed row. It is the lowest there is, so that no later threshold makes it alarm. */
const ALLOWED_SCORE = -MAX_MAGNITUDE;

/** Wraps a detector in one or more `allow` rules. */
export function silenced(detector: Detector, rules: readonly Rule[]): Detector {
  const inner = scorerOf(detector);
  const member = withThreshold(detector, 0);
  const formulas = rules.map(({ formula }) => formula);
  const matcher = recordMatcher(formulas);
  function allowing(record: DataRecord): Rule | undefined {
    matcher.read(record);
    const first = matcher.next(0);
    return first < 0 ? undefined : rules[first];
  }
  const { detect } = inner;
  return assembleDetector(
    {
      ...inner,
      kind: "exceptions",
      members: [member],
      features: [...new Set([...inner.features, ...fieldsOf(formulas)])],
      scoreRecord(record) {
        const score = inner.scoreRecord(record);
        return allowing(record) ? ALLOWED_SCORE : score;
      },
      scoreTable(table) {
        const firsts = firstMatches(rules, table);
        return inner
          .scoreTable(table)
          .map((score, row) => (firsts[row] < 0 ? score : ALLOWED_SCORE));
      },
      detect:
        detect &&
        ((record, threshold) => {
          const verdict = detect(record, threshold);
          const score = ALLOWED_SCORE - threshold;
          return allowing(record) ? { attack: score > 0, score } : verdict;
        }),
      reasons(record) {
        const rule = allowing(record);
        if (rule) return [{ text: `allowed by ${rule.id}: ${rule.text}`, rule: rule.id }];
        return inner.reasons?.(record) ?? [];
      },
      describe: () =>
        `${inner.describe?.() ?? `score = a ${inner.kind} model`}\n\n${ruleSetText({ rules }, false)}`,
      graph() {
        const graph = inner.graph?.();
        if (!graph) return undefined;
        const allowed = foldNodes("or", rules.map(formulaNode));
        const score = operationNode("choose", allowed, ALLOWED_SCORE, graph.score);
        return { ...graph, score: labelledNode("unless allowed", [graph.score, allowed], score) };
      },
      save: () => ({ rules: rules.map(({ text: _, ...rule }) => rule) }),
    },
    detector.threshold,
  );
}
