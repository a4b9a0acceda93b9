import type { DataRecord } from "../data/table/cells.js";
import { InputError } from "../internal/errors.js";
import { assembleDetector, marginOf, scorerOf } from "./assemble.js";
import type { Detector, ModelGraph } from "./detector.js";
import { constantNode, foldNodes, operationNode } from "./expression/expression.js";
import { indent } from "./expression/text.js";
import type { ModelKind } from "./loader.js";

/** A detector made of detectors. */
export interface CombinedDetector extends Detector {
  readonly members: readonly Detector[];
}

/**
 * The class comes from the first member that names one and alarms by itself. Members' scores are on
 * different scales, so the highest would be no better a judge.
 */
function categoryGraph(graphs: readonly ModelGraph[]): ModelGraph["category"] {
  const names = graphs.flatMap(({ category }) => category?.names ?? []);
  if (names.length === 0) return undefined;
  let index = constantNode(-1);
  let offset = names.length;
  for (const { score, category } of [...graphs].reverse()) {
    if (!category) continue;
    offset -= category.names.length;
    const speaks = operationNode("and", score, operationNode("atLeast", category.index, 0));
    index = operationNode("choose", speaks, operationNode("add", category.index, offset), index);
  }
  return { names, index };
}

function combine(
  kind: "anyOf" | "allOf",
  operator: "max" | "min",
  members: readonly Detector[],
): CombinedDetector {
  if (members.length === 0) throw new InputError(`${kind} needs at least one detector`);
  const namers = members.filter((member) => scorerOf(member).categoryOfRecord);
  const pick = Math[operator];
  // Not `detect`, whose search for a class would double the work at each level of nesting.
  const margin = (member: Detector, record: DataRecord) =>
    marginOf(scorerOf(member), member.threshold, record);
  const detector = assembleDetector({
    kind,
    members,
    features: [...new Set(members.flatMap(({ features }) => features))],
    scoreRecord: (record) =>
      members.map((member) => margin(member, record)).reduce((a, b) => pick(a, b)),
    scoreTable: (table) =>
      members
        .map((member) => member.score(table))
        .reduce((scores, others) => scores.map((score, row) => pick(score, others[row]))),
    categoryOfRecord: (record) =>
      namers
        .filter((member) => margin(member, record) > 0)
        .map((member) => scorerOf(member).categoryOfRecord?.(record))
        .find((name) => name !== undefined),
    categoriesOfTable(table) {
      const categories = new Array<string | undefined>(table.rowCount);
      for (const member of namers) {
        const named = scorerOf(member).categoriesOfTable?.(table);
        member.predict(table).forEach((alarm, row) => {
          if (alarm) categories[row] ??= named?.[row];
        });
      }
      return categories;
    },
    reasons(record) {
      const explanations = members.map((member) => member.explain(record));
      const alarmed = explanations.some(({ attack }) => attack);
      // Points are moved into the text: they add up to a member's score, not to this one.
      return explanations.flatMap(({ attack, reasons }, index) =>
        attack || !alarmed
          ? reasons.map(({ text, points, ...rest }) => ({
              ...rest,
              text: `${members[index].kind}: ${text}${points === undefined ? "" : ` (${points.toFixed(2)})`}`,
            }))
          : [],
      );
    },
    describe: () =>
      [
        `score = the ${operator === "max" ? "highest" : "lowest"} margin of:`,
        ...members.map((member) => indent(`${member.kind}:\n${indent(member.describe())}`)),
      ].join("\n"),
    graph() {
      const graphs = members.map((member) => member.graph());
      if (!graphs.every((graph) => graph !== undefined)) return undefined;
      const scores = graphs.map(({ score }) => score);
      return { score: foldNodes(operator, scores), category: categoryGraph(graphs) };
    },
    save: () => null,
  });
  return { ...detector, members };
}

/**
 * Alarms when any member does: its score is the highest of theirs. The first member that alarms and
 * names a class gives the class.
 *
 * @example
 * anyOf(trainScorecard(train), trainNovelty(train)); // known attacks and unknown ones
 */
export function anyOf(...detectors: Detector[]): CombinedDetector {
  return combine("anyOf", "max", detectors);
}

/** Alarms when every member does: its score is the lowest of theirs. */
export function allOf(...detectors: Detector[]): CombinedDetector {
  return combine("allOf", "min", detectors);
}

/** Loads what {@link anyOf} saved. The loader needs the members' kinds too. */
export const anyOfKind: ModelKind<CombinedDetector> = {
  kind: "anyOf",
  load: (_, members) => combine("anyOf", "max", members),
};

/** Loads what {@link allOf} saved. The loader needs the members' kinds too. */
export const allOfKind: ModelKind<CombinedDetector> = {
  kind: "allOf",
  load: (_, members) => combine("allOf", "min", members),
};
