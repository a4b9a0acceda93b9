import { indent, nameText } from "../../detector/expression/text.js";
import { formulaText } from "./formula.js";
import type { Card, ScorecardModel } from "./model.js";

/** Points with their sign: `+2.1`. */
export function pointsText(points: number): string {
  return `${points < 0 ? "" : "+"}${points.toFixed(1)}`;
}

/** Rounded down, so that 100% means every row. */
function shareText(share: number): string {
  return `${(Math.floor(1000 * share + 1e-9) / 10).toFixed(1)}%`;
}

function lineText(points: string, support: string, precision: string, rule: string): string {
  return `${points.padStart(6)} ${support.padStart(9)} ${precision.padStart(10)}  ${rule}`;
}

function cardText({ base, rules }: Card, { features }: ScorecardModel): string {
  const lines = rules.map(({ points, support, precision, formula }) =>
    lineText(
      pointsText(points),
      String(support),
      shareText(precision),
      formulaText(formula, features),
    ),
  );
  return [...lines, lineText(pointsText(base), "", "", "base")].join("\n");
}

/** A scorecard as tables of rules: the score's, and then one for each class. */
export function scorecardText(model: ScorecardModel): string {
  const lines = [
    "score = the points of the rules that hold",
    indent(lineText("points", "support", "precision", "rule")),
    indent(cardText(model, model)),
  ];
  if (model.classes.length > 0) lines.push("class of an attack = the one with most points");
  for (const card of model.classes) {
    lines.push(indent(nameText(card.name)), indent(cardText(card, model)));
  }
  return lines.join("\n");
}
