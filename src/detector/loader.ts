import * as z from "zod/mini";
import { checkFormat } from "../internal/envelope.js";
import { InputError, showValue, showValues } from "../internal/errors.js";
import { fromJson } from "../internal/json.js";
import { integerSchema, parseWith } from "../internal/schemas.js";
import { checkNesting, MODEL_FORMAT, MODEL_VERSION, withThreshold } from "./assemble.js";
import type { Detector } from "./detector.js";

/** Rebuilds one sort of detector from what it saved. */
export interface ModelKind<Loaded extends Detector = Detector> {
  readonly kind: string;
  /** `model` is untrusted: check it. `members` are the detectors it is made of, already loaded. */
  load(model: unknown, members: readonly Detector[]): Loaded;
}

/** Checks a stored model's data against a schema. The error says that it is damaged, and where. */
export function parseModel<Schema extends z.ZodMiniType>(
  kind: string,
  schema: Schema,
  model: unknown,
): z.output<Schema> {
  return parseWith(schema, model, `The ${kind} model is damaged`);
}

/**
 * Makes a function that loads stored models of the given kinds, and bundles no others.
 *
 * @example
 * const load = createLoader([scorecardKind, anyOfKind]);
 * const detector = load(JSON.parse(text));
 */
export function createLoader<Kind extends ModelKind>(
  kinds: readonly Kind[],
): (stored: unknown) => ReturnType<Kind["load"]> {
  const envelope = z.strictObject({
    format: z.string(),
    version: integerSchema(1),
    kind: z.string(),
    threshold: z.number(),
    model: z.unknown(),
    members: z.array(z.unknown()),
  });
  function load(stored: unknown, depth: number): Detector {
    checkNesting(depth);
    checkFormat(stored, MODEL_FORMAT, MODEL_VERSION);
    const whole = { members: [], ...(stored as object) };
    const { kind, threshold, model, members } = parseModel("stored", envelope, whole);
    const loader = kinds.find((candidate) => candidate.kind === kind);
    if (!loader) {
      const known = showValues(
        kinds.map((candidate) => candidate.kind),
        20,
      );
      throw new InputError(
        `No loader was given for models of kind ${showValue(kind)}, only for ${known}`,
      );
    }
    const loadedMembers = members.map((member) => load(member, depth + 1));
    return withThreshold(loader.load(fromJson(model), loadedMembers), threshold);
  }
  return (stored) => load(stored, 0) as ReturnType<Kind["load"]>;
}
