// Greedy forward selection of prototypes, after the condensed nearest-neighbour rule (Hart, 1968).
// Each class starts with one, and each step adds the best of a few rows that are classified wrongly.
// A step adds its row even at a loss, since a border often takes a prototype on each side to mend.
// Those after the last improvement are dropped at the end.

import type { Random } from "../../evolution/random/random.js";
import { rouletteSelection } from "../../evolution/selection.js";
import { type StepwiseState, stepwiseSearch } from "../../evolution/stepwise.js";
import type { Search } from "../../evolution/types.js";
import type { TrainingRows } from "../../fitting/training-rows.js";
import { sumOf } from "../../internal/vectors.js";
import { presentClasses } from "../fuzzy/classes.js";
import { type Axis, measureFrom } from "./space.js";

/** How many rows compete to be the next prototype. */
const CANDIDATES = 12;

/** The prototypes so far, as indices of the training rows. Its fitness is the mean cost of a row. */
export type PrototypesState = StepwiseState<{ readonly chosen: readonly number[] }>;

/** Each row's squared distance to its nearest prototype, and what that one's class costs it. */
interface Assignment {
  readonly distances: Float64Array;
  readonly costs: Float64Array;
}

/** The search for prototypes, given `costs[actual][predicted]`. Its result is their rows. */
export function prototypeGrowth(
  rows: TrainingRows,
  axes: readonly Axis[],
  costs: readonly (readonly number[])[],
  generations: number,
): Search<PrototypesState, readonly number[]> {
  const { rowCount, classes, weights } = rows;
  const coordinates = axes.map((axis, at) => rows.columns[at].map(axis.place));
  const totalWeight = sumOf(weights);
  // Less what the best verdict costs, so that only a mistake has a price.
  const regrets = costs.map((row) => row.map((cost) => cost - Math.min(...row)));
  const unassigned: Assignment = {
    distances: new Float64Array(rowCount).fill(Infinity),
    costs: weights.map((weight, row) => weight * Math.max(...regrets[classes[row]])),
  };
  const known = new WeakMap<readonly number[], Assignment>();

  function withPrototype(before: Assignment, prototype: number): Assignment {
    const origin = coordinates.map((values) => values[prototype]);
    const distances = measureFrom(axes, coordinates, origin, new Float64Array(rowCount));
    const after = before.costs.slice();
    // As in the detector, a row that is as near to a normal prototype as to an attack's is normal.
    const losesTies = classes[prototype] !== 0;
    for (let row = 0; row < rowCount; row++) {
      const nearest = before.distances[row];
      if (distances[row] > nearest || (losesTies && distances[row] === nearest))
        distances[row] = nearest;
      else after[row] = weights[row] * regrets[classes[row]][classes[prototype]];
    }
    return { distances, costs: after };
  }

  /** The best of a few rows, drawn in proportion to `chances`. */
  function bestAddition(before: Assignment, chances: Float64Array, random: Random) {
    return rouletteSelection()(chances, CANDIDATES, "maximize", random)
      .map((row) => {
        const assignment = withPrototype(before, row);
        return { row, assignment, cost: sumOf(assignment.costs) / totalWeight };
      })
      .reduce((best, next) => (next.cost < best.cost ? next : best));
  }

  function outcome(chosen: readonly number[], assignment: Assignment, added: number) {
    known.set(chosen, assignment);
    const fitness = sumOf(assignment.costs) / totalWeight;
    return { chosen, fitness, evaluations: CANDIDATES * added };
  }

  return stepwiseSearch({
    goal: "minimize",
    generations,
    start(random) {
      let assignment = unassigned;
      const chosen = presentClasses(rows).map((category) => {
        const members = weights.map((weight, row) => (classes[row] === category ? weight : 0));
        const best = bestAddition(assignment, members, random);
        assignment = best.assignment;
        return best.row;
      });
      return outcome(chosen, assignment, chosen.length);
    },
    step({ chosen }: PrototypesState, random) {
      const before = known.get(chosen) ?? chosen.reduce(withPrototype, unassigned);
      const { row, assignment } = bestAddition(before, before.costs, random);
      return outcome([...chosen, row], assignment, 1);
    },
    isDone: ({ bestFitness }) => bestFitness === 0,
    finish: ({ chosen, generation, improvedAt }) =>
      chosen.slice(0, chosen.length - (generation - improvedAt)),
  });
}
