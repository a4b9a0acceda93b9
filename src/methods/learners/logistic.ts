import * as z from "zod/mini";
import type { Dataset } from "../../data/dataset/dataset.js";
import type { Detector } from "../../detector/detector.js";
import { parseTrainerOptions } from "../../detector/training/options.js";
import { runTraining } from "../../detector/training/run.js";
import { defineTraining, type Training } from "../../detector/training/training.js";
import { type StepwiseState, stepwiseSearch } from "../../evolution/stepwise.js";
import type { TrainingRows } from "../../fitting/training-rows.js";
import { attackShare } from "../../fitting/weights.js";
import { integerSchema, numberSchema } from "../../internal/schemas.js";
import { sumOf } from "../../internal/vectors.js";
import { addRow, type Design, dotRow, fitDesign } from "./design.js";
import { bindInputs, weightedSum } from "./layer.js";
import { type Descent, descend, type Objective, startDescent } from "./lbfgs.js";
import { logLoss, logOddsOf, probabilityOf } from "./log-odds.js";
import { logisticDetector } from "./logistic-detector.js";
import { type LearnerOptions, learnerOptionsShape, learnerRows } from "./rows.js";

/** Options of {@link trainLogistic}. */
export interface LogisticOptions extends LearnerOptions {
  /** The most steps, each about one pass over the rows. Default 100. */
  readonly epochs?: number;
  /** Half this times the squared weights is added to the loss summed over rows. Default 1. */
  readonly l2?: number;
}

/** The penalised logistic loss, divided by the number of rows. The bias is not penalised. */
function penalisedLoss(design: Design, { weights, labels }: TrainingRows, l2: number): Objective {
  const total = sumOf(weights);
  return (parameters, gradient) => {
    let loss = 0;
    for (let row = 0; row < labels.length; row++) {
      const score = dotRow(design, row, parameters, 0);
      const share = weights[row] / total;
      loss += share * logLoss(score, labels[row]);
      addRow(design, row, share * (probabilityOf(score) - labels[row]), gradient, 0);
    }
    for (let input = 0; input < design.inputs.length; input++) {
      loss += (l2 * parameters[input] * parameters[input]) / (2 * total);
      gradient[input] += (l2 * parameters[input]) / total;
    }
    return loss;
  };
}

/** The training of {@link trainLogistic}. A step is one iteration of L-BFGS. */
export function logisticTraining(
  dataset: Dataset,
  options: LogisticOptions = {},
): Training<StepwiseState<{ fit: Descent }>, Detector> {
  const shape = {
    epochs: z._default(integerSchema(1), 100),
    l2: z._default(numberSchema(0), 1),
    ...learnerOptionsShape(),
  };
  const settings = parseTrainerOptions("trainLogistic", shape, options);
  return defineTraining({
    method: "logistic",
    dataset,
    settings,
    extendable: ["epochs"],
    search(fit, preparation) {
      const rows = learnerRows(fit, settings.maxRows, preparation);
      const design = fitDesign(rows);
      const objective = penalisedLoss(design, rows, settings.l2);
      const inputs = bindInputs(rows.features, design.inputs);
      const priorOnly = new Float64Array(design.inputs.length + 1);
      priorOnly[design.inputs.length] = logOddsOf(attackShare(rows));
      const scored = (fit: Descent) => ({ fit, fitness: fit.value });
      const search = stepwiseSearch<{ fit: Descent }, Detector>({
        goal: "minimize",
        generations: settings.epochs,
        start: () => scored(startDescent(objective, priorOnly)),
        step: ({ fit }) => scored(descend(objective, fit)),
        isDone: ({ fit }) => fit.converged,
        finish: ({ fit }) => logisticDetector({ ...inputs, output: weightedSum(fit.point) }),
      });
      // Version 1 scaled some inputs differently, so its gradients and curvatures no longer hold.
      const migrate = (state: StepwiseState<{ fit: Descent }>) => ({
        ...state,
        fit: startDescent(objective, state.fit.point),
      });
      return { ...search, migrate };
    },
  });
}

/**
 * Trains a logistic model with a ridge penalty. Numbers are compressed and standardised, and
 * categories become 0/1 inputs. The score is the log-odds of an attack.
 *
 * @example
 * const linear = trainLogistic(train, { l2: 10 });
 */
export function trainLogistic(dataset: Dataset, options: LogisticOptions = {}): Detector {
  return runTraining(logisticTraining(dataset, options), options);
}
