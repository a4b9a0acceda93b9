// One training in each of the other two engines, as Debian builds them. Playwright drives only its
// own builds, so Firefox is driven over WebDriver BiDi and WebKitGTK over classic WebDriver.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { gzipSync } from "node:zlib";
import {
  createDataset,
  evaluate,
  generateTraffic,
  parseRules,
  splitDataset,
  trainSignatures,
} from "evo-ids";
import puppeteer from "puppeteer-core";
import { expect, inject, onTestFinished, test, vi } from "vitest";
import { csvOf } from "../../../test/support/csv.js";

const traffic = generateTraffic({ rows: 800 });
const bytes = [...gzipSync(csvOf(traffic))];
const rows = splitDataset(createDataset(traffic), { seed: 1 });
const { accuracy } = evaluate(trainSignatures(rows.train, { seed: 1 }), rows.test);

/** Engines round `exp` and `log` differently, so a search may end in other rules than Node's. */
function expectSoundTraining({ error, rules, caught }) {
  expect(error).toBe("");
  const result = evaluate(parseRules(rules), rows.test);
  expect(Number(caught)).toBe(result.truePositives);
  expect(result.accuracy).toBeGreaterThan(accuracy - 0.03);
}

/** Runs in the page: chooses a gzipped file, presses Train and reads the results. */
async function trainOn(bytes) {
  const element = (id) => document.getElementById(id);
  const pause = () => new Promise((resume) => setTimeout(resume, 50));
  // WebKit's driver may hand over the page before its script has run.
  while (!element("source")?.textContent) await pause();
  const transfer = new DataTransfer();
  transfer.items.add(new File([new Uint8Array(bytes)], "flows.csv.gz"));
  element("file").files = transfer.files;
  element("file").dispatchEvent(new Event("change"));
  element("train").click();
  while (element("train").disabled) await pause();
  return {
    error: element("error").textContent,
    rules: element("editor").value,
    caught: element("truePositives").textContent,
  };
}

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

test("Firefox trains rules as good as Node's, and scores them as Node does", async () => {
  const executablePath =
    process.env.FIREFOX ?? execFileSync("which", ["firefox-esr"], { encoding: "utf8" }).trim();
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, timeout: 120_000 });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(inject("url"));
  expectSoundTraining(await page.evaluate(trainOn, bytes));
});

test("WebKitGTK trains rules as good as Node's, and scores them as Node does", async () => {
  const port = await freePort();
  const command = ["--auto-servernum", "WebKitWebDriver", "--host=127.0.0.1", `--port=${port}`];
  const driver = spawn("xvfb-run", command, { detached: true, stdio: "ignore" });
  await once(driver, "spawn");
  // The whole group: the X server, the driver and its browser.
  onTestFinished(() => void process.kill(-driver.pid));

  async function ask(path, body?) {
    const request = body && { method: "POST", body: JSON.stringify(body) };
    const { value } = await (await fetch(`http://127.0.0.1:${port}/${path}`, request)).json();
    if (value?.error) throw new Error(`${value.error}: ${value.message}`);
    return value;
  }

  await vi.waitFor(() => ask("status"), { timeout: 60_000, interval: 200 });
  const capabilities = { alwaysMatch: { timeouts: { script: 120_000 } } };
  const session = `session/${(await ask("session", { capabilities })).sessionId}`;
  await ask(`${session}/url`, { url: inject("url") });
  const script = `(${trainOn})(arguments[0]).then(arguments[1])`;
  expectSoundTraining(await ask(`${session}/execute/async`, { script, args: [bytes] }));
});
