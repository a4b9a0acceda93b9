// What the detector was trained on, and how it does on the test rows.
import type { ClassDetection, Evaluation } from "evo-ids";
import { inPageTerms } from "./advice.js";
import { drawRoc } from "./charts.js";
import { counted, create, element, percent, showText, whole } from "./dom.js";
import type { Review } from "./worker/review.js";
import type { Outcome } from "./worker/session.js";

const RATES = ["accuracy", "detectionRate", "falsePositiveRate"] as const;
const COUNTS = ["truePositives", "falsePositives", "trueNegatives", "falseNegatives"] as const;

/** Says what was taken as normal, and which rows and columns were used. */
export function showRows(rows: Outcome["rows"]): void {
  const { label, normal, unlabelledRows, excluded } = rows;
  const values = normal.map((value) => `“${value}”`).join(" or ");
  element("taken").textContent =
    label === undefined
      ? "Taken as normal: every row, since there is no label column."
      : `Taken as normal: rows whose “${label}” is ${values}.`;
  element("split").textContent = [
    `Trained on ${counted(rows.trainRows, "row")} (${counted(rows.trainAttacks, "attack")}) with ${counted(rows.features, "feature")}.`,
    `Tested on ${counted(rows.testRows, "row")}, ${rows.how}.`,
    unlabelledRows > 0 ? `Left out: ${counted(unlabelledRows, "row")} without a label.` : "",
  ].join(" ");
  const columns = excluded.map(({ name, reason }) => `${name} (${inPageTerms(reason)})`);
  showText("excluded", columns.length > 0 ? `Not features: ${columns.join(", ")}.` : "");
}

function classRow({ name, rows, detectionRate }: ClassDetection): HTMLElement {
  const bar = create("span", { className: "bar" });
  bar.style.setProperty("--share", percent(detectionRate));
  return create(
    "tr",
    {},
    create("th", { scope: "row" }, name, bar),
    create("td", {}, whole(rows)),
    create("td", {}, percent(detectionRate, 1)),
  );
}

/** Traffic repeats itself, and a repeat tests only memory. */
function unseenText({ rows, unseenRows: unseen }: Evaluation): string {
  if (!unseen || unseen.rows === rows) return "";
  if (unseen.rows === 0) return "Every test row repeats a training row.";
  return `On the ${counted(unseen.rows, "row")} unlike any training row: ${percent(unseen.detectionRate)} detected, ${percent(unseen.falsePositiveRate)} false positives.`;
}

/** Shows the rates, the confusion matrix, the classes and the ROC curve. */
export function showFigures({ evaluation, curve }: Review): void {
  for (const name of RATES) {
    const [low, high] = evaluation.intervals[name].map((end) => (100 * end).toFixed(1));
    element(`${name}-value`).textContent = percent(evaluation[name]);
    element(`${name}-interval`).textContent = Number.isNaN(evaluation[name])
      ? "no such rows"
      : `${low} to ${high}%`;
  }
  for (const name of COUNTS) element(name).textContent = whole(evaluation[name]);
  const { truePositives, falseNegatives, falsePositives, byClass } = evaluation;
  element("effect").textContent =
    `Catches ${whole(truePositives)} of ${counted(truePositives + falseNegatives, "test attack")}, with ${counted(falsePositives, "false alarm")}.`;
  showText("unseen", unseenText(evaluation));
  element("classes-panel").hidden = byClass.length === 0;
  element("classes").replaceChildren(...byClass.map(classRow));
  element("area").textContent = curve
    ? `ROC area ${curve.area.toFixed(4)}`
    : "no ROC curve: the test rows are of one class";
  element("roc").hidden = !curve;
  if (curve) drawRoc(curve.points, evaluation);
}

/** Lists what the audit found, if anything. */
export function showAudit(findings: readonly string[]): void {
  element("audit-panel").hidden = findings.length === 0;
  element("findings").replaceChildren(...findings.map((finding) => create("li", {}, finding)));
}
