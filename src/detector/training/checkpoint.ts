import * as z from "zod/mini";
import type { SearchState } from "../../evolution/types.js";
import { canonicalText, digest } from "../../internal/digest.js";
import { checkFormat } from "../../internal/envelope.js";
import { InputError, showValue } from "../../internal/errors.js";
import { fromJson, type Json, toJson } from "../../internal/json.js";
import { integerSchema, parseWith } from "../../internal/schemas.js";
import type { Fingerprint } from "./fingerprint.js";
import type { Training } from "./training.js";

const FORMAT = "evo-ids checkpoint";
const VERSION = 2;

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
