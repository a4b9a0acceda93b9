// A trained detector, and the three ways to change it: its size, its rule text and its threshold.
import type { Remote } from "comlink";
import { inPageTerms } from "./advice.js";
import { drawFront } from "./charts.js";
import { showDetector } from "./detector.js";
import { counted, element, showText } from "./dom.js";
import { showDownloads } from "./downloads.js";
import { showFigures, showRows } from "./figures.js";
import type { Choice, Review } from "./worker/review.js";
import type { Outcome, Session } from "./worker/session.js";

/** The pause in typing after which the text is read. */
const TYPING_MILLISECONDS = 300;

const results = element("results");
const editor = element<HTMLTextAreaElement>("editor");
const sizeSlider = element<HTMLInputElement>("size");
const thresholdSlider = element<HTMLInputElement>("threshold");

/** Aborted when the results are cleared, which ends their listeners and drops late answers. */
let lifetime = new AbortController();

/** Takes the results off the page. */
export function clearResults(): void {
  lifetime.abort();
  results.hidden = true;
  element("welcome").hidden = false;
}

/** Shows why the text cannot be used, and marks all that stands for an earlier one. Given nothing, clears that. */
function showFault(message = ""): void {
  const [, line, column] = /^Rules, line (\d+), column (\d+)/.exec(message)?.map(Number) ?? [];
  showText("fault", inPageTerms(message).replace(/^Rules, line/, "Line"));
  editor.ariaInvalid = String(message !== "");
  results.classList.toggle("stale", message !== "");
  element<HTMLFieldSetElement>("downloads").disabled = thresholdSlider.disabled = message !== "";
  element("find-fault").hidden = !line;
  element("find-fault").onclick = () => {
    const before = editor.value.split("\n").slice(0, line - 1);
    const place = before.reduce((total, { length }) => total + length + 1, column - 1);
    editor.setSelectionRange(place, place + 1);
    editor.focus();
  };
}

function showThreshold({ threshold, stops }: Review): void {
  const text = String(Number(threshold.toPrecision(4)));
  element("threshold-value").textContent = thresholdSlider.ariaValueText = text;
  thresholdSlider.max = String(stops.length - 1);
  thresholdSlider.valueAsNumber = stops.indexOf(threshold);
}

/** Shows a training's detector, and keeps the figures and the downloads true to the user's changes. */
export async function showResults(title: string, outcome: Outcome, session: Remote<Session>) {
  lifetime = new AbortController();
  const { signal } = lifetime;
  const { front } = outcome;
  /** The changes to each size, so that a look at another loses none. */
  const changes = new Map<number, Choice>();
  let size = front.trained;
  let review: Review;
  let shownRefusals: string | undefined;
  let latest = Promise.resolve();

  async function currentExports() {
    await latest;
    return results.classList.contains("stale") ? [] : review.exports;
  }

  function show(): void {
    showFault();
    showDetector(review);
    showThreshold(review);
    showFigures(review);
    // New buttons would lose the focus, and a click that has begun.
    const refusals = `${review.exports.map(({ refusal }) => refusal)}`;
    if (refusals !== shownRefusals) showDownloads(review.exports, currentExports);
    shownRefusals = refusals;
  }

  /** Asks the worker one thing at a time. A request that a later one has overtaken is dropped. */
  function update(delay = 0): Promise<void> {
    const pause = new Promise((resume) => setTimeout(resume, delay));
    const isWanted = () => request === latest && !signal.aborted;
    const request: Promise<void> = Promise.all([latest, pause]).then(async () => {
      if (!isWanted()) return;
      const change = changes.get(size);
      const answer = await session.review({ ...change, size }).catch((error: Error) => error);
      if (!isWanted()) return;
      results.ariaBusy = "false";
      if (answer instanceof Error) {
        if (!review) throw answer;
        return showFault(answer.message);
      }
      review = answer;
      // What the user typed stays as it is, unless the slider has changed its threshold.
      if (change?.text === undefined || change.threshold !== undefined) editor.value = review.text;
      results.hidden = false;
      show();
    });
    results.ariaBusy = "true";
    element("changed").hidden = !changes.has(size);
    latest = request;
    return request;
  }

  function showSize(): void {
    const { conditions, rules } = front.points[size];
    const text = `${counted(conditions, "condition")} in ${counted(rules, "rule")}`;
    element("size-value").textContent = sizeSlider.ariaValueText = text;
    sizeSlider.max = String(front.points.length - 1);
    sizeSlider.valueAsNumber = size;
    drawFront(front.points, size, pickSize);
  }

  function pickSize(index: number): void {
    size = index;
    editor.value = changes.get(size)?.text ?? editor.value;
    showSize();
    update();
  }

  function change(choice: Choice, delay?: number): void {
    changes.set(size, choice);
    update(delay);
  }

  const on = (target: HTMLElement, event: string, listener: () => void) =>
    target.addEventListener(event, listener, { signal });
  on(editor, "input", () => change({ text: editor.value }, TYPING_MILLISECONDS));
  on(sizeSlider, "input", () => pickSize(sizeSlider.valueAsNumber));
  on(thresholdSlider, "input", () =>
    change({ ...changes.get(size), threshold: review.stops[thresholdSlider.valueAsNumber] }),
  );
  on(element("revert"), "click", () => {
    changes.delete(size);
    update();
  });

  element("title").textContent = title;
  element("front-panel").hidden = front.points.length < 2;
  showRows(outcome.rows);
  await update();
  element("welcome").hidden = true;
  if (front.points.length > 1) showSize();
}
