// Every trainer and its `predict`, through `require` beside `import`.
import { createRequire } from "node:module";
import * as imported from "evo-ids";
import { cpuSeconds, printTable, runSections } from "./harness.js";
import { shapedTask } from "./shapes.js";

const required = createRequire(import.meta.url)("evo-ids");

/** Times both builds in turn. The least time counts, since noise and compiling only add to it. */
function compare(work: (library: typeof imported, build: number) => unknown) {
  const least = [Infinity, Infinity];
  for (let round = 0, spent = 0; round < 2 || spent < 1; round++) {
    for (const [build, library] of [imported, required].entries()) {
      const seconds = cpuSeconds(() => work(library, build));
      least[build] = Math.min(least[build], seconds);
      spent += seconds;
    }
  }
  return { milliseconds: (1000 * least[0]).toFixed(0), ratio: (least[1] / least[0]).toFixed(2) };
}

function ratios() {
  const { train, test } = shapedTask({ rows: 3000, numeric: 16, categorical: 4, attackShare: 0.2 });
  const trainers = Object.keys(imported).filter((name) => /^train[A-Z]/.test(name));
  const cases = [
    ...trainers.map((name) => ({ name, trainer: name, options: () => ({}) })),
    { name: "cgpPaper", trainer: "trainCgp", options: (library) => library.cgpPaper },
  ];
  const rows = cases.map(({ name, trainer, options }) => {
    const detectors: imported.Detector[] = [];
    const training = compare((library, build) => {
      detectors[build] = library[trainer](train, options(library));
    });
    const scoring = compare((_, build) => detectors[build].predict(test.table));
    return {
      trainer: name,
      "train, ms": training.milliseconds,
      "train, require ÷ import": training.ratio,
      "predict 20,000 rows, ms": scoring.milliseconds,
      "predict, require ÷ import": scoring.ratio,
    };
  });
  printTable("The CommonJS build beside the ES module build, in CPU time", rows);
}

await runSections({ ratios });
