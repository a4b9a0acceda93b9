import type { Dataset } from "../../data/dataset/dataset.js";
import type { TrainerOptions } from "../../detector/training/options.js";
import type { Random } from "../../evolution/random/random.js";
import { thinRows } from "../../fitting/sampling.js";
import { type TrainingRows, trainingRows } from "../../fitting/training-rows.js";
import { maxRowsSchema } from "../../internal/schemas.js";

/** The options that all five learners take. */
export interface LearnerOptions extends TrainerOptions {
  /**
   * With more distinct rows than this, a weighted sample of about this many is fitted. Rare classes
   * keep all their rows. Default 1,000,000.
   */
  readonly maxRows?: number;
}

/** The schemas of {@link LearnerOptions}, to spread into a learner's own. */
export function learnerOptionsShape() {
  return { maxRows: maxRowsSchema(1_000_000) };
}

const cachedRows = /* @__PURE__ */ new WeakMap<Dataset, { rows?: TrainingRows }>();

/** Lets all learners that train on this dataset merge and encode its rows once between them. */
export function cacheRows(dataset: Dataset): Dataset {
  cachedRows.set(dataset, {});
  return dataset;
}

/** The rows that a learner fits: merged, encoded, and sampled if there are more than `maxRows`. */
export function learnerRows(dataset: Dataset, maxRows: number, random: Random): TrainingRows {
  const cache = cachedRows.get(dataset) ?? {};
  cache.rows ??= trainingRows(dataset);
  return thinRows(cache.rows, maxRows, random);
}
