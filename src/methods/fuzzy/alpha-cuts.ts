// Estimates a new rule's effect on the loss with bit operations, for the GA's inner loop.
//
// That effect builds up on each row as the rule's truth goes from 0 to 1, so it can be sampled: a
// sample is a row and a level α, and counts if the truth there is above α. Such α-cuts are crisp:
// min(a, b) > α just when both are, and max(a, b) > α when either is. So each condition is a bit set
// over the samples, and `and` and `or` are bitwise.

import type { Confusion } from "../../detector/metrics/confusion.js";
import type { Random } from "../../evolution/random/random.js";
import { countRows, createRowSet, type RowSet } from "../../fitting/row-sets.js";
import { activeGenes, type FuzzyChromosome, type FuzzyGene, literalOf } from "./chromosome.js";
import type { FuzzyProblem } from "./fitness.js";
import { bindCondition } from "./inference.js";
import { hinge, type LossTerms, MARGIN, type Strengths } from "./loss.js";
import { type FuzzyEdge, triangleSet } from "./sets.js";

/** The first samples are of loss that the rule would remove. */
export const POSITIVES = 1024;
/** The others are of loss that it would add. They are more, since a good rule covers few of them. */
const SAMPLES = 8192;
const WORDS = SAMPLES / 32;

/** Samples of the loss that a rule of one class and weight could remove, and could add. */
export interface LossSample {
  readonly rows: Int32Array;
  readonly alphas: Float64Array;
  /** The loss that all positive samples stand for, and that all negative ones do. */
  readonly removable: number;
  readonly addable: number;
}

/**
 * Samples systematically along the terms' changes in loss. Unlike a sample of rows, it may take one
 * term many times: where a point falls within the term gives its α.
 */
export function sampleLoss(
  terms: LossTerms,
  { right, wrong }: Strengths,
  { category, weight }: { readonly category: number; readonly weight: number },
  random: Random,
): LossSample {
  const { weights } = terms;
  const signs = terms.signs(category);
  const rows = new Int32Array(SAMPLES);
  const alphas = new Float64Array(SAMPLES);
  const changes = new Float64Array(weights.length);
  const totals = [0, 0];
  for (let term = 0; term < weights.length; term++) {
    const before = hinge(right[term] - wrong[term]);
    const after = hinge(signs[term] > 0 ? weight - wrong[term] : right[term] - weight);
    changes[term] = Math.max(signs[term] * weights[term] * (before * before - after * after), 0);
    totals[+(signs[term] < 0)] += changes[term];
  }

  function sampleSide(sign: number, total: number, first: number, end: number): void {
    const spacing = total / (end - first);
    let [sample, point] = [first, random.next() * spacing];
    for (let term = 0; term < weights.length; term++) {
      if (signs[term] !== sign) continue;
      for (; point < changes[term] && sample < end; point += spacing, sample++) {
        // Solves weight · (before² − after²) = ±point for the rule's truth.
        const before = hinge(right[term] - wrong[term]);
        const after = Math.sqrt(Math.max(before * before - (sign * point) / weights[term], 0));
        const lead = MARGIN - after;
        rows[sample] = terms.rows[term];
        alphas[sample] = (sign > 0 ? wrong[term] + lead : right[term] - lead) / weight;
      }
      point -= changes[term];
    }
  }
  sampleSide(1, totals[0], 0, POSITIVES);
  sampleSide(-1, totals[1], POSITIVES, SAMPLES);
  return { rows, alphas, removable: totals[0], addable: totals[1] };
}

/** The α-cuts of the set that rises over an edge, and of its complement, which falls there. */
function edgeCuts({ rows, alphas }: LossSample, values: Float64Array, [start, end]: FuzzyEdge) {
  const [rising, falling] = [createRowSet(SAMPLES), createRowSet(SAMPLES)];
  const width = end - start;
  for (let word = 0; word < WORDS; word++) {
    let up = 0;
    let down = 0;
    for (let sample = 32 * word; sample < 32 * word + 32; sample++) {
      const value = values[rows[sample]];
      const run = alphas[sample] * width;
      up |= +(value - start > run) << sample;
      down |= +(end - value > run) << sample;
    }
    rising[word] = up;
    falling[word] = down;
  }
  return { rising, falling };
}

/** Gives a gene's α-cut, computed when it is first asked for. Neighbouring terms share their edges. */
export function geneCuts(
  { rows, vocabulary }: FuzzyProblem,
  sample: LossSample,
): (gene: FuzzyGene) => RowSet {
  const [all, none] = [createRowSet(SAMPLES).fill(-1), createRowSet(SAMPLES)];
  const byEdge = new Map<string, ReturnType<typeof edgeCuts>>();
  const byLiteral = new Array<RowSet | undefined>(2 * vocabulary.words.length).fill(undefined);

  function cutsAt(column: number, edge: FuzzyEdge) {
    const key = `${column} ${edge}`;
    const cuts = byEdge.get(key) ?? edgeCuts(sample, rows.columns[column], edge);
    byEdge.set(key, cuts);
    return cuts;
  }

  function compute(gene: FuzzyGene): RowSet {
    const { feature, term } = vocabulary.words[gene.word];
    const { column, a: code } = bindCondition({ feature, term, negated: false }, rows.features);
    const { rise, fall } = "category" in term ? triangleSet(code - 1, code, code + 1) : term;
    const left = rise ? cutsAt(column, rise) : { rising: all, falling: none };
    const right = fall ? cutsAt(column, fall) : { rising: none, falling: all };
    const cut = none.map((_, word) =>
      gene.negated
        ? left.falling[word] | right.rising[word]
        : left.rising[word] & right.falling[word],
    );
    byLiteral[literalOf(gene)] = cut;
    return cut;
  }

  return (gene) => byLiteral[literalOf(gene)] ?? compute(gene);
}

/** Estimates confusion matrices: true positives are loss removed, and false positives loss added. */
export function sampledConfusion(
  { removable, addable }: LossSample,
  cutOf: (gene: FuzzyGene) => RowSet,
): (chromosome: FuzzyChromosome) => Confusion {
  const [rule, clause] = [createRowSet(SAMPLES), createRowSet(SAMPLES)];
  return (chromosome) => {
    const genes = activeGenes(chromosome);
    rule.fill(0);
    for (let index = 0; index < genes.length; index++) {
      const cut = cutOf(genes[index]);
      const soFar = index === 0 || genes[index].or ? cut : clause;
      if (index + 1 === genes.length || genes[index + 1].or) {
        for (let word = 0; word < WORDS; word++) rule[word] |= soFar[word] & cut[word];
      } else {
        for (let word = 0; word < WORDS; word++) clause[word] = soFar[word] & cut[word];
      }
    }
    const truePositives = (removable * countRows(rule, POSITIVES)) / POSITIVES;
    const falsePositives = (addable * countRows(rule, SAMPLES, POSITIVES)) / (SAMPLES - POSITIVES);
    return {
      truePositives,
      falsePositives,
      trueNegatives: addable - falsePositives,
      falseNegatives: removable - truePositives,
    };
  };
}
