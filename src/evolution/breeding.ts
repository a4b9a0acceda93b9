import { checkInteger, checkOptions, checkRange, InputError } from "../internal/errors.js";
import { checkedOperator, identified, identityOf } from "../internal/identity.js";
import { limits } from "../internal/limits.js";
import type { Random } from "./random/random.js";
import { tournamentSelection } from "./selection.js";
import type { Crossover, Goal, Individual, Mutation, Selection } from "./types.js";

/** What breeding and replacement know of the generation that they are making. */
export interface GenerationContext {
  readonly goal: Goal;
  readonly random: Random;
  /** 1 for the first children. */
  readonly generation: number;
}

/** A child. It has a fitness only if that is already known, and is then not scored again. */
export interface Candidate<Genotype> {
  readonly genotype: Genotype;
  readonly fitness?: number;
}

/** Makes a generation's children. The population is in no particular order. */
export type Breeding<Genotype> = (
  population: readonly Individual<Genotype>[],
  context: GenerationContext,
) => readonly Candidate<Genotype>[];

/** A child of `parent`, which keeps the parent's fitness if the operators returned it unchanged. */
export function childOf<Genotype>(
  parent: Individual<Genotype>,
  genotype: Genotype,
): Candidate<Genotype> {
  return genotype === parent.genotype ? parent : { genotype, fitness: undefined };
}

/** Options of {@link selectAndVary}. */
export interface BreedingOptions<Genotype> {
  /** Default: tournaments of two. */
  readonly select?: Selection;
  /** Default: none. */
  readonly crossover?: Crossover<Genotype>;
  /** The chance that a pair is crossed. Default 0.9. */
  readonly crossoverRate?: number;
  /** Applied to every child, so it carries its own rate. Default: none. */
  readonly mutate?: Mutation<Genotype>;
  /** Children in each generation. Default: as many as the population has members. */
  readonly children?: number;
}

/** The usual breeding: select parents in pairs, cross some of the pairs, and mutate the children. */
export function selectAndVary<Genotype>(options: BreedingOptions<Genotype>): Breeding<Genotype> {
  checkOptions("selectAndVary", options, [
    "select",
    "crossover",
    "crossoverRate",
    "mutate",
    "children",
  ]);
  const select = checkedOperator("select", options.select ?? tournamentSelection());
  const crossover = options.crossover && checkedOperator("crossover", options.crossover);
  const mutate = options.mutate && checkedOperator("mutate", options.mutate);
  const { crossoverRate = 0.9 } = options;
  if (!crossover && options.crossoverRate !== undefined) {
    throw new InputError('selectAndVary: "crossoverRate" needs a "crossover"');
  }
  checkRange("crossoverRate", crossoverRate, 0, 1);
  if (options.children !== undefined) {
    checkInteger("children", options.children, 1, limits.population);
  }
  const parts = [select, crossover, mutate].map((part) => part && identityOf(part));
  const id = `selectAndVary(${parts}, ${crossoverRate}, ${options.children})`;
  return identified<Breeding<Genotype>>(id, (population, { goal, random }) => {
    const count = options.children ?? population.length;
    const fitness = population.map((member) => member.fitness);
    const chosen = select(fitness, count + (count % 2), goal, random);
    const children = new Array<Candidate<Genotype>>(count);
    for (let index = 0; index < count; index += 2) {
      const mother = population[chosen[index]];
      const father = population[chosen[index + 1]];
      let daughter = mother.genotype;
      let son = father.genotype;
      if (crossover && random.chance(crossoverRate)) {
        const pair = crossover(daughter, son, random);
        daughter = pair[0];
        son = pair[1];
      }
      children[index] = childOf(mother, mutate ? mutate(daughter, random) : daughter);
      if (index + 1 === count) break;
      children[index + 1] = childOf(father, mutate ? mutate(son, random) : son);
    }
    return children;
  });
}
