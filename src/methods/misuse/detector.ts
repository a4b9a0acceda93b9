import * as z from "zod/mini";
import { NORMAL_CLASS } from "../../data/dataset/labels.js";
import { numericFeature } from "../../data/encoding/features.js";
import { defineDetector } from "../../detector/define.js";
import type { Detector, ModelGraph } from "../../detector/detector.js";
import {
  featureNode,
  foldNodes,
  indexNode,
  labelledNode,
  operationNode,
} from "../../detector/expression/expression.js";
import { type ModelKind, parseModel } from "../../detector/loader.js";
import { checkInteger, InputError } from "../../internal/errors.js";
import { limits } from "../../internal/limits.js";
import { integerSchema } from "../../internal/schemas.js";
import { type Formula, join } from "../../rules/formula.js";
import { formulaText, wordText } from "../../rules/print.js";
import { checkPatterns, isCount, type MisuseProblem, notACount } from "./problem.js";

/** What a misuse detector saves. */
interface MisuseModel {
  /** The types of activity that some pattern needs. */
  readonly types: readonly string[];
  readonly patterns: readonly StoredPattern[];
}

interface StoredPattern {
  readonly name: string;
  /** `type` indexes the model's `types`. */
  readonly needs: readonly { readonly type: number; readonly count: number }[];
}

/** Counts are whole, so this puts "just enough" and "one too few" on either side of 0. */
const HALF_EVENT = 0.5;

/** The fewest events that any of a pattern's types has to spare, plus a half. */
function marginOf({ needs }: StoredPattern, activity: Float64Array): number {
  let margin = Infinity;
  for (const { type, count } of needs) {
    margin = Math.min(margin, activity[type] - (count - HALF_EVENT));
  }
  return margin;
}

/** The first pattern of the greatest margin. */
function closestPattern({ types, patterns }: MisuseModel, activity: Float64Array): number {
  for (let type = 0; type < types.length; type++) {
    if (!isCount(activity[type])) throw notACount("A record", types[type], activity[type]);
  }
  let closest = 0;
  let greatest = -Infinity;
  for (let pattern = 0; pattern < patterns.length; pattern++) {
    const margin = marginOf(patterns[pattern], activity);
    if (margin > greatest) closest = pattern;
    greatest = Math.max(greatest, margin);
  }
  return closest;
}

function patternText({ name, needs }: StoredPattern, types: readonly string[]): string {
  const conditions = needs.map(
    ({ type, count }): Formula => ({ field: types[type], test: ">=", value: count }),
  );
  return `${wordText(name)}: ${formulaText(join("and", conditions))}`;
}

function graphOf({ types, patterns }: MisuseModel): ModelGraph {
  const counts = types.map((name) => featureNode(numericFeature(name)));
  const margins = patterns.map(({ name, needs }) => {
    const spare = needs.map(({ type, count }) =>
      operationNode("subtract", counts[type], count - HALF_EVENT),
    );
    const shown = needs.map(({ type }) => counts[type]);
    return labelledNode(wordText(name), shown, foldNodes("min", spare));
  });
  const score = foldNodes("max", margins);
  const index = indexNode(margins, score);
  return { score, category: { names: patterns.map(({ name }) => name), index } };
}

function detectorOf(model: MisuseModel): Detector {
  const { types, patterns } = model;
  return defineDetector({
    kind: "misuse",
    model,
    features: types.map((name) => numericFeature(name)),
    score: (activity) => marginOf(patterns[closestPattern(model, activity)], activity),
    category: {
      names: patterns.map(({ name }) => name),
      index: (activity) => closestPattern(model, activity),
    },
    reasons: (activity) =>
      patterns
        .filter((pattern) => marginOf(pattern, activity) > 0)
        .map((pattern) => ({ text: patternText(pattern, types) })),
    describe: () =>
      [
        `score = ${HALF_EVENT} + the events to spare in the pattern that is best met`,
        ...patterns.map((pattern) => `  ${patternText(pattern, types)}`),
      ].join("\n"),
    graph: () => graphOf(model),
  });
}

/**
 * A detector over activity counts. It alarms where `findIntrusions` finds a possible intrusion, gives
 * them all as its reasons, and names the one with the most events to spare. Patterns that are arrays
 * read the fields `"0"`, `"1"` and so on, so an array of counts will do as a record.
 *
 * @example
 * misuseDetector({ guessing: { failed_login: 5 } }).detect({ failed_login: 7 });
 * // { attack: true, score: 2.5, category: "guessing" }
 */
export function misuseDetector(patterns: MisuseProblem["patterns"]): Detector {
  const { patternKeys, typeKeys, starts, types, needs } = checkPatterns(patterns);
  checkInteger("The number of patterns", patternKeys.length, 1);
  if (patternKeys.includes(NORMAL_CLASS)) {
    throw new InputError(
      `No pattern may be named "${NORMAL_CLASS}", the class of harmless records`,
    );
  }
  const used = [...new Set(types)].sort((a, b) => a - b);
  checkInteger("The number of types of activity", used.length, 1, limits.columns);
  const placeOf = new Map(used.map((type, place) => [type, place]));
  return detectorOf({
    types: used.map((type) => String(typeKeys[type])),
    patterns: patternKeys.map((key, pattern) => ({
      name: typeof key === "number" ? `pattern ${key}` : key,
      needs: Array.from(types.subarray(starts[pattern], starts[pattern + 1]), (type, entry) => ({
        type: placeOf.get(type) as number,
        count: needs[starts[pattern] + entry],
      })),
    })),
  });
}

function modelSchema(): z.ZodMiniType<MisuseModel> {
  const need = z.strictObject({ type: integerSchema(0), count: integerSchema(1) });
  const pattern = z.strictObject({ name: z.string(), needs: z.array(need).check(z.minLength(1)) });
  return z
    .strictObject({
      types: z.array(z.string()).check(z.maxLength(limits.columns)),
      patterns: z.array(pattern).check(z.minLength(1), z.maxLength(limits.patterns)),
    })
    .check(
      z.refine(
        ({ types, patterns }) =>
          patterns.every(({ needs }) => needs.every(({ type }) => type < types.length)),
        "a pattern needs a type of activity that is not listed",
      ),
    );
}

/** Loads what a {@link misuseDetector} saved. */
export const misuseKind: ModelKind = {
  kind: "misuse",
  load: (model) => detectorOf(parseModel("misuse", modelSchema(), model)),
};
