// The worker: it reads one file, trains on it and tries out the detector, away from the page.
import { expose } from "comlink";
import { generateTraffic, type Progress, runTrainingAsync, type Table } from "evo-ids";
import { methods } from "../../../shared/methods.js";
import { type FileOptions, readStream } from "../../../shared/read.js";
import { type Choice, createReviewer, frontOf, type Reviewer, thinned } from "./review.js";
import { describeColumns, prepareRows, type RowOptions, summarizeRows } from "./rows.js";

/** What to train, and on which rows. */
export interface Job extends RowOptions {
  readonly method: string;
  readonly falsePositiveRate?: number;
}

/** The best fitness by step, so far. */
export interface Convergence {
  readonly goal: Progress["goal"];
  readonly steps: readonly { readonly generation: number; readonly bestFitness: number }[];
}

const REPORT_MILLISECONDS = 250;

let fileTable: Table | undefined;
let stopper = new AbortController();
let reviewer: Reviewer;

const session = {
  /** Without a file, the session is on generated traffic. */
  async open(file: File | undefined, options: FileOptions) {
    fileTable = file && (await readStream(file.name, file.stream(), options));
  },

  columns: (label?: string) => describeColumns(fileTable ?? generateTraffic({ rows: 1000 }), label),

  async train(job: Job, report: (convergence: Convergence) => void) {
    const { method, seed, falsePositiveRate } = job;
    const rows = prepareRows(fileTable ?? generateTraffic({ seed }), job, method === "novelty");
    const training = methods[method].training(rows.train, { seed, falsePositiveRate });
    const steps: Convergence["steps"][number][] = [];
    const convergence = () => ({ goal: training.goal, steps: thinned(steps) });
    let reportedAt = -Infinity;
    stopper = new AbortController();
    const detector = await runTrainingAsync(training, {
      signal: stopper.signal,
      onProgress({ generation, bestFitness }) {
        if (Number.isFinite(bestFitness)) steps.push({ generation, bestFitness });
        if (performance.now() - reportedAt < REPORT_MILLISECONDS) return;
        reportedAt = performance.now();
        report(convergence());
      },
    });
    reviewer = createReviewer(detector, rows);
    return {
      rows: summarizeRows(rows),
      front: frontOf(detector),
      convergence: convergence(),
      wasStopped: stopper.signal.aborted,
    };
  },

  /** Ends the training after its current step, with the best detector so far. */
  stop: () => stopper.abort(),

  review: (choice: Choice) => reviewer.review(choice),

  details: () => reviewer.details(),
};

/** What the page can ask of its worker. */
export type Session = typeof session;

/** What a training reports when it ends. */
export type Outcome = Awaited<ReturnType<Session["train"]>>;

expose(session);
