// Evaluates a graph's nodes lazily on one block of rows. A node is first given an interval. Its rows
// are computed only when they are asked for, and not if it provably equals the parent's node.
import type { Block } from "./blocks.js";
import type { BufferPool } from "./cache.js";
import type { GraphNode } from "./graph.js";
import { encloseValues, IntervalArithmetic } from "./intervals.js";

/** An interval takes about as long as computing this many rows. */
const INTERVAL_WORK = 16;

function areEqual(a: Float64Array, b: Float64Array, count: number): boolean {
  for (let i = 0; i < count; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** Whether a node applies its original's operation to operands that are known to be the same. */
function repeatsOriginal({ source, operands }: GraphNode, original: GraphNode): boolean {
  if (original.source !== source) return false;
  for (let place = 0; place < operands.length; place++) {
    const operand = operands[place];
    const same = operand.isUnchanged ? operand.original : operand;
    if (same !== original.operands[place]) return false;
  }
  return true;
}

/** Evaluates nodes on one block at a time. */
export class BlockEvaluator {
  /** About how many values have been computed. */
  work = 0;
  private visit = 0;
  private block!: Block;
  private readonly intervals = new IntervalArithmetic();

  constructor(private readonly pool: BufferPool) {}

  moveTo(block: Block): void {
    this.block = block;
    this.visit++;
    this.pool.releaseTemporaries();
  }

  /** Sets a node's interval, so that it holds all the node's values in this block. */
  enclose(node: GraphNode): void {
    if (node.visit === this.visit) return;
    node.visit = this.visit;
    node.values = undefined;
    node.isUnchanged = false;
    if (!node.cache?.loadInterval(this.block.index, node)) this.computeInterval(node);
  }

  /** Whether an enclosed node equals its original on every row. It computes the rows if it must. */
  equalsOriginal(node: GraphNode): boolean {
    const { original, operands } = node;
    if (node.isUnchanged || original === undefined) return node.isUnchanged;
    if (node.values !== undefined || node.low === node.high) return false;
    for (let place = 0; place < operands.length; place++) this.equalsOriginal(operands[place]);
    if (
      repeatsOriginal(node, original) ||
      areEqual(this.computeValues(node), this.valuesOf(original), this.block.size)
    ) {
      this.markUnchanged(node);
    }
    return node.isUnchanged;
  }

  /** A node's value for each row of the block. */
  valuesOf(node: GraphNode): Float64Array {
    this.enclose(node);
    if (this.equalsOriginal(node)) return this.valuesOf(node.original as GraphNode);
    node.values ??= node.cache?.values[this.block.index];
    node.values ??=
      node.low === node.high
        ? this.pool.temporary().fill(node.low, 0, this.block.size)
        : this.computeValues(node);
    return node.values;
  }

  private markUnchanged(node: GraphNode): void {
    node.isUnchanged = true;
    node.unchangedIn.push(this.block.index);
  }

  private computeInterval(node: GraphNode): void {
    const { source, operands, original } = node;
    if (source instanceof Float64Array) {
      this.computeValues(node);
      return;
    }
    for (let place = 0; place < operands.length; place++) this.enclose(operands[place]);
    if (original !== undefined && repeatsOriginal(node, original)) {
      this.enclose(original);
      node.low = original.low;
      node.high = original.high;
      node.isTwoValued = original.isTwoValued;
      this.markUnchanged(node);
      return;
    }
    this.work += INTERVAL_WORK;
    this.intervals.enclose(source, operands, node);
    node.cache?.saveInterval(this.block.index, node);
    if (original !== undefined && node.low === node.high) {
      this.enclose(original);
      if (original.low === node.low && original.high === node.low) this.markUnchanged(node);
    }
  }

  private computeValues(node: GraphNode): Float64Array {
    const { cache, source, operands } = node;
    const { index, rows, size } = this.block;
    const kept = cache && this.pool.acquire();
    const values = kept ?? this.pool.temporary();
    this.work += size;
    if (source instanceof Float64Array) {
      for (let i = 0; i < size; i++) values[i] = source[rows[i]];
    } else {
      const a = this.valuesOf(operands[0]);
      const b = operands.length > 1 ? this.valuesOf(operands[1]) : a;
      const c = operands.length > 2 ? this.valuesOf(operands[2]) : a;
      source.kernel(values, size, a, b, c);
    }
    if (cache !== undefined) {
      encloseValues(values, size, node);
      cache.saveInterval(index, node);
      cache.values[index] = kept;
    }
    node.values = values;
    return values;
  }
}
