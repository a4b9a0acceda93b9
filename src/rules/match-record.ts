// Formulas as one branching program: each step tests a condition and jumps. That is several times
// as quick as a walk of the trees, and needs no `eval`.
import { type Cell, type DataRecord, readField } from "../data/table/cells.js";
import {
  type Comparison,
  cellTest,
  comparedValue,
  comparesTimes,
  intervalOf,
  isComparison,
  notComparable,
} from "./conditions.js";
import type { Formula } from "./formula.js";

/** Tests a list of formulas on one record at a time. */
export interface RecordMatcher {
  /** Turns to a record. Every field is read, so that an absent one is an error whichever rule holds. */
  read(record: DataRecord): void;
  /** The first formula, from index `from` on, that holds for the record, or −1. */
  next(from: number): number;
}

/** One field as it is read: raw, or as the number or time that `comparison` needs. */
interface Operand {
  readonly field: string;
  readonly comparison: Comparison | undefined;
  readonly isNumber: boolean;
}

/** Compiles formulas for matching records. */
export function recordMatcher(formulas: readonly Formula[]): RecordMatcher {
  const operands: Operand[] = [];
  const places = new Map<string, number>();
  // For each step: its operand and its two jumps; its interval; or else its test of the raw cell.
  const links: number[] = [];
  const bounds: number[] = [];
  const tests: (((cell: Cell) => boolean) | undefined)[] = [];

  /** Adds a formula's steps and returns the first. A jump below 0 ends the program with ~jump. */
  function compile(formula: Formula, ifTrue: number, ifFalse: number): number {
    if ("gate" in formula) {
      const { gate, parts } = formula;
      if (gate === "not") return compile(parts[0], ifFalse, ifTrue);
      return gate === "and"
        ? parts.reduceRight((rest, part) => compile(part, rest, ifFalse), ifTrue)
        : parts.reduceRight((rest, part) => compile(part, ifTrue, rest), ifFalse);
    }
    const { field } = formula;
    const comparison = isComparison(formula) ? formula : undefined;
    const isNumber = comparison !== undefined && !comparesTimes(comparison);
    const key = `${isNumber ? "number" : comparison ? "time" : "raw"} ${field}`;
    if (!places.has(key)) places.set(key, operands.push({ field, comparison, isNumber }) - 1);
    links.push(places.get(key) as number, ifTrue, ifFalse);
    bounds.push(...(comparison ? intervalOf(comparison) : [0, 0]));
    return tests.push(comparison ? undefined : cellTest(formula)) - 1;
  }

  const { length } = formulas;
  const starts = new Int32Array(length + 1).fill(~length);
  for (let index = length - 1; index >= 0; index--) {
    starts[index] = compile(formulas[index], ~index, starts[index + 1]);
  }
  const [jumps, intervals] = [Int32Array.from(links), Float64Array.from(bounds)];
  const numbers = new Float64Array(operands.length);
  const cells: Cell[] = operands.map(() => null);

  return {
    read(record) {
      for (let place = 0; place < operands.length; place++) {
        const { field, comparison, isNumber } = operands[place];
        const cell = readField(record, field);
        if (isNumber && typeof cell === "number") numbers[place] = cell;
        else if (comparison === undefined) cells[place] = cell;
        else {
          const value = comparedValue(comparison, cell);
          if (value === undefined) throw notComparable(comparison, cell, "the record");
          numbers[place] = value;
        }
      }
    },
    next(from) {
      let step = starts[from];
      while (step >= 0) {
        const place = jumps[3 * step];
        const test = tests[step];
        const holds =
          test === undefined
            ? numbers[place] >= intervals[2 * step] && numbers[place] <= intervals[2 * step + 1]
            : test(cells[place]);
        step = jumps[3 * step + (holds ? 1 : 2)];
      }
      return ~step < length ? ~step : -1;
    },
  };
}
