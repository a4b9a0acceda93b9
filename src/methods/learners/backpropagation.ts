// A network's parameters lie in one array: each unit's weights and bias, then the output's.
import type { Random } from "../../evolution/random/random.js";
import { addRow, type Design, dotRow } from "./design.js";
import { weightedSum } from "./layer.js";
import { logLoss, probabilityOf } from "./log-odds.js";
import type { NetworkModel } from "./network-detector.js";

/** A row whose probability is this near its label would hardly move the weights, and is skipped. */
const NEGLIGIBLE_ERROR = 1e-4;

/** The arithmetic of one shape of network on one set of rows. */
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
