// The names and values that make a label obvious. Names come as `nameKey`s, values as `labelKey`s.
import { kddCategories } from "../layouts/kdd.js";

/** The words of a name or a label, in small letters: `isSafe` and `IS_SAFE` give "is" and "safe". */
export function wordsIn(text: string): string[] {
  return (
    text
      .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
      .toLowerCase()
      .match(/\p{L}+/gu) ?? []
  );
}

/** Names of a label column, the likeliest first. */
export const labelNames: readonly RegExp[] = [
  /^labels?$/,
  /^(class|target|groundtruth)$/,
  /^(is)?(attack|malicious|anomaly|intrusion)$/,
  /^(attack|binary|class|true|traffic)(label|class)$|^labelbinary$/,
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
  /^(is|binary|multi|detailed|true|ground|sub|class|target|attack|traffic){0,2}(label|attack|malicious|benign|normal|anomaly|malware|intrusion|truth|verdict)(s|cat|category|subcategory|type|name|class|id|code|num|encoded|binary|family|flag|tactic|technique|copy)?\d*$/;

/** Names that a label may have, and so may an honest feature. */
export const perhapsLabelName =
  /^(sub|traffic|threat|malware)?(class|target|cat|category|type|family|result|outcome|threat|y)\d*$/;

/** Labels of normal rows. Those that start with `flow=` are CTU-13's. */
export const normalWord =
  /^((normal|benign|legitimate|legit|clean)([ _-]?traffic)?|no[nt]?[ _-]?(attack|malicious))$|^flow=(from-|to-)?normal/;

/** Labels that answer "is this an attack?", the "no" first. */
export const answerPairs: readonly (readonly [no: string, yes: string])[] = [
  ["0", "1"],
  ["false", "true"],
  ["f", "t"],
  ["no", "yes"],
  ["n", "y"],
];

const attackWord =
  /attack|malicious|malware|anomal|abnormal|intrusion|dos|flood|scan|probe|bot|brute|patator|inject|exploit|[ie][nx]filt|heartbleed|tunnel|c&c|ransom|trojan|backdoor|spoof|^(r2l|u2r|c2|xss|mitm)$/;

/** Whether a label or a name denies something, as "not DDoS", "noscan" and "attack-free" do. */
function isDenial(text: string): boolean {
  const words = wordsIn(text);
  const rest = words.join("").replace(/^no[nt]?/, "");
  const isJoined = rest !== words.join("") && attackWord.test(rest);
  return isJoined || words.some((word) => /^(no|non|not|without|free)$/.test(word));
}

/** Whether a label is as long as a signature's message, in which any word may turn up. */
function isSentence(key: string): boolean {
  return key.split(" ").length > 4;
}

/** Labels that may well be those of normal rows, but are not sure to be. */
export const harmlessWord =
  /^(ok|good|safe|harmless|allowed|(white|allow).?list(ed)?|trusted|authori[sz]ed|expected|baseline|negative|false.?(positive|alarm))$/;

/** Whether a label is "normal" or "benign" with letters swapped, or with one added, lost or changed. */
function isMisspeltNormal(key: string): boolean {
  const lacking = (from: string, to: string) => [...from].filter((one) => !to.includes(one)).length;
  return ["normal", "benign"].some(
    (word) =>
      key[0] === word[0] &&
      Math.abs(key.length - word.length) <= 1 &&
      Math.max(lacking(key, word), lacking(word, key)) <= 1,
  );
}

/** Whether a label plainly names an attack. "Non-DDoS" does not. */
export function isAttackWord(key: string): boolean {
  if (isDenial(key)) return false;
  return attackWord.test(key) || Object.values(kddCategories).some((names) => names.includes(key));
}

/** Whether a label might mean normal without plainly saying so, as "benign-dns" and "not DDoS" might. */
export function mayMeanNormal(key: string): boolean {
  if (normalWord.test(key)) return false;
  return (
    /(?<!ab)normal|benign/.test(key) ||
    harmlessWord.test(key) ||
    isMisspeltNormal(key) ||
    (isDenial(key) && !isSentence(key))
  );
}

/** Labels that stand for every kind of attack. */
const anyAttackWord = /^(attacks?|malicious|anomal(y|ous)|abnormal|intrusion|bad|evil)$/;

/** Labels that may be a class of attacks, or a state of the review. */
const vagueWord =
  /^(others?|misc|mixed|open|new|closed|suspicious|suspect(ed)?|gr[ae]y|deferred|disputed|on.?hold|-\d+)$|\?$|n['’]t |waiting|progress|insufficient/;

/**
 * Of the labels that do not mean normal, one that may not mean an attack either. Where the only
 * plain attack is "attack" itself, the labels are not classes, and so any third one is in doubt.
 */
export function findVagueLabel(keys: readonly string[]): string | undefined {
  if (keys.length < 2) return undefined;
  const others = keys.filter((key) => !anyAttackWord.test(key));
  const areClasses = others.length === keys.length || others.some(isAttackWord);
  return others.find((key) => !isSentence(key) && (vagueWord.test(key) || !areClasses));
}

const withheldJudgement =
  /^(un|in|no|non|not|notyet|never|to|tobe|needs?|awaiting|pending|under|missing)(label|class|categor|tag|judg|verdict|review|verif|confirm|determin|deci[ds]|conclusi|assign|known|sure|certain|clear|check|analy[sz]|assess|evaluat|investigat|triag|identif|specif|defin|rated|scored|set$|processed|resolved|avail|applic|examin|inspect|annotat|marked|vetted|data$)|^(not|never|tobe)\p{L}+ed$/u;

const unjudgedWord =
  /^(background(traffic)?|empty|blank|missing|na|nan|null|nil|none|unk|tbd|todo|pending|ambiguous|maybe|review|skip(ped)?|ignored?|excluded?)$|^flow(from|to)?background/;

/** Whether a label says that nobody has judged the row: "unknown", "not labeled", "TBD", "---". */
export function isUnjudged(key: string): boolean {
  const letters = key.replace(/[^\p{L}\p{N}]/gu, "");
  // An arrow is a flow's direction, and no placeholder.
  if (letters === "") return !/[<>]/.test(key);
  if (unjudgedWord.test(letters)) return true;
  return withheldJudgement.test(letters) && !attackWord.test(key) && !isSentence(key);
}

/**
 * Which answer is the normal one in a column of this name: 0 for "no", as in `is_attack` or `label`,
 * 1 for "yes", as in `is_benign`, and `undefined` if the name does not say.
 */
export function normalAnswer(name: string): 0 | 1 | undefined {
  const words = wordsIn(name);
  const text = words.join("");
  const isNegated = isDenial(name);
  if (
    attackWord.test(text) ||
    /threat|alert|alarm|bad|evil|fraud|phish|suspic|infect|flagged/.test(text)
  ) {
    return isNegated ? 1 : 0;
  }
  if (words.some((word) => /^(is)?(normal|benign|legit|legitimate|clean|safe)$/.test(word))) {
    return isNegated ? 0 : 1;
  }
  const neutral =
    /^(y|gt|col|column|binary|true|ground|traffic|pkt|flow|labels?|class|target|truth|category|type|result|outcome)*$/;
  return neutral.test(text) ? 0 : undefined;
}
