// Counts a genotype's errors block by block, and stops once a child is certain to lose. The caches
// change how long that takes and never the result, since row weights sum exactly in any order.

import type { TrainingRows } from "../../../fitting/training-rows.js";
import { labelTotals } from "../../../fitting/weights.js";
import type { CgpGenotype } from "../genotype.js";
import { type CgpVocabulary, checkRuleShape } from "../inputs.js";
import { BlockEvaluator } from "./block-evaluator.js";
import { type Block, BlockOrder, blockCapacity, partitionIntoBlocks } from "./blocks.js";
import { BufferPool } from "./cache.js";
import { type ActiveGraph, columnsOf, GraphNode, graphDecoder, hasGraph } from "./graph.js";

/** A new partition costs some tens of passes over the rows, so this many must come in between. */
const PASSES_BETWEEN_PARTITIONS = 1000;

const CHILDREN_BETWEEN_SORTS = 64;

/** What an {@link ErrorCounter} counts, and what it makes of the counts. */
export interface Objective {
  /** Errors are counted for the verdict `score > level` at each of these. The first is 0. */
  readonly levels: readonly number[];
  /** `errors` holds the false positives and the false negatives at each level in turn. Lower is better. */
  fitness(errors: Float64Array, activeNodes: number): number;
}

/** A graph that has been counted on every block. */
interface CountedGraph {
  readonly graph: ActiveGraph;
  /** The weight of the errors in each block at the first level, then at the second, and so on. */
  readonly blockErrors: Float64Array;
  readonly fitness: number;
}

/** Σ weight over the block's rows where a − b > level. */
function weightAbove(a: Float64Array, b: Float64Array, level: number, block: Block): number {
  const { size, weights } = block;
  let weight = 0;
  for (let i = 0; i < size; i++) weight += weights[i] * +(a[i] - b[i] > level);
  return weight;
}

/** Scores genotypes on training rows, fastest where each is a child of the last or of its parent. */
export class ErrorCounter {
  private readonly pool: BufferPool;
  private readonly evaluator: BlockEvaluator;
  private readonly columns: GraphNode[];
  private readonly decode: ReturnType<typeof graphDecoder>;
  private readonly errors: Float64Array;
  private order!: BlockOrder;
  private blockErrors!: Float64Array;
  private parent: CountedGraph | undefined;
  /** The last child to be counted in full, which is most often the next parent. */
  private latest: CountedGraph | undefined;
  /** The fitness of the parent that the rows were last partitioned for. */
  private partitionedAt = NaN;
  private children = 0;

  constructor(
    private readonly rows: TrainingRows,
    private readonly vocabulary: CgpVocabulary,
    private readonly objective: Objective,
    cacheBytes: number,
  ) {
    this.pool = new BufferPool(blockCapacity(rows.rowCount), cacheBytes);
    this.evaluator = new BlockEvaluator(this.pool);
    this.columns = rows.columns.map((column) => new GraphNode(column, [], undefined));
    this.decode = graphDecoder(vocabulary, this.columns);
    this.errors = new Float64Array(2 * objective.levels.length);
    this.partition(new Uint8Array(rows.rowCount), []);
  }

  /** A genotype's fitness, or some value above `bound` as soon as its errors so far exceed that. */
  fitnessOf(genotype: CgpGenotype, parentGenotype: CgpGenotype, bound: number): number {
    let parent = this.setParent(parentGenotype);
    if (hasGraph(genotype, parent.graph)) return parent.fitness;
    const isDue = this.evaluator.work > PASSES_BETWEEN_PARTITIONS * this.rows.rowCount;
    if (isDue && parent.fitness !== this.partitionedAt) parent = this.partitionFor(parent);
    if (this.children++ % CHILDREN_BETWEEN_SORTS === 0) this.order.sort(parent.blockErrors);
    return this.count(this.decode(genotype, parent.graph), parent, bound);
  }

  /** A genotype's false positives and false negatives at each level. The array is reused. */
  errorsOf(genotype: CgpGenotype): Float64Array {
    checkRuleShape(genotype.shape, this.vocabulary);
    this.count(this.decode(genotype), undefined, Infinity);
    return this.errors;
  }

  private count(graph: ActiveGraph, parent: CountedGraph | undefined, bound: number): number {
    const { order, objective, errors, blockErrors } = this;
    const { blocks } = order;
    errors.fill(0);
    for (let place = 0; place < blocks.length; place++) {
      const block = blocks[place];
      const hasErrors = this.countBlock(graph, block, parent);
      if (parent) order.record(place, blockErrors[block.index] - parent.blockErrors[block.index]);
      if (hasErrors && bound < Infinity) {
        const atLeast = objective.fitness(errors, graph.activeNodes);
        if (atLeast > bound) return atLeast;
      }
    }
    const fitness = objective.fitness(errors, graph.activeNodes);
    this.blockErrors = this.latest?.blockErrors ?? new Float64Array(blockErrors.length);
    this.latest = { graph, blockErrors, fitness };
    return fitness;
  }

  /** Adds one block's errors to the counts, and says whether there were any. */
  private countBlock({ first, second }: ActiveGraph, block: Block, parent?: CountedGraph): boolean {
    const { evaluator, errors, blockErrors } = this;
    const { levels } = this.objective;
    const { label, weight } = block;
    evaluator.moveTo(block);
    evaluator.enclose(first);
    evaluator.enclose(second);
    let hasErrors = false;
    for (let level = 0; level < levels.length; level++) {
      const at = level * this.order.blocks.length + block.index;
      if (first.low - second.high > levels[level]) blockErrors[at] = label ? 0 : weight;
      else if (first.high - second.low <= levels[level]) blockErrors[at] = label ? weight : 0;
      else if (
        parent &&
        this.areSame(first, parent.graph.first) &&
        this.areSame(second, parent.graph.second)
      ) {
        blockErrors[at] = parent.blockErrors[at];
      } else {
        const alarms = weightAbove(
          evaluator.valuesOf(first),
          evaluator.valuesOf(second),
          levels[level],
          block,
        );
        blockErrors[at] = label ? weight - alarms : alarms;
      }
      errors[2 * level + label] += blockErrors[at];
      hasErrors ||= blockErrors[at] > 0;
    }
    return hasErrors;
  }

  /** Whether a child's output is known to equal the parent's in the current block. */
  private areSame(output: GraphNode, parents: GraphNode): boolean {
    return (
      output === parents || (output.original === parents && this.evaluator.equalsOriginal(output))
    );
  }

  /** Makes a genotype the parent, whose nodes cache their values. */
  private setParent(genotype: CgpGenotype): CountedGraph {
    const { parent: former, latest } = this;
    if (former && hasGraph(genotype, former.graph)) return former;
    if (!(latest && hasGraph(genotype, latest.graph))) {
      checkRuleShape(genotype.shape, this.vocabulary);
      this.count(this.decode(genotype, former?.graph), former, Infinity);
    }
    const parent = this.latest as CountedGraph;
    const { nodes } = parent.graph;
    for (const node of nodes.values()) if (!node.cache) node.startCache(this.order.blocks.length);
    for (const [address, node] of former?.graph.nodes ?? []) {
      if (nodes.get(address) !== node) node.dropCache(this.pool);
    }
    this.parent = parent;
    this.latest = undefined;
    return parent;
  }

  private partition(isWrong: Uint8Array, keys: readonly Float64Array[]): void {
    const blocks = partitionIntoBlocks(this.rows, isWrong, keys);
    for (const node of this.parent?.graph.nodes.values() ?? []) node.dropCache(this.pool);
    for (const column of this.columns) {
      column.dropCache(this.pool);
      column.startCache(blocks.length);
    }
    this.order = new BlockOrder(blocks, labelTotals(this.rows));
    this.blockErrors = new Float64Array(blocks.length * this.objective.levels.length);
    this.parent = this.latest = undefined;
    this.evaluator.work = this.children = 0;
  }

  /** Partitions the rows afresh, by whether the parent is right about them and by the columns it reads. */
  private partitionFor({ graph, fitness }: CountedGraph): CountedGraph {
    const isWrong = new Uint8Array(this.rows.rowCount);
    for (const block of this.order.blocks) {
      this.evaluator.moveTo(block);
      const a = this.evaluator.valuesOf(graph.first);
      const b = this.evaluator.valuesOf(graph.second);
      for (let i = 0; i < block.size; i++) isWrong[block.rows[i]] = +(a[i] > b[i]) ^ block.label;
    }
    this.partition(isWrong, columnsOf(graph));
    this.partitionedAt = fitness;
    return this.setParent(graph.genotype);
  }
}
