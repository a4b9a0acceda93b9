// The genotype is a whole rule set (the Pittsburgh approach): an `or` of `and`s, over binned fields.
import { type FieldBins, formulaOfBins } from "../../fitting/field-bins.js";
import { type Formula, join } from "../../rules/formula.js";

/** A test of one feature's bin. */
export interface SignatureCondition {
  /** An index into the space's `fields`. */
  readonly feature: number;
  /** `<=` and `>` are for ordered fields, `in` and `!=` for the others. */
  readonly test: "<=" | ">" | "in" | "!=";
  /**
   * Indices into the field's `values`: one, or for `in` any number in ascending order. `in` and `!=`
   * may also name `values.length + 1`, the bin of missing values, even on an ordered field.
   */
  readonly bins: readonly number[];
  /** Whether a missing value passes too, as in `not bytes > 5`. Never with `in`. */
  readonly orMissing: boolean;
}

/** One rule: conditions that must all hold. */
export type Signature = readonly SignatureCondition[];

/** Rules of which any may hold. */
export type SignatureSet = readonly Signature[];

/** A field's bins. Of a number's common values, the operators put only the `excludable` ones under `!=`. */
export type SignatureField = FieldBins & { readonly excludable?: readonly boolean[] };

/** What a set may test, and how large it may be. */
export interface SignatureSpace {
  /** A column of whole numbers may stand twice: with thresholds, and with its common values. */
  readonly fields: readonly SignatureField[];
  /** The most conditions in one rule. */
  readonly maxConditions: number;
  /** The most conditions in all. */
  readonly totalConditions: number;
  readonly maxRules: number;
}

/** A list without the item at one index. */
export function without<Item>(items: readonly Item[], index: number): Item[] {
  return items.filter((_, place) => place !== index);
}

/** A list with another item at one index. */
export function replaced<Item>(items: readonly Item[], index: number, item: Item): Item[] {
  return items.map((other, place) => (place === index ? item : other));
}

/** The bin of a field's missing values. */
export function missingBin({ values }: FieldBins): number {
  return values.length + 1;
}

/** The size of one rule in conditions: each threshold and each listed value is one. */
export function signatureSize(signature: Signature): number {
  return signature.reduce((size, { bins }) => size + bins.length, 0);
}

/** The size of a set in conditions. */
export function signatureSetSize(set: SignatureSet): number {
  return set.reduce((size, signature) => size + signatureSize(signature), 0);
}

/** A text that equal conditions share, and no others. */
export function conditionKey({ feature, test, bins, orMissing }: SignatureCondition): string {
  return `${feature}${test}${bins}${orMissing ? "?" : ""}`;
}

/** For each of its field's bins, 1 if it passes a condition and 0 if not. */
export function passingBins(condition: SignatureCondition, field: FieldBins): Uint8Array {
  const { test, bins, orMissing } = condition;
  const passes = new Uint8Array(missingBin(field) + 1);
  if (test === "<=") passes.fill(1, 0, bins[0] + 1);
  if (test === ">") passes.fill(1, bins[0] + 1);
  if (test === "!=") passes.fill(1).fill(0, bins[0], bins[0] + 1);
  passes[missingBin(field)] = +orMissing;
  if (test === "in") for (const bin of bins) passes[bin] = 1;
  return passes;
}

/** A rule in the data's own fields and values. It holds on the same rows, and has the same size. */
export function signatureFormula(signature: Signature, { fields }: SignatureSpace): Formula {
  const parts = signature.map((condition) => {
    const field = fields[condition.feature];
    return formulaOfBins(field, passingBins(condition, field));
  });
  return join("and", parts);
}

function isValidCondition(condition: SignatureCondition, field?: FieldBins): boolean {
  const { test, bins, orMissing } = condition;
  if (!field || !(bins.length === 1 || (bins.length > 1 && test === "in"))) return false;
  const comparesOrder = test === "<=" || test === ">";
  const isValidBin = (bin: number) =>
    bin === missingBin(field)
      ? !comparesOrder && !orMissing
      : bin in field.values && field.isOrdered === comparesOrder;
  return (
    (comparesOrder || test === "!=" || (test === "in" && !orMissing)) &&
    bins.every((bin, place) => isValidBin(bin) && (place === 0 || bin > bins[place - 1]))
  );
}

/** Whether a set tests only what its space has, has no empty rule, and is within the bounds. */
export function isValidSignatureSet(set: SignatureSet, space: SignatureSpace): boolean {
  const isValid = (signature: Signature) =>
    signature.length > 0 &&
    signature.every((condition) => isValidCondition(condition, space.fields[condition.feature])) &&
    signatureSize(signature) <= space.maxConditions;
  return (
    set.length <= space.maxRules &&
    set.every(isValid) &&
    signatureSetSize(set) <= space.totalConditions
  );
}
