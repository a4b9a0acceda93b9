// A dataset as the operators and the fitness read it: binned, weighted by cost, and sorted by weight.
import * as z from "zod/mini";
import { checkDataset, type Dataset, rowsWhere } from "../../data/dataset/dataset.js";
import { type CostMatrix, classCosts, costMatrixSchema } from "../../detector/metrics/classes.js";
import { createRandom, type Random } from "../../evolution/random/random.js";
import { permutation } from "../../evolution/random/shuffle.js";
import { binFields, type FieldBins } from "../../fitting/field-bins.js";
import { drawRows } from "../../fitting/sampling.js";
import { type DistinctRows, distinctRows } from "../../fitting/training-rows.js";
import { alarmSavings, classTotals } from "../../fitting/weights.js";
import { InputError } from "../../internal/errors.js";
import { limits } from "../../internal/limits.js";
import {
  integerSchema,
  maxRowsSchema,
  numberSchema,
  parseWith,
  shareSchema,
} from "../../internal/schemas.js";
import { Coverage, type LabelledBins } from "./coverage.js";
import { signatureFields } from "./fields.js";
import type { SignatureSpace } from "./genotype.js";

/** Options of {@link signatureProblem}, which `trainSignatures` takes too. */
export interface SignatureProblemOptions {
  /** The most conditions in the whole set. Each threshold and each listed value is one. Default 48. */
  readonly totalConditions?: number;
  /** The most conditions in one rule. Default 4. */
  readonly maxConditions?: number;
  /** The most rules. Default: as many as `totalConditions` allows. */
  readonly maxRules?: number;
  /** The price of each mistake, such as `kddCosts`. By default each costs 1. */
  readonly costs?: CostMatrix;
  /**
   * How far a class with under 5% of the rows is weighted up to that share, as a power: 0 not at all,
   * 1 fully. Default 0.35.
   */
  readonly rareClassLift?: number;
  /** With more distinct rows than this, the search runs on a weighted sample. Default 100,000. */
  readonly maxRows?: number;
  /** The share of normal rows that the rules should aim to alarm on. Default: what costs least. */
  readonly falsePositiveRate?: number;
}

/** The rows that signatures evolve on, and the space of their genotypes. */
export interface SignatureProblem extends SignatureSpace {
  readonly classNames: readonly string[];
  readonly falsePositiveRate?: number;
  /** The rows themselves, for the built-in operators. Not part of the stable interface. */
  readonly coverage: Coverage;
}

/** The checks and defaults of {@link SignatureProblemOptions}. */
export function problemShape() {
  return {
    totalConditions: z.optional(integerSchema(1, limits.signatureConditions)),
    maxConditions: z._default(integerSchema(1, limits.ruleConditions), 4),
    maxRules: z.optional(integerSchema(1)),
    costs: z.optional(costMatrixSchema()),
    rareClassLift: z._default(numberSchema(0, 1), 0.35),
    maxRows: maxRowsSchema(100_000),
    falsePositiveRate: z.optional(shareSchema()),
  };
}

/** Places of rows, the heaviest first and equals in random order, padded with −1 to whole words. */
function byWeight(places: Int32Array, weights: Float64Array, random: Random): number[] {
  const equals = new Map<number, number[]>();
  for (const index of permutation(places.length, random)) {
    const place = places[index];
    const others = equals.get(weights[place]);
    if (others) others.push(place);
    else equals.set(weights[place], [place]);
  }
  const sorted = [...equals].sort(([a], [b]) => b - a).flatMap(([, group]) => group);
  return sorted.concat(new Array(-sorted.length & 31).fill(-1));
}

/** Bins the rows or a sample of them. Rare classes have a greater claim on it, and usually fit whole. */
function labelledBins(
  rows: DistinctRows,
  fields: readonly FieldBins[],
  { prices, maxRows }: { prices: readonly number[]; maxRows: number },
  random: Random,
): LabelledBins {
  const claims = classTotals(rows).map((size, index) => Math.sqrt(prices[index] / size));
  const importance = rows.weights.map((weight, row) => weight * claims[rows.classes[row]]);
  const { rows: drawn, factors } = drawRows(importance, maxRows, random);
  // Rounded, since factor × weight is the same for a whole class but for its last bit.
  const counts = factors.map((factor, place) => Math.fround(factor * rows.weights[drawn[place]]));
  const weights = counts.map((count, place) => count * prices[rows.classes[drawn[place]]]);
  const [attacks, normal] = [1, 0].map((label) => {
    const places = rowsWhere(drawn.length, (place) => rows.labels[drawn[place]] === label);
    return byWeight(places, weights, random);
  });
  const order = Int32Array.from(attacks.concat(normal));
  const inOrder = (values: Float64Array) =>
    Float64Array.from(order, (place) => (place < 0 ? 0 : values[place]));
  const kept = order.map((place) => drawn[Math.max(place, 0)]);
  const sources = kept.map((row) => rows.sources[row]);
  return {
    ...binFields(rows.table, fields, sources),
    attackWords: attacks.length / 32,
    weights: inOrder(weights),
    counts: inOrder(counts),
    classes: kept.map((row) => rows.classes[row]),
    classCount: prices.length,
  };
}

/** {@link signatureProblem}, for checked options. */
export function prepareProblem(
  dataset: Dataset,
  settings: z.output<z.ZodMiniObject<ReturnType<typeof problemShape>>>,
  random: Random,
): SignatureProblem {
  const { totalConditions = 48, maxRules = totalConditions, rareClassLift, maxRows } = settings;
  const rows = distinctRows(dataset);
  const { classNames } = rows;
  const costs = classCosts(classNames, settings.costs, 1);
  const savings = alarmSavings({ costs, sizes: classTotals(rows), rareClassLift });
  const prices = savings.map((saved, index) => Math.max(index === 0 ? -saved : saved, 0));
  const fields = signatureFields(rows, random);
  return {
    fields,
    maxConditions: Math.min(settings.maxConditions, totalConditions),
    totalConditions,
    maxRules,
    classNames,
    falsePositiveRate: settings.falsePositiveRate,
    coverage: new Coverage(labelledBins(rows, fields, { prices, maxRows }, random)),
  };
}

/**
 * Prepares a dataset for evolving signatures. The operators, the fitness and the arbitrary take this.
 *
 * @example
 * const problem = signatureProblem(data, { totalConditions: 12 });
 * signatureFitness(problem)(growRuleMutation(problem)([], createRandom(1)));
 */
export function signatureProblem(
  dataset: Dataset,
  options: SignatureProblemOptions = {},
): SignatureProblem {
  checkDataset(dataset);
  if (!dataset.labels.includes(0) || !dataset.labels.includes(1)) {
    throw new InputError("signatureProblem needs both attacks and normal rows");
  }
  const settings = parseWith(z.strictObject(problemShape()), options, "signatureProblem");
  return prepareProblem(dataset, settings, createRandom());
}
