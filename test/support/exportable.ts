import {
  allOf,
  anyOf,
  type Dataset,
  trainCgp,
  trainClusters,
  trainFuzzyRules,
  trainNovelty,
  trainScorecard,
  trainSignatures,
  withThreshold,
} from "evo-ids";

/** Briefly trained detectors of every kind that can be exported, and a combination of them all. */
export function exportableDetectors(train: Dataset, effort = 1) {
  const cgp = trainCgp(train, { generations: 200 * effort });
  const scorecard = trainScorecard(train, { maxRules: 4 * effort });
  const signatures = trainSignatures(train, { maxRules: 4 * effort, generations: 5 * effort });
  const fuzzy = trainFuzzyRules(train, { rules: 3 * effort });
  const clusters = trainClusters(train, { clusters: 4 * effort });
  const novelty = trainNovelty(train, { clusters: 2 * effort, falsePositiveRate: 0.05 });
  const combination = withThreshold(
    anyOf(allOf(cgp, fuzzy), scorecard, allOf(novelty, clusters)),
    0.01,
  );
  return { cgp, signatures, scorecard, fuzzy, clusters, novelty, combination };
}
