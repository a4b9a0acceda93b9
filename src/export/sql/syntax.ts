// Steps as SQL: how a raw column is read, and how times and addresses are parsed.
import { cellToNumber, wordValues } from "../../data/table/cells.js";
import { joinParts, type Syntax } from "../steps/print.js";
import { isRead, type Read, type Step, type TextFunction } from "../steps/step.js";
import type { AddressForm, Dialect } from "./dialects.js";

/** How long a line of a sum or of a list of cases may be. */
export const SQL_WIDTH = 200;

const IPV4: AddressForm = {
  separator: ".",
  count: 4,
  width: 3,
  pattern: "(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])",
  test: "value = CAST(value & 255 AS TEXT)",
};

const IPV6: AddressForm = {
  separator: ":",
  count: 8,
  width: 4,
  pattern: "[0-9a-f]{0,4}",
  test: "length(value) <= 4 AND value NOT GLOB '*[^0-9a-f]*'",
};

const asDouble = (value: string) => `CAST(${value} AS DOUBLE PRECISION)`;

/** The fields whose text is compared with a spelling of a number or a gap, which engines spell otherwise. */
function spelledFields(steps: readonly Step[]): Set<string> {
  const spells = (value: number | string) => cellToNumber(value) !== undefined;
  return new Set(
    steps.flatMap((step) => {
      const [read] = step.operands;
      return step.op === "in" && isRead(read) && read.op === "text" && step.values.some(spells)
        ? read.field
        : [];
    }),
  );
}

/** The fields whose value matters where it is a word, such as `T`. In `port IN (22, 23)` it does not. */
function wordedFields(steps: readonly Step[]): Set<string> {
  const ofWords = new Set<number | string>(wordValues().values());
  return new Set(
    steps
      .filter((step) => step.op !== "in" || step.values.some((value) => ofWords.has(value)))
      .flatMap(({ operands }) => operands.filter(isRead))
      .flatMap(({ op, field }) => (op === "text" || op === "gap" ? [] : field)),
  );
}

/** Makes the function that reads a column as `cellToNumber`, `cellToCategory` and `isMissing` do. */
function columnReader(dialect: Dialect, steps: readonly Step[]): (read: Read) => string {
  const [spelled, worded] = [spelledFields(steps), wordedFields(steps)];
  return ({ op, field }) => {
    const column = dialect.column(field);
    const text = dialect.asText(column);
    const [exact, folded] = [`trim(${text})`, `lower(trim(${text}))`];
    if (op === "gap") return `COALESCE(${dialect.words([folded])} = 'NaN', ${column} IS NULL)`;
    const ifNumber = `CASE WHEN ${dialect.holdsNumber(column)} THEN`;
    if (op === "text") {
      return `COALESCE(${spelled.has(field) ? `${ifNumber} ${dialect.numberText(text)} ELSE ${text} END` : text}, '')`;
    }
    const failure = op === "number" ? dialect.fail(`'not a number: ' || ${text}`) : "NULL";
    const ofWord = ` ELSE COALESCE(${dialect.words([exact, folded])}, ${failure})`;
    const number =
      op === "number" || worded.has(field)
        ? `NULLIF(${dialect.readNumber(column, ofWord)}, 'NaN')`
        : dialect.readNumber(column, "");
    return op === "typed" ? `${ifNumber} ${number} END` : number;
  };
}

/** As `parseTime`, to the microsecond. The engines' own parsers differ on zones. */
function isoTime(text: string, dialect: Dialect): string {
  const zone = `ltrim(substr(${text}, 17), ':0123456789.')`;
  const seconds = asDouble(
    `'0' || substr(substr(${text}, 1, length(${text}) - length(${zone})), 18)`,
  );
  const hhmm = asDouble(`'0' || substr(replace(${zone}, ':', '') || '0000', 2, 4)`);
  const sign = `CASE WHEN ${zone} LIKE '-%' THEN -60 ELSE 60 END`;
  const offset = `${sign} * (${hhmm} - 40 * FLOOR(${hhmm} / 100))`;
  const minute = dialect.epoch(`substr(${text}, 1, 16)`);
  const isIso = `(${text} LIKE '____-__-__' OR ${text} LIKE '____-__-_____:__%') AND substr(${zone}, 1, 1) IN ('', 'Z', '+', '-')`;
  return `CASE WHEN ${isIso} THEN ((${minute} - ${offset}) * 1e6 + FLOOR(${seconds} * 1e6 + 0.5)) / 1e6 ELSE ${asDouble(dialect.fail(`'not a time: ' || ${text}`))} END`;
}

/** An IPv6 address with `::` written out, and a dotted end, given as `ipv4`, as two groups. */
function allGroups(text: string, ipv4: string, dialect: Dialect): string {
  const octet = (at: number) => `CAST(substr(${ipv4}, ${4 * at + 1}, 3) AS INTEGER)`;
  const group = (at: number) => dialect.hex(`256 * ${octet(at)} + ${octet(at + 1)}`);
  const groups = `CASE WHEN ${ipv4} IS NULL THEN ${text} ELSE rtrim(${text}, '0123456789.') || ${group(0)} || ':' || ${group(2)} END`;
  const colons = `length(${text}) - length(replace(${text}, ':', '')) + CASE WHEN ${ipv4} IS NULL THEN 0 ELSE 1 END`;
  return `replace(${groups}, '::', substr(':0:0:0:0:0:0:0:0:', 1 + 2 * (${colons})))`;
}

function textFunctions(dialect: Dialect): Record<TextFunction, (...texts: string[]) => string> {
  const { strpos = "strpos" } = dialect.functions;
  return {
    isoTime: (text) => isoTime(text, dialect),
    ipv4: (text) => dialect.padAddress(text, IPV4),
    ipv6: (text) => dialect.padAddress(text, IPV6),
    withoutZone: (text) => `lower(substr(${text}, 1, ${strpos}(${text} || '%', '%') - 1))`,
    lastGroup: (text) => `substr(${text}, 1 + length(rtrim(${text}, '0123456789.')))`,
    allGroups: (text, ipv4) => allGroups(text, ipv4, dialect),
  };
}

/** How an engine writes these steps. */
export function sqlSyntax(dialect: Dialect, steps: readonly Step[]): Syntax {
  const special: Partial<Record<string, (...operands: string[]) => string>> = {
    ...textFunctions(dialect),
    missing: (value) => `${value} IS NULL`,
  };
  return {
    width: SQL_WIDTH,
    symbols: { equal: "=", and: "AND", or: "OR", concat: "||" },
    number: dialect.number,
    text: dialect.text,
    read: columnReader(dialect, steps),
    not: (test, isNullable) => (isNullable ? `${test} IS NOT TRUE` : `NOT ${test}`),
    among: (value, literals) =>
      literals.length === 1 ? `${value} = ${literals[0]}` : dialect.among(value, literals),
    within: (address, low, high) => `${address} BETWEEN ${low} AND ${high}`,
    call: (op, operands) =>
      special[op]?.(...operands) ??
      `${dialect.functions[op] ?? op.toUpperCase()}(${joinParts(operands, SQL_WIDTH, ",")})`,
    cases: (cases, otherwise) =>
      `CASE ${joinParts(
        cases.map(([test, result]) => `WHEN ${test} THEN ${result}`),
        SQL_WIDTH,
      )} ELSE ${otherwise} END`,
  };
}
