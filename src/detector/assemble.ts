// The one place where a model's own score becomes verdicts: thresholds, the check for NaN, saving.

import { ATTACK_CLASS, NORMAL_CLASS } from "../data/dataset/labels.js";
import type { DataRecord } from "../data/table/cells.js";
import { checkTable, type Table } from "../data/table/table.js";
import { checkRange, InputError, showValue } from "../internal/errors.js";
import { toJson } from "../internal/json.js";
import { modelLimits } from "../internal/limits.js";
import type { Detector, ModelGraph, Reason, Verdict } from "./detector.js";
import { labelledNode, operationNode } from "./expression/expression.js";
import { numberText } from "./expression/text.js";

/** The `format` of a stored model. */
export const MODEL_FORMAT = "evo-ids model";

/** The version that models are saved with. */
export const MODEL_VERSION = 2;

/** A model before any threshold, over raw records and tables. */
export interface Scorer {
  readonly kind: string;
  readonly features: readonly string[];
  /** The detectors that this one is made of. They are saved with it, and given back to its loader. */
  readonly members?: readonly Detector[];
  /** One record's own score, which must be finite. */
  scoreRecord(record: DataRecord): number;
  /** Must return a new array. */
  scoreTable(table: Table): Float64Array;
  /** The likeliest attack class, whatever the score. */
  categoryOfRecord?(record: DataRecord): string | undefined;
  /** Each row's likeliest attack class. Give it whenever `categoryOfRecord` is given. */
  categoriesOfTable?(table: Table): (string | undefined)[];
  /** The whole verdict under a threshold, where one pass gives the score and the class. */
  detect?(record: DataRecord, threshold: number): Verdict;
  /** The grounds for one record's score. */
  reasons?(record: DataRecord): readonly Reason[];
  /** How the score is computed. A last line about the threshold is added. */
  describe?(): string;
  /** The same arithmetic as a graph, which makes the detector exportable. */
  graph?(): ModelGraph | undefined;
  /** The plain data that the loader for `kind` needs. Without it, saving throws. */
  save?(threshold: number): unknown;
}

// A registered symbol, so that the ES and CommonJS builds accept each other's detectors.
const SCORER = /* @__PURE__ */ Symbol.for("evo-ids.scorer");

/** The model under a detector, before its threshold. */
export function scorerOf(detector: Detector): Scorer {
  const scorer = (detector as { [SCORER]?: Scorer } | undefined)?.[SCORER];
  if (scorer) return scorer;
  throw new InputError(
    `Expected a detector but found ${showValue(detector)}: use a trainer, defineDetector or loadDetector`,
  );
}

/** Throws if detectors are made of detectors to more levels than the limit. */
export function checkNesting(depth: number): void {
  if (depth <= modelLimits.nesting) return;
  throw new InputError(`Detectors may be nested at most ${modelLimits.nesting} deep`);
}

function depthOf({ members = [] }: Scorer): number {
  return members.reduce((most, member) => Math.max(most, 1 + depthOf(scorerOf(member))), 0);
}

function notFinite(scorer: Scorer, score: number, place: string): InputError {
  return new InputError(
    `The ${scorer.kind} detector scored ${place} ${score}, but a score must be a finite number`,
  );
}

/** One record's score under a threshold. */
export function marginOf(scorer: Scorer, threshold: number, record: DataRecord): number {
  const own = scorer.scoreRecord(record);
  if (Number.isFinite(own) && Number.isFinite(own - threshold)) return own - threshold;
  throw notFinite(scorer, own, "the record");
}

function shiftGraph(graph: ModelGraph | undefined, threshold: number): ModelGraph | undefined {
  if (!graph || threshold === 0) return graph;
  const shifted = operationNode("subtract", graph.score, threshold);
  const label = `minus threshold ${numberText(threshold)}`;
  return { ...graph, score: labelledNode(label, [graph.score], shifted) };
}

/**
 * Makes a detector of a model that reads raw records and tables, such as one built on other
 * detectors. For a model over encoded features, {@link defineDetector} does more of the work.
 */
export function assembleDetector(scorer: Scorer, threshold = 0): Detector {
  checkNesting(depthOf(scorer));

  function detect(record: DataRecord): Verdict {
    if (scorer.detect) return scorer.detect(record, threshold);
    const score = marginOf(scorer, threshold, record);
    const category = score > 0 ? scorer.categoryOfRecord?.(record) : undefined;
    return category === undefined
      ? { attack: score > 0, score }
      : { attack: true, score, category };
  }

  function score(table: Table): Float64Array {
    checkTable(table);
    const scores = scorer.scoreTable(table);
    for (let row = 0; row < scores.length; row++) {
      scores[row] -= threshold;
      if (!Number.isFinite(scores[row])) throw notFinite(scorer, scores[row], `row ${row + 1}`);
    }
    return scores;
  }

  const detector: Detector = {
    kind: scorer.kind,
    features: scorer.features,
    threshold,
    detect,
    score,
    explain(record) {
      const verdict = detect(record);
      const reasons = [...(scorer.reasons?.(record) ?? [])];
      if (threshold !== 0 && reasons.some(({ points }) => points !== undefined)) {
        reasons.push({ text: "threshold", points: -threshold });
      }
      return { ...verdict, reasons };
    },
    predict(table) {
      const scores = score(table);
      const alarms = new Uint8Array(scores.length);
      for (let row = 0; row < scores.length; row++) alarms[row] = +(scores[row] > 0);
      return alarms;
    },
    classify(table) {
      const scores = score(table);
      const categories = scorer.categoriesOfTable?.(table);
      return Array.from(scores, (margin, row) =>
        margin > 0 ? (categories?.[row] ?? ATTACK_CLASS) : NORMAL_CLASS,
      );
    },
    describe() {
      const model = scorer.describe?.() ?? `score = a ${scorer.kind} model`;
      return `${model}\nattack when score > ${numberText(threshold, 6)}`;
    },
    graph: () => shiftGraph(scorer.graph?.(), threshold),
    toJSON() {
      if (!scorer.save) {
        throw new InputError(
          `The ${scorer.kind} detector cannot be saved: give its definition a "kind" and a "model" to load it from`,
        );
      }
      return {
        format: MODEL_FORMAT,
        version: MODEL_VERSION,
        kind: scorer.kind,
        threshold: threshold + 0,
        model: toJson(scorer.save(threshold + 0)),
        ...(scorer.members && { members: scorer.members.map((member) => member.toJSON()) }),
      };
    },
  };
  return Object.assign(detector, { [SCORER]: scorer });
}

/**
 * The same model, alarming where its own score is above `threshold`. This replaces any earlier
 * threshold, and keeps whatever else the detector offers, such as a scorecard's rules.
 */
export function withThreshold<Kind extends Detector>(detector: Kind, threshold: number): Kind {
  checkRange("threshold", threshold, -Number.MAX_VALUE, Number.MAX_VALUE);
  return { ...detector, ...assembleDetector(scorerOf(detector), threshold) };
}
