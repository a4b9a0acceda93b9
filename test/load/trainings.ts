import {
  anyOfTraining,
  boostingTraining,
  cgpPaper,
  cgpTraining,
  clustersPaper,
  clustersTraining,
  createDataset,
  defaultStackLearners,
  extraTreesTraining,
  forestTraining,
  fuzzyRulesPaper,
  fuzzyRulesTraining,
  islandTraining,
  logisticTraining,
  networkTraining,
  noveltyTraining,
  prototypesTraining,
  scorecardTraining,
  signaturesTraining,
  stackTraining,
  type Table,
} from "evo-ids";

/** A quick training of every kind, by name. Stored checkpoints depend on these options. */
export function smallTrainings(table: Table) {
  const data = createDataset(table);
  const trees = { trees: 4, maxLeaves: 6 };
  const scorecard = () => scorecardTraining(data, { maxRules: 6 });
  const novelty = () => noveltyTraining(data, { clusters: 3, falsePositiveRate: 0.1 });
  const cgp = () => cgpTraining(data, { columns: 20, generations: 60 });
  return {
    scorecard,
    signatures: () => signaturesTraining(data, { generations: 6 }),
    novelty,
    cgp,
    cgpPaper: () => cgpTraining(data, { ...cgpPaper, columns: 40, generations: 60 }),
    forest: () => forestTraining(data, trees),
    extraTrees: () => extraTreesTraining(data, trees),
    boosting: () => boostingTraining(data, { rounds: 4, maxLeaves: 6 }),
    logistic: () => logisticTraining(data, { epochs: 6 }),
    network: () => networkTraining(data, { units: 2, epochs: 4 }),
    stack: () =>
      stackTraining(data, {
        learners: defaultStackLearners(2),
        generations: 20,
      }),
    fuzzyRules: () => fuzzyRulesTraining(data, { generations: 5 }),
    fuzzyRulesPaper: () =>
      fuzzyRulesTraining(data, { ...fuzzyRulesPaper, populationSize: 10, generations: 5 }),
    prototypes: () => prototypesTraining(data, { generations: 5 }),
    clusters: () => clustersTraining(data, { clusters: 4, generations: 4 }),
    clustersPaper: () =>
      clustersTraining(data, { ...clustersPaper, populationSize: 10, generations: 4 }),
    islands: () => islandTraining(cgp(), { islands: 2, epoch: 20 }),
    anyOf: () => anyOfTraining(scorecard(), novelty()),
  };
}
