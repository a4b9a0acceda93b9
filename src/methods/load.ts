import { allOfKind, anyOfKind } from "../detector/combine.js";
import type { Detector } from "../detector/detector.js";
import { createLoader, type ModelKind } from "../detector/loader.js";
import { windowedKind } from "../detector/windowed.js";
import { exceptionsKind, signaturesKind } from "../rules/detector.js";
import { renamedKind } from "../rules/rename.js";
import type { Rule } from "../rules/rule-set.js";
import { type CgpLoadOptions, cgpKindWith } from "./cgp/detector.js";
import { clustersKind } from "./clusters/detector.js";
import { fuzzyRulesKind } from "./fuzzy/detector.js";
import type { FuzzyRule } from "./fuzzy/index.js";
import { logisticKind } from "./learners/logistic-detector.js";
import { networkKind } from "./learners/network-detector.js";
import { boostingKind, extraTreesKind, forestKind } from "./learners/tree-detector.js";
import { misuseKind } from "./misuse/detector.js";
import { noveltyKind } from "./novelty/detector.js";
import { prototypesKind } from "./prototypes/detector.js";
import { scorecardKind } from "./scorecard/detector.js";
import { stackKind } from "./stacking/detector.js";

/** Options of {@link loadDetector}. */
export interface LoadOptions extends CgpLoadOptions {
  /** Loaders for your own kinds of model. They come before the library's. */
  readonly kinds?: readonly ModelKind[];
}

/** A detector of any kind. `ruleSetOf` narrows it to a signature set or a scorecard. */
export interface LoadedDetector extends Detector {
  /** Its rules, if it is made of rules. */
  readonly rules?: readonly (Rule | (FuzzyRule & Partial<Rule>))[];
}

/**
 * Loads a stored model of any of the library's kinds. A damaged or newer one gets an error that
 * says so. For a smaller bundle, name just the kinds that you use with `createLoader`.
 *
 * @example
 * loadDetector(JSON.parse(JSON.stringify(detector)));
 */
export function loadDetector(
  stored: unknown,
  { kinds = [], functions }: LoadOptions = {},
): LoadedDetector {
  return createLoader([
    ...kinds,
    anyOfKind,
    allOfKind,
    windowedKind,
    exceptionsKind,
    renamedKind,
    signaturesKind,
    clustersKind,
    noveltyKind,
    cgpKindWith({ functions }),
    scorecardKind,
    fuzzyRulesKind,
    prototypesKind,
    forestKind,
    extraTreesKind,
    boostingKind,
    logisticKind,
    networkKind,
    stackKind,
    misuseKind,
  ])(stored);
}
