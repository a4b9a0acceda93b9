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
const VERSION = 1;

/** A training's state as JSON, with what it takes to refuse the wrong data or options. */
export interface Checkpoint extends Fingerprint {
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
  return { format: FORMAT, version: VERSION, ...training.fingerprint(), state: json, checksum };
}

function checkFingerprint(saved: Fingerprint, current: Fingerprint): void {
  if (saved.method !== current.method) {
    throw new InputError(
      `The checkpoint is of ${showValue(saved.method)}, not of ${current.method}`,
    );
  }
  for (const name of Object.keys({ ...saved.options, ...current.options })) {
    const [then, now] = [saved.options[name], current.options[name]];
    if (then !== now) {
      throw new InputError(
        `The checkpoint was made with other options: ${name} was ${then ?? "not set"} and is ${now ?? "not set"}`,
      );
    }
  }
  if (saved.data !== current.data) throw new InputError("The checkpoint was made with other data");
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
  checkFingerprint(saved, training.fingerprint());
  return state as State;
}
