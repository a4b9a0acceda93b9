import type { RecordValue } from "../../data/encoding/encode.js";
import { BLOCK_ROWS, defineDetector } from "../../detector/define.js";
import type { Detector, ModelGraph } from "../../detector/detector.js";
import { labelledNode, operationNode } from "../../detector/expression/expression.js";
import { type ModelKind, parseModel } from "../../detector/loader.js";
import { checkOptions, InputError, showValue } from "../../internal/errors.js";
import { wordText } from "../../rules/print.js";
import { asOperation, type CgpFunction, type Operation } from "./functions/function.js";
import { functionsByName } from "./functions/sets.js";
import { type CgpVocabulary, cgpInputNode, readInput } from "./inputs.js";
import { type CgpModel, cgpModelSchema } from "./model.js";
import { ruleText } from "./text.js";

const KIND = "cgp";

/** A detector that is one evolved rule. */
export interface CgpDetector extends Detector {
  readonly model: CgpModel;
}

/** What it takes to run a rule that uses more than the built-in functions. */
export interface CgpLoadOptions {
  /** Your own CGP functions, which a model finds by name. */
  readonly functions?: readonly CgpFunction[];
}

/** Each node's function. */
function operationsOf({ nodes }: CgpModel, functions: readonly CgpFunction[]): Operation[] {
  const byName = functionsByName(functions);
  return nodes.map(({ function: name, operands }) => {
    const found = byName.get(name);
    if (found?.arity === operands.length) return asOperation(found);
    throw new InputError(
      found
        ? `The rule gives ${showValue(name)} ${operands.length} operands, but it takes ${found.arity}`
        : `The rule uses the function ${showValue(name)}, which is not built in: pass it under "functions"`,
    );
  });
}

/** Makes a function that gives every address's values for the first `count` rows. They are reused. */
function ruleRunner({ inputs, nodes }: CgpModel, operations: readonly Operation[]) {
  let values: Float64Array[] = [];
  let capacity = 0;
  return (columns: readonly Float64Array[], count: number) => {
    if (count > capacity) {
      capacity = count > 1 ? BLOCK_ROWS : 1;
      values = [...inputs, ...nodes].map(() => new Float64Array(capacity));
    }
    for (let address = 0; address < inputs.length; address++) {
      const input = inputs[address];
      readInput(
        input,
        columns[input.kind === "constant" ? 0 : input.feature],
        count,
        values[address],
      );
    }
    for (let node = 0; node < nodes.length; node++) {
      const { operands } = nodes[node];
      const a = values[operands[0]];
      const b = operands.length > 1 ? values[operands[1]] : a;
      const c = operands.length > 2 ? values[operands[2]] : a;
      operations[node].kernel(values[inputs.length + node], count, a, b, c);
    }
    return values;
  };
}

/** For each address, the numeric features under it that a record lacks. */
function filledFeatures({ features, inputs, nodes }: CgpModel, own: readonly RecordValue[]) {
  const gaps = inputs.map((input) => {
    const isFilled =
      (input.kind === "number" || input.kind === "above") && own[input.feature] === null;
    return new Set(isFilled ? [features[input.feature].name] : []);
  });
  for (const { operands } of nodes) gaps.push(new Set(operands.flatMap((from) => [...gaps[from]])));
  return gaps;
}

function ruleGraph(model: CgpModel, operations: readonly Operation[]): ModelGraph | undefined {
  const graphs = model.inputs.map((input) => cgpInputNode(input, model.features));
  for (const [index, { name, infix, node }] of operations.entries()) {
    if (!node) return undefined;
    const operands = model.nodes[index].operands.map((address) => graphs[address]);
    graphs.push(labelledNode(infix?.symbol ?? name, operands, node(...operands)));
  }
  const [first, second] = model.outputs.map((address) => graphs[address]);
  return { score: second ? operationNode("subtract", first, second) : first };
}

/** The detector of a rule. {@link cgpModel} makes the rule of a genotype. */
export function cgpDetector(
  model: CgpModel,
  options: CgpLoadOptions | CgpVocabulary = {},
): CgpDetector {
  checkOptions<Partial<CgpVocabulary>>("cgpDetector", options, ["functions", "features", "inputs"]);
  const operations = operationsOf(model, options.functions ?? []);
  const run = ruleRunner(model, operations);
  const [first, second] = model.outputs;
  const detector = defineDetector({
    kind: KIND,
    model,
    features: model.features,
    score: {
      block(columns, count, result) {
        const values = run(columns, count);
        for (let row = 0; row < count; row++) {
          result[row] = values[first][row] - (second === undefined ? 0 : values[second][row]);
        }
      },
    },
    reasons(row, own) {
      const values = run(
        Array.from(row, (value) => Float64Array.of(value)),
        1,
      );
      const gaps = filledFeatures(model, own);
      return ruleText(model, operations)
        .terms.map(({ text, address, times }) => {
          const notes = Array.from(gaps[address], (name) => `${wordText(name)} is missing`);
          const points = times * values[address][0];
          return { text: notes.length > 0 ? `${text} (${notes.join(", ")})` : text, points };
        })
        .filter(({ points }) => points !== 0);
    },
    describe: () => ruleText(model, operations).text,
    graph: () => ruleGraph(model, operations),
  });
  return { ...detector, model };
}

/**
 * Loads stored rules that use functions of your own.
 *
 * @example
 * const load = createLoader([cgpKindWith({ functions: [hypot] })]);
 */
export function cgpKindWith(options: CgpLoadOptions): ModelKind<CgpDetector> {
  checkOptions("cgpKindWith", options, ["functions"]);
  return {
    kind: KIND,
    load: (model) => cgpDetector(parseModel(KIND, cgpModelSchema(), model), options),
  };
}

/** Loads stored rules that use the built-in functions. */
export const cgpKind: ModelKind<CgpDetector> = /* @__PURE__ */ cgpKindWith({});
