// A genotype's active nodes as a graph. A child shares with its parent every node that no mutation
// has reached, and so the values that are cached there.
import { InputError } from "../../../internal/errors.js";
import { limits } from "../../../internal/limits.js";
import { asOperation, fromKernel, type Operation } from "../functions/function.js";
import { type CgpGenotype, firstOutputGene } from "../genotype.js";
import { type CgpInput, type CgpVocabulary, readInput } from "../inputs.js";
import { type BufferPool, NodeCache } from "./cache.js";
import type { Interval } from "./intervals.js";

/** A feature's column, or an operation on other nodes, with what is known of it in the current block. */
export class GraphNode implements Interval {
  low = NaN;
  high = NaN;
  isTwoValued = false;
  values: Float64Array | undefined = undefined;
  /** Whether it is known to equal its `original` on every row of the block. */
  isUnchanged = false;
  /** Which visit to a block the fields above belong to. */
  visit = -1;
  /** Every block in which it has equalled its `original`. */
  readonly unchangedIn: number[] = [];
  /** Columns and the parent's nodes have one, since many children read them. */
  cache: NodeCache | undefined = undefined;

  constructor(
    readonly source: Operation | Float64Array,
    readonly operands: readonly GraphNode[],
    /** For a node that a child does not share, the parent's node at the same address. */
    public original: GraphNode | undefined,
  ) {}

  /** Starts a cache, with the original's entries for the blocks where the two are equal. */
  startCache(blockCount: number): void {
    this.cache = new NodeCache(blockCount);
    if (this.original?.cache) this.cache.takeOver(this.original.cache, this.unchangedIn);
    this.original = undefined;
    this.isUnchanged = false;
  }

  dropCache(pool: BufferPool): void {
    for (const buffer of this.cache?.values ?? []) if (buffer) pool.release(buffer);
    this.cache = undefined;
  }
}

/** A phenotype. Its score is `first` − `second`. */
export interface ActiveGraph {
  readonly genotype: CgpGenotype;
  /** The places of the genes that it depends on. */
  readonly activeGenes: readonly number[];
  readonly activeNodes: number;
  /** By address. Columns are left out, since every graph shares them. */
  readonly nodes: ReadonlyMap<number, GraphNode>;
  readonly first: GraphNode;
  /** The second output, or the constant 0. */
  readonly second: GraphNode;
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

/** Whether a genotype has this graph: whether it differs in inactive genes alone. */
export function hasGraph({ shape, genes }: CgpGenotype, graph: ActiveGraph): boolean {
  const { genotype, activeGenes } = graph;
  if (shape !== genotype.shape) return false;
  const known = genotype.genes;
  for (let place = 0; place < activeGenes.length; place++) {
    if (genes[activeGenes[place]] !== known[activeGenes[place]]) return false;
  }
  return true;
}

/** The columns that a graph reads, breadth first from its outputs. */
export function columnsOf({ first, second }: ActiveGraph): Float64Array[] {
  const reached = new Set([first, second]);
  for (const { operands } of reached) for (const operand of operands) reached.add(operand);
  return [...reached]
    .map(({ source }) => source)
    .filter((source) => source instanceof Float64Array);
}

/** Makes the function that decodes a genotype, sharing what it can with its parent's graph. */
export function graphDecoder({ inputs, functions }: CgpVocabulary, columns: readonly GraphNode[]) {
  const operations = functions.map(asOperation);
  const inputOperations = inputs.map((input) =>
    input.kind === "number" ? undefined : inputOperation(input),
  );
  const zero = new GraphNode(inputOperation({ kind: "constant", value: 0 }), [], undefined);

  // The graph being decoded. These live out here so that no closure is made for each child.
  let genotype: CgpGenotype;
  let parent: ActiveGraph | undefined;
  let nodes: Map<number, GraphNode>;
  let activeGenes: number[];
  let activeNodes: number;

  function addNode(address: number, operation: Operation, operands: GraphNode[]): GraphNode {
    const original = parent?.nodes.get(address);
    let isShared = original?.source === operation;
    for (let at = 0; isShared && at < operands.length; at++) {
      isShared = original?.operands[at] === operands[at];
    }
    const node = isShared ? (original as GraphNode) : new GraphNode(operation, operands, original);
    nodes.set(address, node);
    return node;
  }

  /** The node that a connection gene or an output gene points to. */
  function nodeAt(gene: number, depth: number): GraphNode {
    const { shape, genes } = genotype;
    const address = genes[gene];
    activeGenes.push(gene);
    const known = nodes.get(address);
    if (known) return known;
    if (address < inputs.length) {
      const input = inputs[address];
      if (input.kind === "number") return columns[input.feature];
      const operands = input.kind === "constant" ? [] : [columns[input.feature]];
      return addNode(address, inputOperations[address] as Operation, operands);
    }
    if (depth > limits.ruleDepth) {
      throw new InputError(`A rule may be at most ${limits.ruleDepth} nodes deep`);
    }
    const functionGene = (address - inputs.length) * (shape.arity + 1);
    const operation = operations[genes[functionGene]];
    activeGenes.push(functionGene);
    activeNodes++;
    const operands: GraphNode[] = [];
    for (let at = 1; at <= operation.arity; at++)
      operands.push(nodeAt(functionGene + at, depth + 1));
    return addNode(address, operation, operands);
  }

  return (given: CgpGenotype, parentGraph?: ActiveGraph): ActiveGraph => {
    genotype = given;
    parent = parentGraph;
    nodes = new Map();
    activeGenes = [];
    activeNodes = 0;
    const outputGene = firstOutputGene(genotype.shape);
    const first = nodeAt(outputGene, 1);
    const second = genotype.shape.outputs === 1 ? zero : nodeAt(outputGene + 1, 1);
    return { genotype, activeGenes, activeNodes, nodes, first, second };
  };
}
