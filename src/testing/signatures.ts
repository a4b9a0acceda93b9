import fc from "fast-check";
import {
  missingBin,
  type Signature,
  type SignatureCondition,
  type SignatureSet,
  type SignatureSpace,
  signatureSize,
} from "../methods/signatures/genotype.js";

function conditionArbitrary({
  fields,
  maxConditions,
}: SignatureSpace): fc.Arbitrary<SignatureCondition> {
  return fc.nat(fields.length - 1).chain((feature) => {
    const field = fields[feature];
    const bins = [...field.values.keys()];
    const of = (
      test: fc.Arbitrary<SignatureCondition["test"]>,
      lists: fc.Arbitrary<number[]>,
      orMissing = fc.constant<boolean>(false),
    ) =>
      fc.record(
        { feature: fc.constant(feature), test, bins: lists, orMissing },
        { noNullPrototype: true },
      );
    const ofMissing = of(fc.constantFrom("in", "!="), fc.constant([missingBin(field)]));
    if (bins.length === 0) return ofMissing;
    const one = fc.subarray(bins, { minLength: 1, maxLength: 1 });
    if (field.isOrdered)
      return fc.oneof(of(fc.constantFrom("<=", ">"), one, fc.boolean()), ofMissing);
    const maxLength = Math.min(maxConditions, bins.length + 1);
    const list = fc.subarray([...bins, missingBin(field)], { minLength: 1, maxLength });
    return fc.oneof(
      of(fc.constant("in"), list),
      of(fc.constant("!="), one, fc.boolean()),
      ofMissing,
    );
  });
}

/** The first items, as many as have sizes that add up to at most `most`. */
function firstThatFit<Item>(items: Item[], sizeOf: (item: Item) => number, most: number): Item[] {
  let total = 0;
  return items.filter((item) => {
    total += sizeOf(item);
    return total <= most;
  });
}

/** Valid sets of signatures for a problem, up to its bounds. They shrink towards the empty set. */
export function signatureSetArbitrary(space: SignatureSpace): fc.Arbitrary<SignatureSet> {
  const { maxConditions, totalConditions, maxRules } = space;
  const signature: fc.Arbitrary<Signature> = fc
    .array(conditionArbitrary(space), { minLength: 1, maxLength: maxConditions })
    .map((conditions) => firstThatFit(conditions, ({ bins }) => bins.length, maxConditions));
  return fc
    .array(signature, { maxLength: Math.min(maxRules, totalConditions), size: "max" })
    .map((set) => firstThatFit(set, signatureSize, totalConditions));
}
