import type fc from "fast-check";
import { ATTACK_CLASS, NORMAL_CLASS } from "../data/dataset/labels.js";
import { recordAt, selectColumns, type Table } from "../data/table/table.js";
import type { Detector, ModelGraph, Verdict } from "../detector/detector.js";
import { evaluateExpression } from "../detector/expression/evaluate.js";
import { checkOptions } from "../internal/errors.js";
import { loadDetector } from "../methods/load.js";
import { copyData, expectLaw, forAll, isSameData, type LawOptions } from "./law.js";
import { tableLikeArbitrary } from "./tables.js";

/** Options of {@link checkDetectorLaws}. */
export interface DetectorLawOptions extends LawOptions {
  /** Loads the saved detector. Default `loadDetector`. `false` is for one that cannot be saved. */
  readonly load?: ((stored: unknown) => Detector) | false;
}

function isSameVerdict(a: Verdict, b: Verdict): boolean {
  return a.attack === b.attack && a.score === b.score && a.category === b.category;
}

function checkGraph({ score, category }: ModelGraph, record: object, verdict: Verdict): void {
  expectLaw("the graph gives the score", evaluateExpression(score, record) === verdict.score);
  const name = category?.names[evaluateExpression(category.index, record)];
  expectLaw("the graph gives the category", !verdict.attack || name === verdict.category);
}

function checkRows(detector: Detector, graph: ModelGraph | undefined, table: Table): void {
  const scores = detector.score(table);
  const alarms = detector.predict(table);
  const classes = detector.classify(table);
  const isComplete = [scores, alarms, classes].every(({ length }) => length === table.rowCount);
  expectLaw("every row gets one result", isComplete);
  for (let row = 0; row < table.rowCount; row++) {
    const record = recordAt(table, row);
    const verdict = detector.detect(record);
    const { attack, score, category = ATTACK_CLASS } = verdict;
    expectLaw("a score is finite", Number.isFinite(score));
    expectLaw("an attack is a score above 0", attack === score > 0);
    expectLaw("detect agrees with score", score === scores[row]);
    expectLaw("detect agrees with predict", +attack === alarms[row]);
    expectLaw("detect agrees with classify", classes[row] === (attack ? category : NORMAL_CLASS));
    expectLaw("detect agrees with explain", isSameVerdict(verdict, detector.explain(record)));
    if (graph) checkGraph(graph, record, verdict);
  }
}

function answersOf(detector: Detector, table: Table): unknown {
  return [detector.score(table), detector.classify(table)];
}

/**
 * Throws unless `detect`, `explain`, `score`, `predict`, `classify` and the graph, if there is one,
 * all agree; the detector reads only its features, by name, and changes no table; and it is the
 * same after a trip through JSON. Given one table, it tries {@link tableLikeArbitrary} of it.
 *
 * @example
 * checkDetectorLaws(trainCgp(train), test.table);
 */
export function checkDetectorLaws(
  detector: Detector,
  tables: Table | fc.Arbitrary<Table>,
  options: DetectorLawOptions = {},
): void {
  checkOptions("checkDetectorLaws", options, ["load", "numRuns", "seed"]);
  const { load = loadDetector } = options;
  const loaded = load === false ? undefined : load(JSON.parse(JSON.stringify(detector)));
  const graph = detector.graph();
  forAll("generate" in tables ? tables : tableLikeArbitrary(tables), options, (original) => {
    const table = copyData(original);
    checkRows(detector, graph, table);
    expectLaw("the table is left as it was", isSameData(table, original));
    const answers = answersOf(detector, table);
    const reordered = selectColumns(table, [...detector.features].reverse());
    expectLaw("only its features matter", isSameData(answersOf(detector, reordered), answers));
    if (!loaded) return;
    expectLaw("the loaded detector answers alike", isSameData(answersOf(loaded, table), answers));
  });
  if (!loaded) return;
  expectLaw("the loaded detector saves alike", isSameData(loaded.toJSON(), detector.toJSON()));
}
