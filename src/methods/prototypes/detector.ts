import * as z from "zod/mini";
import { NORMAL_CLASS } from "../../data/dataset/labels.js";
import { type Feature, featuresSchema, magnitudeSchema } from "../../data/encoding/features.js";
import { groupRows } from "../../data/table/groups.js";
import { type BlockFunction, defineDetector, type RowFunction } from "../../detector/define.js";
import type { Detector } from "../../detector/detector.js";
import { categoryText, nameText, numberText, valueText } from "../../detector/expression/text.js";
import { type ModelKind, parseModel } from "../../detector/loader.js";
import { limits } from "../../internal/limits.js";
import { integerSchema, numberSchema, seedSchema } from "../../internal/schemas.js";
import {
  type AxisRange,
  axisOf,
  recordLocator,
  type SurvivorSettings,
  survivorLocator,
} from "./space.js";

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

/** Computes each distinct row of a block once, since traffic repeats itself in bursts. */
function onceForEqualRows(compute: RowFunction) {
  const block: BlockFunction["block"] = (columns, count, result) => {
    const { groupOf, firstRows } = groupRows(columns, count);
    const row = new Float64Array(columns.length);
    const results = Array.from(firstRows, (first) => {
      for (let at = 0; at < row.length; at++) row[at] = columns[at][first];
      return compute(row);
    });
    for (let at = 0; at < count; at++) result[at] = results[groupOf[at]];
  };
  return Object.assign(compute, { block });
}

function prototypeText({ features, prototypes }: PrototypesModel, index: number): string {
  const { category, values } = prototypes[index];
  const cells = features.flatMap((feature, at) => {
    if (feature.kind === "presence") return values[at] === 1 ? valueText(feature.name, null) : [];
    // A number's presence feature follows it, and where that is 1, the number is only a fill.
    if (features[at + 1]?.name === feature.name && values[at + 1] === 1) return [];
    const text =
      feature.kind === "numeric" ? numberText(values[at]) : categoryText(feature, values[at]);
    return `${nameText(feature.name)} = ${text}`;
  });
  return `prototype ${index + 1}, ${nameText(category)}: ${cells.join(", ")}`;
}

/**
 * The detector of a prototype model. Its score is how much nearer a record is to an
 * attack's prototype than to a normal one. It has no graph, so it cannot be exported.
 */
export function prototypesDetector(model: PrototypesModel): PrototypesDetector {
  const { features, ranges, prototypes } = model;
  const axes = features.map((feature, at) => axisOf(feature, ranges[at]));
  const points = prototypes.map(({ values }) => axes.map((axis, at) => axis.place(values[at])));
  const categories = prototypes.map(({ category }) => category);
  const normals = [...categories.keys()].filter((at) => categories[at] === NORMAL_CLASS);
  const attacks = [...categories.keys()].filter((at) => categories[at] !== NORMAL_CLASS);
  const names = [...new Set(attacks.map((at) => categories[at]))];

  const isEvolved = model.populationSize > 1;
  const locate = isEvolved
    ? survivorLocator(axes, points, [normals, attacks], model)
    : recordLocator(axes, points, [normals, attacks]);

  const detector = defineDetector({
    kind: KIND,
    model,
    features,
    score: onceForEqualRows((row) => {
      const [normal, attack] = locate(row);
      return Math.sqrt(normal.distance) - Math.sqrt(attack.distance);
    }),
    category: {
      names,
      index: onceForEqualRows((row) => names.indexOf(categories[locate(row)[1].index])),
    },
    reasons: (row) =>
      locate(row)
        .map(({ index, distance }) => ({ index, distance: Math.sqrt(distance) }))
        .sort((a, b) => a.distance - b.distance)
        .map(({ index, distance }) => ({
          text: `distance ${numberText(distance, 3)} from ${prototypeText(model, index)}`,
          points: categories[index] === NORMAL_CLASS ? distance : 0 - distance,
        })),
    describe: () =>
      [
        "score = distance to the nearest normal prototype - distance to the nearest of an attack",
        ...(isEvolved
          ? [`from the survivor of ${model.populationSize} mutated copies of the record`]
          : []),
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
