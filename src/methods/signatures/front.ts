import type { Individual } from "../../evolution/types.js";
import { createRowSet } from "../../fitting/row-sets.js";
import { sumOf } from "../../internal/vectors.js";
import { type RulesDetector, rulesDetector } from "../../rules/detector.js";
import { assess } from "./fitness.js";
import { type SignatureSet, signatureFormula, signatureSetSize } from "./genotype.js";
import { leadingClass, newRuleId, reliability } from "./naming.js";
import type { SignatureProblem } from "./problem.js";
import { Tidier } from "./tidy.js";

/** The best set that the search found of one size. Its rates are those of the training rows. */
export interface FrontPoint {
  readonly conditions: number;
  readonly detectionRate: number;
  readonly falsePositiveRate: number;
  readonly accuracy: number;
  /** The cost that the search expects of a new row. It falls along the front. */
  readonly fitness: number;
  /** Ready to use. `measureRules` gives its rules their figures. */
  readonly detector: RulesDetector;
}

/** The members that are fitter than all smaller ones, the smallest first. The empty set is left out. */
function nonDominated(members: readonly Individual<SignatureSet>[]): Individual<SignatureSet>[] {
  const sizeOf = ({ genotype }: Individual<SignatureSet>) => signatureSetSize(genotype);
  const sorted = members
    .filter((member) => sizeOf(member) > 0)
    .sort((a, b) => sizeOf(a) - sizeOf(b) || a.fitness - b.fitness);
  const front = sorted.slice(0, 1);
  for (const member of sorted)
    if (member.fitness < front[front.length - 1].fitness) front.push(member);
  return front;
}

/** The share of a set's cost that each condition must save, and that one rounder threshold may add. */
const LEAST_SAVING = 0.003;
const ROUNDING_COST = 0.001;

/** The sets of a population that beat all smaller ones, tidied, the smallest first. */
export function tidySets(
  population: readonly Individual<SignatureSet>[],
  problem: SignatureProblem,
): SignatureSet[] {
  const tidier = new Tidier(problem);
  return nonDominated(population).map(({ genotype }) => {
    const prices = assess(genotype, problem);
    const condition = Math.max(prices.condition, LEAST_SAVING * prices.cost);
    return tidier.tidy(
      tidier.significant(genotype),
      { ...prices, condition },
      ROUNDING_COST * prices.cost,
    );
  });
}

/** A set as a detector, the most reliable rule first. */
function signaturesDetector(set: SignatureSet, problem: SignatureProblem): RulesDetector {
  const { coverage, classNames } = problem;
  const described = set.map((signature) => {
    const counts = coverage.classCounts(coverage.matching(signature));
    const category = leadingClass(counts, classNames);
    const score = reliability(sumOf(counts) - counts[0], counts[0]);
    return {
      formula: signatureFormula(signature, problem),
      score,
      ...(category !== undefined && { category }),
    };
  });
  const taken = new Set<string>();
  const rules = described
    .sort((a, b) => b.score - a.score)
    .map((rule) => ({ id: newRuleId(rule.formula, rule.category, taken), ...rule }));
  return rulesDetector({ rules });
}

/** The front of some sets, the smallest first. If none has a rule, it is the empty set alone. */
export function frontOf(
  sets: readonly SignatureSet[],
  problem: SignatureProblem,
  fitness: (set: SignatureSet) => number,
): FrontPoint[] {
  const { coverage } = problem;
  const scored = (genotype: SignatureSet) => ({ genotype, fitness: fitness(genotype) });
  const front = nonDominated(sets.map(scored));
  const all = coverage.classCounts(coverage.everyRow);
  return (front.length > 0 ? front : [scored([])]).map(({ genotype, fitness }) => {
    const quiet = coverage.classCounts(
      coverage.unmatched(genotype, createRowSet(coverage.rows.rowCount)),
    );
    const [missed, falseAlarms] = [sumOf(quiet) - quiet[0], all[0] - quiet[0]];
    return {
      conditions: signatureSetSize(genotype),
      detectionRate: 1 - missed / (sumOf(all) - all[0]),
      falsePositiveRate: falseAlarms / all[0],
      accuracy: 1 - (missed + falseAlarms) / sumOf(all),
      fitness,
      detector: signaturesDetector(genotype, problem),
    };
  });
}

/**
 * The smallest set within one standard error of the best (Breiman et al., 1984). A count of errors
 * is about Poisson, so its standard error is its root.
 */
export function smallestAsGood(
  front: readonly FrontPoint[],
  { coverage }: SignatureProblem,
): FrontPoint {
  const best = front[front.length - 1];
  const error = Math.sqrt(
    Math.max(best.fitness, 0) / (coverage.totalAttacks + coverage.totalNormal),
  );
  return front.find(({ fitness }) => fitness <= best.fitness + error) ?? best;
}
