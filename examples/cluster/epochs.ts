// An epoch as BullMQ jobs: one for each island, carrying its state there and back.
import { Queue, QueueEvents, Worker, type WorkerOptions } from "bullmq";
import { type CgpGenotype, fromJson, type Json, type PopulationState, toJson } from "evo-ids";
import type { Redis } from "ioredis";

/** One island's state. */
export type Island = PopulationState<CgpGenotype>;

// A job is pure, so running it again after a worker dies is always safe.
const MOST_RERUNS = 100;

/** How often the coordinator makes sure that Redis still has a job, in milliseconds. */
const RECHECK = 2000;

/** The coordinator's end of a queue. */
export async function openEpochs(name: string, connection: Redis) {
  const queue = new Queue<Json, Json>(name, { connection });
  const events = new QueueEvents(name, { connection });
  await Promise.all([events.waitUntilReady(), queue.retryJobs()]);
  queue.setMaxListeners(0);
  events.setMaxListeners(0);
  // The connection reports an outage itself.
  queue.on("error", () => {});
  events.on("error", () => {});

  // Redis may restart without its latest jobs, so a job is added again until it ends. With a fixed
  // id, adding one that is still there does nothing, also after the coordinator has restarted.
  async function runJob(island: Island, index: number): Promise<Json> {
    const data = toJson(island);
    const jobId = `island-${index}-from-${island.generation}`;
    for (;;) {
      const job = await queue.add(`island ${index}`, data, { jobId });
      try {
        return await job.waitUntilFinished(events, RECHECK);
      } catch (error) {
        if (await job.isFailed()) throw error;
      }
    }
  }

  return {
    /** Has the workers evolve every island, and returns them in order. */
    async evolve(islands: readonly Island[]): Promise<Island[]> {
      const results = await Promise.all(islands.map(runJob));
      return results.map((result) => fromJson(result) as Island);
    },
    /** Drops finished jobs. Call it once their results are in a checkpoint. */
    forget: () => queue.clean(0, 0, "completed"),
    /** Deletes the queue. */
    async close(): Promise<void> {
      await events.close();
      await queue.obliterate({ force: true });
      await queue.close();
    },
  };
}

/** A worker's end of a queue. */
export function serveEpochs(
  name: string,
  evolve: (island: Island) => Promise<Island>,
  options: WorkerOptions,
): Worker<Json, Json> {
  return new Worker<Json, Json>(
    name,
    async ({ data }) => toJson(await evolve(fromJson(data) as Island)),
    { maxStalledCount: MOST_RERUNS, ...options },
  );
}
