import type { Dataset } from "../../data/dataset/dataset.js";
import { classCosts } from "../../detector/metrics/classes.js";
import { runTraining } from "../../detector/training/run.js";
import { defineTraining, type Training } from "../../detector/training/training.js";
import { progressAfter } from "../../evolution/progress.js";
import { type Random, type RandomState, restoreRandom } from "../../evolution/random/random.js";
import type { Search, SearchState } from "../../evolution/types.js";
import { classTotals } from "../../fitting/totals.js";
import { type TrainingRows, trainingRows } from "../../fitting/training-rows.js";
import { InputError } from "../../internal/errors.js";
import { sumOf } from "../../internal/vectors.js";
import { Booster, isComplete, PATIENCE, type Stage } from "./boosting.js";
import { type ScorecardDetector, scorecardDetector } from "./detector.js";
import { parseScorecardOptions, type ScorecardOptions } from "./options.js";
import { createProblem } from "./problem.js";
import { cardPublisher, withUsedFeatures } from "./publish.js";
import { alarmStakes, namingStakes } from "./stakes.js";

/** The state of a scorecard's training. Its fitness is the squared error to expect of a row. */
export interface ScorecardState extends SearchState {
  /** The rules that raise the alarm and then, with several attack classes, those that name one. */
  readonly stages: readonly Stage[];
  /** Each round forks this. */
  readonly random: RandomState;
}

// So many rules are held back for naming classes, within a share of all.
const RULES_PER_CLASS = 2;
const NAMING_SHARE = 0.375;

function checkRowCount(rowCount: number, validationShare: number): void {
  const needed = Math.ceil(2 / Math.min(validationShare, 1 - validationShare) - 1e-9);
  if (rowCount >= needed) return;
  throw new InputError(
    `Too few rows to split: a scorecard with a validationShare of ${validationShare} needs ${needed}, but there are ${rowCount}`,
  );
}

function scorecardSearch(
  rows: TrainingRows,
  settings: ReturnType<typeof parseScorecardOptions>,
  random: Random,
): Search<ScorecardState, ScorecardDetector> {
  const { maxRules, rareClassLift, validationShare, revisions } = settings;
  const { classNames, features } = rows;
  const sizes = classTotals(rows);
  checkRowCount(sumOf(sizes), validationShare);
  const costs = classCosts(classNames, settings.costs, 1);
  const prices = { costs, sizes, rareClassLift };
  const attackClasses = [...sizes.keys()].filter((index) => index > 0 && sizes[index] > 0);
  const mustChoose = attackClasses.length > 1;
  const reserved = mustChoose
    ? Math.floor(Math.min(RULES_PER_CLASS * attackClasses.length, NAMING_SHARE * maxRules))
    : 0;
  const stakes = [
    alarmStakes(prices),
    ...(mustChoose ? [namingStakes(prices, attackClasses)] : []),
  ];
  const problems = stakes.map((stake) => createProblem(rows, stake, validationShare, random));
  const boosters = problems.map((problem) => new Booster(problem, settings));

  function stateOf(
    stages: readonly Stage[],
    stream: RandomState,
    previous?: ScorecardState,
  ): ScorecardState {
    const errors = stages.map(({ rounds }) => Math.min(...rounds.map(({ error }) => error)));
    const added =
      sumOf(stages.map(({ evaluations }) => evaluations)) - (previous?.evaluations ?? 0);
    return {
      ...progressAfter("minimize", previous, sumOf(errors) / sumOf(sizes), added),
      stages,
      random: stream,
    };
  }

  return {
    goal: "minimize",
    generations: maxRules * (1 + revisions) + (mustChoose ? PATIENCE + 1 : 0),
    start: (stream = random.fork("search")) =>
      stateOf(
        boosters.map((booster) => booster.start()),
        stream.state(),
      ),
    step(state) {
      const generation = state.generation + 1;
      const stages = [...state.stages];
      const at = stages.findIndex((stage) => !isComplete(stage));
      const room = maxRules - (at === 0 ? reserved : (stages[0].kept as number));
      stages[at] = boosters[at].step(
        stages[at],
        room,
        restoreRandom(state.random).fork(generation),
      );
      return stateOf(stages, state.random, state);
    },
    isDone: ({ stages }) => stages.every(isComplete),
    finish({ stages: [alarm, naming] }) {
      const publish = cardPublisher(rows);
      const isAttack = (index: number) => index > 0;
      const card = publish(alarm.terms, problems[0].scales, {
        judged: () => true,
        target: isAttack,
      });
      // A lone label such as "1" names nothing, unless a cost matrix knows it.
      const named = classNames.length > 2 || settings.costs ? attackClasses : [];
      const classes = named.map((index, outcome) => {
        const terms = naming?.terms.filter((term) => term.outcome === outcome) ?? [];
        const audience = { judged: isAttack, target: (other: number) => other === index };
        return { name: classNames[index], ...publish(terms, problems[1]?.scales ?? [], audience) };
      });
      return scorecardDetector(withUsedFeatures({ features, ...card, classes }));
    },
  };
}

/** A scorecard's training, to run step by step. A step is a round, which evolves one rule. */
export function scorecardTraining(
  dataset: Dataset,
  options: ScorecardOptions = {},
): Training<ScorecardState, ScorecardDetector> {
  const settings = parseScorecardOptions(options);
  return defineTraining({
    method: "scorecard",
    dataset,
    settings,
    search: (fit, random) => scorecardSearch(trainingRows(fit), settings, random),
  });
}

/**
 * Evolves a scorecard: short rules in the data's own units, whose points add up to the score.
 *
 * @example
 * const { rules } = trainScorecard(train, { maxRules: 20 });
 * rules[0]; // { text: "protocol = udp and src_bytes > 120", points: 4.5, support, precision }
 */
export function trainScorecard(
  dataset: Dataset,
  options: ScorecardOptions = {},
): ScorecardDetector {
  return runTraining(scorecardTraining(dataset, options), options);
}
