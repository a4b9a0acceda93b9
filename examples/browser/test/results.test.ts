// Reading, changing and downloading a trained detector.
import {
  createDataset,
  evaluate,
  formulaSize,
  loadDetector,
  measureRules,
  parseRules,
  splitDataset,
  toSigma,
} from "evo-ids";
import { describe, expect, test } from "vitest";
import {
  button,
  choose,
  csv,
  download,
  drop,
  matrix,
  page,
  settled,
  slider,
  text,
  traffic,
  train,
} from "./chromium.js";

const { train: trainRows, test: testRows } = splitDataset(createDataset(traffic), { seed: 1 });
const editor = page.getByRole("textbox", { name: "Edit the rules" });
const cellsOf = (rows) =>
  page
    .locator(rows)
    .evaluateAll((all) => all.map(({ cells }) => [...cells].map((cell) => cell.textContent)));
const reasonOf = (name) =>
  button(name).evaluate((one) => one.disabled && one.ariaDescribedByElements[0].textContent);

async function trained(method?) {
  await choose("flows.csv", csv);
  expect(await train(method)).toBe("");
}

describe("signatures", () => {
  test("come first, as a table with each rule's figures on the test rows", async () => {
    expect(await page.inputValue("#method")).toBe("signatures");
    await trained();
    const detector = parseRules(await download("Rules"));
    expect(await cellsOf("#rules tbody tr")).toEqual(
      measureRules(detector, testRows).rules.map(({ id, category, text, score, measured }) => [
        `${id} ${category ?? ""}${text}`,
        ...[score, measured.attacks, measured.alone, measured.falseAlarms].map(String),
      ]),
    );
    expect(await download("Sigma")).toBe(toSigma(measureRules(detector, trainRows)));
    expect(await download("JavaScript")).toContain("export function detect");
    for (const engine of ["DuckDB", "SQLite", "PostgreSQL"]) {
      expect(await download(engine)).toMatch(/select/i);
    }
  });

  test("are edited as text, and the matrix and the downloads follow", async () => {
    await trained();
    const before = await matrix();
    const rules = "alert busy when connections > 3\nallow web when service = http";
    await editor.fill(rules);
    expect(await download("Sigma")).toContain("title: busy");
    expect(evaluate(parseRules(rules), testRows)).toMatchObject(await matrix());
    expect(await editor.inputValue()).toBe(rules);
    await button("Undo my changes").click();
    expect(await matrix()).toEqual(before);
  });

  test("with an error keep their last figures, marked as such", async () => {
    await trained();
    const before = await matrix();
    await editor.fill("alert busy\n  when connections 3");
    expect(await matrix()).toEqual(before);
    expect(await text("fault")).toMatch(/^Line 2, column 20: expected/);
    expect(await page.getByText("Out of date").isVisible()).toBe(true);
    expect(await button("Sigma").isDisabled()).toBe(true);
    await button("Go to the error").click();
    await page.keyboard.type("> 4");
    await settled();
    expect(await text("rules")).toContain("connections > 4");
    expect(await page.getByText("Out of date").isVisible()).toBe(false);
    await editor.fill("alert busy when conections > 3");
    await settled();
    expect(await text("fault")).toContain('"connections"');
  });

  test("come in each size on the front, by key or by click, and edits outlive a look at another", async () => {
    await trained();
    const conditions = async () => Number.parseInt(await text("size-value"), 10);
    const usual = await conditions();
    await slider("Size").press("Home");
    const smallest = await conditions();
    expect(smallest).toBeLessThan(usual);
    const { rules } = parseRules(await download("Rules"));
    expect(rules.reduce((total, { formula }) => total + formulaSize(formula), 0)).toBe(smallest);
    await editor.fill("alert mine when packets > 9");
    await page.locator("#front svg").click({ position: { x: 280, y: 60 } });
    await settled();
    expect(await conditions()).toBeGreaterThan(smallest);
    expect(evaluate(parseRules(await editor.inputValue()), testRows)).toMatchObject(await matrix());
    expect(await text("rules")).not.toContain("mine");
    await slider("Size").press("Home");
    await settled();
    expect(await editor.inputValue()).toBe("alert mine when packets > 9");
    expect(await text("rules")).toContain("mine");
  });
});

test("the threshold moves a scorecard's text, figures and model alike", async () => {
  await trained("scorecard");
  const before = await matrix();
  await slider("Threshold").press("Home");
  const after = await matrix();
  expect(after.falsePositives).toBeGreaterThan(before.falsePositives);
  expect(evaluate(parseRules(await editor.inputValue()), testRows)).toMatchObject(after);
  expect(evaluate(loadDetector(JSON.parse(await download("Model"))), testRows)).toMatchObject(
    after,
  );
  expect(await reasonOf("Sigma")).toMatch(/adds points, which Sigma cannot sum\.$/);
});

test("a CGP graph follows the threshold and can be enlarged, and inexact SQL is off", async () => {
  await page.setViewportSize({ width: 360, height: 740 });
  await trained("cgp-paper");
  const graph = page.locator("#graph");
  const drawn = async () => {
    const svg = decodeURIComponent(await graph.getAttribute("src")).replaceAll("&#45;", "-");
    return Number(/minus threshold ([^<]+)/.exec(svg)?.[1] ?? 0);
  };
  expect(await drawn()).toBe(0);
  await slider("Threshold").press("End");
  const { threshold } = JSON.parse(await download("Model"));
  expect((await drawn()) / threshold).toBeCloseTo(1);
  const widths = () =>
    graph.evaluate(async (image) => {
      await image.decode();
      return image.width / image.naturalWidth;
    });
  expect(await widths()).toBeLessThan(1);
  await page.getByLabel("Enlarge the graph").check();
  expect(await widths()).toBeCloseTo(1);
  expect(await reasonOf("SQLite")).toMatch(/^The model uses .* verdicts could change\.$/);
});

test("a stack's exports are off, with the reason beside them", async () => {
  await trained("stack");
  for (const name of ["DuckDB", "JavaScript"]) {
    expect(await reasonOf(name)).toMatch(/cannot be exported[^.]*\.$/);
  }
  expect(await reasonOf("Sigma")).toBe("Sigma states signatures only.");
});

test.each(["signatures", "scorecard"])(
  "%s and long class names are whole at 360 px",
  async (method) => {
    await page.setViewportSize({ width: 360, height: 740 });
    const long = (name) => `Web Attack by way of a very long name: ${name}`;
    await choose(
      "flows.csv",
      csv.replace(/flood|scan/g, long).replace("failure_rate", "f".repeat(70)),
    );
    await train(method);
    const cells = await page
      .locator("#rules tbody tr > *, #classes th")
      .evaluateAll((all) =>
        all.map(({ scrollWidth, clientWidth, tagName }) => ({ scrollWidth, clientWidth, tagName })),
      );
    for (const { scrollWidth, clientWidth, tagName } of cells) {
      expect(scrollWidth).toBeLessThanOrEqual(clientWidth);
      expect(clientWidth).toBeGreaterThan(tagName === "TH" ? 150 : 50);
    }
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    const floods = testRows.classes.filter((index) => testRows.classNames[index] === "flood");
    expect(await cellsOf("#classes tr")).toContainEqual([
      long("flood"),
      `${floods.length}`,
      expect.any(String),
    ]);
  },
);

test("every control has a name", async () => {
  await trained();
  for (const summary of await page.locator("summary").all()) await summary.click();
  const tree = await page.locator("body").ariaSnapshot();
  const controls = tree.match(/- '?(button|checkbox|combobox|img|slider|spinbutton|textbox)\b.*/g);
  expect(controls.length).toBeGreaterThan(40);
  expect(controls.filter((line) => !/^- '?\w+ "/.test(line))).toEqual([]);
});

test("names in a dropped file stay text", async () => {
  const marked = csv
    .replace("failure_rate", "<b>rate</b>")
    .replace("connections", "<b>count</b>")
    .replaceAll("flood", "<b>f</b>");
  await drop("<b>flows.csv", marked);
  await train();
  expect(await text("title")).toBe("signatures on <b>flows.csv");
  expect(await text("rules")).toMatch(/<b>(rate|count)<\/b>/);
  for (const id of ["classes", "normal"]) expect(await text(id)).toContain("<b>f</b>");
  await editor.fill('alert a when "<b>x</b>" > 1');
  await settled();
  expect(await text("fault")).toContain("<b>x</b>");
  expect(await page.locator("b").count()).toBe(0);
});

test.runIf(process.env.SCREENSHOT)("renews the picture in the docs", async () => {
  expect(await train()).toBe("");
  await slider("Size").fill("8");
  await settled();
  await page.screenshot({ path: process.env.SCREENSHOT });
});
