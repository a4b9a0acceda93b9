// Formulas as the `detection` of a Sigma rule: named maps of fields, and a condition that joins them.
import ipaddr from "ipaddr.js";
import { gapWords, parseBoolean } from "../../data/table/cells.js";
import { isWindowFeature } from "../../data/windows/definition.js";
import { InputError, showValue } from "../../internal/errors.js";
import { toDigits } from "../../internal/rounding.js";
import { type AddressRange, parseRange } from "../../rules/addresses.js";
import { comparesTimes, isComparison, valueSetOf } from "../../rules/conditions.js";
import { type Condition, conditionsOf, type Formula } from "../../rules/formula.js";
import type { Rule } from "../../rules/rule-set.js";
import type { SigmaFields, TypedField } from "./fields.js";

type Value = string | number | boolean | null;

/** Sigma's map: each key, a field with its modifiers, must match its value or one of its values. */
type FieldMap = Record<string, Value | Value[]>;

type Search =
  { readonly map: FieldMap } | { readonly gate: "and" | "or" | "not"; readonly parts: Search[] };

/** A field where the rule runs. One without a type may hold any text. */
interface Target extends Partial<Pick<TypedField, "type" | "scale">> {
  readonly name: string;
}

/** How conditions are written. */
export interface SigmaStyle {
  readonly fields: SigmaFields;
  readonly cased: boolean;
  /** The fields that some rule tests with a number or a range. A SIEM may refuse a word for those. */
  readonly notText: ReadonlySet<string>;
}

const MODIFIERS = { "<": "lt", "<=": "lte", ">": "gt", ">=": "gte" };

/** The fields of {@link SigmaStyle.notText}. */
export function notTextFields(rules: readonly Rule[]): Set<string> {
  const conditions = rules.flatMap(({ formula }) => conditionsOf(formula));
  const isTyped = (condition: Condition) =>
    isComparison(condition) || valueSetOf(condition).ranges.length > 0;
  return new Set(conditions.filter(isTyped).map(({ field }) => field));
}

/** The error for a rule that Sigma cannot state. */
export function cannotState({ id }: Rule, fault: string): InputError {
  return new InputError(`toSigma: the rule ${showValue(id)} ${fault}`);
}

function not(search: Search): Search {
  return "gate" in search && search.gate === "not"
    ? search.parts[0]
    : { gate: "not", parts: [search] };
}

/** Joins searches as a person would: maps under `and` become one, and so do its negated parts. */
function join(gate: "and" | "or", searches: readonly Search[]): Search {
  const parts: Search[] = [];
  const negated: Search[] = [];
  for (const part of searches.flatMap((one) =>
    "gate" in one && one.gate === gate ? one.parts : one,
  )) {
    const at = parts.findIndex(
      (other) =>
        "map" in other &&
        "map" in part &&
        Object.keys(part.map).every((key) => !(key in other.map)),
    );
    const other = parts[at];
    if (gate === "or") parts.push(part);
    else if ("gate" in part && part.gate === "not") negated.push(part.parts[0]);
    else if (other && "map" in other && "map" in part)
      parts[at] = { map: { ...other.map, ...part.map } };
    else parts.push(part);
  }
  if (negated.length > 0) parts.push(not(join("or", negated)));
  return parts.length === 1 ? parts[0] : { gate, parts };
}

/** The search for any of the values, or none if there are none. */
function anyValue(key: string, values: readonly Value[]): Search[] {
  // In Sigma, * and ? are wildcards, and a backslash escapes them.
  const escaped = [...new Set(values)].map((value) =>
    typeof value === "string" ? value.replace(/[\\*?]/g, "\\$&") : value,
  );
  return escaped.length === 0
    ? []
    : [{ map: { [key]: escaped.length > 1 ? escaped : escaped[0] } }];
}

/** Ranges by their first addresses, since pySigma refuses `10.0.5.7/24`. */
function rangeTexts(ranges: readonly AddressRange[]): string[] {
  const texts = ranges.map(([address, bits]) => {
    const family = address.kind() === "ipv4" ? ipaddr.IPv4 : ipaddr.IPv6;
    return `${family.networkAddressFromCIDR(`${String(address).split("%")[0]}/${bits}`)}/${bits}`;
  });
  // The SQLite back end writes a range that ends inside a byte as an OR, and brackets it only in a
  // list. The range's own first address makes it a list, and adds nothing.
  const needsList = new Set(texts).size === 1 && ranges[0][1] % 8 !== 0;
  const fullLength = ranges[0]?.[0].kind() === "ipv4" ? 32 : 128;
  return needsList ? [texts[0], texts[0].replace(/\d+$/, String(fullLength))] : texts;
}

function scaled(value: number, { scale }: Target): number {
  return scale === undefined ? value : toDigits(value * scale, 15);
}

/** The search for the values of `=`, `!=` or `in`. */
function listedSearch(condition: Condition, target: Target, cased: boolean): Search {
  const { name, type } = target;
  const { numbers, texts, ranges } = valueSetOf(condition);
  const words = texts.filter((text) => ranges.length === 0 || !parseRange(text));
  const truths = [condition.value].flat().flatMap((literal) => parseBoolean(String(literal)) ?? []);
  // Without a type, a Boolean may be stored in any of its spellings.
  const spellings = type ? [] : truths.flatMap((truth) => [truth > 0, String(truth > 0)]);
  if (!type) words.push(...truths.map((truth) => (truth > 0 ? "T" : "F")));
  const values = numbers.map((value) =>
    type === "boolean" && (value === 0 || value === 1) ? value > 0 : scaled(value, target),
  );
  const hasCase = cased && !type && words.some((word) => word.toLowerCase() !== word.toUpperCase());
  return join("or", [
    ...anyValue(name, [...spellings, ...values, ...(hasCase ? [] : words)]),
    ...anyValue(`${name}|cased`, hasCase ? words : []),
    ...anyValue(`${name}|cidr`, rangeTexts(ranges)),
  ]);
}

function targetsOf(rule: Rule, field: string, fields: SigmaFields): Target[] {
  const isMapped = Object.hasOwn(fields, field);
  const mapped = isMapped ? fields[field] : field;
  const fail = (why: string) => cannotState(rule, `tests ${showValue(field)}, ${why}`);
  if (mapped === null) {
    throw fail(
      'which is dropped under "fields". Give it a name there, or train with it under "ignore"',
    );
  }
  if (!isMapped && isWindowFeature(field)) {
    throw fail('a window feature, which no single event has. If yours do, name it under "fields"');
  }
  const typed = typeof mapped === "string" ? { name: mapped } : mapped;
  const names = [typed.name].flat();
  if (names.some((name) => name === "" || name.includes("|"))) {
    throw fail('but a name in Sigma cannot be empty or hold "|". Rename it under "fields"');
  }
  return names.map((name) => ({ ...typed, name }));
}

/**
 * The search for a condition. On SQL back ends a test of a null field is unknown, and so is its
 * `not`. A test that `isNegated` therefore also says that the field is not null, which makes it false.
 */
function conditionSearch(
  rule: Rule,
  condition: Condition,
  isNegated: boolean,
  style: SigmaStyle,
): Search {
  const { field, test, value } = condition;
  if (isComparison(condition) && comparesTimes(condition)) {
    throw cannotState(
      rule,
      `compares ${showValue(field)} with a time, but Sigma compares only numbers`,
    );
  }
  const targets = targetsOf(rule, field, style.fields);
  const isNull = ({ name }: Target): Search => ({ map: { [name]: null } });
  const hasWords =
    !style.notText.has(field) && [value].flat().some((one) => typeof one === "string");
  const isMissing = (target: Target) =>
    join("or", [
      isNull(target),
      ...anyValue(target.name, hasWords && !target.type ? gapWords : []),
    ]);
  if (test === "is") return join("and", targets.map(isMissing));
  const searches = targets.map((target) => {
    const search = isComparison(condition)
      ? { map: { [`${target.name}|${MODIFIERS[condition.test]}`]: scaled(Number(value), target) } }
      : listedSearch(condition, target, style.cased);
    if (test === "!=") return not(join("or", [isMissing(target), search]));
    return isNegated ? join("and", [search, not(isNull(target))]) : search;
  });
  return join("or", searches);
}

function ruleSearch(rule: Rule, style: SigmaStyle): Search {
  function search(formula: Formula, isNegated: boolean): Search {
    if (!("gate" in formula)) return conditionSearch(rule, formula, isNegated, style);
    if (formula.gate === "not") return not(search(formula.parts[0], !isNegated));
    return join(
      formula.gate,
      formula.parts.map((part) => search(part, isNegated)),
    );
  }
  return search(rule.formula, rule.action === "allow");
}

/** The `detection` of an `alert` rule, with each `allow` rule as a filter. */
export function sigmaDetection(alert: Rule, allows: readonly Rule[], style: SigmaStyle): object {
  const named = new Map<string, FieldMap | FieldMap[]>();
  const counts = new Map<string, number>();
  function name(stem: string, maps: FieldMap[]): string {
    let count = counts.get(stem) ?? 1;
    const candidate = () => (count > 1 ? `${stem}_${count}` : stem);
    while (named.has(candidate())) count++;
    counts.set(stem, count);
    named.set(candidate(), maps.length > 1 ? maps : maps[0]);
    return candidate();
  }
  /** Names the maps of a search, and gives its condition. A list of maps is their `or`. */
  function write(search: Search, stem: string, outerGate: string): string {
    if ("map" in search) return name(stem, [search.map]);
    const { gate, parts } = search;
    const maps = gate === "or" ? parts.flatMap((part) => ("map" in part ? [part.map] : [])) : [];
    const others = maps.length > 0 ? parts.filter((part) => "gate" in part) : parts;
    const terms = [
      ...(maps.length > 0 ? [name(stem, maps)] : []),
      ...others.map((part) => write(part, stem, gate)),
    ];
    const text = gate === "not" ? `not ${terms[0]}` : terms.join(` ${gate} `);
    return terms.length > 1 && gate !== outerGate ? `(${text})` : text;
  }
  const selection = write(ruleSearch(alert, style), "selection", "and");
  const filters = allows.map((rule) => {
    const words = rule.id.toLowerCase().match(/[a-z\d]+/g) ?? [];
    return write(not(ruleSearch(rule, style)), ["filter", ...words].join("_"), "and");
  });
  return { ...Object.fromEntries(named), condition: [selection, ...filters].join(" and ") };
}
