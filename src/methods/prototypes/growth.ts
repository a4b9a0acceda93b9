// Chooses prototypes among training rows. Each class starts with one, and each step adds the row,
// of a few that are classified wrongly, that mends most. So a class gets as many as it needs.
// A step adds its row even at a loss, since a border often takes a prototype on each side to mend;
// those after the last improvement are dropped at the end.

import { progressAfter } from "../../evolution/progress.js";
import {
  createRandom,
  type Random,
  type RandomState,
  restoreRandom,
} from "../../evolution/random/random.js";
import { rouletteSelection } from "../../evolution/selection.js";
import type { Search, SearchState } from "../../evolution/types.js";
import type { TrainingRows } from "../../fitting/training-rows.js";
import { sumOf } from "../../internal/vectors.js";
import { presentClasses } from "../fuzzy/rows.js";
import { type Axis, measureFrom } from "./space.js";

/** How many rows compete to be the next prototype. */
const CANDIDATES = 12;

/** The state of the search for prototypes. Its fitness is the mean cost of a row. */
export interface PrototypesState extends SearchState {
  /** The prototypes, as indices of the training rows. */
  readonly chosen: readonly number[];
  readonly random: RandomState;
}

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

  /** The best of a few rows, drawn in proportion to `needs`. */
  function bestAddition(before: Assignment, needs: Float64Array, random: Random) {
    return rouletteSelection()(needs, CANDIDATES, "maximize", random)
      .map((row) => {
        const assignment = withPrototype(before, row);
        return { row, assignment, cost: sumOf(assignment.costs) / totalWeight };
      })
      .reduce((best, next) => (next.cost < best.cost ? next : best));
  }

  return {
    goal: "minimize",
    generations,
    start(random = createRandom()) {
      const chosen: number[] = [];
      let assignment = unassigned;
      for (const category of presentClasses(rows)) {
        const members = weights.map((weight, row) => (classes[row] === category ? weight : 0));
        const best = bestAddition(assignment, members, random);
        chosen.push(best.row);
        assignment = best.assignment;
      }
      known.set(chosen, assignment);
      const cost = sumOf(assignment.costs) / totalWeight;
      return {
        ...progressAfter("minimize", undefined, cost, CANDIDATES * chosen.length),
        chosen,
        random: random.state(),
      };
    },
    step(state) {
      const random = restoreRandom(state.random);
      const before = known.get(state.chosen) ?? state.chosen.reduce(withPrototype, unassigned);
      const { row, assignment, cost } = bestAddition(before, before.costs, random);

      const chosen = [...state.chosen, row];
      known.set(chosen, assignment);
      return {
        ...progressAfter("minimize", state, cost, CANDIDATES),
        chosen,
        random: random.state(),
      };
    },
    isDone: ({ bestFitness }) => bestFitness === 0,
    finish: ({ chosen, generation, improvedAt }) =>
      chosen.slice(0, chosen.length - (generation - improvedAt)),
  };
}
