import { allowedAlarms } from "../../detector/budget.js";
import type { Budget } from "../../detector/training/hold-out.js";
import { countRows } from "../../fitting/row-sets.js";
import { tableMatcher } from "../../rules/match-table.js";
import { assess, signatureErrors } from "./fitness.js";
import { type SignatureSet, signatureFormula } from "./genotype.js";
import type { SignatureProblem } from "./problem.js";
import { Tidier } from "./tidy.js";

/** The first margin of a tightening, as a share of the attacks' weight, and the factor for each next one. */
const FIRST_MARGIN = 0.0002;
const MARGIN_STEP = 1.3;

/** While steps have an effect, a margin is at most this share of what is left, or one step would take all. */
const WIDEST_MARGIN = 0.08;

/**
 * The fittest of a front's sets is chosen after the held-out rows have seen them all. They share most
 * rules, and in simulations act as about this many tries, so the risk is divided by it (Bonferroni).
 */
const TRIES = 3;

/** The rate that the search aims at: what the held-out rows will let pass, which is below the budget. */
export function aimOf({ allowedAlarms, heldOut }: Budget): number {
  return (allowedAlarms + 0.5) / heldOut.rowCount;
}

/**
 * Tightens each set by ever wider margins, until the held-out rows let it pass. They only say where to
 * stop on a path that the other rows fix, as they do for a threshold under the Neyman-Pearson rule.
 */
export function withinBudget(
  sets: readonly SignatureSet[],
  problem: SignatureProblem,
  { heldOut, rate }: Budget,
): SignatureSet[] {
  const tidier = new Tidier(problem);
  const match = tableMatcher(heldOut.table);
  const allowed = allowedAlarms(heldOut.rowCount, rate, TRIES);
  function alarmsOf(set: SignatureSet): number {
    const parts = set.map((signature) => signatureFormula(signature, problem));
    return countRows(match({ gate: "or", parts }), heldOut.rowCount);
  }
  const { totalAttacks } = problem.coverage;
  const caughtBy = (set: SignatureSet) => totalAttacks - signatureErrors(set, problem).missed;
  return sets.map((loose) => {
    const prices = assess(loose, problem);
    let set = loose;
    let margin = FIRST_MARGIN * totalAttacks;
    while (alarmsOf(set) > allowed) {
      const before = caughtBy(set);
      set = tidier.tighten(set, prices, margin);
      const left = caughtBy(set);
      margin = Math.min(margin * MARGIN_STEP, left < before ? WIDEST_MARGIN * left + 1 : Infinity);
    }
    return set;
  });
}
