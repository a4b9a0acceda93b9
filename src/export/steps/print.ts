// Writes steps as expressions, with no more brackets than keep their order of evaluation.
import { isRead, type Read, type Step } from "./step.js";
import { continues } from "./variables.js";

/** What a language's expressions look like. */
export interface Syntax {
  /** How long a line of a sum or a list may be. */
  readonly width: number;
  /** The infix operators other than arithmetic. Without a symbol, `equal` is a call. */
  readonly symbols: Partial<Record<Step["op"], string>>;
  /** `alone` says that there is no other value at hand to give it its type. */
  number(value: number, alone: boolean): string;
  text(value: string): string;
  read(step: Read): string;
  /** True wherever `test` is not. With `isNullable`, the test may also be unknown. */
  not(test: string, isNullable: boolean): string;
  /** Whether a value is one of the literals. This and `within` must bind as a comparison does. */
  among(value: string, literals: readonly string[]): string;
  within(address: string, low: string, high: string): string;
  /** A function call. `min` and `max` take any number of operands. */
  call(op: string, operands: readonly string[]): string;
  /** The first result whose test holds. This must bind as tightly as a call does. */
  cases(cases: readonly (readonly [test: string, result: string])[], otherwise: string): string;
}

// Higher binds tighter. `and` and `or` are level, so that a mixture of them gets brackets.
const PRECEDENCE: Partial<Record<Step["op"], number>> = {
  or: 1,
  and: 1,
  not: 2,
  greater: 3,
  atLeast: 3,
  equal: 3,
  in: 3,
  within: 3,
  missing: 3,
  concat: 4,
  add: 4,
  subtract: 4,
  multiply: 5,
  divide: 5,
};
const TIGHTEST = 6;

/** Stands for a line break until the end, so that one inside a user's text is never indented. */
const BREAK = "\0";

/** Joins parts, and starts a new line before one that would not fit. A part of several lines stands alone. */
export function joinParts(parts: readonly string[], width: number, separator = ""): string {
  const lines: string[] = [];
  for (const part of parts) {
    const longer = `${lines.at(-1)}${separator} ${part}`;
    const fits = lines.length > 0 && longer.length <= width && !longer.includes(BREAK);
    if (fits) lines[lines.length - 1] = longer;
    else lines.push(part.replaceAll(BREAK, `${BREAK}  `));
  }
  return lines.join(separator + BREAK);
}

/** Finishes a text that {@link joinParts} may have broken into lines. */
export function breakLines(text: string, indentation: string): string {
  return text.replaceAll(BREAK, `\n${indentation}`);
}

/** Makes a function that writes a step out. `nameOf` gives the operands that have a name. */
export function printer(
  syntax: Syntax,
  nameOf: (step: Step) => string | undefined,
): (step: Step) => string {
  const arithmetic = { add: "+", subtract: "-", multiply: "*", divide: "/" };
  const symbols: Partial<Record<Step["op"], string>> = { ...arithmetic, ...syntax.symbols };

  function literal(value: number | string): string {
    return typeof value === "string" ? syntax.text(value) : syntax.number(value, false);
  }

  function mention(step: Step, leastPrecedence = 0): string {
    if (step.op === "constant") return syntax.number(step.value, false);
    const name = nameOf(step);
    if (name !== undefined) return name;
    return (PRECEDENCE[step.op] ?? TIGHTEST) < leastPrecedence ? `(${print(step)})` : print(step);
  }

  function isChained(step: Step, position: number): boolean {
    return continues(step, position) && nameOf(step.operands[position]) === undefined;
  }

  function chain(step: Step): Step[] {
    const [first, second] = step.operands;
    return [...(isChained(step, 0) ? chain(first) : [first]), second];
  }

  function infix(step: Step, symbol: string): string {
    const own = PRECEDENCE[step.op] as number;
    const [first, ...others] = chain(step);
    return joinParts(
      [
        mention(first, step.op in arithmetic ? own : own + 1),
        ...others.map((operand) => `${symbol} ${mention(operand, own + 1)}`),
      ],
      syntax.width,
    );
  }

  function compare([left, right]: readonly Step[], orEqual: string): string {
    return left.op === "constant"
      ? `${mention(right)} <${orEqual} ${mention(left)}`
      : `${mention(left)} >${orEqual} ${mention(right)}`;
  }

  function choose(first: Step): string {
    const links = [first];
    let last = first;
    while (isChained(last, 2)) {
      last = last.operands[2];
      links.push(last);
    }
    const [, result, otherwise] = last.operands;
    return syntax.cases(
      links.map(({ operands }) => [mention(operands[0]), mention(operands[1])]),
      otherwise.op === "constant" && result.op === "constant"
        ? print(otherwise)
        : mention(otherwise),
    );
  }

  function print(step: Step): string {
    if (isRead(step)) return syntax.read(step);
    const { operands } = step;
    switch (step.op) {
      case "constant":
        return syntax.number(step.value, true);
      case "string":
        return syntax.text(step.text);
      case "rule":
        return mention(operands[0]).replace(new RegExp(`${BREAK} *`, "g"), " ");
      case "in":
        return syntax.among(mention(operands[0]), step.values.map(literal));
      case "within":
        return syntax.within(mention(operands[0]), literal(step.low), literal(step.high));
      case "not":
        return syntax.not(mention(operands[0], TIGHTEST), operands[0].isNullable);
      case "greater":
        return compare(operands, "");
      case "atLeast":
        return compare(operands, "=");
      case "choose":
        return choose(step);
    }
    const symbol = symbols[step.op];
    if (symbol) return infix(step, symbol);
    const parts = step.op === "min" || step.op === "max" ? chain(step) : operands;
    return syntax.call(
      step.op,
      parts.map((operand) => mention(operand)),
    );
  }

  return print;
}
