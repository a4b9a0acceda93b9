// The names and values that make a label obvious. Names come as `nameKey`s, values as `labelKey`s.
import { kddCategories } from "../layouts/kdd.js";

/** Names of a label column, the likeliest first. */
export const labelNames: readonly RegExp[] = [
  /^labels?$/,
  /^(class|target|groundtruth)$/,
  /^(is)?(attack|malicious|anomaly|intrusion)$/,
  /^(attack|binary|class|true|traffic)(label|class)$/,
  /^attack(type|cat|category|name)$/,
];

/** Names of a column that says which kind of attack a row is, the likeliest first. */
export const attackClassNames: readonly RegExp[] = [
  /^attack(cat|category|type|class|name|family)$/,
  /^detailedlabel$/,
  /^attack$/,
];

/** Names that only a label has. */
export const surelyLabelName =
  /^(is|binary|multi|detailed|true|ground|sub|class|target|attack|traffic){0,2}(label|attack|malicious|benign|normal|anomaly|intrusion|truth|verdict)(s|cat|category|subcategory|type|name|class|id|code|num|encoded|binary|family|flag|tactic|technique|copy)?\d*$/;

/** Names that a label may have, and so may an honest feature. */
export const perhapsLabelName =
  /^(sub|traffic)?(class|target|category|type|result|outcome|threat|y)\d*$/;

/** Labels of normal rows. Those that start with `flow=` are CTU-13's. */
export const normalWord =
  /^((normal|benign|legitimate|legit|clean)([ _-]?traffic)?|no[nt]?[ _-]?(attack|malicious))$|^flow=(from-|to-)?normal/;

/** Labels that say that nobody knows. */
export const unlabelledWord =
  /^(unknown|background|unlabell?ed|\(empty\)|n\/?a|nan|null|[?-]|)$|^flow=(from-|to-)?background/;

/** Labels that answer "is this an attack?", the "no" first. */
export const answerPairs: readonly (readonly [no: string, yes: string])[] = [
  ["0", "1"],
  ["false", "true"],
  ["no", "yes"],
];

const attackWord =
  /attack|malicious|malware|anomal|intrusion|dos|flood|scan|probe|bot|brute|patator|inject|exploit|[ie][nx]filt|heartbleed|tunnel|^(r2l|u2r)$/;

/** Whether a label plainly names an attack. */
export function isAttackWord(key: string): boolean {
  return attackWord.test(key) || Object.values(kddCategories).some((names) => names.includes(key));
}
