// Reads rule text by recursive descent.
//
//   statement = ("alert" | "allow" | "add") name {clause} "when" or
//             | "base" number ["as" name] | "threshold" number | "windows" ("zeek" | "eve" | JSON)
//   clause    = points | "as" name | "score" number | "pinned"
//   or        = and {"or" and}
//   and       = unary {"and" unary}
//   unary     = "not" unary | "(" or ")" | name test
//   test      = ("<" | "<=" | ">" | ">=" | "=" | "!=") value | "is" ["not"] "missing"
//             | ["not"] "in" (range | "(" value {"," value} ")")

import { decimalPattern } from "../data/table/cells.js";
import { parseWindows, sensorWindows } from "../data/windows/definition.js";
import { InputError, showValue } from "../internal/errors.js";
import { limits } from "../internal/limits.js";
import { parseRange } from "./addresses.js";
import { type Formula, join, type Literal, looksLikeRange } from "./formula.js";
import { isFaultyAddress, isGapWord, numberRange, reservedWords } from "./print.js";
import {
  isPoints,
  isThreshold,
  type Rule,
  type RuleDraft,
  type RuleMeasures,
  type RuleSet,
  ruleFault,
  type UsualShare,
} from "./rule-set.js";

type Writable<Data> = { -readonly [Key in keyof Data]: Data[Key] };

interface Token {
  /** The `end` token has no text, and a `quoted` one has lost its quotes. */
  readonly kind: "word" | "quoted" | "json" | "symbol" | "end";
  readonly text: string;
  /** Where it starts in the source. */
  readonly at: number;
}

/** What to write in place of the habits of other languages, by the token that gives them away. */
const advice: readonly [token: RegExp, hint: string][] = [
  [/^[&|!]$/, 'Join conditions with "and", "or" and "not"'],
  [/^[[\]]$/, "A list takes round brackets, as in (22, 23)"],
  [/^\*$/, "There are no wildcards: list the values, or give a CIDR range"],
  [/^['`‘’“”]$/, 'A text takes straight double quotes, as in "C&C"'],
  [/^;$/, "Nothing ends a rule: leave the semicolon out"],
  [/^(?:\/\/|--)/, "A comment starts with #"],
  [/^\d\d?:\d\d/, "A time is one word, as in 2024-03-01T10:00:00Z"],
  [/^[^\p{L}\p{N}(),<>=]$/u, "A name or a value with such a character needs double quotes"],
];

/** The tokens of a text, one at a time, and errors that point at them. */
class Tokens {
  /** The next token. */
  ahead: Token;
  /** The comments that have been passed, for the caller to take. */
  readonly comments: { readonly text: string; readonly endsLine: boolean }[] = [];
  private readonly pattern = /(\s+)|#(.*)|([\p{L}\p{N}\p{M}_.:/+@-]+)|(")|(\{.*)|([<>!=]=|.)/uy;

  constructor(private readonly source: string) {
    if (typeof source !== "string") {
      throw new InputError(`Expected the text of rules, but found ${showValue(source)}`);
    }
    if (source.length > limits.ruleText) {
      throw new InputError(`Rule text may have at most ${limits.ruleText} characters`);
    }
    this.ahead = this.scan(false);
  }

  take(): Token {
    const taken = this.ahead;
    this.ahead = this.scan(true);
    return taken;
  }

  /** Takes the next token if it is this keyword, in any letter case, or this symbol. */
  accept(text: string): boolean {
    const { kind, text: found } = this.ahead;
    const isMatch = kind !== "quoted" && found.toLowerCase() === text;
    if (isMatch) this.take();
    return isMatch;
  }

  expect(text: string, expected = `"${text}"`): void {
    if (!this.accept(text)) throw this.unexpected(expected);
  }

  unexpected(expected: string, token = this.ahead): InputError {
    const found = token.kind === "end" ? "the end of the text" : showValue(token.text);
    const hint = token.kind !== "quoted" && advice.find(([sign]) => sign.test(token.text))?.[1];
    return this.error(
      `expected ${expected}, but found ${found}${hint ? `. ${hint}` : ""}`,
      token.at,
    );
  }

  error(message: string, at: number): InputError {
    const lines = this.source.slice(0, at).split(/\r\n|[\r\n]/);
    const column = (lines.at(-1) as string).length + 1;
    return new InputError(`Rules, line ${lines.length}, column ${column}: ${message}`);
  }

  private scan(followsToken: boolean): Token {
    const { pattern, source } = this;
    for (let endsLine = followsToken; pattern.lastIndex < source.length; ) {
      const at = pattern.lastIndex;
      const [text, space, comment, word, quote, json] = pattern.exec(source) as RegExpExecArray;
      if (space) endsLine &&= !/[\r\n]/.test(space);
      else if (comment !== undefined) this.comments.push({ text: comment.trim(), endsLine });
      else if (quote) return { kind: "quoted", text: this.scanQuoted(at), at };
      else return { kind: word ? "word" : json ? "json" : "symbol", text, at };
    }
    return { kind: "end", text: "", at: source.length };
  }

  private scanQuoted(start: number): string {
    const { source } = this;
    let end = start + 1;
    while (/[^"\r\n]/.test(source[end] ?? '"')) end += source[end] === "\\" ? 2 : 1;
    if (source[end] !== '"') throw this.error("this quote is not closed on its line", start);
    this.pattern.lastIndex = end + 1;
    try {
      return readJson(source.slice(start, end + 1).replaceAll("\t", "\\t")) as string;
    } catch {
      throw this.error("expected an escape as in JSON: write a backslash as \\\\", start);
    }
  }
}

/** JSON, in which the printer has spelt invisible characters as `\u{1b}`. */
function readJson(text: string): unknown {
  return JSON.parse(
    text.replace(/\\\\|\\u\{([\da-f]{1,6})\}/gi, (sequence, code) =>
      code ? JSON.stringify(String.fromCodePoint(parseInt(code, 16))).slice(1, -1) : sequence,
    ),
  );
}

function readName(tokens: Tokens, expected: string): string {
  const { kind, text } = tokens.ahead;
  if (kind === "quoted" || (kind === "word" && !reservedWords.test(text)))
    return tokens.take().text;
  throw tokens.unexpected(expected);
}

function isNumber({ kind, text }: Token): boolean {
  return kind === "word" && decimalPattern.test(text) && Number.isFinite(Number(text));
}

function readNumber(
  tokens: Tokens,
  expected: string,
  isValid = Number.isFinite as typeof isPoints,
) {
  if (isNumber(tokens.ahead) && isValid(Number(tokens.ahead.text))) {
    return Number(tokens.take().text) + 0;
  }
  throw tokens.unexpected(expected);
}

function readPoints(tokens: Tokens): number {
  return readNumber(tokens, "points with one decimal place at most, up to a million", isPoints);
}

/** Refuses the bare values that would never match what their author meant. */
function readValue(tokens: Tokens, isListed: boolean): Literal {
  const { kind, text, at } = tokens.ahead;
  if (isNumber(tokens.ahead)) return readNumber(tokens, "a number");
  const isGap = kind === "word" && (isGapWord(text) || text.toLowerCase() === "missing");
  if (isGap || (kind === "quoted" && text === "")) {
    throw tokens.error('expected a value. To test for a gap, write "is missing"', at);
  }
  if (kind === "word" && numberRange.test(text)) {
    throw tokens.error("expected one value. For a range of numbers, use >= and <=", at);
  }
  if (kind === "word" && isFaultyAddress(text)) {
    throw tokens.unexpected("one IPv4 address, a CIDR range, or a text in double quotes");
  }
  if (kind === "word" && looksLikeRange(text)) {
    if (!isListed) throw tokens.error('expected one value. For a range, write "in"', at);
    if (!parseRange(text)) throw tokens.unexpected("a CIDR range, such as 10.0.5.0/24");
  }
  return readName(tokens, "a value");
}

function readList(tokens: Tokens): Literal[] {
  if (!tokens.accept("(")) {
    if (parseRange(tokens.ahead.text)) return [tokens.take().text];
    throw tokens.unexpected("a list in brackets, or a CIDR range such as 10.0.5.0/24");
  }
  const values = [readValue(tokens, true)];
  while (tokens.accept(",") && tokens.ahead.text !== ")") values.push(readValue(tokens, true));
  tokens.expect(")", '"," or ")"');
  return values;
}

function readCondition(tokens: Tokens): Formula {
  const field = readName(tokens, "a field");
  const negatedIf = (isNegated: boolean, formula: Formula): Formula =>
    isNegated ? { gate: "not", parts: [formula] } : formula;
  if (tokens.accept("is")) {
    const isNegated = tokens.accept("not");
    tokens.expect("missing");
    return negatedIf(isNegated, { field, test: "is", value: "missing" });
  }
  const isNegated = tokens.accept("not");
  if (tokens.accept("in")) {
    return negatedIf(isNegated, { field, test: "in", value: readList(tokens) });
  }
  if (isNegated) throw tokens.unexpected('"in"');
  if (tokens.accept("!=")) return { field, test: "!=", value: readValue(tokens, false) };
  if (tokens.accept("=") || tokens.accept("==")) {
    return { field, test: "=", value: readValue(tokens, false) };
  }
  const test = (["<", "<=", ">", ">="] as const).find((symbol) => tokens.accept(symbol));
  if (!test) throw tokens.unexpected('a test: <, <=, >, >=, =, !=, "in" or "is missing"');
  if (test === "<" && tokens.ahead.text === ">")
    throw tokens.error('write <> as "!="', tokens.ahead.at - 1);
  if (isThreshold(tokens.ahead.text)) return { field, test, value: tokens.take().text };
  return { field, test, value: readNumber(tokens, "a number or an ISO 8601 time") };
}

function readFormula(tokens: Tokens, depth = 0): Formula {
  const readUnary = (level: number): Formula => {
    if (level > limits.formulaDepth) {
      const message = `a formula may be nested at most ${limits.formulaDepth} deep`;
      throw tokens.error(message, tokens.ahead.at);
    }
    if (tokens.accept("not")) return { gate: "not", parts: [readUnary(level + 1)] };
    if (!tokens.accept("(")) return readCondition(tokens);
    const inner = readFormula(tokens, level + 1);
    tokens.expect(")", '"and", "or" or ")"');
    return inner;
  };
  const readJoined = (gate: "and" | "or", readPart: () => Formula) => {
    const parts = [readPart()];
    while (tokens.accept(gate)) parts.push(readPart());
    return join(gate, parts);
  };
  return readJoined("or", () => readJoined("and", () => readUnary(depth)));
}

/** Reads one formula, such as `proto = tcp and bytes > 500`. */
export function parseFormula(text: string): Formula {
  const tokens = new Tokens(text);
  const formula = readFormula(tokens);
  if (tokens.ahead.kind !== "end") throw tokens.unexpected('"and", "or" or the end');
  return formula;
}

type ParsedRule = Writable<Omit<Rule, "text">>;

function readRule(tokens: Tokens, action: Rule["action"]): ParsedRule {
  const rule: Writable<RuleDraft> = { id: readName(tokens, "the rule's name") };
  if (action === "add") rule.points = readPoints(tokens);
  while (!tokens.accept("when")) {
    if (rule.category === undefined && action !== "allow" && tokens.accept("as")) {
      rule.category = readName(tokens, "the name of a class");
    } else if (rule.score === undefined && action === "alert" && tokens.accept("score")) {
      rule.score = readNumber(tokens, "a score above 0 and up to 1", (x) => x > 0 && x <= 1);
    } else if (tokens.accept("pinned")) rule.pinned = true;
    else throw tokens.unexpected('"when"');
  }
  return { ...rule, action, formula: readFormula(tokens) };
}

function readWindows(tokens: Tokens): RuleSet["windows"] {
  for (const [sensor, windows] of Object.entries(sensorWindows)) {
    if (tokens.accept(sensor)) return windows;
  }
  const { kind, text, at } = tokens.ahead;
  if (kind !== "json")
    throw tokens.unexpected('"zeek", "eve", or a window definition as JSON on one line');
  tokens.take();
  try {
    return parseWindows(readJson(text), "windows");
  } catch (error) {
    throw tokens.error((error as Error).message, at);
  }
}

const measuresComment =
  /^(\d{1,15}) attacks?(?: \((\d{1,15}) alone\))?, (\d{1,15}) (?:false alarm|normal row|other attack)s?(?:, in (\d{1,15}) rows?)? \[(\w+)\]$/;

/** The figures in a comment that the printer wrote. */
function measuresIn(comment: string): RuleMeasures | undefined {
  const [, attacks, alone, falseAlarms, rows, check] = measuresComment.exec(comment) ?? [];
  if (!check) return undefined;
  const counts = { attacks: Number(attacks), falseAlarms: Number(falseAlarms), check };
  return { ...counts, ...(alone && { alone: Number(alone) }), ...(rows && { rows: Number(rows) }) };
}

/** The shares in a comment that the printer wrote. A comment is free, so no other is an error. */
function usualIn(comment: string): UsualShare[] | undefined {
  if (!comment.startsWith("usual: ")) return undefined;
  try {
    const tokens = new Tokens(comment.slice("usual: ".length));
    const usual: UsualShare[] = [];
    do {
      const share =
        readNumber(tokens, "a share", (percent) => percent >= 0 && percent <= 100) / 100;
      tokens.expect("%");
      const formula = readCondition(tokens);
      if ("field" in formula) usual.push({ formula, share });
    } while (tokens.accept(","));
    return tokens.ahead.kind === "end" ? usual : undefined;
  } catch {
    return undefined;
  }
}

/** Gives comments to their rule: as its figures, or else as its note. */
function annotate(rule: ParsedRule, comments: readonly { readonly text: string }[]): UsualShare[] {
  const notes = rule.note === undefined ? [] : [rule.note];
  const usual = comments.flatMap(({ text }) => {
    const [measured, shares] = [measuresIn(text), usualIn(text)];
    if (measured) rule.measured = measured;
    else if (!shares) notes.push(text);
    return shares ?? [];
  });
  if (notes.length > 0) rule.note = notes.join("\n");
  return usual;
}

/** Reads rule text as data. An error gives the line, the column and what was expected. */
export function parseRuleText(text: string): RuleSet<RuleDraft> {
  const tokens = new Tokens(text);
  const set: Omit<Writable<RuleSet>, "rules" | "classes"> = {};
  const places = new Map<string, [rule: ParsedRule, at: number]>();
  const cards = new Map<string | undefined, { base?: number; rules: ParsedRule[] }>();
  const usual: UsualShare[][] = [];
  const cardOf = (name?: string) => {
    const card = cards.get(name) ?? { rules: [] };
    cards.set(name, card);
    return card;
  };
  const main = cardOf();
  let last: ParsedRule | undefined;

  function addRule(action: Rule["action"], at: number): void {
    const before = tokens.comments.splice(0);
    const { category, ...rest } = readRule(tokens, action);
    last = action === "add" || category === undefined ? rest : { ...rest, category };
    if (places.has(last.id)) throw tokens.error(`two rules are named ${showValue(last.id)}`, at);
    if (places.size === limits.rules)
      throw tokens.error(`expected at most ${limits.rules} rules`, at);
    places.set(last.id, [last, at]);
    cardOf(action === "add" ? category : undefined).rules.push(last);
    // Comments on lines of their own, after the rule's last line, belong to the next rule.
    const own = tokens.comments.map(({ endsLine }) => endsLine).lastIndexOf(true) + 1;
    usual.push(annotate(last, [...before, ...tokens.comments.splice(0, own)]));
  }

  function once<Value>(old: unknown, value: Value, at: number): Value {
    if (old === undefined) return value;
    throw tokens.error("this has been given already", at);
  }

  while (tokens.ahead.kind !== "end") {
    const { at } = tokens.ahead;
    const action = (["alert", "allow", "add"] as const).find((word) => tokens.accept(word));
    if (action) addRule(action, at);
    else if (tokens.accept("threshold")) {
      set.threshold = once(set.threshold, readNumber(tokens, "a number"), at);
    } else if (tokens.accept("windows")) set.windows = once(set.windows, readWindows(tokens), at);
    else if (tokens.accept("base")) {
      const points = readPoints(tokens);
      const card = cardOf(
        tokens.accept("as") ? readName(tokens, "the name of a class") : undefined,
      );
      card.base = once(card.base, points, at);
    } else {
      const starts = '"alert", "allow", "add", "base", "threshold" or "windows"';
      const first = 'a rule, such as "alert NAME when x > 1" or "allow NAME when x > 1"';
      throw tokens.unexpected(last ? `"and", "or", ${starts}` : first);
    }
  }
  if (last) usual.push(annotate(last, tokens.comments));

  const classes = [...cards].flatMap(([name, { base = 0, rules }]) =>
    name === undefined ? [] : { name, base, rules },
  );
  const isCard =
    main.base !== undefined ||
    classes.length > 0 ||
    main.rules.some(({ points }) => points !== undefined);
  for (const [rule, at] of places.values()) {
    const fault = ruleFault(rule, isCard);
    if (fault) throw tokens.error(`${showValue(rule.id)} ${fault}`, at);
  }
  const card = isCard && { base: main.base ?? 0, classes };
  return { ...set, ...card, rules: main.rules, usual: usual.flat() };
}
