import {
  type AsyncOptions,
  type RunOptions,
  runSearch,
  runSearchAsync,
} from "../../evolution/run.js";
import type { SearchState } from "../../evolution/types.js";
import { loadCheckpoint, saveCheckpoint } from "./checkpoint.js";
import type { TrainingControls } from "./options.js";
import type { Training } from "./training.js";

function runOptions<State extends SearchState>(
  training: Training<State, unknown>,
  { stop = [], onProgress, resume, signal }: TrainingControls,
): RunOptions<State> {
  return {
    stop: [stop, () => signal?.aborted === true].flat(),
    from: resume === undefined ? undefined : loadCheckpoint(training, resume),
    onState: (state) =>
      onProgress?.({
        generation: state.generation,
        evaluations: state.evaluations,
        bestFitness: state.bestFitness,
        improvedAt: state.improvedAt,
        generations: training.generations,
        goal: training.goal,
        checkpoint: () => saveCheckpoint(training, state),
      }),
  };
}

/** Runs a training to its end. `trainCgp(data, options)` is `runTraining(cgpTraining(data, options), options)`. */
export function runTraining<State extends SearchState, Result>(
  training: Training<State, Result>,
  controls: TrainingControls = {},
): Result {
  return runSearch(training, runOptions(training, controls));
}

/**
 * Runs a training without blocking the event loop for longer than a step. If `signal` aborts, the
 * promise resolves with the best detector so far.
 *
 * @example
 * await runTrainingAsync(cgpTraining(data), { signal: AbortSignal.timeout(5000) });
 */
export async function runTrainingAsync<State extends SearchState, Result>(
  training: Training<State, Result>,
  controls: TrainingControls & AsyncOptions<State> = {},
): Promise<Result> {
  return runSearchAsync(training, { ...runOptions(training, controls), step: controls.step });
}
