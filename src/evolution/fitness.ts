import { InputError, showValue } from "../internal/errors.js";
import type { Goal, Individual } from "./types.js";

/** Throws unless the goal is stated. */
export function checkGoal(goal: Goal): void {
  if (goal !== "minimize" && goal !== "maximize") {
    throw new InputError(`goal must be "minimize" or "maximize", but is ${showValue(goal)}`);
  }
}

/** Whether fitness `a` is strictly better than `b`. NaN is worse than any number. */
export function isBetter(goal: Goal, a: number, b: number): boolean {
  return (goal === "minimize" ? a < b : a > b) || (Number.isNaN(b) && !Number.isNaN(a));
}

/** A comparator that sorts the best individuals first. */
export function bestFirst(goal: Goal): (a: { fitness: number }, b: { fitness: number }) => number {
  return (a, b) => +isBetter(goal, b.fitness, a.fitness) - +isBetter(goal, a.fitness, b.fitness);
}

/** Pairs a genotype with what a fitness function returned, which must be a number. */
export function scored<Genotype>(genotype: Genotype, fitness: number): Individual<Genotype> {
  if (typeof fitness === "number") return { genotype, fitness };
  throw new InputError(`fitness must return a number, but returned ${showValue(fitness)}`);
}
