import type { Dataset } from "../../data/dataset/dataset.js";
import { NORMAL_CLASS } from "../../data/dataset/labels.js";
import { withThreshold } from "../../detector/assemble.js";
import { classCosts } from "../../detector/metrics/classes.js";
import { runTraining } from "../../detector/training/run.js";
import { defineTraining, type Training } from "../../detector/training/training.js";
import type { Random } from "../../evolution/random/random.js";
import type { Search, SearchState } from "../../evolution/types.js";
import { thinRows } from "../../fitting/sampling.js";
import { type TrainingRows, trainingRows } from "../../fitting/training-rows.js";
import { bestRulesSearch } from "./best-rules.js";
import { presentClasses, temperedRows, WRONG_NAME_COST, withClasses } from "./classes.js";
import { coveringSearch } from "./covering.js";
import { type FuzzyRulesDetector, fuzzyRulesDetector } from "./detector.js";
import { type FuzzyProblem, fuzzyProblem } from "./fitness.js";
import type { EvaluatedRule } from "./loss.js";
import { type FuzzyRulesOptions, parseFuzzyRulesOptions } from "./options.js";
import type { FuzzyRule, FuzzyRuleBase } from "./rules.js";
import { decisiveWeight } from "./update.js";
import { fitFuzzyVariables } from "./variables.js";

/** When covering, the strength that an attack rule must pass where no normal rule holds. */
const OTHERWISE = 0.1;

type Settings = ReturnType<typeof parseFuzzyRulesOptions>;

/** The rule base that evolved rules are added to. */
interface Start extends FuzzyRuleBase {
  readonly threshold: number;
}

/** The rows to fit, with a class for each conclusion of an old rule or a new one. */
function fittedRows(fit: Dataset, settings: Settings, random: Random): TrainingRows {
  const { base, classes, costs, strategy, maxRows } = settings;
  const data = withClasses(fit, classes);
  const encodings = base?.variables.map(({ feature }) => feature);
  const concluded = base?.rules.map(({ category }) => category) ?? [];
  const classNames = [...new Set([...data.classNames, ...concluded])];
  const rows = { ...trainingRows(data, encodings), classNames };
  return thinRows(costs || strategy === "best" ? rows : temperedRows(rows), maxRows, random);
}

/** Each class's strength under the rules that stay. A threshold counts for normal. */
function fixedRules({ rows, truths }: FuzzyProblem, start: Start): EvaluatedRule[] {
  const names = new Set([NORMAL_CLASS, ...start.rules.map(({ category }) => category)]);
  return Array.from(names, (name) => {
    const [floor, shift] = name === NORMAL_CLASS ? [start.otherwise, start.threshold] : [0, 0];
    let strengths = new Float64Array(rows.rowCount).fill(floor);
    for (const { conditions, weight } of start.rules.filter(({ category }) => category === name)) {
      const own = truths(conditions);
      strengths = strengths.map((strength, row) => Math.max(strength, weight * own[row]));
    }
    const shifted = strengths.map((strength) => strength + shift);
    return { category: rows.classNames.indexOf(name), truths: shifted, weight: 1 };
  });
}

function rulesSearch(
  problem: FuzzyProblem,
  start: Start,
  settings: Settings,
): Search<SearchState, FuzzyRule[]> {
  const { base, costs, strategy } = settings;
  const categories = presentClasses(problem.rows);
  if (strategy === "best") return bestRulesSearch(problem, { ...settings, categories });
  return coveringSearch(problem, {
    ...settings,
    costs: classCosts(problem.rows.classNames, costs, WRONG_NAME_COST),
    fixed: fixedRules(problem, start),
    // A new normal rule could silence attacks that the base knows and these rows do not show.
    categories: base ? categories.filter((category) => category > 0) : categories,
    maxWeight: base ? decisiveWeight(base) : 1,
  });
}

/** {@link trainFuzzyRules} as a training, to step, run asynchronously or checkpoint. */
export function fuzzyRulesTraining(
  dataset: Dataset,
  options: FuzzyRulesOptions = {},
): Training<SearchState, FuzzyRulesDetector> {
  const settings = parseFuzzyRulesOptions(options);
  const { partition, openTerms } = settings;
  const otherwise = settings.strategy === "covering" ? OTHERWISE : 0;
  const start: Start = settings.base ?? { variables: [], rules: [], otherwise, threshold: 0 };
  return defineTraining({
    method: "fuzzyRules",
    dataset,
    settings,
    extendable: ["generations"],
    search(fit, random) {
      const rows = fittedRows(fit, settings, random);
      const fitted = fitFuzzyVariables(rows, { partition, openTerms });
      const known = new Set(start.variables.map(({ feature }) => feature.name));
      const added = fitted.filter(({ feature }) => !known.has(feature.name));
      const search = rulesSearch(fuzzyProblem(rows, fitted), start, settings);
      return {
        ...search,
        finish(state) {
          const variables = [...start.variables, ...added];
          const rules = [...start.rules, ...search.finish(state)];
          return withThreshold(fuzzyRulesDetector({ ...start, variables, rules }), start.threshold);
        },
      };
    },
  });
}

/**
 * Evolves a few fuzzy rules that name the attack (after Hassan, 2013).
 *
 * @example
 * const detector = trainFuzzyRules(train, { seed: 1 });
 * detector.describe(); // 1. if count is high and flag is S0 then dos …
 */
export function trainFuzzyRules(
  dataset: Dataset,
  options: FuzzyRulesOptions = {},
): FuzzyRulesDetector {
  return runTraining(fuzzyRulesTraining(dataset, options), options);
}
