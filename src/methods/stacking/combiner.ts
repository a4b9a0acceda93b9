// The second level of a stack (Alyasiri, Clark and Kudenko, 2018, section 5.1).

import type { Dataset } from "../../data/dataset/dataset.js";
import { numericFeature } from "../../data/encoding/features.js";
import type { Detector } from "../../detector/detector.js";
import { confusionMatrix } from "../../detector/metrics/confusion.js";
import type { Cost } from "../../detector/metrics/costs.js";
import type { TrainerOptions } from "../../detector/training/options.js";
import type { Training } from "../../detector/training/training.js";
import type { PopulationState } from "../../evolution/types.js";
import { type CgpDetector, cgpDetector } from "../cgp/detector.js";
import { cgpFunctions } from "../cgp/functions/sets.js";
import type { CgpGenotype } from "../cgp/genotype.js";
import type { CgpOptions } from "../cgp/options.js";
import { cgpTraining } from "../cgp/trainer.js";
import { type StackDetector, stackDetector } from "./detector.js";
import {
  CONSENSUS,
  consensusVotes,
  fitConsensus,
  fitSharpness,
  type Voter,
  voteOf,
  voteTable,
} from "./votes.js";

/** The options of `trainCgp` that shape the rule. */
export type CombinerOptions = Omit<CgpOptions, keyof TrainerOptions>;

/** What decides the combination, with defaults filled in. */
export interface CombinerSettings {
  readonly generations: number;
  readonly cost: Cost;
  readonly guarded: boolean;
  readonly combiner: CombinerOptions;
}

/** The state of the rule's evolution. */
export type CombinerState = PopulationState<CgpGenotype>;

/** A trained learner with its votes on the held-out rows. */
export interface Candidate extends Voter {
  readonly detector: Detector;
  readonly sharpness: number;
}

/** Evolves a rule over candidates' votes, and makes a stack of it. */
export interface Combiner {
  readonly training: Training<CombinerState, CgpDetector>;
  /** The stack at a state of the training or, with none, before it. */
  finish(state?: CombinerState): StackDetector;
}

/** Has a learner vote on rows that it was not trained on. */
export function candidateOf(name: string, detector: Detector, heldOut: Dataset): Candidate {
  const scores = detector.score(heldOut.table);
  const sharpness = fitSharpness(scores, heldOut.labels);
  return { name, detector, sharpness, votes: scores.map((score) => voteOf(score, sharpness)) };
}

/** The CGP training of a rule over these votes. `nodePrice` is the default parsimony. */
export function ruleTraining(
  voters: readonly Voter[],
  heldOut: Dataset,
  { generations, cost, combiner }: CombinerSettings,
  nodePrice = 0,
): Training<CombinerState, CgpDetector> {
  const table = voteTable(voters, heldOut.rowCount);
  const { add, subtract, min, max } = cgpFunctions;
  return cgpTraining(
    { ...heldOut, table, features: table.columnNames },
    {
      columns: 30,
      outputs: 1,
      functions: [add, subtract, min, max],
      constants: [0.25, 0.5, 0.75, 0.9],
      thresholds: 0,
      grading: 0,
      parsimony: nodePrice,
      ...combiner,
      generations,
      cost,
    },
  );
}

/** The rule that is one vote as it stands. */
function plainRule(name: string): CgpDetector {
  const inputs = [{ kind: "number", feature: 0 }] as const;
  return cgpDetector({ features: [numericFeature(name)], inputs, nodes: [], outputs: [0] });
}

function stackOf(
  rule: CgpDetector,
  candidates: readonly Candidate[],
  agreed: readonly Candidate[],
) {
  const consensus = rule.features.includes(CONSENSUS) ? agreed : [];
  const isUsed = (candidate: Candidate) =>
    consensus.includes(candidate) || rule.features.includes(candidate.name);
  return stackDetector({
    learners: candidates.filter(isUsed).map((candidate) => {
      const { name, detector, sharpness } = candidate;
      return { name, detector, sharpness, inConsensus: consensus.includes(candidate) };
    }),
    dropped: candidates.filter((candidate) => !isUsed(candidate)).map(({ name }) => name),
    rule,
  });
}

/**
 * Good learners differ on few held-out rows, and among thousands of rules some fit those by chance.
 * So, when guarded, a rule must beat the consensus by a standard error, and by half a one more for
 * each node.
 */
export function createCombiner(
  candidates: readonly Candidate[],
  heldOut: Dataset,
  settings: CombinerSettings,
): Combiner {
  const { cost, guarded } = settings;
  const { labels, rowCount } = heldOut;
  const agreed = fitConsensus(candidates, labels);
  const baseline = agreed.length === 1 ? agreed[0] : consensusVotes(agreed);
  const counts = confusionMatrix(labels, baseline.votes);
  const errors = counts.falsePositives + counts.falseNegatives;
  // A count of n errors is uncertain by about √n, and the cost by the same share.
  const standardError = Math.abs(cost(counts)) / Math.sqrt(Math.max(errors, 1));
  const nodePrice = guarded ? standardError / 2 : 0;
  const voters = guarded && baseline.name === CONSENSUS ? [...candidates, baseline] : candidates;
  const training = ruleTraining(voters, heldOut, settings, nodePrice);

  function beatsBaseline(rule: CgpDetector): boolean {
    const own = cost(confusionMatrix(labels, rule.score(voteTable(voters, rowCount))));
    return own + nodePrice * rule.model.nodes.length < cost(counts) - standardError;
  }
  return {
    training,
    finish(state) {
      const evolved = state && training.finish(state);
      const isKept = evolved && (!guarded || beatsBaseline(evolved));
      return stackOf(isKept ? evolved : plainRule(baseline.name), candidates, agreed);
    },
  };
}
