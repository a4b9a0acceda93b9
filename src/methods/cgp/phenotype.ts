// From a genotype to the rule that is stored and printed. Every rewrite here keeps every score.
import { featuresReadBy } from "../../data/encoding/features.js";
import { asOperation, type Operation } from "./functions/function.js";
import { type CgpGenotype, decodeCgp } from "./genotype.js";
import { type CgpInput, type CgpVocabulary, checkRuleShape } from "./inputs.js";
import type { CgpModel } from "./model.js";

type Part =
  { readonly input: CgpInput } | { readonly operation: Operation; readonly operands: Part[] };

function constantOf(part: Part | undefined): number | undefined {
  return part && "input" in part && part.input.kind === "constant" ? part.input.value : undefined;
}

function isTest(part: Part): boolean {
  return "input" in part ? "negated" in part.input : part.operation.isTest;
}

/** The operand or the number that a node always equals, if that is plain from its form. */
function shortcut(given: Operation, operands: Part[]): Part | number | undefined {
  const constants = operands.map(constantOf);
  if (constants.every((value) => value !== undefined)) {
    return given.compute(...constants);
  }
  const [a, b, c] = operands;
  const [x, y] = constants;
  switch (given.name) {
    case "add":
      return x === 0 ? b : y === 0 ? a : undefined;
    case "subtract":
      return a === b ? 0 : y === 0 ? a : undefined;
    case "multiply":
      return x === 0 || y === 0 ? 0 : x === 1 ? b : y === 1 ? a : undefined;
    case "divide":
      return a === b || y === 0 ? 1 : y === 1 ? a : undefined;
    case "min":
    case "max":
      return a === b ? a : undefined;
    case "and":
    case "or":
      return a === b && isTest(a) ? a : undefined;
    case "abs":
    case "sqrt":
    case "floor":
    case "ceil":
      return isTest(a) ? a : undefined;
    case "choose":
      return x !== undefined ? (x > 0 ? b : c) : b === c ? b : undefined;
    default:
      // A value compared with itself.
      return a === b && given.isTest ? given.compute(0, 0) : undefined;
  }
}

/** The simplified nodes in order, with equal ones made one, and the outputs among them. */
function simplifiedParts(genotype: CgpGenotype, { inputs, functions }: CgpVocabulary) {
  const byKey = new Map<string, Part>();
  const ids = new Map<Part, number>();
  function shared(part: Part): Part {
    const key = JSON.stringify(
      "input" in part
        ? part.input
        : [part.operation.name, part.operands.map((from) => ids.get(from))],
    );
    const known = byKey.get(key);
    if (known) return known;
    byKey.set(key, part);
    ids.set(part, ids.size);
    return part;
  }
  const program = decodeCgp(genotype);
  const computed: Part[] = [];
  const at = (address: number) =>
    address < inputs.length
      ? shared({ input: inputs[address] })
      : computed[address - inputs.length];
  for (const node of program.nodes) {
    const given = asOperation(functions[node.function]);
    const operands = node.operands.map(at);
    const part = shortcut(given, operands) ?? { operation: given, operands };
    computed.push(
      shared(typeof part === "number" ? { input: { kind: "constant", value: part + 0 } } : part),
    );
  }
  const outputs = program.outputs.map(at);
  return { parts: [...ids.keys()], outputs };
}

/**
 * A genotype's rule: its active nodes, with constants folded, repeats merged and trivial nodes
 * dropped, over only the features that it reads.
 *
 * @example
 * const detector = cgpDetector(cgpModel(genotype, vocabulary), vocabulary);
 */
export function cgpModel(genotype: CgpGenotype, vocabulary: CgpVocabulary): CgpModel {
  checkRuleShape(genotype.shape, vocabulary);
  const { parts, outputs } = simplifiedParts(genotype, vocabulary);
  const used = new Set(outputs);
  for (const part of [...parts].reverse()) {
    if (used.has(part) && "operands" in part) for (const from of part.operands) used.add(from);
  }
  const leaves = parts.filter((part) => "input" in part).filter((part) => used.has(part));
  const nodes = parts.filter((part) => "operands" in part).filter((part) => used.has(part));
  const addresses = new Map<Part, number>([...leaves, ...nodes].map((part, at) => [part, at]));
  const addressOf = (part: Part) => addresses.get(part) as number;
  const readers = leaves.flatMap(({ input }) => ("feature" in input ? input : []));
  const { features, renumber } = featuresReadBy(readers, vocabulary.features);
  return {
    features,
    inputs: leaves.map(({ input }) => ("feature" in input ? renumber(input) : input)),
    nodes: nodes.map(({ operation, operands }) => ({
      function: operation.name,
      operands: operands.map(addressOf),
    })),
    outputs: outputs.map(addressOf),
  };
}
