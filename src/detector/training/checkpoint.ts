// Checkpoints, and the fingerprint that keeps one from being resumed with other data or options.

import * as z from "zod/mini";
import type { Dataset } from "../../data/dataset/dataset.js";
import { wordsOf } from "../../data/table/groups.js";
import { getColumn, storageOf } from "../../data/table/table.js";
import type { SearchState } from "../../evolution/types.js";
import { canonicalText, digest } from "../../internal/digest.js";
import { checkFormat } from "../../internal/envelope.js";
import { InputError, showValue } from "../../internal/errors.js";
import { identityOf } from "../../internal/identity.js";
import { fromJson, type Json, toJson } from "../../internal/json.js";
import { integerSchema, parseWith } from "../../internal/schemas.js";
import type { Training } from "./training.js";

const FORMAT = "evo-ids checkpoint";
const VERSION = 2;

/** What a training's states depend on. */
export interface Fingerprint {
  readonly method: string;
  /** A digest of the features and classes. */
  readonly data: string;
  /** Each option as text, or as a digest where that is long. */
  readonly options: Readonly<Record<string, string>>;
  /** In the same form, the defaults of version 1 checkpoints that have since changed or gone. */
  readonly formerDefaults?: Readonly<Record<string, string>>;
}

/** A digest of everything in a dataset that a trainer reads. */
export function digestDataset({ table, features, classes, classNames }: Dataset): string {
  const columns = features.flatMap((name) => {
    const column = getColumn(table, name);
    const categories = column.kind === "categorical" ? column.categories : [];
    return [name, JSON.stringify(categories), wordsOf(storageOf(column))];
  });
  return digest([...columns, JSON.stringify(classNames), classes]);
}

function optionText(value: unknown): string {
  if (typeof value === "function") return identityOf(value);
  if (typeof value !== "object" || value === null) return String(value);
  // A CGP function goes by its name, as in a stored model: source text differs from build to build.
  if ("name" in value && "arity" in value) return `${value.name}/${value.arity}`;
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  return `{${fields.map(([key, field]) => `${key}: ${optionText(field)}`).join(", ")}}`;
}

/** Options as a fingerprint holds them. */
export function digestOptions(options: object): Record<string, string> {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return Object.fromEntries(
    given.map(([name, value]) => {
      const text = optionText(value);
      return [name, text.length > 60 ? `#${digest([text])}` : text];
    }),
  );
}

/** A training's state as JSON, with what it takes to refuse the wrong data or options. */
export interface Checkpoint extends Omit<Fingerprint, "formerDefaults"> {
  readonly format: typeof FORMAT;
  readonly version: number;
  readonly state: Json;
  /** A digest of `state`, against damage. */
  readonly checksum: string;
}

/** Saves a state of a training. Pass the result as `resume` to continue exactly from there. */
export function saveCheckpoint<State extends SearchState>(
  training: Training<State, unknown>,
  state: State,
): Checkpoint {
  const json = toJson(state);
  const checksum = digest([canonicalText(json)]);
  const { method, data, options } = training.fingerprint();
  return { format: FORMAT, version: VERSION, method, data, options, state: json, checksum };
}

/** Whether a version 1 checkpoint's option differs only because the option or its default changed. */
function changedSinceVersion1(name: string, saved: Fingerprint, current: Fingerprint): boolean {
  if (name.startsWith("falsePositiveRate")) return false;
  const then = saved.options[name];
  return then === undefined || then === current.formerDefaults?.[name];
}

const VERSION_1_DATA =
  '. Since 0.1.0 wrote it, splits and the choice of features have changed. To get its rows back, list its columns under "features", name its column of classes as "attackClass", and pass its columns to splitDataset as "groupBy"';

function checkFingerprint(saved: Fingerprint, current: Fingerprint, isVersion1: boolean): void {
  if (saved.method !== current.method) {
    throw new InputError(
      `The checkpoint is of ${showValue(saved.method)}, not of ${current.method}`,
    );
  }
  for (const name of Object.keys({ ...saved.options, ...current.options })) {
    const [then, now] = [saved.options[name], current.options[name]];
    if (then !== now && !(isVersion1 && changedSinceVersion1(name, saved, current))) {
      throw new InputError(
        `The checkpoint was made with other options: ${name} was ${then ?? "not set"} and is ${now ?? "not set"}`,
      );
    }
  }
  if (saved.data === current.data) return;
  throw new InputError(
    `The checkpoint was made with other data${isVersion1 ? VERSION_1_DATA : ""}`,
  );
}

/** The state in a checkpoint. Throws if it is damaged, or is of another method, data or options. */
export function loadCheckpoint<State extends SearchState>(
  training: Training<State, unknown>,
  checkpoint: unknown,
): State {
  checkFormat(checkpoint, FORMAT, VERSION);
  const schema = z.object({
    version: integerSchema(1),
    method: z.string(),
    data: z.string(),
    options: z.record(z.string(), z.string()),
    state: z.looseObject({}),
    checksum: z.string(),
  });
  const saved = parseWith(schema, checkpoint, "The checkpoint is damaged");
  const state = fromJson(saved.state);
  if (digest([canonicalText(saved.state as Json)]) !== saved.checksum) {
    throw new InputError("The checkpoint is damaged: its state does not match its checksum");
  }
  const isVersion1 = saved.version === 1;
  checkFingerprint(saved, training.fingerprint(), isVersion1);
  return isVersion1 && training.migrate ? training.migrate(state as State) : (state as State);
}
