// How rules fare on labelled rows, and what their fields usually hold there.
import { checkDataset, type Dataset } from "../data/dataset/dataset.js";
import type { Detector } from "../detector/detector.js";
import { listRows } from "../fitting/row-sets.js";
import { checkMaker } from "./checks.js";
import { type RulesDetector, requireRuleSet, rulesDetector } from "./detector.js";
import { tableMatcher } from "./match-table.js";
import { mapRules } from "./rule-set.js";
import { usualShares } from "./usual.js";

/**
 * The same detector, with each rule's `measured` figures taken on a dataset: its attacks, its false
 * alarms, and the attacks that it alone catches. No score changes.
 */
export function measureRules(detector: Detector, dataset: Dataset): RulesDetector {
  const set = requireRuleSet(detector, "measureRules");
  checkDataset(dataset);
  const { table, labels, classes, classNames, rowCount } = dataset;
  const match = tableMatcher(table);
  const listed = new Int32Array(rowCount);
  const matched = mapRules(set, (rule) => ({ rule, rows: match(rule.formula) }));
  const catches = new Int32Array(rowCount);
  for (const { rule, rows } of matched.rules) {
    if (rule.action !== "alert") continue;
    const list = listRows(rows, rowCount, listed);
    for (let place = 0; place < list.length; place++) catches[list[place]]++;
  }
  const checkOf = checkMaker(set);
  const measured = mapRules(matched, ({ rule, rows }, card) => {
    const list = listRows(rows, rowCount, listed);
    const ownClass = card ? classNames.indexOf(card.name) : -1;
    let [attacks, ofClass, alone] = [0, 0, 0];
    for (let place = 0; place < list.length; place++) {
      const row = list[place];
      attacks += labels[row];
      ofClass += +(classes[row] === ownClass);
      alone += labels[row] & +(catches[row] === 1);
    }
    const counts = card
      ? { attacks: ofClass, falseAlarms: attacks - ofClass }
      : {
          attacks,
          falseAlarms: list.length - attacks,
          ...(rule.action === "alert" && { alone }),
        };
    return { ...rule, measured: { ...counts, rows: rowCount, check: checkOf(rule, card?.name) } };
  });
  return rulesDetector({ ...measured, usual: usualShares(detector, table) });
}
