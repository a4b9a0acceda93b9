import { checkDataset, type Dataset } from "../../data/dataset/dataset.js";
import { createRandom, type Random } from "../../evolution/random/random.js";
import type { Search, SearchState } from "../../evolution/types.js";
import { InputError } from "../../internal/errors.js";
import { withThreshold } from "../assemble.js";
import { budgetThreshold } from "../budget.js";
import type { Detector } from "../detector.js";
import { digestDataset, digestOptions, type Fingerprint } from "./checkpoint.js";
import { checkSteadyBudget, whyNoAlarms } from "./faults.js";
import { type Budget, holdOutNormals, plainSample, version1Sample } from "./hold-out.js";
import { givenOptions, type TrainerSettings } from "./options.js";

/** A search whose state has changed its form since version 1 of the checkpoint format. */
export interface Migrating<State extends SearchState> {
  /** Turns the state in a version 1 checkpoint into one that `step` and `finish` can take. */
  migrate?(state: SearchState): State;
}

/** A search that ends in a detector, and knows its data and options so that it can be resumed. */
export interface Training<State extends SearchState = SearchState, Result = Detector>
  extends Search<State, Result>,
    Migrating<State> {
  /** What a checkpoint must match to be resumed. */
  fingerprint(): Fingerprint;
  /** The options that it was made with, so that `runTraining` can refuse any that it would ignore. */
  readonly options?: Readonly<Record<string, unknown>>;
  /** Why a finished result is of no use, if it is not. `runTraining` throws this. */
  findFault?(result: Result): string | undefined;
}

/** What {@link defineTraining} needs. */
export interface TrainingDefinition<State extends SearchState, Result extends Detector> {
  /** The method's name, for checkpoints and errors. */
  readonly method: string;
  readonly dataset: Dataset;
  /** Everything that decides the model, with defaults filled in. */
  readonly settings: TrainerSettings;
  /** Settings that only say when to end, and so may differ when a checkpoint is resumed. */
  readonly extendable?: readonly string[];
  /** The defaults that version 1 checkpoints were made with, where they have since changed or gone. */
  readonly formerDefaults?: object;
  /** Whether normal rows alone are enough. Default false. */
  readonly unsupervised?: boolean;
  /** Sets a budget's threshold from the held-out rows' scores. Default {@link budgetThreshold}. */
  threshold?(scores: Float64Array, falsePositiveRate: number): number;
  /**
   * Makes the search, given the rows to fit on and a stream for its preparation. Its `start` is
   * always given a stream, so it needs no seed of its own. `budget` comes with a `falsePositiveRate`.
   */
  search(fit: Dataset, random: Random, budget?: Budget): Search<State, Result> & Migrating<State>;
}

function checkClasses(method: string, { labels }: Dataset, unsupervised: boolean): void {
  const lacking = !labels.includes(0) ? "normal" : !unsupervised && !labels.includes(1) && "attack";
  if (!lacking) return;
  const hint = lacking === "attack" ? ". trainNovelty learns from normal traffic alone" : "";
  throw new InputError(
    `The ${method} trainer needs ${unsupervised ? "normal rows" : "both classes"}, but none of the ${labels.length} rows is labelled ${lacking}${hint}`,
  );
}

/** A state that comes from a version 1 checkpoint with a budget, and so keeps that one's held-out rows. */
interface Marked extends SearchState {
  readonly version1Sample?: true;
}

/**
 * Makes a training of a search. This adds what all methods share: the check for both classes, the
 * seed, the false-positive budget and the fingerprint for checkpoints.
 */
export function defineTraining<State extends SearchState, Result extends Detector>(
  definition: TrainingDefinition<State, Result>,
): Training<State, Result> {
  const { method, dataset, settings, extendable = [], unsupervised = false } = definition;
  checkDataset(dataset);
  checkClasses(method, dataset, unsupervised);
  const { seed, falsePositiveRate } = settings;
  const root = createRandom(seed);

  function prepare(sample: typeof plainSample) {
    const { fit, budget } =
      falsePositiveRate === undefined
        ? { fit: dataset, budget: undefined }
        : holdOutNormals(dataset, falsePositiveRate, sample, root.fork("budget"));
    return { search: definition.search(fit, root.fork("prepare"), budget), budget };
  }

  const usual = prepare(plainSample);
  let former: typeof usual | undefined;
  function preparedFor(state: Marked) {
    if (!state.version1Sample) return usual;
    former ??= prepare(version1Sample);
    return former;
  }
  const keepMark = (from: Marked, to: State) =>
    from.version1Sample ? { ...to, version1Sample: true } : to;

  let fingerprint: Fingerprint | undefined;
  return {
    ...usual.search,
    options: { ...settings, ...givenOptions(settings) },
    start(random = root.fork("search")) {
      // Checked here, so that a checkpoint can always be resumed.
      if (usual.budget && !unsupervised) checkSteadyBudget(dataset, usual.budget.rate);
      return usual.search.start(random);
    },
    step: (state) => keepMark(state, preparedFor(state).search.step(state)),
    isDone: (state) => preparedFor(state).search.isDone?.(state) === true,
    migrate(state) {
      const marked: Marked = usual.budget ? { ...state, version1Sample: true } : state;
      return keepMark(marked, preparedFor(marked).search.migrate?.(state) ?? (state as State));
    },
    finish(state) {
      const { search, budget } = preparedFor(state);
      const detector = search.finish(state);
      if (!budget) return detector;
      const scores = withThreshold(detector, 0).score(budget.heldOut.table);
      return withThreshold(
        detector,
        (definition.threshold ?? budgetThreshold)(scores, budget.rate),
      );
    },
    findFault: (detector) =>
      unsupervised ? undefined : whyNoAlarms(detector, dataset, usual.budget),
    fingerprint() {
      const fixed = Object.entries(settings).filter(([name]) => !extendable.includes(name));
      fingerprint ??= {
        method,
        data: digestDataset(dataset),
        options: digestOptions(Object.fromEntries(fixed)),
        formerDefaults: digestOptions(definition.formerDefaults ?? {}),
      };
      return fingerprint;
    },
  };
}
