import { scorerOf } from "../detector/assemble.js";
import type { Detector, ModelGraph } from "../detector/detector.js";
import { checkExpression } from "../detector/expression/check.js";
import type { Expression } from "../detector/expression/expression.js";
import { InputError } from "../internal/errors.js";

/** The innermost detector that has no graph. */
function blamedKind(detector: Detector): string {
  const member = scorerOf(detector).members?.find((candidate) => !candidate.graph());
  return member ? blamedKind(member) : detector.kind;
}

/** A detector's graph. If it has none, the error says which part of it is to blame. */
export function exportedGraph(exporter: string, detector: Detector): ModelGraph {
  scorerOf(detector);
  const graph = detector.graph();
  if (graph) {
    checkExpression(graph.score);
    if (graph.category) checkExpression(graph.category.index);
    return graph;
  }
  throw new InputError(
    `${exporter}: a ${blamedKind(detector)} detector cannot be exported, since it gives no graph of its arithmetic. Save it as JSON and run it with loadDetector. Your own CGP function needs a "node", and your own detector a "graph" or expressionDetector`,
  );
}

/** A graph's score, then its class index if it has one. */
export function rootsOf({ score, category }: ModelGraph): Expression[] {
  return category ? [score, category.index] : [score];
}
