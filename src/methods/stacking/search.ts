// A stack as one search: each learner in turn, and then the combiner.

import type { Detector } from "../../detector/detector.js";
import { confusionMatrix } from "../../detector/metrics/confusion.js";
import type { Training } from "../../detector/training/training.js";
import { progressAfter } from "../../evolution/progress.js";
import { createRandom, type RandomState, restoreRandom } from "../../evolution/random/random.js";
import { finalState, hasEnded } from "../../evolution/run.js";
import type { Search, SearchState } from "../../evolution/types.js";
import {
  type Candidate,
  type Combiner,
  type CombinerSettings,
  type CombinerState,
  candidateOf,
  createCombiner,
} from "./combiner.js";
import type { StackDetector } from "./detector.js";
import { isDetector, type Pool } from "./pool.js";

/** A learner's own steps are spread over this many, so the total is known before any has started. */
const STEPS_PER_LEARNER = 200;

/** The state of a stack's training. Its fitness is the lowest held-out cost of any learner or rule. */
export interface StackState extends SearchState {
  /** The state of each learner begun, or `null` for one that has none and is trained again on resuming. */
  readonly learners: readonly (SearchState | null)[];
  readonly combiner?: CombinerState;
  /** What the combiner starts from. */
  readonly random: RandomState;
  /** Set once a state has come from a version 1 checkpoint, whose learners saw other rows. */
  readonly isVersion1?: boolean;
}

/** A training's state once it has taken that share of its steps. */
function advance(training: Training, from: SearchState | null | undefined, share: number) {
  const steps = share > 0 ? share * training.generations : 0;
  return finalState(training, {
    from: from ?? undefined,
    stop: (state) => state.generation >= steps,
  });
}

/** Runs a pool's jobs. It keeps what finished learners gave, and the data of one training at a time. */
function poolRunner({ jobs, heldOut }: Pool) {
  const finished: Candidate[] = [];
  let current: { index: number; learner: Detector | Training } | undefined;
  function open(index: number): Detector | Training {
    if (current?.index !== index) current = { index, learner: jobs[index].open() };
    return current.learner;
  }
  return {
    migrate(from: SearchState | null, index: number): SearchState | null {
      const learner = from && open(index);
      return !from || !learner || isDetector(learner) ? null : (learner.migrate?.(from) ?? from);
    },
    stateAt(
      index: number,
      from: SearchState | null | undefined,
      share: number,
    ): SearchState | null {
      const learner = open(index);
      return isDetector(learner) ? null : advance(learner, from, share);
    },
    candidateAt(index: number, from: SearchState | null | undefined, share: number): Candidate {
      if (share === 1 && finished[index]) return finished[index];
      const learner = open(index);
      const detector = isDetector(learner)
        ? learner
        : learner.finish(advance(learner, from, share));
      const name = `${jobs[index].label ?? detector.kind}_${index + 1}`;
      const candidate = candidateOf(name, detector, heldOut);
      if (share === 1) finished[index] = candidate;
      return candidate;
    },
  };
}

/** The search that trains a pool and evolves its combination. */
export function stackSearch(
  pool: Pool,
  settings: CombinerSettings,
): Search<StackState, StackDetector> & { migrate(state: StackState): StackState } {
  const { jobs, heldOut } = pool;
  const learnerSteps = jobs.length * STEPS_PER_LEARNER;
  const runner = poolRunner(pool);
  const costOf = (votes: Float64Array) => settings.cost(confusionMatrix(heldOut.labels, votes));
  const shareDone = (index: number, generation: number) =>
    Math.min((generation - index * STEPS_PER_LEARNER) / STEPS_PER_LEARNER, 1);

  let whole: Combiner | undefined;
  function combinerAt({ learners, generation }: StackState): Combiner {
    if (whole && generation >= learnerSteps) return whole;
    const candidates = Array.from({ length: Math.max(learners.length, 1) }, (_, index) =>
      runner.candidateAt(index, learners[index], shareDone(index, generation)),
    );
    const combiner = createCombiner(candidates, heldOut, settings);
    if (generation >= learnerSteps) whole = combiner;
    return combiner;
  }

  function stepLearner(state: StackState): StackState {
    const index = Math.floor(state.generation / STEPS_PER_LEARNER);
    const generation = state.generation + 1;
    const share = shareDone(index, generation);
    const own = runner.stateAt(index, state.learners[index], share);
    const cost = share === 1 ? costOf(runner.candidateAt(index, own, share).votes) : Infinity;
    return {
      ...state,
      generation,
      bestFitness: Math.min(state.bestFitness, cost),
      // A pool that is still training has not stagnated.
      improvedAt: generation,
      learners: [...state.learners.slice(0, index), own],
    };
  }

  function stepCombiner(state: StackState): StackState {
    const { training } = combinerAt(state);
    const combiner = training.step(state.combiner ?? training.start(restoreRandom(state.random)));
    return {
      ...state,
      generation: state.generation + 1,
      evaluations: combiner.evaluations,
      bestFitness: Math.min(state.bestFitness, combiner.bestFitness),
      improvedAt: learnerSteps + combiner.improvedAt,
      combiner,
    };
  }

  return {
    goal: "minimize",
    generations: learnerSteps + settings.generations,
    start: (random = createRandom()) => ({
      ...progressAfter("minimize", undefined, costOf(new Float64Array(heldOut.rowCount)), 0),
      learners: [],
      random: random.state(),
    }),
    step: (state) => (state.generation < learnerSteps ? stepLearner(state) : stepCombiner(state)),
    isDone: (state) =>
      state.combiner !== undefined && hasEnded(combinerAt(state).training, state.combiner),
    finish: (state) => combinerAt(state).finish(state.combiner),
    migrate(stored) {
      const state = { ...stored, learners: stored.learners.map(runner.migrate) };
      const combiner = state.combiner && combinerAt(state).training.migrate?.(state.combiner);
      return { ...state, combiner };
    },
  };
}
