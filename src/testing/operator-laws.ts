import fc from "fast-check";
import { isBetter } from "../evolution/fitness.js";
import { createRandom, type Random } from "../evolution/random/random.js";
import type { Crossover, Goal, Mutation, Selection } from "../evolution/types.js";
import { checkOptions, InputError } from "../internal/errors.js";
import { checkedOperator } from "../internal/identity.js";
import { fitnessArbitrary } from "./evolution.js";
import { copyData, expectLaw, forAll, isSameData, type LawOptions } from "./law.js";

/** The genotypes that an operator must handle, and what makes one valid. */
export interface OperatorLawOptions<Genotype> extends LawOptions {
  /** Valid parents, as plain data. For a crossover, any two must be able to mate. */
  readonly genotypes: fc.Arbitrary<Genotype>;
  /** Whether an operator may return this child. */
  readonly isValid: (child: Genotype) => boolean;
}

function checkVariation<Genotype>(
  subject: string,
  parentCount: number,
  vary: (parents: Genotype[], random: Random) => readonly Genotype[],
  options: OperatorLawOptions<Genotype>,
): void {
  if (!options?.genotypes || typeof options.isValid !== "function") {
    throw new InputError(
      'The laws of an operator need "genotypes", an arbitrary of parents, and "isValid", a test of a child',
    );
  }
  checkOptions(subject, options, ["genotypes", "isValid", "numRuns", "seed"]);
  const cases = fc.record({
    parents: fc.array(options.genotypes, { minLength: parentCount, maxLength: parentCount }),
    seed: fc.nat(),
  });
  forAll(cases, options, ({ parents, seed }) => {
    const given = copyData(parents);
    const children = vary(given, createRandom(seed));
    const isUntouched = isSameData(given, parents);
    expectLaw("the parents are left as they were", isUntouched, { parents, afterwards: given });
    const isComplete = children?.length === parentCount;
    expectLaw("there are as many children as parents", isComplete, { parents, children });
    for (const child of children) {
      expectLaw("every child is valid", options.isValid(child), { parents, child });
    }
    const first = copyData(children);
    vary(copyData(parents), createRandom(seed + 1));
    expectLaw("a later call leaves earlier children as they were", isSameData(children, first), {
      children: first,
      afterwards: children,
    });
    const again = vary(copyData(parents), createRandom(seed));
    expectLaw("the same seed gives the same children", isSameData(again, first), { first, again });
  });
}

/**
 * Throws unless a mutation gives valid children, changes neither its parent nor an earlier child,
 * and gives the same child from the same seed.
 *
 * @example
 * checkMutationLaws(mutate, { genotypes: bitsArbitrary(40), isValid: isBitChromosome });
 */
export function checkMutationLaws<Genotype>(
  mutate: Mutation<Genotype>,
  options: OperatorLawOptions<Genotype>,
): void {
  const checked = checkedOperator("mutate", mutate);
  checkVariation("checkMutationLaws", 1, ([parent], random) => [checked(parent, random)], options);
}

/** Throws unless a crossover gives two children and keeps the laws of {@link checkMutationLaws}. */
export function checkCrossoverLaws<Genotype>(
  crossover: Crossover<Genotype>,
  options: OperatorLawOptions<Genotype>,
): void {
  const checked = checkedOperator("crossover", crossover);
  checkVariation(
    "checkCrossoverLaws",
    2,
    ([mother, father], random) => checked(mother, father, random),
    options,
  );
}

// An even-handed selection takes the worse of two members more often than this once in 10¹⁰ tries.
const DRAWS = 1000;
const MOST_DRAWS_OF_THE_WORSE = 600;

/**
 * Throws unless a selection returns as many members' indices as it is asked for, leaves the fitness
 * as it was, repeats itself from the same seed, and never favours the worse of two members, for
 * either goal. The fitness includes ties, negatives, infinities and NaN, which is the worst.
 */
export function checkSelectionLaws(selection: Selection, options: LawOptions = {}): void {
  checkOptions("checkSelectionLaws", options, ["numRuns", "seed"]);
  const select = checkedOperator("select", selection);
  const goal = fc.constantFrom<Goal>("maximize", "minimize");
  const fitness = fc.array(fitnessArbitrary(), { minLength: 1, maxLength: 20 });
  const cases = fc.record({ fitness, count: fc.nat(30), goal, seed: fc.nat() });
  forAll(cases, options, ({ fitness, count, goal, seed }) => {
    const given = [...fitness];
    const chosen = [...select(given, count, goal, createRandom(seed))];
    expectLaw("the fitness is left as it was", isSameData(given, fitness));
    expectLaw("as many are chosen as were asked for", chosen.length === count, { chosen });
    const areMembers = chosen.every((index) => Number.isInteger(index) && index in fitness);
    expectLaw("every choice is the index of a member", areMembers, { chosen });
    const again = select(given, count, goal, createRandom(seed));
    expectLaw("the same seed gives the same choices", isSameData([...again], chosen));
  });
  const pair = fc.tuple(fitnessArbitrary(), fitnessArbitrary());
  forAll(fc.record({ pair, goal, seed: fc.nat() }), options, ({ pair, goal, seed }) => {
    const chosen = select(pair, DRAWS, goal, createRandom(seed));
    const worse = chosen.filter((index) => isBetter(goal, pair[1 - index], pair[index]));
    expectLaw("the worse member is not favoured", worse.length <= MOST_DRAWS_OF_THE_WORSE);
  });
}
