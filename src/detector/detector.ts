import type { DataRecord } from "../data/table/cells.js";
import type { Table } from "../data/table/table.js";
import type { Json } from "../internal/json.js";
import type { Expression } from "./expression/expression.js";

/** A detector's answer for one record. */
export interface Verdict {
  readonly attack: boolean;
  /** A finite margin. Above 0 is an attack. */
  readonly score: number;
  /** The attack's class, if it is an attack and the detector names classes. */
  readonly category?: string;
  /** The id of the rule that raised the alarm, if the detector is a set of signatures. */
  readonly rule?: string;
}

/** One ground for a verdict, such as a rule that fired or a feature that stood out. */
export interface Reason {
  readonly text: string;
  /** Its part of the score, where the score is a sum. */
  readonly points?: number;
  /** The id of the rule, if this is one. */
  readonly rule?: string;
}

/** A verdict with its grounds. */
export interface Explanation extends Verdict {
  readonly reasons: readonly Reason[];
}

/** A model's arithmetic, from which every export is made. */
export interface ModelGraph {
  readonly score: Expression;
  /** An attack's class: an index into `names`, or −1 for none. */
  readonly category?: { readonly names: readonly string[]; readonly index: Expression };
}

/** A detector as JSON. */
export interface StoredModel {
  readonly format: "evo-ids model";
  readonly version: number;
  readonly kind: string;
  readonly threshold: number;
  readonly model: Json;
  /** The detectors that this one is made of. */
  readonly members?: readonly StoredModel[];
}

/** Tells attacks from normal traffic. It takes raw values and finds its features by name. */
export interface Detector {
  /** Which sort of model this is, such as `"cgp"`. */
  readonly kind: string;
  /** The fields that a record or a table must have. */
  readonly features: readonly string[];
  /** What is taken off the model's own score. Set it with `withThreshold` or `withFalsePositiveRate`. */
  readonly threshold: number;
  /** The verdict on one record. */
  detect(record: DataRecord): Verdict;
  /** The verdict on one record, with its reasons. */
  explain(record: DataRecord): Explanation;
  /** Each row's score. Above 0 is an attack. */
  score(table: Table): Float64Array;
  /** For each row, 1 for an attack and 0 for normal. */
  predict(table: Table): Uint8Array;
  /** Each row's class: `"normal"`, the attack's class, or `"attack"` if the detector names none. */
  classify(table: Table): string[];
  /** The model in words. */
  describe(): string;
  /** The model's arithmetic, or `undefined` if it cannot be exported. */
  graph(): ModelGraph | undefined;
  /** The model as JSON, for `loadDetector`. Throws if it could not be loaded again. */
  toJSON(): StoredModel;
}
