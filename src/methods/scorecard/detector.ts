import {
  BLOCK_ROWS,
  type BlockFunction,
  defineDetector,
  type RowFunction,
} from "../../detector/define.js";
import type { Detector } from "../../detector/detector.js";
import { type ModelKind, parseModel } from "../../detector/loader.js";
import { lowestOne } from "../../evolution/chromosomes/bits.js";
import { createRowSet, type RowSet } from "../../fitting/row-sets.js";
import { ColumnMarker } from "./column-marker.js";
import { conditionsOf, formulaText, holds } from "./formula.js";
import { scorecardGraph } from "./graph.js";
import {
  type Card,
  type ScorecardModel,
  scorecardSchema,
  tenthsOf,
  type WeightedFormula,
} from "./model.js";
import { RowMatcher } from "./row-sets.js";
import { scorecardText } from "./text.js";

/** One line of a scorecard. */
export interface ScorecardRule extends WeightedFormula {
  /** Such as `service = ecr_i and src_bytes > 500`. */
  readonly text: string;
}

/** The rules that speak for or against one attack class. */
export interface ScorecardClass {
  readonly name: string;
  readonly base: number;
  /** Their support and precision count attacks alone. */
  readonly rules: readonly ScorecardRule[];
}

/** A detector whose score is `base` plus the points of the `rules` that hold. */
export interface ScorecardDetector extends Detector {
  readonly base: number;
  /** The most important first. */
  readonly rules: readonly ScorecardRule[];
  /** An attack is of the class with most points. Empty if the data has one attack class. */
  readonly classes: readonly ScorecardClass[];
}

/** Adds points for each row of a set. Traffic comes in bursts, so a full word takes them at once. */
function addPoints(set: RowSet, points: number, byWord: Float64Array, byRow: Float64Array): void {
  for (let index = 0; index < set.length; index++) {
    let word = set[index];
    if (word === -1) byWord[index] += points;
    else for (; word !== 0; word &= word - 1) byRow[32 * index + lowestOne(word)] += points;
  }
}

/** A card's sum for one row, by walking the formulas. */
function rowSum({ base, rules }: Card): RowFunction {
  return (row) => {
    let tenths = tenthsOf(base);
    for (const { formula, points } of rules) if (holds(formula, row)) tenths += tenthsOf(points);
    return tenths / 10;
  };
}

/** A card's sums for many rows, through row sets. */
function blockSums({ base, rules }: Card): BlockFunction {
  const conditions = rules.flatMap(({ formula }) => conditionsOf(formula));
  const features = new Set(conditions.map(({ feature }) => feature));
  const markers: ColumnMarker[] = [];
  for (const feature of features) markers[feature] = new ColumnMarker(BLOCK_ROWS);
  const marked = createRowSet(BLOCK_ROWS);
  const byWord = new Float64Array(marked.length);
  const byRow = new Float64Array(BLOCK_ROWS);
  const matcher = new RowMatcher(BLOCK_ROWS, (condition, sofar, decided) =>
    markers[condition.feature].mark(condition, marked, sofar, decided),
  );
  function block(values: readonly Float64Array[], count: number, result: Float64Array): void {
    for (const feature of features) markers[feature].read(values[feature], count);
    byWord.fill(tenthsOf(base));
    byRow.fill(0);
    for (const { formula, points } of rules)
      addPoints(matcher.match(formula), tenthsOf(points), byWord, byRow);
    for (let row = 0; row < count; row++) result[row] = (byWord[row >> 5] + byRow[row]) / 10;
  }
  return { block };
}

/** The index of the card with most points, the first among equals. */
function leadingCard(cards: readonly Card[]): RowFunction {
  const sums = cards.map(rowSum);
  return (row) => {
    let [leader, most] = [0, -Infinity];
    for (let index = 0; index < sums.length; index++) {
      const points = sums[index](row);
      if (points > most) [leader, most] = [index, points];
    }
    return leader;
  };
}

/** The detector of a scorecard, whether trained, edited or written by hand. The model is checked. */
export function scorecardDetector(unchecked: ScorecardModel): ScorecardDetector {
  const model = parseModel("scorecard", scorecardSchema(), unchecked);
  const { features, base } = model;
  const withText = (rule: WeightedFormula) => ({
    text: formulaText(rule.formula, features),
    ...rule,
  });
  const rules = model.rules.map(withText);
  const classes = model.classes.map((card) => ({ ...card, rules: card.rules.map(withText) }));
  const names = classes.map(({ name }) => name);
  const detector = defineDetector({
    kind: "scorecard",
    model,
    features,
    score: Object.assign(rowSum(model), blockSums(model)),
    category: names.length > 0 ? { names, index: leadingCard(model.classes) } : undefined,
    reasons: (row) => [
      ...rules
        .filter(({ formula }) => holds(formula, row))
        .map(({ text, points }) => ({ text, points })),
      { text: "base", points: base },
    ],
    describe: () => scorecardText(model),
    graph: () => scorecardGraph(model),
  });
  return { ...detector, base, rules, classes };
}

/** Loads a stored scorecard. */
export const scorecardKind: ModelKind<ScorecardDetector> = {
  kind: "scorecard",
  load: (model) => scorecardDetector(model as ScorecardModel),
};
