// A trained detector, and the three ways to change it: its size, its rule text and its threshold.
import type { Remote } from "comlink";
import { showError } from "./advice.js";
import { drawFront } from "./charts.js";
import { showDetector } from "./detector.js";
import { counted, element } from "./dom.js";
import { showDownloads } from "./downloads.js";
import { editor, showFault } from "./editor.js";
import { showAudit, showFigures, showRows } from "./figures.js";
import type { Export } from "./worker/exports.js";
import type { Choice } from "./worker/review.js";
import type { Outcome, Session } from "./worker/session.js";

/** How long typing or dragging must rest before slow work starts. */
const REST_MILLISECONDS = 300;

const results = element("results");
const sizeSlider = element<HTMLInputElement>("size");
const thresholdSlider = element<HTMLInputElement>("threshold");

/** Aborted when the results are cleared, which ends their listeners and drops late answers. */
let lifetime = new AbortController();

const rest = () => new Promise((resume) => setTimeout(resume, REST_MILLISECONDS));

/** Takes the results off the page. */
export function clearResults(): void {
  lifetime.abort();
  results.hidden = true;
  element("welcome").hidden = false;
  element("formats").replaceChildren();
  showAudit([]);
}

/** Puts a slider at one of its stops, and says in words what that is. */
function setSlider(slider: HTMLInputElement, index: number, stops: number, text: string): void {
  slider.max = String(stops - 1);
  slider.valueAsNumber = index;
  element(`${slider.id}-value`).textContent = slider.ariaValueText = text;
}

/** Shows a training's detector, and keeps the figures and the downloads true to the user's changes. */
export async function showResults(title: string, outcome: Outcome, session: Remote<Session>) {
  lifetime = new AbortController();
  const { signal } = lifetime;
  const { points } = outcome.front;
  /** The changes to each size, so that a look at another loses none. */
  const changes = new Map<number, Choice>();
  let size = outcome.front.trained;
  let stops: readonly number[] = [];
  let updates = 0;
  let reviewing: Promise<unknown> | undefined;
  /** The files of the latest change. There are none if its text is wrong, or once it is overtaken. */
  let exports: Promise<readonly Export[]>;

  function showThreshold(threshold: number): void {
    const text = String(Number(threshold.toPrecision(6)));
    setSlider(thresholdSlider, stops.indexOf(threshold), stops.length, text);
  }

  function showSize(): void {
    const { conditions, rules } = points[size];
    const text = `${counted(conditions, "condition")} in ${counted(rules, "rule")}`;
    setSlider(sizeSlider, size, points.length, text);
    drawFront(points, size, pickSize);
  }

  async function review(isLatest: () => boolean): Promise<void> {
    const { text, threshold } = changes.get(size) ?? {};
    const answer = await session.review({ size, text, threshold });
    if (signal.aborted) return;
    results.hidden = false;
    element("welcome").hidden = true;
    showFault();
    showDetector(answer);
    showFigures(answer);
    if (points.length > 1) showSize();
    if (!isLatest()) return;
    stops = answer.stops;
    showThreshold(answer.threshold);
    // What the user typed stays as it is, unless the slider has changed its threshold.
    if (text === undefined || threshold !== undefined) editor.value = answer.text;
  }

  /** Gives the worker one change at a time, and skips any that a later one has overtaken. */
  async function refresh(cause?: "typing" | "dragging"): Promise<readonly Export[]> {
    const own = ++updates;
    const isLatest = () => own === updates && !signal.aborted;
    results.ariaBusy = "true";
    try {
      await Promise.allSettled([reviewing, cause === "typing" && rest()]);
      if (!isLatest()) return [];
      reviewing = review(isLatest);
      await reviewing;
      if (cause === "dragging") await rest();
      const details = isLatest() && (await session.details());
      if (!details || !isLatest()) return [];
      showAudit(details.findings);
      showDownloads(details.exports, () => exports);
      return details.exports;
    } catch (error) {
      const show = changes.get(size)?.text === undefined ? showError : showFault;
      if (isLatest()) show((error as Error).message);
      return [];
    } finally {
      if (isLatest()) results.ariaBusy = "false";
    }
  }

  function update(cause?: Parameters<typeof refresh>[0]) {
    element("changed").hidden = !changes.has(size);
    exports = refresh(cause);
    return exports;
  }

  function pickSize(index: number): void {
    size = index;
    editor.value = changes.get(size)?.text ?? editor.value;
    showSize();
    update("dragging");
  }

  const on = (target: HTMLElement, event: string, listener: () => void) =>
    target.addEventListener(event, listener, { signal });
  on(sizeSlider, "input", () => pickSize(sizeSlider.valueAsNumber));
  on(editor, "input", () => {
    changes.set(size, { text: editor.value });
    update("typing");
  });
  on(thresholdSlider, "input", () => {
    const threshold = stops[thresholdSlider.valueAsNumber];
    changes.set(size, { ...changes.get(size), threshold });
    showThreshold(threshold);
    update("dragging");
  });
  on(element("revert"), "click", () => {
    changes.delete(size);
    update();
  });

  element("title").textContent = title;
  element("front-panel").hidden = points.length < 2;
  showRows(outcome.rows);
  await update();
}
