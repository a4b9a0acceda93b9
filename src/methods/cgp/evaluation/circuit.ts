// A genotype's active nodes as cells. A child shares each cell that its parent has too.
import { InputError } from "../../../internal/errors.js";
import { limits } from "../../../internal/limits.js";
import { asOperation, fromKernel, type Operation } from "../functions/function.js";
import { cgpFunctions } from "../functions/sets.js";
import { type CgpGenotype, firstOutputGene } from "../genotype.js";
import { type CgpInput, readInput } from "../inputs.js";
import type { CgpVocabulary } from "../vocabulary.js";
import { Cell } from "./cell.js";

/** The address of the cell that holds the difference of two outputs. */
const DIFFERENCE = -1;

/** One phenotype. */
export interface Circuit {
  readonly genotype: CgpGenotype;
  /** The places of the genes that it depends on. */
  readonly activeGenes: readonly number[];
  readonly activeNodes: number;
  readonly cells: ReadonlyMap<number, Cell>;
  readonly score: Cell;
}

/** A constant or a test as an operation, on nothing or on its feature's column. */
function inputOperation(input: Exclude<CgpInput, { kind: "number" }>): Operation {
  const { kind, value } = input;
  return fromKernel({
    name: kind,
    arity: kind === "constant" ? 0 : 1,
    kernel: (out, count, encoded) => readInput(input, encoded, count, out),
    isMonotone: ({ low, high }) =>
      kind === "above" || (kind === "category" && (value < low || value > high)),
    isTest: kind !== "constant",
    range: kind === "constant" ? { low: value, high: value } : undefined,
  });
}

/** Whether a genotype has this circuit: whether it differs in inactive genes alone. */
export function hasCircuit(
  { shape, genes }: CgpGenotype,
  { genotype, activeGenes }: Circuit,
): boolean {
  if (shape !== genotype.shape) return false;
  const known = genotype.genes;
  for (let place = 0; place < activeGenes.length; place++) {
    if (genes[activeGenes[place]] !== known[activeGenes[place]]) return false;
  }
  return true;
}

/** The columns that a circuit reads, those nearest its score first. */
export function columnsOf({ score }: Circuit): Float64Array[] {
  const reached = new Set([score]);
  for (const { operands } of reached) for (const operand of operands) reached.add(operand);
  return [...reached]
    .map(({ source }) => source)
    .filter((source) => source instanceof Float64Array);
}

/** Makes the function that wires a genotype, reusing what it can of a relative's circuit. */
export function circuitBuilder({ inputs, functions }: CgpVocabulary, columns: readonly Cell[]) {
  const operations = functions.map(asOperation);
  const readers = inputs.map((input) =>
    input.kind === "number" ? undefined : inputOperation(input),
  );
  const subtract = asOperation(cgpFunctions.subtract);

  // The circuit being wired. These live out here so that no closure is made for each child.
  let genotype: CgpGenotype;
  let relative: Circuit | undefined;
  let cells: Map<number, Cell>;
  let activeGenes: number[];
  let activeNodes: number;

  function place(address: number, operation: Operation, operands: Cell[]): Cell {
    const twin = relative?.cells.get(address);
    let isShared = twin?.source === operation;
    for (let at = 0; isShared && at < operands.length; at++)
      isShared = twin?.operands[at] === operands[at];
    const cell = isShared ? (twin as Cell) : new Cell(operation, operands, twin);
    cells.set(address, cell);
    return cell;
  }

  function follow(gene: number, depth: number): Cell {
    const { shape, genes } = genotype;
    const address = genes[gene];
    activeGenes.push(gene);
    const known = cells.get(address);
    if (known) return known;
    if (address < inputs.length) {
      const input = inputs[address];
      if (input.kind === "number") return columns[input.feature];
      const operands = input.kind === "constant" ? [] : [columns[input.feature]];
      return place(address, readers[address] as Operation, operands);
    }
    if (depth > limits.ruleDepth) {
      throw new InputError(`A rule may be at most ${limits.ruleDepth} nodes deep`);
    }
    const first = (address - inputs.length) * (shape.arity + 1);
    const operation = operations[genes[first]];
    activeGenes.push(first);
    activeNodes++;
    const operands: Cell[] = [];
    for (let at = 1; at <= operation.arity; at++) operands.push(follow(first + at, depth + 1));
    return place(address, operation, operands);
  }

  return (given: CgpGenotype, parent?: Circuit): Circuit => {
    genotype = given;
    relative = parent;
    cells = new Map();
    activeGenes = [];
    activeNodes = 0;
    const output = firstOutputGene(genotype.shape);
    const first = follow(output, 1);
    const score =
      genotype.shape.outputs === 1
        ? first
        : place(DIFFERENCE, subtract, [first, follow(output + 1, 1)]);
    return { genotype, activeGenes, activeNodes, cells, score };
  };
}
