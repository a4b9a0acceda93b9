import {
  type AsyncOptions,
  hasEnded,
  type RunOptions,
  runSearch,
  runSearchAsync,
} from "../../evolution/run.js";
import type { Search, SearchState } from "../../evolution/types.js";
import { checkOptions, InputError } from "../../internal/errors.js";
import { digestOptions, loadCheckpoint, saveCheckpoint } from "./checkpoint.js";
import { controlNames, type TrainingControls } from "./options.js";
import type { Training } from "./training.js";

/** Whether two values of an option are alike, as a checkpoint would judge them. */
function isAlike(first: unknown, second: unknown): boolean {
  return first === second || digestOptions({ first }).first === digestOptions({ second }).second;
}

/** A trainer's whole options may be passed again. Any that would now be ignored are an error. */
function checkControls(
  subject: string,
  { options = {} }: Training<SearchState, unknown>,
  controls: object,
  own: readonly string[],
): void {
  const given = Object.fromEntries(
    Object.entries(controls).filter(
      ([name, value]) => own.includes(name) || !isAlike(value, options[name]),
    ),
  );
  const setting = ["seed", "falsePositiveRate", ...Object.keys(options)].find(
    (name) => !own.includes(name) && given[name] !== undefined,
  );
  if (setting !== undefined) {
    const joint =
      setting === "falsePositiveRate" ? ". anyOfWithin holds several detectors to one budget" : "";
    throw new InputError(
      `${subject} cannot change "${setting}": pass it where the training is made${joint}`,
    );
  }
  checkOptions(subject, given, own);
  const lost = controlNames.find(
    (name) => options[name] !== undefined && given[name] === undefined,
  );
  if (lost === undefined) return;
  throw new InputError(`"${lost}" was given where the training was made, but ${subject} needs it`);
}

/** The training, with a `finish` that refuses a useless result. One cut short is only the best so far. */
function checkedAtEnd<State extends SearchState, Result>(
  training: Training<State, Result>,
): Search<State, Result> {
  return {
    ...training,
    finish(state) {
      const result = training.finish(state);
      const fault = hasEnded(training, state) ? training.findFault?.(result) : undefined;
      if (fault === undefined) return result;
      throw new InputError(fault);
    },
  };
}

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

/**
 * Runs a training to its end. `trainCgp(data, options)` is `runTraining(cgpTraining(data, options), options)`.
 * It is an error if the finished detector alarms on no attack.
 */
export function runTraining<State extends SearchState, Result>(
  training: Training<State, Result>,
  controls: TrainingControls = {},
): Result {
  checkControls("runTraining", training, controls, controlNames);
  return runSearch(checkedAtEnd(training), runOptions(training, controls));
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
  checkControls("runTrainingAsync", training, controls, [...controlNames, "step"]);
  return runSearchAsync(checkedAtEnd(training), {
    ...runOptions(training, controls),
    step: controls.step,
  });
}
