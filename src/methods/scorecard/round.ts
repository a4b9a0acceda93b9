// One round of training: the evolution of one rule.
import { bestFirst } from "../../evolution/fitness.js";
import type { Random } from "../../evolution/random/random.js";
import { finalState } from "../../evolution/run.js";
import { evolutionStrategy } from "../../evolution/strategy.js";
import type { Individual } from "../../evolution/types.js";
import { drawRows } from "../../fitting/sampling.js";
import { type BinnedRows, selectBinned } from "./bins.js";
import { type Penalties, type Residuals, RuleJudge } from "./fitness.js";
import { decodeRule, emptyRuleGenotype, type RuleGenotype, withCondition } from "./genotype.js";
import { refitCondition, ruleMutation } from "./operators.js";

/** The settings that a round reads. */
export interface RoundSettings extends Penalties {
  readonly maxConditions: number;
  readonly runs: number;
  readonly generationsPerRun: number;
}

const SAMPLE_ROWS = 3072;

/** A judge on a sample that favours the rows with most left to learn. */
function sampledJudge(
  rows: BinnedRows,
  residuals: Residuals,
  penalties: Penalties,
  random: Random,
): RuleJudge {
  const { slopes, curvatures } = residuals;
  const importance = new Float64Array(slopes.length);
  for (let row = 0; row < slopes.length; row++)
    importance[row] = Math.abs(slopes[row]) + curvatures[row];
  const draw = drawRows(importance, SAMPLE_ROWS, random);
  const sampled = (values: Float64Array) =>
    draw.factors.map((factor, index) => factor * values[draw.rows[index]]);
  const sample = { slopes: sampled(slopes), curvatures: sampled(curvatures) };
  return new RuleJudge(selectBinned(rows, draw.rows), sample, penalties);
}

/** Drops the conditions that paid on the sample alone. */
function pruned(genotype: RuleGenotype, judge: RuleJudge): Individual<RuleGenotype> {
  let best = { genotype, fitness: judge.fitness(decodeRule(genotype)) };
  genotype.conditions.forEach((condition, input) => {
    if (!condition) return;
    const shorter = withCondition(best.genotype, input, null);
    const fitness = judge.fitness(decodeRule(shorter));
    if (fitness >= best.fitness) best = { genotype: shorter, fitness };
  });
  return best;
}

/**
 * Evolves a rule for the residuals of the first rows. Several (1+1) runs search a sample, and all
 * the rows choose among their results. If there is an `older` rule, it competes and starts one run.
 */
export function evolveRule(
  binned: BinnedRows,
  residuals: Residuals,
  settings: RoundSettings,
  random: Random,
  older: RuleGenotype | null,
): { genotype: RuleGenotype; evaluations: number } {
  const rows = { ...binned, rowCount: residuals.slopes.length };
  const sample = sampledJudge(rows, residuals, settings, random);
  const runs = Array.from({ length: settings.runs }, (_, run) => {
    const search = evolutionStrategy<RuleGenotype>({
      goal: "maximize",
      create: (stream) =>
        older && run === 0
          ? older
          : refitCondition(emptyRuleGenotype(settings.maxConditions, stream), sample, stream),
      mutate: ruleMutation(sample),
      fitness: (genotype) => sample.fitness(decodeRule(genotype)),
      children: 1,
      generations: settings.generationsPerRun,
    });
    return finalState(search, { from: search.start(random.fork(run)) });
  });
  const judge = new RuleJudge(rows, residuals, settings);
  const finalists = [...(older ? [older] : []), ...runs.map(({ best }) => best.genotype)];
  const [winner] = finalists.map((genotype) => pruned(genotype, judge)).sort(bestFirst("maximize"));
  const evaluations = runs.reduce((total, state) => total + state.evaluations, 0);
  return { genotype: winner.genotype, evaluations };
}
