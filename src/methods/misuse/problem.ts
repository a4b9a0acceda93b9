// A misuse problem as callers give it, and checked into the sparse form that the searches read.
import {
  checkOptions,
  checkRange,
  InputError,
  showValue,
  showValues,
} from "../../internal/errors.js";
import { limits } from "../../internal/limits.js";

/** A count for each type of activity, by name. A type that is absent counts 0. */
export type NamedCounts = Readonly<Record<string, number>>;

/** A misuse problem as arrays. Patterns and types of activity are known by their indices. */
export interface IndexedMisuseProblem {
  /** For each intrusion, how many events of each type it takes. */
  readonly patterns: readonly ArrayLike<number>[];
  /** How many events of each type were seen. */
  readonly activity: ArrayLike<number>;
  /** The risk of each pattern, at least 0. Default 1. */
  readonly risks?: ArrayLike<number>;
}

/** A misuse problem by name. */
export interface NamedMisuseProblem {
  readonly patterns: Readonly<Record<string, NamedCounts>>;
  readonly activity: NamedCounts;
  /** If given, every pattern must have one. */
  readonly risks?: Readonly<Record<string, number>>;
}

/** Known intrusions, and one user's activity over some time. */
export type MisuseProblem = IndexedMisuseProblem | NamedMisuseProblem;

/** What a problem's patterns and types of activity are known by. */
export type MisuseKey<Problem extends MisuseProblem> = Problem extends IndexedMisuseProblem
  ? number
  : string;

/** Patterns without their zeros. Pattern p has the entries from `starts[p]` up to `starts[p + 1]`. */
export interface PatternMatrix<Key = number | string> {
  readonly patternKeys: readonly Key[];
  readonly typeKeys: readonly Key[];
  readonly starts: Int32Array;
  /** Each entry's type of activity. */
  readonly types: Int32Array;
  /** How many events each entry takes. */
  readonly needs: Float64Array;
}

/** A problem with everything checked, and numbered. */
export interface CheckedProblem<Key = number | string> extends PatternMatrix<Key> {
  readonly activity: Float64Array;
  readonly risks: Float64Array;
}

const LARGEST_RISK = 1e100;

/** Whether a value is a number of events. */
export function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

/** The error for a value that is not a number of events. */
export function notACount(subject: string, type: number | string, value: unknown): InputError {
  return new InputError(
    `${subject} has ${showValue(value)} for activity ${showValue(type)}: a count is a whole number of at least 0`,
  );
}

function listOf(subject: string, values: unknown, length: number, unit: string) {
  if (!Array.isArray(values) && !ArrayBuffer.isView(values)) {
    throw new InputError(
      `${subject} must be an array, as the patterns are, but is ${showValue(values)}`,
    );
  }
  const list = values as ArrayLike<unknown>;
  if (list.length === length) return list;
  throw new InputError(`${subject} has ${list.length} values, but there are ${length} ${unit}`);
}

function fieldsOf(subject: string, values: unknown): [string, unknown][] {
  // `Object.entries` would read a Map as empty, and so as harmless.
  if (Object.prototype.toString.call(values) === "[object Object]") {
    return Object.entries(values as object);
  }
  throw new InputError(
    `${subject} must be a plain object of values by name, but is ${showValue(values)}`,
  );
}

/** Checks patterns, given as arrays or by name. */
export function checkPatterns(patterns: MisuseProblem["patterns"]): PatternMatrix {
  const isIndexed = Array.isArray(patterns);
  const rows = isIndexed ? [...patterns.entries()] : fieldsOf("patterns", patterns);
  if (rows.length > limits.patterns) {
    throw new InputError(`There may be at most ${limits.patterns} patterns, not ${rows.length}`);
  }
  const width: number = isIndexed ? (patterns[0]?.length ?? 0) : 0;
  const typeOf = new Map<string, number>();
  const starts = new Int32Array(rows.length + 1);
  const types: number[] = [];
  const needs: number[] = [];
  rows.forEach(([key, row], pattern) => {
    const subject = `Pattern ${showValue(key)}`;
    const fields = isIndexed ? undefined : fieldsOf(subject, row);
    const counts = fields?.map(([, need]) => need) ?? listOf(subject, row, width, "in pattern 0");
    for (let place = 0; place < counts.length; place++) {
      const need = counts[place];
      if (need === 0) continue;
      const name = fields?.[place][0];
      if (!isCount(need)) throw notACount(subject, name ?? place, need);
      if (name !== undefined && !typeOf.has(name)) typeOf.set(name, typeOf.size);
      types.push(name === undefined ? place : (typeOf.get(name) as number));
      needs.push(need);
    }
    if (types.length === starts[pattern]) {
      throw new InputError(`${subject} is all zeros, so it would match any activity`);
    }
    starts[pattern + 1] = types.length;
  });
  return {
    patternKeys: rows.map(([key]) => key),
    typeKeys: isIndexed ? Array.from({ length: width }, (_, type) => type) : [...typeOf.keys()],
    starts,
    types: Int32Array.from(types),
    needs: Float64Array.from(needs),
  };
}

function checkActivity({ patterns, activity }: MisuseProblem, { typeKeys }: PatternMatrix) {
  // With no patterns to compare with, any length will do.
  const width = typeKeys.length || Number(activity?.length);
  const given = new Map<number | string, unknown>(
    Array.isArray(patterns)
      ? Array.from(listOf("The activity", activity, width, "in each pattern")).entries()
      : fieldsOf("The activity", activity),
  );
  for (const [type, count] of given) {
    if (!isCount(count)) throw notACount("The activity", type, count);
  }
  return Float64Array.from(typeKeys, (type) => Number(given.get(type) ?? 0));
}

function checkRisks({ patterns, risks }: MisuseProblem, { patternKeys }: PatternMatrix) {
  if (risks === undefined) return new Float64Array(patternKeys.length).fill(1);
  const given = new Map<number | string, unknown>(
    Array.isArray(patterns)
      ? Array.from(listOf("risks", risks, patternKeys.length, "patterns")).entries()
      : fieldsOf("risks", risks),
  );
  const checked = Float64Array.from(patternKeys, (key) => {
    const risk = given.get(key) as number;
    checkRange(`The risk of pattern ${showValue(key)}`, risk, 0, LARGEST_RISK);
    given.delete(key);
    return risk;
  });
  if (given.size === 0) return checked;
  throw new InputError(`risks: there is no pattern ${showValues([...given.keys()])}`);
}

/** Checks a problem, given as arrays or by name. */
export function checkProblem<Problem extends MisuseProblem>(
  problem: Problem,
): CheckedProblem<MisuseKey<Problem>> {
  checkOptions("A misuse problem", problem, ["patterns", "activity", "risks"]);
  const matrix = checkPatterns(problem.patterns) as PatternMatrix<MisuseKey<Problem>>;
  return {
    ...matrix,
    activity: checkActivity(problem, matrix),
    risks: checkRisks(problem, matrix),
  };
}

/** Whether enough of every type is left for a pattern. */
export function fits(matrix: PatternMatrix, pattern: number, left: Float64Array): boolean {
  const { starts, types, needs } = matrix;
  for (let entry = starts[pattern]; entry < starts[pattern + 1]; entry++) {
    if (needs[entry] > left[types[entry]]) return false;
  }
  return true;
}

/** Takes a pattern's events out of `left`, which goes below 0 where it does not fit. */
export function spend(matrix: PatternMatrix, pattern: number, left: Float64Array): void {
  const { starts, types, needs } = matrix;
  for (let entry = starts[pattern]; entry < starts[pattern + 1]; entry++) {
    left[types[entry]] -= needs[entry];
  }
}

/** The patterns that the activity can explain, each on its own. */
export function possiblePatterns(problem: CheckedProblem): number[] {
  return [...problem.patternKeys.keys()].filter((pattern) =>
    fits(problem, pattern, problem.activity),
  );
}
