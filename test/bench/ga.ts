// The genetic algorithm against four other libraries, at an equal number of evaluations.
import { createRequire } from "node:module";
import {
  type BitChromosome,
  bitFlipMutation,
  type Crossover,
  countOnes,
  createRandom,
  geneMutation,
  geneticAlgorithm,
  type Mutation,
  polynomialMutation,
  type Random,
  randomBits,
  randomReals,
  realBounds,
  runSearch,
  selectAndVary,
  simulatedBinaryCrossover,
  steadyStateReplacement,
  summarize,
  uniformBitCrossover,
  uniformCrossover,
} from "evo-ids";
import { printTable, runPeer, runSections, seeds, timed } from "./harness.js";

const require = createRequire(import.meta.url);
const POPULATION = 100;
const SEEDS = 20;

interface Task<Genotype> {
  readonly name: "onemax" | "rastrigin";
  readonly genes: number;
  readonly evaluations: number;
  readonly create: (random: Random) => Genotype;
  readonly crossover: Crossover<Genotype>;
  readonly mutate: Mutation<Genotype>;
  readonly cost: (genotype: Genotype) => number;
}

function runOurs<Genotype>(task: Task<Genotype>, seed: number) {
  const search = geneticAlgorithm({
    goal: "minimize",
    create: task.create,
    breed: selectAndVary({ crossover: task.crossover, mutate: task.mutate }),
    replace: steadyStateReplacement(),
    fitness: task.cost,
    populationSize: POPULATION,
    generations: Infinity,
    seed,
  });
  const stop = (state: { evaluations: number }) =>
    state.evaluations + POPULATION > task.evaluations;
  return runSearch(search, { stop }).fitness;
}

// Neither JavaScript peer has operators of its own, so both are given ours.
function runGeneticJs<Genotype>(task: Task<Genotype>, seed: number) {
  const Genetic = require("genetic-js");
  const random = createRandom(seed);
  let best = Infinity;
  const search = Object.assign(Genetic.create(), {
    optimize: Genetic.Optimize.Minimize,
    select1: Genetic.Select1.Tournament3,
    select2: Genetic.Select2.Tournament3,
    seed: () => task.create(random),
    crossover: (mother: Genotype, father: Genotype) => task.crossover(mother, father, random),
    mutate: (parent: Genotype) => task.mutate(parent, random),
    fitness: task.cost,
    generation(population: { fitness: number }[]) {
      best = population[0].fitness;
    },
  });
  const iterations = task.evaluations / POPULATION;
  Object.assign(search.configuration, { size: POPULATION, mutation: 1, iterations });
  // `evolve` does the same after copying each function as text, which would lose the closures.
  search.start();
  return best;
}

function runGeneticAlgorithmPackage<Genotype>(task: Task<Genotype>, seed: number) {
  const random = createRandom(seed);
  const search = require("geneticalgorithm")({
    population: Array.from({ length: POPULATION }, () => task.create(random)),
    populationSize: POPULATION,
    crossoverFunction: (mother: Genotype, father: Genotype) =>
      task.crossover(mother, father, random),
    mutationFunction: (parent: Genotype) => task.mutate(parent, random),
    fitnessFunction: (genotype: Genotype) => -task.cost(genotype),
  });
  // Each generation scores every member once, and so does `bestScore`.
  for (let spent = POPULATION; spent < task.evaluations; spent += POPULATION) search.evolve();
  return -search.bestScore();
}

function spread(values: number[]) {
  const { mean, standardDeviation } = summarize(values);
  return `${mean.toFixed(2)} ± ${standardDeviation.toFixed(2)}`;
}

/** `onArrays` is the task as a user of the JavaScript peers would write it, if that differs. */
function compare<Genotype>(title: string, task: Task<Genotype>, onArrays?: Task<number[]>) {
  function here<Genes>(run: typeof runOurs, version: Task<Genes>) {
    const runs = seeds(SEEDS).map((seed) => timed(() => run(version, seed)));
    return {
      seconds: summarize(runs.map(({ seconds }) => seconds)).median,
      costs: runs.map(({ result }) => result),
    };
  }
  const inPython = (library: string): ReturnType<typeof here> =>
    runPeer("ga.py", library, task.name, task.genes, POPULATION, task.evaluations, SEEDS);
  const results = {
    "evo-ids": here(runOurs, task),
    DEAP: inPython("deap"),
    pymoo: inPython("pymoo"),
    "genetic-js": here(runGeneticJs, task),
    geneticalgorithm: here(runGeneticAlgorithmPackage, task),
    ...(onArrays && {
      "genetic-js, without our packed bits": here(runGeneticJs, onArrays),
      "geneticalgorithm, without our packed bits": here(runGeneticAlgorithmPackage, onArrays),
    }),
  };
  printTable(
    `${title}: ${task.evaluations} evaluations, population ${POPULATION}, ${SEEDS} seeds`,
    Object.entries(results).map(([library, { seconds, costs }]) => ({
      library,
      "median ms": (1000 * seconds).toFixed(1),
      "times ours": (seconds / results["evo-ids"].seconds).toFixed(1),
      "distance from the optimum": spread(costs),
    })),
  );
}

function rastrigin(genes: readonly number[]) {
  let total = 0;
  for (const gene of genes) total += 10 + gene * gene - 10 * Math.cos(2 * Math.PI * gene);
  return total;
}

await runSections({
  onemax() {
    const genes = 1000;
    const size = { name: "onemax", genes, evaluations: 10_000 } as const;
    const packed: Task<BitChromosome> = {
      ...size,
      create: randomBits(genes),
      crossover: uniformBitCrossover(),
      mutate: bitFlipMutation(),
      cost: (bits) => genes - countOnes(bits),
    };
    compare(`OneMax, ${genes} bits`, packed, {
      ...size,
      create: (random) => Array.from({ length: genes }, () => random.int(2)),
      crossover: uniformCrossover(),
      mutate: geneMutation<number[]>((bit) => 1 - bit),
      cost: (bits) => bits.reduce((zeros, bit) => zeros - bit, genes),
    });
  },
  rastrigin() {
    const genes = 30;
    const bounds = realBounds(genes, -5.12, 5.12);
    compare(`Rastrigin, ${genes} dimensions`, {
      name: "rastrigin",
      genes,
      evaluations: 30_000,
      create: randomReals(bounds),
      crossover: simulatedBinaryCrossover(bounds),
      mutate: polynomialMutation(bounds),
      cost: rastrigin,
    });
  },
});
