// A few short conjunctions that hold on some marked rows and on few others: the search behind a revision.
import { concatTables } from "../../data/dataset/concat.js";
import { selectColumns, type Table } from "../../data/table/table.js";
import type { Random } from "../../evolution/random/random.js";
import { finalState } from "../../evolution/run.js";
import { evolutionStrategy } from "../../evolution/strategy.js";
import { limits } from "../../internal/limits.js";
import type { Formula } from "../../rules/formula.js";
import { signatureErrors } from "./fitness.js";
import { type SignatureSet, signatureFormula, signatureSetSize } from "./genotype.js";
import { LocalSearch } from "./local-search.js";
import { ruinAndRecreate } from "./operators.js";
import { signatureProblem } from "./problem.js";
import { Tidier } from "./tidy.js";

/** What to tell apart, and at what prices. Prices are counted in rows of `others`. */
export interface Separation {
  readonly marked: Table;
  readonly others: Table;
  /** The fields that may be tested. Both tables have them. */
  readonly features: readonly string[];
  /** What holding on one marked row is worth. */
  readonly worth: number;
  /** What one condition costs. */
  readonly price: number;
  readonly maxConditions: number;
}

/** Both tables as one dataset, in which the marked rows are the attacks. */
function joinedDataset({ marked, others, features }: Separation) {
  const table = concatTables(...[marked, others].map((part) => selectColumns(part, features)));
  const classes = new Int32Array(table.rowCount).fill(1, 0, marked.rowCount);
  return {
    table,
    rowCount: table.rowCount,
    features,
    labels: Uint8Array.from(classes),
    classes,
    classNames: ["normal", "attack"],
    excluded: [],
    unlabelledRows: 0,
  };
}

/** Evolves the conjunctions whose marked rows are worth most, less their other rows and their size. */
export function separate(separation: Separation, random: Random): Formula[] {
  const { marked, worth, price, maxConditions } = separation;
  const dataset = joinedDataset(separation);
  const costs = {
    classNames: dataset.classNames,
    costs: [
      [0, 1],
      [worth, 0],
    ],
  };
  const totalConditions = Math.min(maxConditions * marked.rowCount, limits.signatureConditions);
  const problem = signatureProblem(dataset, {
    costs,
    maxConditions,
    totalConditions,
    rareClassLift: 0,
  });
  // The problem scales its weights to a mean of 1, so the price is scaled with them.
  const prices = {
    falseAlarm: 1,
    condition: (price * problem.coverage.totalAttacks) / (worth * marked.rowCount),
  };
  const search = new LocalSearch(problem);
  const strategy = evolutionStrategy<SignatureSet>({
    goal: "minimize",
    create: () => [],
    mutate: (set, stream) =>
      search.trim(ruinAndRecreate(search, set, prices, stream), prices, stream),
    fitness(set) {
      const { missed, falseAlarms } = signatureErrors(set, problem);
      return missed + falseAlarms + prices.condition * signatureSetSize(set);
    },
    generations: Math.min(10 + 5 * marked.rowCount, 150),
  });
  const { best } = finalState(strategy, { from: strategy.start(random) });
  return new Tidier(problem)
    .tidy(best.genotype, prices)
    .map((signature) => signatureFormula(signature, problem));
}
