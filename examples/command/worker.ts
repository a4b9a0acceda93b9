// A worker thread, which trains one run at a time.
import { parentPort } from "node:worker_threads";
import {
  type Checkpoint,
  type Dataset,
  type Progress,
  runTraining,
  type StoredModel,
} from "evo-ids";
import { methods, type Settings } from "../shared/methods.js";

/** A unit of work. The dataset is in shared memory, so sending it copies no rows. */
export interface Job {
  readonly data: Dataset;
  readonly method: string;
  readonly settings: Settings;
  readonly resume?: Checkpoint;
  /** One shared number, which is not 0 once the user has asked to stop. */
  readonly interrupted: Int32Array;
}

/** What a run sends while it works. */
export interface Update {
  readonly share: number;
  readonly fitness: number;
  readonly checkpoint?: Checkpoint;
}

/** A run that has ended. */
export interface Outcome {
  readonly model: StoredModel;
  readonly fitness: number;
  /** The fitness, signed so that lower is better. */
  readonly loss: number;
}

/** How a run ended. It has no outcome if it was interrupted. */
export interface Ending {
  readonly checkpoint?: Checkpoint;
  readonly outcome?: Outcome;
}

/** What the thread sends. */
export type Message = { readonly update: Update } | { readonly ending: Ending };

const UPDATE_MILLISECONDS = 100;
const CHECKPOINT_MILLISECONDS = 5000;

function send(message: Message): void {
  parentPort?.postMessage(message);
}

function run({ data, method, settings, resume, interrupted }: Job): Ending {
  const isInterrupted = () => Atomics.load(interrupted, 0) !== 0;
  if (isInterrupted()) return { checkpoint: resume };
  let [updatedAt, savedAt] = [0, performance.now()];
  let last!: Progress;

  function onProgress(progress: Progress): void {
    last = progress;
    const now = performance.now();
    if (now - updatedAt < UPDATE_MILLISECONDS) return;
    const isDue = now - savedAt >= CHECKPOINT_MILLISECONDS;
    [updatedAt, savedAt] = [now, isDue ? now : savedAt];
    const share = progress.generation / progress.generations;
    const checkpoint = isDue ? progress.checkpoint() : undefined;
    send({ update: { share, fitness: progress.bestFitness, checkpoint } });
  }

  const training = methods[method].training(data, settings);
  const detector = runTraining(training, { resume, onProgress, stop: isInterrupted });
  const [checkpoint, fitness] = [last.checkpoint(), last.bestFitness];
  if (isInterrupted()) return { checkpoint };
  const loss = training.goal === "minimize" ? fitness : -fitness;
  return { checkpoint, outcome: { model: detector.toJSON(), fitness, loss } };
}

parentPort?.on("message", (job: Job) => send({ ending: run(job) }));
