// The evolution of one rule: its mutation, and the runs of a (1+1) strategy that compete for it.
import { bestFirst } from "../../evolution/fitness.js";
import type { Random } from "../../evolution/random/random.js";
import { permutation } from "../../evolution/random/shuffle.js";
import { finalState } from "../../evolution/run.js";
import { evolutionStrategy } from "../../evolution/strategy.js";
import type { Individual, Mutation } from "../../evolution/types.js";
import { LANES, selectBinnedRows } from "../../fitting/bins.js";
import type { BinnedFields } from "../../fitting/field-bins.js";
import { drawRows } from "../../fitting/sampling.js";
import { sumOf } from "../../internal/vectors.js";
import { type Formula, fieldsOf } from "../../rules/formula.js";
import { cgpSingleActiveMutation } from "../cgp/operators.js";
import { BinnedFitness, type Penalties, type ScorecardFitness } from "./fitness.js";
import {
  activeInputs,
  emptyScorecardGenotype,
  type ScorecardGenotype,
  withCondition,
} from "./genotype.js";

const REWIRE_CHANCE = 0.1;
const DROP_CHANCE = 0.1;

// A refit sees a part of the fields, which is quicker and keeps runs from all ending alike.
const FIELD_SHARE = 0.2;
const MOST_PASSES = 10;

/** Gives a random input the best condition on a random part of the fields. */
function refitCondition(
  genotype: ScorecardGenotype,
  judge: ScorecardFitness,
  random: Random,
): ScorecardGenotype {
  const { fieldCount } = judge;
  const passes = Math.min(Math.max(Math.round((FIELD_SHARE * fieldCount) / LANES), 1), MOST_PASSES);
  const count = passes * LANES;
  const fields = permutation(fieldCount, random).subarray(0, count);
  const input = random.pick(activeInputs(genotype.circuit));
  return withCondition(genotype, input, judge.bestCondition(genotype, input, fields));
}

/**
 * The mutation of a scorecard's rules. It may rewire a gate and may drop a condition, and then refits
 * one. Evolution finds the rule's shape, and is spared guessing among thousands of thresholds.
 */
export function scorecardMutation(judge: ScorecardFitness): Mutation<ScorecardGenotype> {
  const rewire = cgpSingleActiveMutation();
  return (parent, random) => {
    let child = parent;
    if (random.chance(REWIRE_CHANCE)) child = { ...child, circuit: rewire(child.circuit, random) };
    if (random.chance(DROP_CHANCE)) {
      child = withCondition(child, random.pick(activeInputs(child.circuit)), null);
    }
    return refitCondition(child, judge, random);
  };
}

/** The settings of one rule's evolution. */
export interface RuleSettings extends Penalties {
  readonly maxConditions: number;
  readonly runs: number;
  readonly generationsPerRun: number;
  readonly mutate?: typeof scorecardMutation;
}

/** A sample has this many rows times the root of all, and no more than `MOST_SAMPLED`. */
const SAMPLE_FACTOR = 16;
const MOST_SAMPLED = 3072;

/** The fitness on a sample that favours the rows with most left to learn. */
function sampledFitness(
  rows: BinnedFields,
  derivatives: Float64Array,
  penalties: Penalties,
  random: Random,
): ScorecardFitness {
  const importance = new Float64Array(derivatives.length / 2);
  for (let row = 0; row < importance.length; row++) {
    importance[row] = Math.abs(derivatives[2 * row]) + derivatives[2 * row + 1];
  }
  const size = Math.min(Math.ceil(SAMPLE_FACTOR * Math.sqrt(importance.length)), MOST_SAMPLED);
  const { rows: drawn, factors } = drawRows(importance, size, random);
  const sampled = new Float64Array(2 * drawn.length);
  for (let at = 0; at < sampled.length; at++) {
    sampled[at] = factors[at >> 1] * derivatives[2 * drawn[at >> 1] + (at & 1)];
  }
  return new BinnedFitness(selectBinnedRows(rows, drawn), sampled, penalties);
}

/** Among fewer values than this, the sample is enough to choose. */
const FEW_VALUES = 16;

/** Drops the conditions that paid on the sample alone, and moves each threshold to its best place. */
function polished(rule: Individual<ScorecardGenotype>, judge: BinnedFitness): ScorecardGenotype {
  let best = rule;
  function consider(input: number, condition: Formula | null): boolean {
    const genotype = withCondition(best.genotype, input, condition);
    const fitness = judge.fitness(genotype);
    if (fitness >= best.fitness) best = { genotype, fitness };
    return best.genotype === genotype;
  }
  rule.genotype.conditions.forEach((condition, input) => {
    if (!condition || consider(input, null)) return;
    const [name] = fieldsOf([condition]);
    const feature = judge.rows.fields.findIndex(({ field }) => field === name);
    if (judge.rows.fields[feature].values.length < FEW_VALUES) return;
    consider(input, judge.bestCondition(best.genotype, input, Int32Array.of(feature)));
  });
  return best.genotype;
}

/**
 * Evolves a rule for the `derivatives` of the first rows. Several runs search a sample, and all those
 * rows choose among their results. If there is an `older` rule, it competes and starts one run.
 */
export function evolveRule(
  rows: BinnedFields,
  derivatives: Float64Array,
  settings: RuleSettings,
  random: Random,
  older: ScorecardGenotype | null,
): { genotype: ScorecardGenotype; evaluations: number } {
  const sample = sampledFitness(rows, derivatives, settings, random);
  const fresh = (stream: Random) =>
    refitCondition(emptyScorecardGenotype(settings.maxConditions, stream), sample, stream);
  const runs = Array.from({ length: settings.runs }, (_, run) => {
    const search = evolutionStrategy<ScorecardGenotype>({
      goal: "maximize",
      create: older && run === 0 ? () => older : fresh,
      mutate: (settings.mutate ?? scorecardMutation)(sample),
      fitness: sample.fitness,
      children: 1,
      generations: settings.generationsPerRun,
    });
    return finalState(search, { from: search.start(random.fork(run)) });
  });
  const whole = new BinnedFitness(rows, derivatives, settings);
  const finalists = [...(older ? [older] : []), ...runs.map(({ best }) => best.genotype)];
  const [winner] = finalists
    .map((genotype) => ({ genotype, fitness: whole.fitness(genotype) }))
    .sort(bestFirst("maximize"));
  return {
    genotype: polished(winner, whole),
    evaluations: sumOf(runs.map((run) => run.evaluations)),
  };
}
