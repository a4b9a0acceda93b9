import type { RecordValue } from "../../data/encoding/encode.js";
import type { Feature } from "../../data/encoding/features.js";
import type { Input } from "../../data/encoding/inputs.js";
import { toDigits } from "../../internal/rounding.js";

/** Spells out the characters that break a line, drive a terminal or cannot be seen, as `\u{1b}`. */
export function escapeControls(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}

/**
 * A user's name or category as a rule shows it: bare if it is one plain word, else quoted, with
 * control characters escaped, so that it can neither pass for part of the rule nor drive a terminal.
 */
export function nameText(name: string): string {
  if (/^\p{L}[\p{L}\p{N}_.]*$/u.test(name) && !/^(?:and|or|not|missing)$/.test(name)) return name;
  return escapeControls(JSON.stringify(name));
}

/** A feature's category, by index, as a rule shows it. */
export function categoryText(feature: Feature, category: number): string {
  const name = feature.kind === "numeric" ? null : feature.categories[category];
  if (name === undefined) return "(unseen)";
  return name === null ? "missing" : nameText(name);
}

/** An input as a rule shows it: `bytes`, or `service = http`. Scaling is not shown. */
export function inputText(input: Input, features: readonly Feature[]): string {
  const feature = features[input.feature];
  const name = nameText(feature.name);
  return "category" in input ? `${name} = ${categoryText(feature, input.category)}` : name;
}

/** A number to a few significant digits, for text that is read and not run. */
export function numberText(value: number, digits = 4): string {
  return String(toDigits(value, digits));
}

/** What a record holds, for an explanation: `bytes = 540`, `service = http` or `duration is missing`. */
export function valueText(name: string, value: RecordValue): string {
  if (value === null) return `${nameText(name)} is missing`;
  return `${nameText(name)} = ${typeof value === "number" ? numberText(value, 6) : nameText(value)}`;
}

/** A share as a percentage, to three digits. */
export function percentText(share: number): string {
  return `${numberText(100 * share, 3)}%`;
}

/** Text moved two spaces to the right. */
export function indent(text: string): string {
  return text.replace(/^(?=.)/gm, "  ");
}
