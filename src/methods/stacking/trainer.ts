import {
  checkDataset,
  type Dataset,
  rowsWhere,
  subsetDataset,
} from "../../data/dataset/dataset.js";
import { wordsOf } from "../../data/table/groups.js";
import { getColumn, selectRows } from "../../data/table/table.js";
import type { Detector } from "../../detector/detector.js";
import { runTraining } from "../../detector/training/run.js";
import { defineTraining, type Training } from "../../detector/training/training.js";
import { runSearch } from "../../evolution/run.js";
import { digest } from "../../internal/digest.js";
import { checkInteger, InputError, showValue } from "../../internal/errors.js";
import { type CombinerSettings, ruleTraining } from "./combiner.js";
import type { StackDetector } from "./detector.js";
import type { StackLearner } from "./learners.js";
import { parseStackOptions, type StackOptions } from "./options.js";
import { createPool, isDetector, type Pool } from "./pool.js";
import { type StackState, stackSearch } from "./search.js";

/** A stack as units of work. The same dataset and options give the same plan in any thread. */
export interface StackPlan {
  readonly learnerCount: number;
  /** Trains the learner at `index`, from 0. No learner depends on another, so any order will do. */
  trainLearner(index: number): Detector;
  /** The rest of the training, given the learners in order. It trains any that are `undefined`. */
  training(learners?: readonly (Detector | undefined)[]): Training<StackState, StackDetector>;
}

const PROBE_ROWS = 256;

/** A checkpoint recognises a trained detector by its scores, since not every one can be saved. */
function identify(learner: StackLearner, { table, rowCount }: Dataset): StackLearner {
  if (!isDetector(learner)) return learner;
  const stride = Math.ceil(rowCount / PROBE_ROWS);
  const probe = selectRows(
    table,
    rowsWhere(rowCount, (row) => row % stride === 0),
  );
  return `${learner.kind} ${digest([wordsOf(learner.score(probe))])}`;
}

/** Fails now, and not after the learners have trained, if the combiner's options are wrong. */
function checkCombiner(heldOut: Dataset, settings: CombinerSettings): void {
  const pair = subsetDataset(heldOut, [heldOut.labels.indexOf(0), heldOut.labels.indexOf(1)]);
  ruleTraining([{ name: "vote", votes: Float64Array.of(-1, 1) }], pair, settings);
}

function withTrained(pool: Pool, trained: readonly (Detector | undefined)[]): Pool {
  if (trained.length !== pool.jobs.length) {
    throw new InputError(
      `The stack has ${pool.jobs.length} learners, but was given ${trained.length}`,
    );
  }
  const jobs = pool.jobs.map((job, index) => {
    const detector = trained[index];
    if (detector === undefined) return job;
    if (isDetector(detector)) return { ...job, open: () => detector };
    throw new InputError(
      `Learner ${index + 1} is ${showValue(detector)}, not a detector: pass a stored one through loadDetector`,
    );
  });
  return { ...pool, jobs };
}

function defineStack(
  dataset: Dataset,
  options: StackOptions,
  trained?: readonly (Detector | undefined)[],
) {
  const settings = parseStackOptions(options);
  const { learners } = settings;
  checkDataset(dataset);
  const columns = learners.filter((learner) => typeof learner === "string");
  const words = columns.find((name) => getColumn(dataset.table, name).kind !== "numeric");
  if (words !== undefined) {
    throw new InputError(`trainStack: the column of scores ${showValue(words)} is not numeric`);
  }
  const features = dataset.features.filter((name) => !columns.includes(name));
  const brought = learners.filter(isDetector).flatMap((detector) => detector.features);
  const fingerprinted = { ...settings, learners: learners.map((one) => identify(one, dataset)) };
  let pool!: Pool;
  const training = defineTraining({
    method: "stack",
    // Splits keep, and checkpoints cover, every column that any learner reads.
    dataset: { ...dataset, features: [...new Set([...features, ...columns, ...brought])] },
    settings: fingerprinted,
    extendable: ["generations"],
    search(fit, random) {
      const poolOf = (isVersion1: boolean) =>
        createPool(fit, { ...settings, features, isVersion1 }, random);
      const searchOf = (own: Pool) =>
        stackSearch(trained ? withTrained(own, trained) : own, settings);
      pool = poolOf(false);
      checkCombiner(pool.heldOut, settings);
      const usual = searchOf(pool);
      let former: typeof usual | undefined;
      function searchFor({ isVersion1 }: StackState) {
        if (!isVersion1) return usual;
        former ??= searchOf(poolOf(true));
        return former;
      }
      return {
        ...usual,
        step: (state: StackState) => searchFor(state).step(state),
        isDone: (state: StackState) => searchFor(state).isDone?.(state) === true,
        finish: (state: StackState) => searchFor(state).finish(state),
        migrate(stored: StackState) {
          const state = { ...stored, isVersion1: stored.learners.some((own) => own !== null) };
          return searchFor(state).migrate(state);
        },
      };
    },
  });
  return { training, jobs: pool.jobs };
}

/**
 * Splits a stack's training into learners that workers can train, and the rest. The model is the one
 * that {@link trainStack} gives.
 *
 * @example
 * const stored = planStack(data, options).trainLearner(index).toJSON(); // in a worker
 * runTraining(planStack(data, options).training(allStored.map((json) => loadDetector(json))));
 */
export function planStack(dataset: Dataset, options: StackOptions = {}): StackPlan {
  const { training, jobs } = defineStack(dataset, options);
  return {
    learnerCount: jobs.length,
    trainLearner(index) {
      checkInteger("index", index, 0, jobs.length - 1);
      const learner = jobs[index].open();
      return isDetector(learner) ? learner : runSearch(learner);
    },
    training: (learners) =>
      learners ? defineStack(dataset, options, learners).training : training,
  };
}

/** The training of {@link trainStack}: 200 steps for each learner, then one for each generation. */
export function stackTraining(
  dataset: Dataset,
  options: StackOptions = {},
): Training<StackState, StackDetector> {
  return planStack(dataset, options).training();
}

/**
 * Trains a pool of learners on 80% of the rows, and evolves a CGP rule over their votes on the rest.
 * The result keeps only the learners that the rule reads.
 *
 * @example
 * const stack = trainStack(train, { seed: 1 });
 * stack.learners.map(({ name }) => name); // ["boosting_1", "extraTrees_2", "boosting_7"]
 */
export function trainStack(dataset: Dataset, options: StackOptions = {}): StackDetector {
  return runTraining(stackTraining(dataset, options), options);
}
