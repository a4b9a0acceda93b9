// A model that meets another sensor's names for its fields.
import * as z from "zod/mini";
import { type DataRecord, readField } from "../data/table/cells.js";
import { type Renaming, renamer } from "../data/table/rename.js";
import { selectColumns, type Table } from "../data/table/table.js";
import type { WindowDefinition } from "../data/windows/definition.js";
import { assembleDetector, scorerOf, withThreshold } from "../detector/assemble.js";
import type { Detector } from "../detector/detector.js";
import type { Expression } from "../detector/expression/expression.js";
import { rewriteNodes } from "../detector/expression/walk.js";
import { type ModelKind, parseModel } from "../detector/loader.js";
import { windowsOf, withWindows } from "../detector/windowed.js";
import { InputError, showValue } from "../internal/errors.js";
import { type RulesDetector, ruleSetOf, rulesDetector } from "./detector.js";
import type { Formula } from "./formula.js";
import { mapRules, type RuleSet } from "./rule-set.js";

const KIND = "renamed";

type Rename = (name: string) => string;

function renameFormula(formula: Formula, rename: Rename): Formula {
  if (!("gate" in formula)) return { ...formula, field: rename(formula.field) };
  return { ...formula, parts: formula.parts.map((part) => renameFormula(part, rename)) };
}

function renameWindows(windows: WindowDefinition, rename: Rename): WindowDefinition {
  const fields = Object.entries(windows.fields).map(([role, name]) => [role, name && rename(name)]);
  return { ...windows, fields: Object.fromEntries(fields) };
}

function renameRules(set: RuleSet, rename: Rename): RulesDetector {
  return rulesDetector({
    ...mapRules(set, ({ text: _, ...rule }) => ({
      ...rule,
      formula: renameFormula(rule.formula, rename),
    })),
    windows: set.windows && renameWindows(set.windows, rename),
    usual: set.usual?.map(({ formula, share }) => ({
      formula: { ...formula, field: rename(formula.field) },
      share,
    })),
  });
}

function renameNode(node: Expression, rename: Rename): Expression {
  if (node.kind === "formula") return { ...node, formula: renameFormula(node.formula, rename) };
  if (!("feature" in node)) return node;
  return { ...node, feature: { ...node.feature, name: rename(node.feature.name) } } as Expression;
}

/** Wraps a detector, and hands it each record and table under the names that it knows. */
function underNewNames(detector: Detector, rename: Rename): Detector {
  const inner = scorerOf(detector);
  const known = inner.features;
  const features = known.map(rename);
  const changes = known.map((name) => [name, rename(name)]).filter(([from, to]) => from !== to);
  const asRecord = (record: DataRecord) =>
    Object.fromEntries(known.map((name, at) => [name, readField(record, features[at])]));
  const asTable = (table: Table) => ({ ...selectColumns(table, features), columnNames: known });
  const { categoryOfRecord, categoriesOfTable, reasons } = inner;
  return assembleDetector(
    {
      kind: KIND,
      features,
      members: [withThreshold(detector, 0)],
      scoreRecord: (record) => inner.scoreRecord(asRecord(record)),
      scoreTable: (table) => inner.scoreTable(asTable(table)),
      categoryOfRecord: categoryOfRecord && ((record) => categoryOfRecord(asRecord(record))),
      categoriesOfTable: categoriesOfTable && ((table) => categoriesOfTable(asTable(table))),
      reasons: reasons && ((record) => reasons(asRecord(record))),
      describe: () =>
        [
          ...changes.map(([from, to]) => `${from} = the field ${to}`),
          inner.describe?.() ?? `score = a ${inner.kind} model`,
        ].join("\n"),
      graph() {
        const graph = inner.graph?.();
        if (!graph) return undefined;
        const roots = graph.category ? [graph.score, graph.category.index] : [graph.score];
        const [score, index] = rewriteNodes(roots, (node) => renameNode(node, rename));
        return { score, category: graph.category && { ...graph.category, index } };
      },
      save: () => changes,
    },
    detector.threshold,
  );
}

/**
 * The same model, reading some of its fields under new names. Rules are rewritten, and any other
 * model is wrapped. It saves, loads and exports.
 *
 * @example
 * renameFields(detector, { "id.resp_p": "dest_port" });
 */
export function renameFields(detector: RulesDetector, names: Renaming): RulesDetector;
/** The same for a model that is not made of rules. */
export function renameFields(detector: Detector, names: Renaming): Detector;
export function renameFields(detector: Detector, names: Renaming): Detector {
  const { kind, members = [] } = scorerOf(detector);
  const windows = windowsOf(detector);
  const windowFields: string[] = Object.values(windows?.fields ?? {});
  const known = [...new Set([...detector.features, ...windowFields])];
  const rename = renamer("renameFields", names, known);
  const twice = known.map(rename).find((name, at, all) => all.indexOf(name) < at);
  if (twice !== undefined) {
    throw new InputError(`renameFields: two fields would be named ${showValue(twice)}`);
  }
  const set = ruleSetOf(detector);
  if (set) return renameRules(set, rename);
  if (!windows || windowFields.every((name) => rename(name) === name)) {
    return underNewNames(detector, rename);
  }
  if (kind !== "windowed" || windowsOf(members[0])) {
    throw new InputError(
      "renameFields: a member has windows of its own. Rename each member, and then combine them",
    );
  }
  const inner = withThreshold(members[0], detector.threshold);
  return withWindows(underNewNames(inner, rename), renameWindows(windows, rename));
}

/** Loads what {@link renameFields} saved. The loader needs the inner detector's kind too. */
export const renamedKind: ModelKind = {
  kind: KIND,
  load(model, members) {
    const changes = parseModel(KIND, z.array(z.array(z.string()).check(z.length(2))), model);
    if (members.length !== 1)
      throw new InputError(`The ${KIND} model is damaged: it must have one member`);
    const subject = `The ${KIND} model is damaged`;
    return underNewNames(
      members[0],
      renamer(subject, Object.fromEntries(changes), members[0].features),
    );
  },
};
