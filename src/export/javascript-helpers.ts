// The functions that an exported module calls. They do what data/cells.ts does for the library.
import { numberSpellings, wordValues } from "../data/table/cells.js";

const cell = `/**
 * @param {unknown} value
 * @param {string} field
 */
function checkCell(value, field) {
  if (value === null || ["number", "string", "boolean", "bigint"].includes(typeof value)) return;
  throw new TypeError(
    \`The record has no number, text or Boolean for \${JSON.stringify(field)}. Pass null where a value is missing\`,
  );
}`;

const readNumber = () => `/**
 * A field as a number, or NaN if it is missing.
 * @param {Cell} value
 * @param {string} field
 */
function readNumber(value, field) {
  return typeof value === "number" ? value + 0 : parseNumber(value, field) + 0;
}

/**
 * @param {Cell} value
 * @param {string} field
 */
function parseNumber(value, field) {
  if (value === null) return NaN;
  if (typeof value !== "string") {
    checkCell(value, field);
    return Number(value);
  }
  const text = value.trim();
  if (${numberSpellings.decimal}.test(text)) return Number(text);
  const words = new Map([${[...wordValues()].map(([word, value]) => `["${word}", ${value}]`)}]);
  const known = words.get(text) ?? words.get(text.toLowerCase());
  if (known !== undefined) return known;
  throw new TypeError(
    \`Feature \${JSON.stringify(field)} is numeric, but the record has \${JSON.stringify(value)}\`,
  );
}`;

// Were the result typed as a string, TypeScript would reject a rule that tests it for two categories.
const readText = `/**
 * A field as a category, or "" if it is missing.
 * @param {Cell} value
 * @param {string} field
 * @returns {*}
 */
function readText(value, field) {
  if (typeof value === "string") return value;
  checkCell(value, field);
  return value === null || Number.isNaN(value) ? "" : String(value);
}`;

const fill = `/**
 * @param {number} value
 * @param {number} ifMissing
 */
function fill(value, ifMissing) {
  return Number.isNaN(value) ? ifMissing : value;
}`;

const equal = `/**
 * @param {number} a
 * @param {number} b
 */
function equal(a, b) {
  return a === b;
}`;

/** The source of the helpers that steps of these kinds call. */
export function helpersFor(ops: ReadonlySet<string>): string[] {
  const helpers = Object.entries({ number: readNumber(), text: readText, fill, equal });
  const used = helpers.filter(([op]) => ops.has(op)).map(([, source]) => source);
  return ops.has("number") || ops.has("text") ? [...used, cell] : used;
}
