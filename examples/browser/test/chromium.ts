// A fresh page in Chromium for each test, and the steps that a user takes on it.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { generateTraffic, recordAt } from "evo-ids";
import { chromium } from "playwright-core";
import { afterAll, afterEach, beforeEach, expect, inject } from "vitest";

const browser = await chromium.launch({
  executablePath:
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-quic"],
});
export const page = await browser.newPage();
page.setDefaultTimeout(120_000);

const problems: string[] = [];
page.on("pageerror", (error) => problems.push(error.message));
page.on("console", (message) => message.type() === "error" && problems.push(message.text()));

beforeEach(async () => {
  await page.setViewportSize({ width: 1360, height: 900 });
  await page.goto(inject("url"));
});
afterEach(() => expect(problems.splice(0)).toEqual([]));
afterAll(() => browser.close());

export const traffic = generateTraffic({ rows: 800 });
export const flows = Array.from({ length: traffic.rowCount }, (_, row) => recordAt(traffic, row));

/** Records as CSV, with quotes around any value that has a comma. */
export const csvOf = (records) =>
  [Object.keys(records[0]), ...records.map(Object.values)]
    .map((cells) => `${cells.map((cell) => (/,/.test(cell) ? `"${cell}"` : cell))}\n`)
    .join("");

export const csv = csvOf(flows);

export const text = (id) => page.locator(`#${id}`).textContent();
export const button = (name) => page.getByRole("button", { name, exact: true });
export const slider = (name) => page.getByRole("slider", { name, exact: true });
export const tick = (group, name) =>
  page.getByRole("group", { name: group }).getByRole("checkbox", { name, exact: true }).check();

export const choose = (name, content) =>
  page.setInputFiles("#file", {
    name,
    mimeType: "application/octet-stream",
    buffer: Buffer.from(content),
  });

export async function drop(name, content) {
  const dataTransfer = await page.evaluateHandle(
    ([name, content]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([content], name));
      return transfer;
    },
    [name, content],
  );
  await page.dispatchEvent("#drop", "drop", { dataTransfer });
}

export async function start(method) {
  await page.selectOption("#method", method);
  await page.click("#train");
}

/** Trains, and gives the error, or "" if there is none. */
export async function train(method = "signatures") {
  await start(method);
  await page.waitForSelector("#train:enabled");
  return text("error");
}

/** Waits until the figures follow the last change. */
export const settled = () => page.waitForSelector('#results[aria-busy="false"]');

export async function matrix() {
  await settled();
  const names = ["truePositives", "falsePositives", "trueNegatives", "falseNegatives"];
  const counts = await Promise.all(names.map(text));
  return Object.fromEntries(names.map((name, at) => [name, +counts[at].replaceAll(",", "")]));
}

export async function download(label) {
  const [file] = await Promise.all([page.waitForEvent("download"), button(label).click()]);
  return readFileSync(await file.path(), "utf8");
}
