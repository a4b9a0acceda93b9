// The front of size against errors: how the search keeps it, and how it becomes detectors.
import type { Budget } from "../../detector/training/hold-out.js";
import { isBetter } from "../../evolution/fitness.js";
import type { Replacement } from "../../evolution/replacement.js";
import type { Individual } from "../../evolution/types.js";
import { countRows, createRowSet } from "../../fitting/row-sets.js";
import { sumOf } from "../../internal/vectors.js";
import { type RulesDetector, rulesDetector } from "../../rules/detector.js";
import { tableMatcher } from "../../rules/match-table.js";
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

/**
 * Keeps the fittest set of each size, as MAP-Elites keeps one for each cell (Mouret and Clune, 2015).
 * Sets of different sizes never compete, so one search holds the whole front. A child wins a tie.
 */
export function bestOfEachSize(): Replacement<SignatureSet> {
  return (parents, children, { goal }) => {
    const bySize = new Map<number, Individual<SignatureSet>>();
    for (const member of [...parents, ...children]) {
      const size = signatureSetSize(member.genotype);
      const holder = bySize.get(size);
      if (!holder || !isBetter(goal, holder.fitness, member.fitness)) bySize.set(size, member);
    }
    return [...bySize].sort(([a], [b]) => a - b).map(([, member]) => member);
  };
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

/** The share of a set's cost that one rounder threshold may add. */
const ROUNDING_COST = 0.001;

/** The first margin of a tightening, as a share of the attacks' weight, and the factor for each next one. */
const FIRST_MARGIN = 0.0002;
const MARGIN_STEP = 1.4;

/**
 * Makes the function that tidies a set and, with a budget, tightens it until the held-out rows let it
 * pass. They only say when to stop, along a path that the other rows fix, so they stand to it as they
 * do to a threshold, and the Neyman-Pearson rule holds.
 */
function setFinisher(
  problem: SignatureProblem,
  budget?: Budget,
): (set: SignatureSet) => SignatureSet {
  const tidier = new Tidier(problem);
  const match = budget && tableMatcher(budget.heldOut.table);
  function overspends(set: SignatureSet): boolean {
    if (!budget || !match) return false;
    const alarms = match({
      gate: "or",
      parts: set.map((signature) => signatureFormula(signature, problem)),
    });
    return countRows(alarms, budget.heldOut.rowCount) > budget.allowedAlarms;
  }
  return (evolved) => {
    const prices = assess(evolved, problem);
    let set = tidier.tidy(evolved, prices, ROUNDING_COST * prices.cost);
    for (
      let margin = FIRST_MARGIN * problem.coverage.totalAttacks;
      overspends(set);
      margin *= MARGIN_STEP
    ) {
      set = tidier.tighten(set, prices, margin);
    }
    return set;
  };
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

/** The front of a population, the smallest set first. If no rule pays, it has only the empty set. */
export function frontOf(
  population: readonly Individual<SignatureSet>[],
  problem: SignatureProblem,
  fitness: (set: SignatureSet) => number,
  budget?: Budget,
): FrontPoint[] {
  const { coverage } = problem;
  const finish = setFinisher(problem, budget);
  const scored = (genotype: SignatureSet) => ({ genotype, fitness: fitness(genotype) });
  const front = nonDominated(
    nonDominated(population).map(({ genotype }) => scored(finish(genotype))),
  );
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
