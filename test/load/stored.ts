import {
  allOf,
  anyOf,
  cgpPaper,
  createDataset,
  createMonitor,
  type Detector,
  evaluateExpression,
  InputError,
  loadDetector,
  misuseDetector,
  parseRules,
  recordAt,
  type Table,
  toDot,
  toJavaScript,
  toSql,
  toText,
  trainBoosting,
  trainCgp,
  trainExtraTrees,
  trainForest,
  trainLogistic,
  trainNetwork,
  trainPrototypes,
  trainStack,
  withExceptions,
  withWindows,
  zeekWindows,
} from "evo-ids";
import { expect } from "vitest";
import { exportableDetectors } from "../support/exportable.js";
import { extremeNumbers, gappyTraffic } from "../support/gappy.js";

/** A small detector of every kind. */
export function everyKind(): Record<string, Detector> {
  const train = createDataset(gappyTraffic(300, 0.02));
  const { combination: _, ...exportable } = exportableDetectors(train);
  const { cgp, scorecard } = exportable;
  return {
    ...exportable,
    cgpPaper: trainCgp(train, { ...cgpPaper, columns: 20, generations: 50 }),
    forest: trainForest(train, { trees: 2, maxLeaves: 6 }),
    extraTrees: trainExtraTrees(train, { trees: 2, maxLeaves: 6 }),
    boosting: trainBoosting(train, { rounds: 2, maxLeaves: 6 }),
    logistic: trainLogistic(train),
    network: trainNetwork(train, { units: 2, epochs: 12 }),
    prototypes: trainPrototypes(train, { generations: 2 }),
    stack: trainStack(train, { learners: [cgp, scorecard], generations: 20 }),
    misuse: misuseDetector({ flood: { packets: 9, connections: 50 }, scan: { connections: 9 } }),
    windowed: withWindows(scorecard, zeekWindows),
    signatures: parseRules("alert a as x score 0.5 when packets > 9 and not service in (dns, ssh)"),
    exceptions: withExceptions(cgp, "allow a when duration is missing or protocol != tcp"),
    combination: anyOf(allOf(cgp), scorecard),
  };
}

// Some kinds rightly refuse extreme values, such as counts that are not whole.
const tables = [gappyTraffic(4, 0), gappyTraffic(6, 0.25, extremeNumbers)];

/** The result of some work, or `undefined` if it refuses its input in the library's way. */
function unlessRefused<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function expectScoresAlike(detector: Detector, table: Table, scores: Float64Array): void {
  const classes = detector.classify(table);
  const graph = detector.graph();
  scores.forEach((_, row) => {
    const record = recordAt(table, row);
    const {
      score,
      attack,
      category = attack ? "attack" : "normal",
      reasons,
    } = detector.explain(record);
    expect([Number.isFinite(score), score + 0, category]).toEqual([
      true,
      scores[row] + 0,
      classes[row],
    ]);
    expect(
      reasons.filter(
        ({ text, points = 0 }) => typeof text !== "string" || !Number.isFinite(points),
      ),
    ).toEqual([]);
    if (graph) expect(evaluateExpression(graph.score, record) + 0).toBe(score + 0);
  });
}

/** Loads JSON, and checks that it is refused or works throughout. Returns whether it loaded. */
export function loadsAndWorks(stored: unknown): boolean {
  const detector = unlessRefused(() => loadDetector(stored));
  if (!detector) return false;
  expect(loadDetector(JSON.parse(JSON.stringify(detector))).describe()).toBe(detector.describe());
  for (const use of [toText, toDot, toJavaScript, toSql, createMonitor])
    unlessRefused(() => use(detector));
  // A field may have been renamed, or its type changed, and then these rows are rightly refused.
  for (const table of tables) {
    const scores = unlessRefused(() => detector.score(table));
    if (scores) expectScoresAlike(detector, table, scores);
  }
  return true;
}
