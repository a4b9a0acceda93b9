// A rule's formula as steps, with the meaning that `rules/conditions.ts` gives it.
import { parseTime } from "../../data/table/times.js";
import type { AddressRange } from "../../rules/addresses.js";
import { type Comparison, isComparison, valueSetOf } from "../../rules/conditions.js";
import type { Condition, Formula } from "../../rules/formula.js";
import { fieldReaders, isRead, type Step, type StepFactory, type TextFunction } from "./step.js";

/** The first and the last address of a range, as `ipv4` and `ipv6` write them. */
function boundsOf([address, bits]: AddressRange): { low: string; high: string } {
  const [size, radix, width, separator] =
    address.kind() === "ipv4" ? [8, 10, 3, "."] : [16, 16, 4, ":"];
  const parts = "octets" in address ? address.octets : address.parts;
  const [low, high] = [0, -1].map((hostBits) =>
    parts
      .map((part, at) => {
        const mask = 2 ** Math.min(Math.max(size * (at + 1) - bits, 0), size) - 1;
        return ((part & ~mask) | (hostBits & mask)).toString(radix).padStart(width, "0");
      })
      .join(separator),
  );
  return { low, high };
}

/** Makes the function that gives a formula's test. */
export function formulaSteps(
  make: StepFactory,
  numeric: ReadonlySet<string>,
): (formula: Formula) => Step {
  const step: StepFactory = (action, ...operands) => {
    const made = make(action, ...operands);
    if (isRead(made)) made.label = made.op === "gap" ? `${made.field} is missing` : made.field;
    else made.isInline = true;
    return made;
  };
  const read = fieldReaders(step, numeric);
  const constant = (value: number) => step({ op: "constant", value: value + 0 });
  const not = (test: Step) => step({ op: "not" }, test);
  const join = (op: "and" | "or", tests: Step[]) => tests.reduce((a, b) => step({ op }, a, b));
  const labelled = (label: string, made: Step) => Object.assign(made, { label });

  /** As `cellToSeconds`. */
  function seconds(field: string): Step {
    const value = read.value(field);
    const scaled = [1e11, 1e14, 1e17].reduce((smaller, limit) => {
      const quotient = step({ op: "divide" }, value, constant(limit / 1e8));
      return step(
        { op: "choose" },
        step({ op: "greater" }, value, constant(limit)),
        quotient,
        smaller,
      );
    }, value);
    const isWord = join("and", [step({ op: "missing" }, value), not(read.gap(field))]);
    const parsed = step({ op: "isoTime" }, read.text(field));
    return labelled(`${field} in seconds`, step({ op: "choose" }, isWord, parsed, scaled));
  }

  function compare(comparison: Comparison): Step {
    const { field, test, value } = comparison;
    const pair =
      typeof value === "string"
        ? [seconds(field), constant(parseTime(value) as number)]
        : [read.value(field), constant(value)];
    const op = test.endsWith("=") ? "atLeast" : "greater";
    return step({ op }, ...(test[0] === ">" ? pair : pair.reverse()));
  }

  function address(field: string, kind: "ipv4" | "ipv6"): Step {
    const call = (op: TextFunction, ...texts: Step[]) =>
      labelled(`${field} ${op === kind ? `as ${kind}` : op}`, step({ op }, ...texts));
    if (kind === "ipv4") return call(kind, read.text(field));
    const text = call("withoutZone", read.text(field));
    return call(kind, call("allGroups", text, call("ipv4", call("lastGroup", text))));
  }

  function isListed(condition: Condition): Step {
    const { field } = condition;
    const { numbers, texts, spelled, ranges } = valueSetOf(condition);
    const among = (values: readonly (number | string)[], reading: () => Step) =>
      values.length > 0 ? [step({ op: "in", values }, reading())] : [];
    return join("or", [
      ...among(numbers, () => read.value(field)),
      ...among(texts, () => read.text(field)),
      ...among(spelled, () => step({ op: "typed", field })),
      ...ranges.map((range) =>
        step({ op: "within", ...boundsOf(range) }, address(field, range[0].kind())),
      ),
    ]);
  }

  return function holds(formula): Step {
    if ("gate" in formula) {
      const parts = formula.parts.map(holds);
      return formula.gate === "not" ? not(parts[0]) : join(formula.gate, parts);
    }
    if (isComparison(formula)) return compare(formula);
    if (formula.test === "is") return read.gap(formula.field);
    if (formula.test !== "!=") return isListed(formula);
    return join("and", [not(read.gap(formula.field)), not(isListed(formula))]);
  };
}
