// The detector itself: a table of its rules or else its text, and a CGP rule's graph.
import type { Rule, RuleSet } from "evo-ids";
import { create, element, showText, whole } from "./dom.js";
import type { Review } from "./worker/review.js";

function weightText({ action, points, score = 1 }: Rule): string {
  if (action === "allow") return "allow";
  return points === undefined ? String(score) : `${points > 0 ? "+" : ""}${points.toFixed(1)}`;
}

function showRules({ rules, base, threshold = 0 }: RuleSet): void {
  const isCard = base !== undefined;
  const columns = isCard
    ? ({ attacks: "attacks", falseAlarms: "normal rows" } as const)
    : ({ attacks: "attacks", alone: "alone", falseAlarms: "false alarms" } as const);
  const headings = ["rule", isCard ? "points" : "score", ...Object.values(columns)];
  const rows = rules.map((rule) => {
    const { id, category = "", text, measured, action, score = 1 } = rule;
    const counts = (Object.keys(columns) as (keyof typeof columns)[]).map((key) => measured?.[key]);
    const figures = [weightText(rule), ...counts.map((n) => (n === undefined ? "" : whole(n)))];
    const note = action === "alert" && score <= threshold ? "off at this threshold" : category;
    const name = [create("strong", {}, id), " ", create("small", {}, note)];
    return create(
      "tr",
      {},
      create("th", { scope: "row" }, ...name, create("code", {}, text)),
      ...figures.map((figure) => create("td", {}, figure)),
    );
  });
  const caption = isCard
    ? `A row starts from ${base} points. The counts are of test rows.`
    : "Any rule raises an alarm. The counts are of test rows: “alone” is what no other rule catches.";
  const allows = rules.some(({ action }) => action === "allow");
  element("rules").replaceChildren(
    create("caption", {}, caption, allows ? " They include rows that an allow rule silences." : ""),
    create(
      "thead",
      {},
      create("tr", {}, ...headings.map((one) => create("th", { scope: "col" }, one))),
    ),
    create("tbody", {}, ...rows),
  );
}

function showDrawing(svg: string | undefined): void {
  element("drawing").hidden = svg === undefined;
  // As an image, an SVG can run no script.
  if (svg) element<HTMLImageElement>("graph").src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

/** Shows a detector. Only one that is made of rules can be edited. */
export function showDetector({ ruleSet, text, drawing }: Review): void {
  for (const id of ["rules", "editor-panel"]) element(id).hidden = !ruleSet;
  if (ruleSet) showRules(ruleSet);
  showText("description", ruleSet ? "" : text);
  showDrawing(drawing);
}
