// A network with one hidden layer of rectified units, fitted by backpropagation and AdamW.
import * as z from "zod/mini";
import type { Dataset } from "../../data/dataset/dataset.js";
import type { Detector } from "../../detector/detector.js";
import { parseTrainerOptions } from "../../detector/training/options.js";
import { runTraining } from "../../detector/training/run.js";
import { defineTraining, type Training } from "../../detector/training/training.js";
import type { Random } from "../../evolution/random/random.js";
import { permutation } from "../../evolution/random/shuffle.js";
import { type StepwiseState, stepwiseSearch } from "../../evolution/stepwise.js";
import { drawWithRepeats } from "../../fitting/sampling.js";
import type { TrainingRows } from "../../fitting/training-rows.js";
import { attackShare, temperedWeights } from "../../fitting/weights.js";
import { limits } from "../../internal/limits.js";
import { integerSchema, numberSchema, positiveShareSchema } from "../../internal/schemas.js";
import { sumOf } from "../../internal/vectors.js";
import { addRow, type Design, dotRow, fitDesign } from "./design.js";
import { bindInputs, weightedSum } from "./layer.js";
import { logLoss, logOddsOf, probabilityOf } from "./log-odds.js";
import { type NetworkModel, networkDetector } from "./network-detector.js";
import { type LearnerOptions, learnerOptionsShape, learnerRows } from "./rows.js";

/** Options of {@link trainNetwork}. */
export interface NetworkOptions extends LearnerOptions {
  /** The size of the hidden layer. Default 32. */
  readonly units?: number;
  /** Each draws as many rows as are distinct, but from 512 to 8,192. Default 40. */
  readonly epochs?: number;
  /** Adam's first step size, which falls in a straight line to 0. Default 0.02. */
  readonly learningRate?: number;
  /** Each update takes this times the step size off every weight, as a share. Default 0.01. */
  readonly weightDecay?: number;
}

/** A network's parameters, with Adam's running means of their gradients and of those squared. */
export interface NetworkFit {
  readonly parameters: Float64Array;
  readonly means: Float64Array;
  readonly squares: Float64Array;
  /** The mean loss over the last epoch. */
  readonly loss: number;
}

/** A row whose probability is this near its label would hardly move the weights, and is skipped. */
const NEGLIGIBLE_ERROR = 1e-4;

/** A network's gradients on some rows. Its parameters are each unit's weights and bias, then the output's. */
export class Backpropagation {
  /** The number of parameters. */
  readonly size: number;
  private readonly design: Design;
  private readonly unitSize: number;
  private readonly outputStart: number;
  private readonly hidden: Float64Array;

  constructor(design: Design, units: number) {
    this.design = design;
    this.unitSize = design.inputs.length + 1;
    this.outputStart = units * this.unitSize;
    this.size = this.outputStart + units + 1;
    this.hidden = new Float64Array(units);
  }

  /** Random units (He et al., 2015) under an output that ignores them and says `logOdds`. */
  initial(logOdds: number, random: Random): Float64Array {
    const reach = Math.sqrt(3 / this.design.width);
    const parameters = new Float64Array(this.size);
    for (let at = 0; at < this.outputStart; at++) parameters[at] = reach * (2 * random.next() - 1);
    parameters[this.size - 1] = logOdds;
    return parameters;
  }

  /** Returns a row's loss, and adds its gradient to `gradient`, both times `weight`. */
  addGradient(
    parameters: Float64Array,
    row: number,
    label: number,
    weight: number,
    gradient: Float64Array,
  ): number {
    const { design, hidden, unitSize, outputStart, size } = this;
    let score = parameters[size - 1];
    for (let unit = 0; unit < hidden.length; unit++) {
      hidden[unit] = Math.max(dotRow(design, row, parameters, unit * unitSize), 0);
      score += parameters[outputStart + unit] * hidden[unit];
    }
    const error = probabilityOf(score) - label;
    if (Math.abs(error) > NEGLIGIBLE_ERROR) {
      const slope = weight * error;
      gradient[size - 1] += slope;
      for (let unit = 0; unit < hidden.length; unit++) {
        if (hidden[unit] === 0) continue;
        gradient[outputStart + unit] += slope * hidden[unit];
        addRow(design, row, slope * parameters[outputStart + unit], gradient, unit * unitSize);
      }
    }
    return weight * logLoss(score, label);
  }

  /** The parameters as a model stores them. */
  layers(parameters: Float64Array): Pick<NetworkModel, "units" | "output"> {
    const { unitSize } = this;
    return {
      units: Array.from(this.hidden, (_, unit) =>
        weightedSum(parameters.subarray(unit * unitSize, (unit + 1) * unitSize)),
      ),
      output: weightedSum(parameters.subarray(this.outputStart)),
    };
  }
}

const BATCH_ROWS = 64;
const [FEWEST_BATCHES, MOST_BATCHES] = [8, 128];
const [MEAN_DECAY, SQUARE_DECAY] = [0.9, 0.999];

/** Update number `count`, from 1, of AdamW (Loshchilov and Hutter, 2019). It empties `gradient`. */
function update(
  fit: NetworkFit,
  gradient: Float64Array,
  count: number,
  rate: number,
  decay: number,
) {
  const { parameters, means, squares } = fit;
  const size = (rate * Math.sqrt(1 - SQUARE_DECAY ** count)) / (1 - MEAN_DECAY ** count);
  // The last parameter is the output's bias, which must stay free to say that attacks are rare.
  for (let at = 0; at < parameters.length - 1; at++) parameters[at] *= 1 - rate * decay;
  for (let at = 0; at < parameters.length; at++) {
    const slope = gradient[at];
    means[at] = MEAN_DECAY * means[at] + (1 - MEAN_DECAY) * slope;
    squares[at] = SQUARE_DECAY * squares[at] + (1 - SQUARE_DECAY) * slope * slope;
    parameters[at] -= (size * means[at]) / (Math.sqrt(squares[at]) + 1e-8);
  }
  gradient.fill(0);
}

/** Makes the function that takes a fit through one epoch, counted from 0. */
function epochRunner(
  network: Backpropagation,
  rows: TrainingRows,
  { epochs, learningRate, weightDecay }: Record<"epochs" | "learningRate" | "weightDecay", number>,
) {
  // Classes are drawn by the roots of their sizes, so that rare attacks are in most batches.
  const importance = temperedWeights(rows, { attacks: 0.5, labels: 0.5 });
  const total = sumOf(rows.weights);
  const onePass = Math.ceil(rows.rowCount / BATCH_ROWS);
  const batches = Math.min(Math.max(onePass, FEWEST_BATCHES), MOST_BATCHES);
  return (before: NetworkFit, random: Random, epoch: number): NetworkFit => {
    const parameters = before.parameters.slice();
    const fit = {
      parameters,
      means: before.means.slice(),
      squares: before.squares.slice(),
      loss: 0,
    };
    const gradient = new Float64Array(network.size);
    const draw = drawWithRepeats(importance, batches * BATCH_ROWS, random);
    const order = permutation(draw.rows.length, random);
    for (let batch = 0; batch < batches; batch++) {
      for (const place of order.subarray(batch * BATCH_ROWS, (batch + 1) * BATCH_ROWS)) {
        const row = draw.rows[place];
        // The factor undoes the draw, so a batch estimates the mean loss over all rows.
        const weight = (batches * draw.factors[place] * rows.weights[row]) / total;
        const loss = network.addGradient(parameters, row, rows.labels[row], weight, gradient);
        fit.loss += loss / batches;
      }
      const done = epoch * batches + batch;
      const rate = learningRate * (1 - done / (epochs * batches));
      update(fit, gradient, done + 1, rate, weightDecay);
    }
    return fit;
  };
}

/** The training of {@link trainNetwork}. A step is an epoch. */
export function networkTraining(
  dataset: Dataset,
  options: NetworkOptions = {},
): Training<StepwiseState<{ fit: NetworkFit }>, Detector> {
  const shape = {
    units: z._default(integerSchema(1, limits.hiddenUnits), 32),
    epochs: z._default(integerSchema(1), 40),
    learningRate: z._default(positiveShareSchema(), 0.02),
    weightDecay: z._default(numberSchema(0, 1), 0.01),
    ...learnerOptionsShape(),
  };
  const settings = parseTrainerOptions("trainNetwork", shape, options);
  return defineTraining({
    method: "network",
    dataset,
    settings,
    search(data, preparation) {
      const rows = learnerRows(data, settings.maxRows, preparation);
      const design = fitDesign(rows);
      const network = new Backpropagation(design, settings.units);
      const inputs = bindInputs(rows.features, design.inputs);
      const prior = attackShare(rows);
      const logOdds = logOddsOf(prior);
      const runEpoch = epochRunner(network, rows, settings);
      const scored = (fit: NetworkFit) => ({ fit, fitness: fit.loss });
      return stepwiseSearch<{ fit: NetworkFit }, Detector>({
        goal: "minimize",
        generations: settings.epochs,
        start: (random) =>
          scored({
            parameters: network.initial(logOdds, random),
            means: new Float64Array(network.size),
            squares: new Float64Array(network.size),
            loss: prior * logLoss(logOdds, 1) + (1 - prior) * logLoss(logOdds, 0),
          }),
        step: ({ fit, generation }, random) => scored(runEpoch(fit, random, generation)),
        finish: ({ fit }) => networkDetector({ ...inputs, ...network.layers(fit.parameters) }),
      });
    },
  });
}

/**
 * Trains a small neural network: one hidden layer of rectified units over the same inputs as
 * `trainLogistic`. The score is the log-odds of an attack.
 *
 * @example
 * const network = trainNetwork(train, { units: 64, seed: 1 });
 */
export function trainNetwork(dataset: Dataset, options: NetworkOptions = {}): Detector {
  return runTraining(networkTraining(dataset, options), options);
}
