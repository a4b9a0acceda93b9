// Every method by name, for the command line and the browser page.
import {
  anyOfTraining,
  cgpPaper,
  cgpTraining,
  clustersPaper,
  clustersTraining,
  type Dataset,
  fuzzyRulesPaper,
  fuzzyRulesTraining,
  noveltyTraining,
  prototypesTraining,
  type SignaturesOptions,
  scorecardTraining,
  signaturesTraining,
  stackTraining,
  type TrainerSettings,
  type Training,
} from "evo-ids";

/** What the command and the page can set. A method refuses a size that it has no use for. */
export type Settings = TrainerSettings &
  Pick<SignaturesOptions, "totalConditions" | "maxConditions" | "maxRules">;

/** A way to train, with a line that says what it gives. */
export interface Method {
  readonly summary: string;
  training(data: Dataset, settings: Settings): Training;
}

function knownAndUnknown(data: Dataset, { seed, falsePositiveRate, ...sizes }: Settings): Training {
  // Either member's alarm is an alarm, so each gets half of a budget.
  const settings = { seed, falsePositiveRate: falsePositiveRate && falsePositiveRate / 2 };
  return anyOfTraining(
    scorecardTraining(data, { ...settings, ...sizes }),
    noveltyTraining(data, settings),
  );
}

/** The methods, by the name that `--method` takes. */
export const methods: Readonly<Record<string, Method>> = {
  signatures: { summary: "a few rules that each raise an alert", training: signaturesTraining },
  scorecard: { summary: "short rules whose points add up", training: scorecardTraining },
  "scorecard+novelty": { summary: "known and unknown attacks", training: knownAndUnknown },
  novelty: { summary: "whatever is far from normal traffic", training: noveltyTraining },
  cgp: { summary: "one evolved rule", training: cgpTraining },
  stack: { summary: "black boxes under an evolved combiner", training: stackTraining },
  fuzzy: { summary: "fuzzy rules that name the attack", training: fuzzyRulesTraining },
  prototypes: { summary: "the nearest class prototype", training: prototypesTraining },
  clusters: { summary: "labelled fuzzy clusters", training: clustersTraining },
  "cgp-paper": {
    summary: "cgp as in Alyasiri et al. (2018)",
    training: (data, settings) => cgpTraining(data, { ...cgpPaper, ...settings }),
  },
  "fuzzy-paper": {
    summary: "fuzzy as in Hassan (2013)",
    training: (data, settings) => fuzzyRulesTraining(data, { ...fuzzyRulesPaper, ...settings }),
  },
  "clusters-paper": {
    summary: "clusters as in Ye and Han (2013)",
    training: (data, settings) => clustersTraining(data, { ...clustersPaper, ...settings }),
  },
};
