// Hands out islands epoch by epoch. Its checkpoint is in Redis: run it again and it goes on.
import { hasEnded, loadCheckpoint, saveCheckpoint, toText } from "evo-ids";
import { count, path, seed } from "../shared/arguments.js";
import { writeJson } from "../shared/files.js";
import { openEpochs } from "./epochs.js";
import {
  type ClusterOptions,
  clusterCommand,
  connect,
  fail,
  hashFile,
  openTraining,
  type Plan,
  planKey,
  queueName,
} from "./plan.js";

type Options = ClusterOptions & Omit<Plan, "dataHash"> & { out: string };

async function coordinate({ train, redis: url, name, out, ...settings }: Options): Promise<void> {
  const plan: Plan = { ...settings, dataHash: await hashFile(train) };
  const training = await openTraining(train, plan);
  const redis = await connect(url);
  const queue = queueName(plan);
  const epochs = await openEpochs(queue, redis);

  const checkpointKey = `${name}:${queue}:checkpoint`;
  const saved = await redis.get(checkpointKey);
  let state = saved ? loadCheckpoint(training, JSON.parse(saved)) : training.start();
  console.log(`${saved ? "Resuming" : "Starting"} at generation ${state.generation}`);
  const publish = () =>
    redis.mset({
      [planKey(name)]: JSON.stringify(plan),
      [checkpointKey]: JSON.stringify(saveCheckpoint(training, state)),
    });
  await publish();
  // A Redis that has restarted may have lost both.
  redis.on("ready", () => publish().catch(fail));
  while (!hasEnded(training, state)) {
    state = training.join(await epochs.evolve(state.islands));
    await publish();
    await epochs.forget();
    console.log(`generation ${state.generation}: fitness ${state.bestFitness.toPrecision(4)}`);
  }

  const detector = training.finish(state);
  writeJson(out, detector);
  console.log(`\n${toText(detector)}\n\nSaved the model to ${out}`);
  await epochs.close();
  await redis.del(checkpointKey, planKey(name));
  await redis.quit();
}

const command = clusterCommand("Evolves a CGP rule on islands, which workers run.")
  .requiredOption("--out <file>", "where to save the model", path)
  .option("--label <column>", "the column of labels, if it is not obvious")
  .option("--normal <labels...>", "the labels of normal rows, if they are not obvious")
  .option("--paper", "uses the 2018 paper's set-up")
  .option("--seed <number>", "fixes the model", seed, 1)
  .option("--generations <count>", "for each island", count, 10_000)
  .option("--islands <count>", "at least one for each worker", count, 8)
  .option("--epoch <count>", "generations between migrations", count, 500);

await coordinate(command.parse().opts<Options>()).catch(fail);
