// Spreads the runs over threads, shows their progress and keeps their checkpoints.
import { createHash } from "node:crypto";
import { on } from "node:events";
import { existsSync, rmSync } from "node:fs";
import { Worker } from "node:worker_threads";
import { SingleBar } from "cli-progress";
import { type Checkpoint, type Dataset, InputError, shareDataset } from "evo-ids";
import { readJson, writeJson } from "../shared/files.js";
import type { Settings } from "../shared/methods.js";
import type { Job, Message, Outcome, Update } from "./worker.js";

/** The runs of one job. */
export interface JobOptions {
  readonly method: string;
  readonly seed: number;
  readonly runs: number;
  readonly workers: number;
  readonly checkpoint?: string;
  readonly resume?: boolean;
  readonly out?: string;
}

/** Named after what decides the models, so that one job never overwrites another's progress. */
function defaultCheckpoint({ workers: _, resume: _resume, out: _out, ...job }: JobOptions): string {
  const settings = JSON.stringify(Object.entries(job).sort());
  return `${createHash("sha256").update(settings).digest("hex").slice(0, 8)}.checkpoint.json`;
}

async function openCheckpoints(file: string, options: JobOptions): Promise<(Checkpoint | null)[]> {
  if (options.resume) {
    const saved = await readJson<(Checkpoint | null)[]>(file);
    if (Array.isArray(saved) && saved.length <= options.runs) return saved;
    throw new InputError(
      `--resume: ${file} holds no checkpoint of this job. Give the same options as before`,
    );
  }
  if (options.checkpoint && existsSync(file)) {
    throw new InputError(`--checkpoint: ${file} exists. Add --resume, or name another file`);
  }
  return [];
}

/** Trains every run. After Ctrl-C it saves them all and returns `undefined`. */
export async function runAll(
  train: Dataset,
  settings: Settings,
  options: JobOptions,
): Promise<Outcome[] | undefined> {
  const { method, runs, workers } = options;
  const file = options.checkpoint ?? defaultCheckpoint(options);
  const checkpoints = await openCheckpoints(file, options);
  const data = shareDataset(train);
  const interrupted = new Int32Array(new SharedArrayBuffer(4));
  const interrupt = () => Atomics.store(interrupted, 0, 1);
  process.on("SIGINT", interrupt).on("SIGTERM", interrupt);

  const threads = Array.from(
    { length: Math.min(workers, runs) },
    () => new Worker(new URL("worker.js", import.meta.url)),
  );
  const shares = new Array<number>(runs).fill(0);
  const format = `${method} {bar} {percentage}% | {duration}s | fitness {fitness}`;
  const bar = new SingleBar({ format, noTTYOutput: true, notTTYSchedule: 5000 });
  bar.start(runs, 0, { fitness: "-" });

  function update(index: number, { share, fitness, checkpoint }: Update): void {
    shares[index] = share;
    bar.update(
      shares.reduce((total, part) => total + part),
      { fitness: fitness.toPrecision(4) },
    );
    if (!checkpoint) return;
    checkpoints[index] = checkpoint;
    writeJson(file, checkpoints);
  }

  const outcomes: (Outcome | undefined)[] = shares.map(() => undefined);
  const waiting = shares.keys();

  async function work(thread: Worker): Promise<void> {
    for (const index of waiting) {
      const seed = options.seed + index;
      const resume = checkpoints[index] ?? undefined;
      thread.postMessage({
        data,
        method,
        settings: { ...settings, seed },
        resume,
        interrupted,
      } satisfies Job);
      for await (const [message] of on(thread, "message") as AsyncIterable<[Message]>) {
        if ("update" in message) {
          update(index, message.update);
          continue;
        }
        const { checkpoint = null, outcome } = message.ending;
        [checkpoints[index], outcomes[index]] = [checkpoint, outcome];
        if (outcome) update(index, { share: 1, fitness: outcome.fitness });
        break;
      }
    }
  }

  await Promise.all(threads.map(work)).finally(() => {
    bar.stop();
    process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
    return Promise.all(threads.map((thread) => thread.terminate()));
  });
  if (outcomes.every((outcome) => outcome !== undefined)) {
    rmSync(file, { force: true });
    return outcomes;
  }
  writeJson(file, checkpoints);
  console.error(`Stopped, and saved to ${file}. Run the same command with --resume to go on.`);
  return undefined;
}
