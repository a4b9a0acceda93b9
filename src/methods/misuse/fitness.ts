import { checkOptions, checkRange, type NoOptions } from "../../internal/errors.js";
import { identified } from "../../internal/identity.js";
import { sumOf } from "../../internal/vectors.js";
import type { CheckedProblem } from "./problem.js";

/** How a hypothesis, which is a set of intrusions, stands against the activity. */
export interface HypothesisAudit {
  /** The total risk of its intrusions. */
  readonly risk: number;
  /** How many types of activity it overspends. */
  readonly overspentTypes: number;
  /** For each overspent type, the number of its intrusions that take part, summed. */
  readonly violations: number;
  /** How many types of activity the problem has. */
  readonly typeCount: number;
  /** The total risk of all the problem's patterns. */
  readonly totalRisk: number;
}

/** Scores a hypothesis. Higher is better. */
export type MisuseFitness = (audit: HypothesisAudit) => number;

/**
 * The fitness of Diaz-Gomez and Hougen (reconstructed): the number of types of activity, less the
 * violations. It only penalises, so all hypotheses that the activity can explain tie.
 */
export function violationFitness(options: NoOptions = {}): MisuseFitness {
  checkOptions("violationFitness", options, []);
  return identified<MisuseFitness>(
    "violationFitness()",
    ({ typeCount, violations }) => typeCount - violations,
  );
}

/**
 * The fitness of Mé's GASSATA: α + risk − β·T², where T is the number of overspent types. `alpha`
 * is 0 by default, and `beta` is 1 more than the total risk, so that overspending never pays.
 */
export function gassataFitness(
  options: { readonly alpha?: number; readonly beta?: number } = {},
): MisuseFitness {
  checkOptions("gassataFitness", options, ["alpha", "beta"]);
  const { alpha = 0, beta } = options;
  checkRange("alpha", alpha, -Number.MAX_VALUE, Number.MAX_VALUE);
  checkRange("beta", beta ?? 0, 0, Number.MAX_VALUE);
  return identified<MisuseFitness>(
    `gassataFitness(${alpha}, ${beta})`,
    ({ risk, totalRisk, overspentTypes }) =>
      alpha + risk - (beta ?? totalRisk + 1) * overspentTypes ** 2,
  );
}

/** Makes the audit of a problem's hypotheses, each given as the indices of its intrusions. */
export function auditor(problem: CheckedProblem): (claimed: readonly number[]) => HypothesisAudit {
  const { starts, types, needs, activity, risks } = problem;
  const typeCount = activity.length;
  const totalRisk = sumOf(risks);
  const spent = new Float64Array(typeCount);
  const spenders = new Int32Array(typeCount);
  return (claimed) => {
    let risk = 0;
    for (let index = 0; index < claimed.length; index++) {
      const pattern = claimed[index];
      risk += risks[pattern];
      for (let entry = starts[pattern], end = starts[pattern + 1]; entry < end; entry++) {
        const type = types[entry];
        spent[type] += needs[entry];
        spenders[type]++;
      }
    }
    let overspentTypes = 0;
    let violations = 0;
    for (let type = 0; type < typeCount; type++) {
      if (spent[type] > activity[type]) {
        overspentTypes++;
        violations += spenders[type];
      }
      spent[type] = 0;
      spenders[type] = 0;
    }
    return { risk, overspentTypes, violations, typeCount, totalRisk };
  };
}
