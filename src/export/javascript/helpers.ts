// The functions that an exported module calls. They do what `data/table/cells.ts` and `times.ts` do
// for the library, by the same table of words.
import { decimalPattern, wordValues } from "../../data/table/cells.js";

const READER_TYPES = "@param {Cell} cell @param {string} field";

/** Each helper's source, by name. Were a text typed as a string, TypeScript would reject two tests of it. */
function helperSources(): Record<string, string> {
  const words = Array.from(wordValues(), ([word, value]) => `["${word}", ${value}]`);
  return {
    readNumber: `/** A field as a number, or NaN if it is missing. ${READER_TYPES} */
function readNumber(cell, field) {
  return typeof cell === "number" ? cell + 0 : (parseCell(cell, field) ?? notANumber(cell, field)) + 0;
}

/** ${READER_TYPES} @returns {never} */
function notANumber(cell, field) {
  throw new TypeError(\`\${JSON.stringify(field)} must be a number, but the record has \${JSON.stringify(cell)}\`);
}`,
    readValue: `/** A field as a number, or NaN if it is missing or a word. ${READER_TYPES} @returns {*} */
function readValue(cell, field) {
  return typeof cell === "number" ? cell : (parseCell(cell, field) ?? NaN);
}`,
    readTyped: `/** A field as a number, or NaN if it is missing or a text. ${READER_TYPES} @returns {*} */
function readTyped(cell, field) {
  return typeof cell === "string" ? NaN : parseCell(cell, field);
}`,
    readText: `/** A field as it is spelled, or "" for null and NaN. ${READER_TYPES} @returns {*} */
function readText(cell, field) {
  if (typeof cell === "string") return cell;
  return Number.isNaN(parseCell(cell, field)) ? "" : String(cell);
}`,
    readGap: `/** Whether a field is missing. ${READER_TYPES} */
function readGap(cell, field) {
  return Number.isNaN(typeof cell === "string" ? wordValues.get(cell.trim().toLowerCase()) : parseCell(cell, field));
}`,
    parseCell: `const wordValues = new Map([${words.join(", ")}]);

/** A cell as a number: NaN if it is missing, undefined if it is a word. ${READER_TYPES} */
function parseCell(cell, field) {
  if (typeof cell === "string") {
    const text = cell.trim();
    if (${decimalPattern}.test(text)) return Number(text);
    return wordValues.get(text) ?? wordValues.get(text.toLowerCase());
  }
  if (cell === null) return NaN;
  if (typeof cell === "number" || typeof cell === "boolean" || typeof cell === "bigint") return Number(cell);
  throw new TypeError(
    \`The record has no number, text or Boolean for \${JSON.stringify(field)}. Pass null where a value is missing\`,
  );
}`,
    fill: `/** @param {number} value @param {number} ifMissing */
function fill(value, ifMissing) {
  return Number.isNaN(value) ? ifMissing : value;
}`,
    equal: `/** @param {number} a @param {number} b */
function equal(a, b) {
  return a === b;
}`,
    isoTime: String.raw`/** An ISO 8601 time as seconds since 1970. Without a zone it is UTC. @param {string} text */
function isoTime(text) {
  const [, day, minute = "00:00", seconds = 0, zone = "Z"] =
    /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(?::([0-6]\d(?:\.\d+)?))?(Z|[+-]\d\d:?\d\d)?)?$/.exec(text) ?? [];
  const milliseconds = Date.parse(day + "T" + minute + zone.replace(/(\d\d)(\d\d)/, "$1:$2"));
  if (Number.isNaN(milliseconds)) throw new TypeError("Expected a time, but the record has " + JSON.stringify(text));
  return (milliseconds * 1000 + Math.round(Number(seconds) * 1e6)) / 1e6;
}`,
    ipv4: String.raw`/** An IPv4 address with three digits to each part, or "". @param {string} text */
function ipv4(text) {
  if (!/^(?:(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)\.){4}$/.test(text + ".")) return "";
  return text.replace(/\d+/g, (part) => ("00" + part).slice(-3));
}`,
    ipv6: `/** An IPv6 address with four digits to each of its eight groups, or "". @param {string} text */
function ipv6(text) {
  if (!/^[0-9a-f]{0,4}(?::[0-9a-f]{0,4}){7}$/.test(text)) return "";
  return text.split(":").map((group) => ("0000" + group).slice(-4)).join(":");
}`,
    withoutZone: `/** @param {string} text */
function withoutZone(text) {
  return text.split("%")[0].toLowerCase();
}`,
    lastGroup: `/** @param {string} text */
function lastGroup(text) {
  return text.slice(text.lastIndexOf(":") + 1);
}`,
    allGroups: `/** Writes out "::" and a dotted end. @param {string} text @param {string} dotted */
function allGroups(text, dotted) {
  const [a, b, c, d] = dotted.split(".").map(Number);
  const end = (256 * a + b).toString(16) + ":" + (256 * c + d).toString(16);
  const groups = dotted ? text.slice(0, text.lastIndexOf(":") + 1) + end : text;
  return groups.replace("::", ":0:0:0:0:0:0:0:0:".slice(2 * (groups.split(":").length - 1)));
}`,
  };
}

/** The source of the helpers among these functions, and of the one that all readers call. */
export function helpersFor(called: ReadonlySet<string>): string[] {
  const readsFields = [...called].some((name) => name.startsWith("read"));
  return Object.entries(helperSources())
    .filter(([name]) => called.has(name) || (name === "parseCell" && readsFields))
    .map(([, source]) => source);
}
