import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import {
  cgpPaper,
  createDataset,
  evaluate,
  generateConnLog,
  generateTraffic,
  parseRules,
  splitDataset,
  trainBoosting,
  trainCgp,
  trainSignatures,
} from "evo-ids";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { bundleCommand } from "../support/command.js";
import { csvOf } from "../support/csv.js";
import { launch, scratchFolder } from "../support/programs.js";

const folder = scratchFolder();
const script = bundleCommand(join(folder, "command"));
const command = (...args: string[]) => launch(script, args, { cwd: folder });
const start = (...args: string[]) => command("train", ...args);
const save = (name, content) => writeFileSync(join(folder, name), content);
const saved = (name) => JSON.parse(readFileSync(join(folder, name), "utf8"));
const [train, unseen] = [1, 2].map((seed) => generateTraffic({ rows: 600, seed }));
writeFileSync(join(folder, "train.csv.gz"), gzipSync(csvOf(train)));
writeFileSync(join(folder, "test.csv"), csvOf(unseen));

test("trains on a user's files, and reports what the library measures", async () => {
  const files = ["--train", "train.csv.gz", "--test", "test.csv", "--out", "model.json"];
  const { code, stdout } = await start(...files, "--seed", "3").ended;
  const detector = trainSignatures(createDataset(train), { seed: 3 });
  const { accuracy } = evaluate(detector, createDataset(unseen));
  expect(code).toBe(0);
  expect(saved("model.json")).toEqual(detector.toJSON());
  expect(stdout).toContain(detector.rules[0].text);
  expect(stdout).toMatch(new RegExp(`accuracy +${(100 * accuracy).toFixed(2)}%`));
  expect(stdout).toMatch(/at 0.1% false positives +too few rows/);
  const boosted = evaluate(trainBoosting(createDataset(train), { seed: 3 }), createDataset(unseen));
  expect(stdout).toContain(`same split: accuracy ${(100 * boosted.accuracy).toFixed(2)}%`);
});

test("runs on two threads, stopped by Ctrl-C and resumed, give the library's models", async () => {
  const job = ["--train", "train.csv.gz", "--runs", "3", "--out", "best.json"];
  const first = start(...job, "--workers", "2");
  await vi.waitUntil(() => first.output.stderr.includes("cgp-paper"), {
    timeout: 50_000,
    interval: 10,
  });
  // Long enough for most machines to be mid-run. Wherever it lands, the result must be the same.
  setTimeout(() => first.child.kill("SIGINT"), 700);
  expect(await first.ended).toMatchObject({
    code: 130,
    stderr: expect.stringContaining("--resume"),
  });
  expect(existsSync(join(folder, "best.json"))).toBe(false);

  const { stdout } = await start(...job, "--workers", "2", "--resume").ended;
  const split = splitDataset(createDataset(train), { seed: 1 });
  const models = [1, 2, 3].map((seed) => trainCgp(split.train, { ...cgpPaper, seed }));
  for (const [run, model] of models.entries()) {
    const accuracy = (100 * evaluate(model, split.test).accuracy).toFixed(2);
    expect(stdout).toMatch(new RegExp(`^ +${run + 1} .* ${accuracy}%$`, "m"));
  }
  expect(models.map((model) => model.toJSON())).toContainEqual(saved("best.json"));
  expect(readdirSync(folder).filter((name) => name.includes("checkpoint"))).toEqual([]);
});

save("odd.csv", "a,b\n1,2\n3,4\n");
save("latin.csv", Buffer.from("a,label\né,0\nb,1\n", "latin1"));
save("cut.csv.gz", gzipSync(csvOf(train)).subarray(0, 500));

test.each([
  [["--train", "absent.csv"], /absent.csv: ENOENT/],
  [["--train", "test.csv", "--normal", "fine"], /test.csv: --normal: no row has the label "fine"/],
  [["odd.csv"], /name it with --label\./],
  [["test.csv", "--false-positive-rate", "0.0001"], /raise --false-positive-rate/],
  [["latin.csv"], /not utf-8 text.*set --encoding to windows-1252/],
  [["cut.csv.gz"], /damaged or cut short/],
  [["test.csv", "--method", "cgp", "--out", "cgp.rules"], /name a .json file/],
  [["--train", "test.csv", "--resume"], /holds no checkpoint/],
])("%j ends with a message and no stack", async (args, message) => {
  const { code, stderr } = await start(...args).ended;
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(message) });
  expect(stderr).not.toMatch(/\n +at /);
});

test("every option that an error about data or training advises is a flag", async () => {
  const sources = ["data", "detector"].flatMap((name) =>
    readdirSync(`src/${name}`, { recursive: true })
      .filter((file) => file.endsWith(".ts"))
      .map((file) => readFileSync(`src/${name}/${file}`, "utf8")),
  );
  const advice = /(?:option|under|aise) "(\w+)"/g;
  const advised = new Set(
    sources.flatMap((text) => [...text.matchAll(advice)].map(([, name]) => name)),
  );
  const { stdout } = await start("--help").ended;
  const flags = [...advised].map((name) => `--${name.replace(/[A-Z]/g, "-$&").toLowerCase()} `);
  expect(flags.length).toBeGreaterThan(5);
  expect(flags.filter((flag) => !stdout.includes(flag))).toEqual([]);
});

describe("from a log and a ticket", () => {
  const logOf = (seed) =>
    csvOf(
      generateConnLog({
        hours: 8,
        hosts: 4,
        infected: "10.0.0.2",
        controller: "203.0.113.9",
        seed,
      }),
    );
  const [monday, tuesday] = [1, 2].map(logOf);
  const succeed = async (...args) => {
    const { code, stdout, stderr } = await command(...args).ended;
    expect(code, stderr).toBe(0);
    return stdout;
  };
  let report;
  beforeAll(async () => {
    save("monday.csv", monday);
    save("tuesday.csv", Buffer.from(`\ufeff${tuesday}`, "utf16le"));
    save("tickets.rules", "alert t1 as beacon when id.resp_h = 203.0.113.9");
    save("beacon.rules", "alert beacon when id.resp_h = 203.0.113.9");
    report = await succeed(
      "train",
      "monday.csv",
      "--incidents",
      "tickets.rules",
      "--windows",
      "--out",
      "d.rules",
    );
  });

  test("train tests on the latest rows, and writes rule text with its windows", () => {
    expect(report).toContain("the latest by ts");
    expect(report).toMatch(/detection rate +(9\d|100)\./);
    const detector = parseRules(readFileSync(join(folder, "d.rules"), "utf8"));
    expect(detector.windows.fields.time).toBe("ts");
  });

  test("test lists incidents, with or without labels", async () => {
    const args = ["test", "d.rules", "tuesday.csv", "--encoding", "utf-16le"];
    expect(await succeed(...args)).toMatch(/no labels.*from 10.0.0.2.*(audit|trust)/s);
    expect(await succeed(...args, "--incidents", "tickets.rules")).toMatch(
      /detection rate +(9\d|100)\./,
    );
  });

  test("export writes Sigma and SQL, and refuses another format's flag", async () => {
    expect(await succeed("export", "beacon.rules", "--to", "sigma", "--ecs")).toContain(
      "destination.ip",
    );
    expect(await succeed("export", "beacon.rules", "--to", "sql", "--table", "conn")).toContain(
      '"conn"',
    );
    const { code, stderr } = await command("export", "beacon.rules", "--to", "dot", "--table", "t")
      .ended;
    expect([code, stderr]).toEqual([1, expect.stringContaining("--table")]);
  });

  test("watch writes incidents, and then the counts to standard error", async () => {
    const { child, ended } = command("watch", "beacon.rules");
    child.stdin.end(tuesday);
    const { stdout, stderr } = await ended;
    const flows = tuesday.split("203.0.113.9,").length - 1;
    expect(
      stdout
        .trimEnd()
        .split("\n")
        .map((line) => JSON.parse(line)),
    ).toMatchObject([
      { event: "open", host: "10.0.0.2", flows: 1 },
      { event: "close", flows },
    ]);
    expect(JSON.parse(stderr)).toMatchObject({ alerts: flows, incidents: 1, bad: 0 });
  });

  test.each(["its reader leaves", "it is interrupted"])(
    "watch ends quietly, with input still open, when %s",
    async (how) => {
      const { child, ended } = command("watch", "beacon.rules", "--alerts");
      child.stdin.on("error", () => {}).write(tuesday);
      await once(child.stdout, "data");
      if (how === "it is interrupted") child.kill("SIGINT");
      else {
        child.stdout.destroy();
        child.stdin.write(tuesday);
      }
      const { code, stdout, stderr } = await ended;
      expect([code, stderr]).toEqual([0, expect.stringMatching(/^\{"flows".*\}\n$/)]);
      expect(stdout.includes('"closedBy":"end"')).toBe(how === "it is interrupted");
    },
  );

  test("watch outlives the reader of its standard error", async () => {
    const { child, ended } = command("watch", "beacon.rules");
    child.stderr.destroy();
    child.stdin.end(tuesday.replace(/\n/g, "\nbad\n").replace("\nbad", ""));
    expect(await ended).toMatchObject({ code: 0, stdout: expect.stringContaining('"close"') });
  });

  test("watch fails with a reason on a log that it cannot score", async () => {
    const { child, ended } = command("watch", "beacon.rules");
    child.stdin.end('{"bytes":1}\n');
    expect(await ended).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('lacks "id.resp_h"'),
    });
  });
});

test("revise silences the marked rows, and diff shows the change", async () => {
  const rows = [
    "size,port,label",
    ...Array.from({ length: 200 }, (_, n) => `${n},${n > 99 ? 23 : 80},${+(n > 99)}`),
  ];
  save("sizes.csv", rows.join("\n"));
  save("marked.csv", "size,port\n150,873\n160,873\n");
  save("old.rules", "alert big score 0.9 when size >= 100");
  const marked = ["--false-alarms", "marked.csv", "--features", "size", "port"];
  await command("revise", "old.rules", "sizes.csv", ...marked, "--out", "new.rules").ended;
  const { stdout } = await command("diff", "old.rules", "new.rules", "marked.csv").ended;
  expect(stdout).toMatch(/1 changed.*\+ +and .*port.*silenced: 2/s);

  save("same.csv", "size,port\n150,23\n");
  save("headless.csv", "150,23\n160,23\n");
  const revise = (file, ...flags) =>
    command("revise", "old.rules", "sizes.csv", "--false-alarms", file, ...flags).ended;
  const [same, headless] = await Promise.all([
    revise("same.csv", "--max-lost-attacks", "0"),
    revise("headless.csv"),
  ]);
  expect(same.stderr).toMatch(/Not heeded: row 1 of same.csv: .* than --max-lost-attacks allows/);
  expect(headless.stderr).toMatch(/headless.csv lacks size, .* under its header/);
});

test("test says how many rows have no label", async () => {
  save("partly.csv", "size,label\n1,normal\n200,attack\n300,unknown\n");
  save("big.rules", "alert big when size >= 100");
  const { stdout } = await command("test", "big.rules", "partly.csv").ended;
  expect(stdout).toMatch(/2 of 3 rows alarm.*leave out: 1\..*On 2 test rows/s);
});
