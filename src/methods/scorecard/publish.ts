// From fitted terms to the cards that people read: simplified, merged, measured, rounded and ranked.
import { featuresReadBy } from "../../data/encoding/features.js";
import { classTotals } from "../../fitting/totals.js";
import type { TrainingRows } from "../../fitting/training-rows.js";
import { mixWord } from "../../internal/digest.js";
import { sumOf } from "../../internal/vectors.js";
import { inDataUnits, type Scale } from "./bins.js";
import { type Formula, mapConditions } from "./formula.js";
import { decodeRule } from "./genotype.js";
import {
  allConditions,
  type Card,
  type ScorecardModel,
  tenthsOf,
  type WeightedFormula,
} from "./model.js";
import type { Term } from "./points.js";
import { formulaSimplifier } from "./simplify.js";

/** Which classes' rows a card is measured on, and which of those its points speak for. */
interface Audience {
  readonly judged: (classIndex: number) => boolean;
  readonly target: (classIndex: number) => boolean;
}

interface MeasuredRule {
  readonly formula: Formula;
  /** The rows that it holds on: their number, and their hash. */
  readonly size: number;
  readonly hash: number;
  /** How many of them each class has. */
  readonly counts: readonly number[];
  points: number;
}

/** A hash that is a sum over the rows, so that a set's and its complement's add up to that of all. */
function hashOf(rows: Int32Array): number {
  let hash = 0;
  for (let index = 0; index < rows.length; index++)
    hash = (hash + mixWord(mixWord(1, rows[index]), 1)) | 0;
  return hash;
}

/** Makes a function that turns one outcome's terms into a card. */
export function cardPublisher(training: TrainingRows) {
  const { classes, weights, rowCount } = training;
  const sizes = classTotals(training);
  const simplify = formulaSimplifier(training);
  const hashOfAll = hashOf(classes.map((_, row) => row));

  function countByClass(rows: Int32Array): number[] {
    const counts = sizes.map(() => 0);
    for (let index = 0; index < rows.length; index++)
      counts[classes[rows[index]]] += weights[rows[index]];
    return counts;
  }

  /** Folds rules that always hold into the base, and those that part the rows alike into one. */
  function merge(terms: readonly Term[], scales: readonly Scale[]) {
    const rules: MeasuredRule[] = [];
    let base = 0;
    for (const { genotype, points } of terms) {
      const rule = genotype && simplify(inDataUnits(decodeRule(genotype) as Formula, scales));
      if (!rule || rule.rows.length === rowCount) {
        base += points;
        continue;
      }
      const [size, hash] = [rule.rows.length, hashOf(rule.rows)];
      const twin = rules.find((other) => other.size === size && other.hash === hash);
      const opposite = rules.find(
        (other) => other.size + size === rowCount && ((other.hash + hash) | 0) === hashOfAll,
      );
      if (twin) twin.points += points;
      else if (opposite) [opposite.points, base] = [opposite.points - points, base + points];
      else
        rules.push({ formula: rule.formula, size, hash, counts: countByClass(rule.rows), points });
    }
    return { base, rules };
  }

  return (terms: readonly Term[], scales: readonly Scale[], { judged, target }: Audience): Card => {
    const { base, rules } = merge(terms, scales);
    const measured = rules.map(({ formula, points, counts }) => {
      const support = sumOf(counts.filter((_, index) => judged(index)));
      const hits = sumOf(counts.filter((_, index) => target(index)));
      const precision = (points > 0 ? hits : support - hits) / support;
      return { formula, points: tenthsOf(points) / 10, support, precision };
    });
    // In proportion to the standard deviation of a rule's points over the rows.
    const total = sumOf(sizes.filter((_, index) => judged(index)));
    const importance = ({ points, support }: WeightedFormula) =>
      Math.abs(points) * Math.sqrt(support * (total - support));
    return {
      base: tenthsOf(base) / 10,
      rules: measured
        .filter(({ points, support }) => points !== 0 && support > 0)
        .sort((a, b) => importance(b) - importance(a)),
    };
  };
}

/** The same model with only the features that its rules test. */
export function withUsedFeatures(model: ScorecardModel): ScorecardModel {
  const conditions = allConditions(model).sort((a, b) => a.feature - b.feature);
  const { features, renumber } = featuresReadBy(conditions, model.features);
  const renumbered = <Kind extends Card>(card: Kind): Kind => ({
    ...card,
    rules: card.rules.map((rule) => ({ ...rule, formula: mapConditions(rule.formula, renumber) })),
  });

  return { ...renumbered(model), features, classes: model.classes.map(renumbered) };
}
