import * as z from "zod/mini";
import { NORMAL_CLASS } from "../../data/dataset/labels.js";
import { type Feature, featuresSchema, magnitudeSchema } from "../../data/encoding/features.js";
import { groupRows } from "../../data/table/groups.js";
import { type BlockFunction, defineDetector } from "../../detector/define.js";
import type { Detector } from "../../detector/detector.js";
import { categoryText, nameText, numberText } from "../../detector/expression/text.js";
import { type ModelKind, parseModel } from "../../detector/loader.js";
import { limits } from "../../internal/limits.js";
import { integerSchema, numberSchema, seedSchema } from "../../internal/schemas.js";
import { type AxisRange, axisOf } from "./space.js";
import { type SurvivorSettings, survivorDistances } from "./survivor.js";

const KIND = "prototypes";

/** The most copies of a record. Each is measured against every prototype, for every record. */
export const MAX_COPIES = 1024;

/** A training row that stands for part of its class. */
export interface Prototype {
  readonly category: string;
  /** Each feature's number, or the index of its category. */
  readonly values: readonly number[];
}

/** A prototype classifier as plain data. It needs a normal prototype and one of an attack. */
export interface PrototypesModel extends SurvivorSettings {
  readonly features: readonly Feature[];
  /** One for each feature. */
  readonly ranges: readonly AxisRange[];
  readonly prototypes: readonly Prototype[];
}

/** A detector that names the class of the nearest prototype. */
export interface PrototypesDetector extends Detector {
  readonly prototypes: readonly Prototype[];
}

/** A prototype's index, and its distance from a record's survivor. */
interface Neighbour {
  readonly index: number;
  readonly distance: number;
}

function nearestOf(indices: readonly number[], squares: Float64Array): Neighbour {
  let index = indices[0];
  for (const other of indices) if (squares[other] < squares[index]) index = other;
  // Rounding can take the square of no distance just below 0.
  return { index, distance: Math.sqrt(Math.max(squares[index], 0)) };
}

/** Computes each distinct row of a block once, since traffic repeats itself in bursts. */
function onceForEqualRows(compute: (row: ArrayLike<number>) => number) {
  const block: BlockFunction["block"] = (columns, count, result) => {
    const { groupOf, firstRows } = groupRows(columns, count);
    const results = Array.from(firstRows, (row) => compute(columns.map((values) => values[row])));
    for (let row = 0; row < count; row++) result[row] = results[groupOf[row]];
  };
  return Object.assign(compute, { block });
}

function prototypeText({ features, prototypes }: PrototypesModel, index: number): string {
  const { category, values } = prototypes[index];
  const cells = features.flatMap((feature, at) => {
    if (feature.kind === "presence" && values[at] === 0) return [];
    const text =
      feature.kind === "numeric" ? numberText(values[at]) : categoryText(feature, values[at]);
    return `${nameText(feature.name)} = ${text}`;
  });
  return `prototype ${index + 1}, ${nameText(category)}: ${cells.join(", ")}`;
}

/**
 * The detector of a prototype model. Its score is how much nearer a record's survivor is to an
 * attack's prototype than to a normal one. It has no graph, so it cannot be exported.
 */
export function prototypesDetector(model: PrototypesModel): PrototypesDetector {
  const { features, ranges, prototypes } = model;
  const axes = features.map((feature, at) => axisOf(feature, ranges[at]));
  const coordinates = axes.map((axis, at) =>
    Float64Array.from(prototypes, ({ values }) => axis.place(values[at])),
  );
  const distancesFrom = survivorDistances(axes, coordinates, prototypes.length, model);
  const categories = prototypes.map(({ category }) => category);
  const normals = [...categories.keys()].filter((at) => categories[at] === NORMAL_CLASS);
  const attacks = [...categories.keys()].filter((at) => categories[at] !== NORMAL_CLASS);
  const names = [...new Set(attacks.map((at) => categories[at]))];

  function neighbours(row: ArrayLike<number>): { normal: Neighbour; attack: Neighbour } {
    const squares = distancesFrom(axes.map((axis, at) => axis.place(row[at])));
    return { normal: nearestOf(normals, squares), attack: nearestOf(attacks, squares) };
  }

  const detector = defineDetector({
    kind: KIND,
    model,
    features,
    score: onceForEqualRows((row) => {
      const { normal, attack } = neighbours(row);
      return normal.distance - attack.distance;
    }),
    category: {
      names,
      index: onceForEqualRows((row) => names.indexOf(categories[neighbours(row).attack.index])),
    },
    reasons(row) {
      const { normal, attack } = neighbours(row);
      return [normal, attack]
        .sort((a, b) => a.distance - b.distance)
        .map(({ index, distance }) => ({
          text: `distance ${numberText(distance, 3)} from ${prototypeText(model, index)}`,
          points: index === normal.index ? distance : 0 - distance,
        }));
    },
    describe: () =>
      [
        "score = distance to the nearest normal prototype - distance to the nearest of an attack,",
        `from the survivor of ${model.populationSize} mutated copies of the record`,
        ...prototypes.map((_, index) => prototypeText(model, index)),
      ].join("\n"),
  });
  return { ...detector, prototypes };
}

function fitsFeatures({ features, ranges, prototypes }: PrototypesModel): boolean {
  const fits = (value: number, at: number) => {
    const feature = features[at];
    return feature.kind === "numeric" || feature.categories[value] !== undefined;
  };
  return (
    ranges.length === features.length &&
    prototypes.every(({ values }) => values.length === features.length && values.every(fits))
  );
}

function modelSchema(): z.ZodMiniType<PrototypesModel> {
  const value = magnitudeSchema();
  const prototypes = z
    .array(z.strictObject({ category: z.string(), values: z.array(value) }))
    .check(
      z.maxLength(limits.prototypes),
      z.refine(
        (list) => new Set(list.map(({ category }) => category === NORMAL_CLASS)).size === 2,
        "expected a normal prototype and one of an attack",
      ),
    );
  return z
    .strictObject({
      features: featuresSchema(),
      ranges: z.array(z.tuple([value, value])),
      prototypes,
      populationSize: integerSchema(1, MAX_COPIES),
      mutationSize: numberSchema(0, 1),
      seed: seedSchema(),
    })
    .check(z.refine(fitsFeatures, "ranges and prototypes must fit the features"));
}

/** Loads what {@link prototypesDetector} saved. */
export const prototypesKind: ModelKind<PrototypesDetector> = {
  kind: KIND,
  load: (model) => prototypesDetector(parseModel(KIND, modelSchema(), model)),
};
