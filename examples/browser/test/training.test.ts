// Choosing a file, training on it and stopping, and following the advice of each error.
import { gzipSync } from "node:zlib";
import { createDataset, evaluate, generateTraffic, loadDetector, splitDataset } from "evo-ids";
import { describe, expect, test } from "vitest";
import { csvOf as tableCsv } from "../../../test/support/csv.js";
import { methods } from "../../shared/methods.js";
import {
  button,
  choose,
  csv,
  csvOf,
  download,
  drop,
  flows,
  matrix,
  page,
  start,
  text,
  tick,
  traffic,
  train,
} from "./chromium.js";

const large = tableCsv(generateTraffic({ rows: 60_000 }));
const normalFlows = flows.filter(({ label }) => label === "normal");
const model = async () => loadDetector(JSON.parse(await download("Model")));

test.each(Object.keys(methods))(
  "%s trains on a gzipped file, and shows its model's figures",
  async (method) => {
    await choose("flows.csv.gz", gzipSync(csv));
    expect(await train(method)).toBe("");
    expect(await text("title")).toBe(`${method} on flows.csv.gz`);
    const { test } = splitDataset(createDataset(traffic), { seed: 1 });
    expect(evaluate(await model(), test)).toMatchObject(await matrix());
  },
);

test("the worker runs under a policy without eval", async () => {
  const script = page.waitForResponse(/session/);
  await page.reload();
  const policy = (await script).headers()["content-security-policy"];
  expect(policy).toContain("script-src 'self'");
  expect(policy).not.toContain("'unsafe-eval'");
});

test("a log with times is tested on its latest rows, unless the user says otherwise", async () => {
  await choose("log.csv", csvOf(flows.map((flow, row) => ({ ts: 1_700_000_000 - row, ...flow }))));
  await train();
  expect(await text("split")).toContain("the latest by ts");
  const latest = flows.slice(0, 160).filter(({ label }) => label !== "normal");
  const { truePositives, falseNegatives } = await matrix();
  expect(truePositives + falseNegatives).toBe(latest.length);
  await page.click("summary >> text=Training");
  await page.getByLabel("Test on").selectOption("random");
  await train();
  expect(await text("split")).toContain("drawn at random");
});

test.each([
  ["with", normalFlows, "rows whose “label” is “normal”"],
  ["without", normalFlows.map(({ label: _, ...flow }) => flow), "every row"],
])("novelty trains on normal rows alone, %s labels", async (_, records, taken) => {
  await choose("quiet.csv", csvOf(records));
  expect(await train("novelty")).toBe("");
  expect(await text("taken")).toContain(taken);
  expect(await text("detectionRate-value")).toBe("n/a");
  expect(evaluate(await model(), createDataset(traffic)).detectionRate).toBeGreaterThan(0.5);
});

describe("Stop", () => {
  test("answers at once, and gives the best detector so far", async () => {
    await choose("flows.csv", large);
    await start("cgp-paper");
    await page.waitForSelector("#convergence svg");
    const status = await button("Stop").evaluate((stop) => {
      stop.click();
      return document.getElementById("status").textContent;
    });
    expect(status).toMatch(/^Stopping/);
    await page.waitForSelector("#train:enabled");
    expect(await text("status")).toMatch(/^Stopped after/);
    expect(await text("convergence")).toContain("cost (lower is better)");
    expect((await model()).kind).toBe("cgp");
  });

  test("pressed again discards the training", async () => {
    await start("cgp-paper");
    await page.waitForSelector("#convergence svg");
    await button("Stop").evaluate((stop) => [stop.click(), stop.click()]);
    expect(await text("status")).toBe("Stopped, with no detector.");
    expect(await page.isVisible("#convergence")).toBe(false);
  });

  test("before the first step gives no detector, and Train works again", async () => {
    await page.evaluate(() => {
      for (const id of ["train", "stop"]) document.getElementById(id).click();
    });
    expect(await text("status")).toBe("Stopped, with no detector.");
    expect(await train("novelty")).toBe("");
    expect(await page.isVisible("#results")).toBe(true);
  });
});

describe("another file", () => {
  test("resets the fields and the results, which say what was taken as normal", async () => {
    await choose("first.csv", csv);
    await page.getByLabel("Label column").selectOption("label");
    await page.click("summary >> text=Labels");
    await tick("Normal labels", "flood");
    await train();
    expect(await text("taken")).toBe("Taken as normal: rows whose “label” is “flood”.");
    await drop("second.csv", csv);
    expect(await page.isVisible("#results")).toBe(false);
    expect(await page.inputValue("#label")).toBe("");
    await train();
    expect(await text("title")).toBe("signatures on second.csv");
    expect(await text("taken")).toBe("Taken as normal: rows whose “label” is “normal”.");
  });

  test("ends a training, and clears an error", async () => {
    await choose("first.csv", large);
    await start("cgp-paper");
    await page.waitForSelector("#convergence svg");
    await drop("second.zip", csv);
    await page.waitForSelector("#error");
    await expect.poll(() => page.workers().length, { timeout: 20_000 }).toBe(1);
    await drop("third.csv", csv);
    await page.waitForSelector("text=Read 800 rows.");
    for (const id of ["error", "results", "convergence"]) {
      expect(await page.isVisible(`#${id}`)).toBe(false);
    }
  });
});

describe("advice can be followed", () => {
  const changed = (change) => csvOf(flows.map((flow, row) => ({ ...flow, ...change(flow, row) })));
  const twoNormals = changed(
    ({ label }, row) => label === "normal" && row % 2 && { label: "benign-dns" },
  );
  const labelCopy = changed(({ label }) => ({ grade: label === "normal" ? "a" : "b" }));
  const thousands = csvOf(
    flows.map(({ connections, label }, row) => ({ bytes: `1,27${row % 3}`, connections, label })),
  );
  const french = csv.replaceAll("flood", "déni");
  const select = (value) => (name) => page.getByLabel(name).selectOption(value);
  const fill = (value) => (name) => page.getByLabel(name).fill(value);
  const ticks =
    (...values) =>
    async (name) => {
      for (const value of values) await tick(name, value);
    };

  test.each(
    [
      [
        "two normal labels",
        twoNormals,
        "Normal labels",
        ticks("normal", "benign-dns"),
        "is “benign-dns” or “normal”",
      ],
      [
        "a doubtful label",
        twoNormals,
        "Labels to leave out",
        ticks("benign-dns"),
        "rows without a label",
      ],
      ["a copy of the label", labelCopy, "Columns to ignore", ticks("grade"), "with 10 features"],
      [
        "an honest copy of the label",
        labelCopy,
        "Columns to keep",
        ticks("grade"),
        "with 11 features",
      ],
      ["thousands", thousands, "Decimal mark", select("."), "with 2 features"],
      ["codes with commas", thousands, "Categorical columns", fill("bytes\n"), "with 2 features"],
      [
        "no obvious label",
        csv.replace("label", "what"),
        "Label column",
        select("what"),
        "whose “what” is",
      ],
      ["Windows-1252", Buffer.from(french, "latin1"), "Encoding", select("windows-1252"), "déni"],
      ["UTF-16", Buffer.from(`\ufeff${french}`, "utf16le"), "Encoding", select("utf-16le"), "déni"],
      [
        "UTF-16 without a mark",
        Buffer.from(csv, "utf16le"),
        "Encoding",
        select("utf-16le"),
        "flood",
      ],
      [
        "few rows for novelty",
        csvOf(flows.slice(0, 150)),
        "False-positive budget",
        fill("0.05"),
        "novelty on",
        "novelty",
      ],
    ].map(([title, content, control, follow, shown, method]) => ({
      title,
      content,
      control,
      follow,
      shown,
      method,
    })),
  )("$title", async ({ content, control, follow, shown, method = "prototypes" }) => {
    await choose("flows.csv", content);
    expect(await train(method)).toContain(`“${control}”`);
    await follow(control);
    expect(await train(method)).toBe("");
    expect(await text("results")).toContain(shown);
  });

  test.each([
    ["flows.zip", gzipSync(csv), /archive.*Unpack it/],
    ["flows.csv.gz", gzipSync(csv).subarray(0, 3000), /damaged or cut short/],
    ["flows.json", JSON.stringify(flows), /save it with one object to a line$/],
    [
      "noise.csv",
      csvOf(flows.map(({ label }, row) => ({ bytes: row % 2, label }))),
      /set a “False-positive budget”/,
    ],
    ["quiet.csv", csvOf(normalFlows), /The method novelty learns/],
    [
      "codes.csv",
      changed(({ label }) => ({ label: label === "normal" ? "x" : "y" })),
      /with “Normal labels”$/,
    ],
  ])("%s needs no programming", async (name, content, advice) => {
    await choose(name, content);
    expect(await train()).toMatch(advice);
  });
});
