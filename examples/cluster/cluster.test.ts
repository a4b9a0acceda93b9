import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import {
  cgpPaper,
  cgpTraining,
  createDataset,
  generateTraffic,
  islandTraining,
  runTraining,
} from "evo-ids";
import { expect, onTestFinished, test, vi } from "vitest";
import { csvOf } from "../../test/support/csv.js";
import { launch, scratchFolder } from "../../test/support/programs.js";

const folder = scratchFolder();
const [train, other, out] = ["train.csv", "other.csv", "model.json"].map((name) =>
  join(folder, name),
);
const table = generateTraffic({ rows: 10_000 });
writeFileSync(train, csvOf(table));
writeFileSync(other, csvOf(generateTraffic({ rows: 100 })));

const plan = "--paper --seed 5 --islands 3 --epoch 1000 --generations 4000".split(" ");
const single = cgpTraining(createDataset(table), { ...cgpPaper, seed: 5, generations: 4000 });
const expected = runTraining(islandTraining(single, { islands: 3, epoch: 1000 })).toJSON();

const until = (program, text) =>
  vi.waitUntil(() => program.output.stdout.includes(text), { timeout: 90_000, interval: 2 });

function clusterOn(url) {
  const cluster = ["--redis", url, "--name", randomUUID()];
  function start(script, ...args) {
    const program = launch(script, [...cluster, ...args]);
    onTestFinished(() => void program.child.kill("SIGKILL"));
    return program;
  }
  return {
    startCoordinator: () => start("coordinator.ts", "--train", train, "--out", out, ...plan),
    startWorker: (file) => start("worker.ts", "--train", file, "--patience", "2"),
  };
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as { port: number };
  await once(server.close(), "close");
  return port;
}

/** A Redis of this test's own, which stores nothing. */
async function startRedis(port) {
  const options = ["--bind", "127.0.0.1", "--port", `${port}`, "--save", "", "--dir", folder];
  const child = spawn("redis-server", options);
  onTestFinished(() => void child.kill("SIGKILL"));
  const output = { stdout: "" };
  child.stdout.on("data", (chunk) => (output.stdout += chunk));
  await until({ output }, "Ready to accept connections");
  return child;
}

test("the model survives a Redis that restarts empty, and later workers find the plan", async () => {
  const port = await freePort();
  const redis = await startRedis(port);
  const { startCoordinator, startWorker } = clusterOn(`redis://127.0.0.1:${port}`);
  const coordinator = startCoordinator();
  const doomed = startWorker(train);
  await until(doomed, "took island-0-from-1000");
  redis.kill("SIGKILL");
  doomed.child.kill("SIGKILL");
  await once(redis, "exit");

  const second = await startRedis(port);
  await until(startWorker(train), "took island-0-from-2000");
  second.kill("SIGKILL");
  await once(second, "exit");

  await startRedis(port);
  expect(await coordinator.ended).toMatchObject({ code: 0 });
  expect(JSON.parse(readFileSync(out, "utf8"))).toEqual(expected);
});

test("the model survives a killed worker, a restarted coordinator and a worker with other data", async () => {
  const { REDIS_URL } = process.env;
  if (!REDIS_URL) throw new Error("Set REDIS_URL to a Redis server that this test may use");
  const { startCoordinator, startWorker } = clusterOn(REDIS_URL);

  const first = startCoordinator();
  expect(await startWorker(other).ended).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("not the coordinator's data"),
  });

  const doomed = startWorker(train);
  await until(doomed, "took island-0-from-1000");
  await until(first, "generation 1000");
  doomed.child.kill("SIGKILL");
  first.child.kill("SIGKILL");
  expect((await doomed.ended).stdout).not.toContain("finished island-0-from-1000");

  const workers = [startWorker(train), startWorker(train)];
  expect(await startCoordinator().ended).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Resuming at generation 1000"),
  });
  expect(workers.map(({ output }) => output.stdout).join()).toContain("took island-0-from-1000");
  expect(JSON.parse(readFileSync(out, "utf8"))).toEqual(expected);
});
