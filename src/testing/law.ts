// What the laws share. They throw plain errors, so they work under any test runner.
import fc from "fast-check";
import { canonicalText } from "../internal/digest.js";
import { fromJson, toJson } from "../internal/json.js";

/** How hard to look for a counterexample. Both default to fast-check's global settings. */
export interface LawOptions {
  /** How many cases to try. */
  readonly numRuns?: number;
  /** fast-check's seed. A failure reports it, so that the failure can be repeated. */
  readonly seed?: number;
}

/** Throws unless a law holds. The error shows the `evidence`, such as the child that broke it. */
export function expectLaw(law: string, holds: boolean, evidence: object = {}): void {
  if (holds) return;
  const lines = Object.entries(evidence).map(([name, value]) => `${name}: ${fc.stringify(value)}`);
  throw new Error([`Broken law: ${law}`, ...lines].join("\n"));
}

/** Tries `check` on many cases. The error names the broken law and the smallest case found. */
export function forAll<Case>(
  cases: fc.Arbitrary<Case>,
  { numRuns, seed }: LawOptions,
  check: (example: Case) => void,
): void {
  fc.assert(fc.property(cases, check), {
    ...(numRuns !== undefined && { numRuns }),
    ...(seed !== undefined && { seed }),
    includeErrorInReport: true,
  });
}

/** Whether two pieces of plain data are equal in every bit. */
export function isSameData(a: unknown, b: unknown): boolean {
  return canonicalText(toJson(a)) === canonicalText(toJson(b));
}

/** A deep copy, so that an operator which changes its argument cannot spoil the shrinking. */
export function copyData<Data>(data: Data): Data {
  return fromJson(toJson(data)) as Data;
}
