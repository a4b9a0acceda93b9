// What a rule says of itself besides its formula: its id, its class and its score.
import { ATTACK_CLASS } from "../../data/dataset/labels.js";
import { type Formula, fieldsOf } from "../../rules/formula.js";

/** The class that most of a rule's attacks are of, given its rows of each. None if that is just "attack". */
export function leadingClass(
  counts: ArrayLike<number>,
  classNames: readonly string[],
): string | undefined {
  let leader = 1;
  for (let index = 2; index < counts.length; index++)
    if (counts[index] > counts[leader]) leader = index;
  return classNames[leader] === ATTACK_CLASS ? undefined : classNames[leader];
}

/**
 * The share of a rule's alarms that are attacks, by Laplace's rule of succession, so that few rows
 * never make a rule certain. It has two digits, counted after any leading nines.
 */
export function reliability(attacks: number, falseAlarms: number): number {
  const doubt = (falseAlarms + 1) / (attacks + falseAlarms + 2);
  const places = Math.min(1 - Math.floor(Math.log10(Math.min(doubt, 1 - doubt))), 8);
  return Number((1 - doubt).toFixed(places));
}

function slug(text: string): string {
  const words = text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
  return words.join("_").slice(0, 24);
}

/** An id of a rule's class and first two fields, such as `dos-proto-sbytes`. It joins those `taken`. */
export function newRuleId(
  formula: Formula,
  category: string | undefined,
  taken: Set<string>,
): string {
  const words = [category ?? ATTACK_CLASS, ...fieldsOf([formula]).slice(0, 2)].map(slug);
  const stem = words.filter((word) => word !== "").join("-") || ATTACK_CLASS;
  let id = stem;
  for (let copy = 2; taken.has(id); copy++) id = `${stem}-${copy}`;
  taken.add(id);
  return id;
}
