// Misuse detection: the experiment of Diaz-Gomez and Hougen (2007), speed, scale and the riskiest set.
import { execFile } from "node:child_process";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import {
  evolveIntrusions,
  findIntrusions,
  misusePaper,
  riskiestIntrusions,
  summarize,
} from "evo-ids";
import { canHappenTogether, generateProblem, optimalRisk } from "../support/misuse.js";
import {
  medianSeconds,
  percent,
  percentSpread,
  printTable,
  runPeer,
  runSections,
  scratchFile,
  seeds,
  timed,
} from "./harness.js";

const RUNS = 30;

/** What each of the paper's runs found, with the runs spread over the cores. */
async function paperRuns(patternCount: number, populationSize: number): Promise<number[][]> {
  const script = fileURLToPath(new URL("misuse-runs.ts", import.meta.url));
  const processes = Math.min(availableParallelism(), RUNS);
  const shares = seeds(processes).map(async (place) => {
    const share = seeds(RUNS).filter((seed) => seed % processes === place - 1);
    const args = ["--import", "tsx", script, patternCount, populationSize, ...share].map(String);
    return JSON.parse((await promisify(execFile)(process.execPath, args)).stdout);
  });
  return (await Promise.all(shares)).flat();
}

async function paper() {
  const rows = [];
  for (const patternCount of [48, 144, 528, 1008]) {
    const problem = generateProblem(patternCount, 1);
    const truth = [...problem.patterns.keys()].filter((one) => canHappenTogether(problem, [one]));
    const methods: [string, number[][]][] = [["iterative", [findIntrusions(problem).possible]]];
    for (const size of [40, 100, 1000]) {
      methods.push([`GA, population ${size}`, await paperRuns(patternCount, size)]);
    }
    const withDefaults = seeds(RUNS).map((seed) => evolveIntrusions(problem, { seed }).possible);
    methods.push(["GA, our defaults", withDefaults]);
    for (const [method, runs] of methods) {
      const missed = runs.map((found) => truth.filter((one) => !found.includes(one)).length);
      rows.push({
        patterns: patternCount,
        possible: truth.length,
        method,
        "mean found (Figure 2)": summarize(runs.map(({ length }) => length)).mean.toFixed(1),
        "false negatives % (Figure 3)": percentSpread(missed.map((count) => count / truth.length)),
        "false positives": runs.flat().filter((one) => !truth.includes(one)).length,
      });
    }
  }
  printTable(`Figures 2 and 3: ${misusePaper.generations} generations, seeds 1 to ${RUNS}`, rows);
  console.log(
    "\nThe paper reports no false positives, no false negatives from the iterative process, and fewer",
    "from the GA as its population grows. It gives the numbers only as plots and does not publish its",
    "matrices, so ours are generated from seed 1, with its 28 types of activity.",
  );
}

function speed() {
  const problem = generateProblem(1008, 1);
  const file = scratchFile("misuse.json", JSON.stringify(problem));
  const settings = [
    { populationSize: 40, generations: misusePaper.generations },
    { populationSize: 1000, generations: 5000 },
  ];
  const rows = settings.map(({ populationSize, generations }) => {
    const ours = timed(() =>
      evolveIntrusions(problem, { ...misusePaper, populationSize, generations }),
    );
    const deap = runPeer("misuse_deap.py", file, populationSize, generations, 1);
    return {
      population: populationSize,
      generations,
      "our seconds": ours.seconds.toFixed(2),
      "DEAP seconds": deap.seconds.toFixed(2),
      "times faster": (deap.seconds / ours.seconds).toFixed(1),
      "we found": ours.result.possible.length,
      "DEAP found": deap.found,
    };
  });
  printTable("misusePaper on 1,008 patterns, against DEAP with NumPy", rows);
}

function scale() {
  const rows = [1000, 10_000, 100_000].flatMap((patternCount) =>
    // Activity that grows with the patterns keeps the groups few. A fixed one makes them many.
    [patternCount, 5].map((mostEvents) => {
      const problem = generateProblem(patternCount, 1, mostEvents);
      const { possible, exclusive } = findIntrusions(problem);
      const seconds = medianSeconds(5, () => findIntrusions(problem));
      return {
        patterns: patternCount,
        "most events of a type": mostEvents,
        possible: possible.length,
        "exclusive groups": exclusive.length,
        ms: (1000 * seconds).toFixed(1),
        "ns for each cell": ((1e9 * seconds) / patternCount / problem.activity.length).toFixed(0),
      };
    }),
  );
  printTable("findIntrusions, with 28 types of activity", rows);
}

async function riskiest() {
  const rows = [];
  for (const mostEvents of [5, 10]) {
    for (const seed of seeds(5)) {
      const problem = generateProblem(1008, seed, mostEvents);
      const start = performance.now();
      const optimum = await optimalRisk(problem);
      const highsSeconds = (performance.now() - start) / 1000;
      const { result, seconds } = timed(() => riskiestIntrusions(problem));
      rows.push({
        "most events of a type": mostEvents,
        seed,
        possible: result.possible.length,
        "iterative risk": findIntrusions(problem).risk,
        "our risk": result.risk,
        "HiGHS optimum": optimum,
        "gap %": percent(1 - result.risk / optimum),
        "our seconds": seconds.toFixed(1),
        "HiGHS seconds": highsSeconds.toFixed(1),
      });
    }
  }
  printTable("The riskiest set of 1,008 patterns", rows);
}

await runSections({ speed, scale, riskiest, paper });
