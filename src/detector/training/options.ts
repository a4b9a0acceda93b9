import * as z from "zod/mini";
import type { Seed } from "../../evolution/random/random.js";
import type { Abortable, StopRule } from "../../evolution/run.js";
import type { Goal, SearchState } from "../../evolution/types.js";
import { functionSchema, parseWith, seedSchema, shareSchema } from "../../internal/schemas.js";
import type { Checkpoint } from "./checkpoint.js";

/** How far a training has come. */
export interface Progress extends SearchState {
  /** The most steps that it will take. */
  readonly generations: number;
  readonly goal: Goal;
  /** Saves the training as it stands. Nothing is computed unless this is called. */
  checkpoint(): Checkpoint;
}

/** How to run a training. None of this changes the states that it passes through. */
export interface TrainingControls extends Abortable {
  /** Ends the training early, as soon as any rule says so. */
  readonly stop?: StopRule | readonly StopRule[];
  /** Called at the start and after every step. */
  readonly onProgress?: (progress: Progress) => void;
  /** A checkpoint of the same data and options, to continue from. */
  readonly resume?: Checkpoint;
}

/** What every method's settings have. */
export interface TrainerSettings {
  /** The same seed, data and options give the same model. Default 1. */
  readonly seed?: Seed;
  /**
   * The share of normal traffic that may alarm, such as 0.01. Some normal rows are held out of
   * fitting, and the threshold is set on them.
   */
  readonly falsePositiveRate?: number;
}

/** The options that every trainer takes. */
export interface TrainerOptions extends TrainerSettings, TrainingControls {}

/** The names of the {@link TrainingControls}. */
export const controlNames: readonly string[] = ["stop", "onProgress", "resume", "signal"];

// A symbol is kept when settings are spread, and is passed over when they are listed or saved.
const GIVEN = /* @__PURE__ */ Symbol.for("evo-ids.options");

/** The options, as the user gave them, that {@link parseTrainerOptions} made these settings of. */
export function givenOptions(settings: object): object {
  const given: object = Object(settings)[GIVEN] ?? {};
  return Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
}

/**
 * Checks a trainer's options: its own, in `shape`, and those that all share. Returns the settings
 * that decide the model, with defaults filled in. An unknown option is an error.
 */
export function parseTrainerOptions<Shape extends z.core.$ZodShape>(
  trainer: string,
  shape: Shape,
  options: TrainerOptions,
) {
  const { stop, onProgress, resume: _resume, signal: _signal, ...settings } = options;
  const controls = z.object({
    stop: z.array(functionSchema()),
    onProgress: z.optional(functionSchema()),
  });
  parseWith(controls, { stop: [stop ?? []].flat(), onProgress }, trainer);
  const shared = { seed: seedSchema(), falsePositiveRate: z.optional(shareSchema()) };
  const parsed = parseWith(z.strictObject({ ...shared, ...shape }), settings, trainer);
  Object.assign(parsed, { [GIVEN]: options });
  return parsed;
}
