// Finds what a rule's cells hold in one block, with as little arithmetic as exactness allows: a range
// where that is enough, the parent's values where nothing changed, and rows only where it must.
import type { Block } from "./blocks.js";
import type { Cell } from "./cell.js";
import type { PagePool } from "./pages.js";
import { Estimator, summarizeValues } from "./summary.js";

/** An estimate takes about as long as computing this many rows. */
const ESTIMATE_WORK = 16;

function areEqual(a: Float64Array, b: Float64Array, count: number): boolean {
  for (let i = 0; i < count; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** Whether a cell does what its twin does, to operands that are known to be the same. */
function followsTwin({ source, operands }: Cell, twin: Cell): boolean {
  if (twin.source !== source) return false;
  for (let place = 0; place < operands.length; place++) {
    const operand = operands[place];
    if ((operand.isUnchanged ? operand.twin : operand) !== twin.operands[place]) return false;
  }
  return true;
}

/** Reads cells, one block at a time. */
export class BlockReader {
  /** About how many values have been computed. */
  work = 0;
  private visit = 0;
  private block!: Block;
  private readonly estimator = new Estimator();

  constructor(private readonly pool: PagePool) {}

  moveTo(block: Block): void {
    this.block = block;
    this.visit++;
    this.pool.clearScratch();
  }

  /** Brings a cell's summary up to date, so that its range holds all its values in the block. */
  summarize(cell: Cell): void {
    if (cell.visit === this.visit) return;
    cell.visit = this.visit;
    cell.values = undefined;
    cell.isUnchanged = false;
    if (!cell.store?.load(this.block.index, cell)) this.derive(cell);
  }

  /** Whether a summarised cell equals its twin throughout the block. It computes what it must. */
  matchesTwin(cell: Cell): boolean {
    const { twin, operands } = cell;
    if (cell.isUnchanged || twin === undefined) return cell.isUnchanged;
    if (cell.values !== undefined || cell.low === cell.high) return false;
    for (let place = 0; place < operands.length; place++) this.matchesTwin(operands[place]);
    if (
      followsTwin(cell, twin) ||
      areEqual(this.compute(cell), this.valuesOf(twin), this.block.size)
    ) {
      this.markUnchanged(cell);
    }
    return cell.isUnchanged;
  }

  /** A cell's value for each row of the block. */
  valuesOf(cell: Cell): Float64Array {
    this.summarize(cell);
    if (this.matchesTwin(cell)) return this.valuesOf(cell.twin as Cell);
    cell.values ??= cell.store?.pages[this.block.index];
    cell.values ??=
      cell.low === cell.high
        ? this.pool.scratch().fill(cell.low, 0, this.block.size)
        : this.compute(cell);
    return cell.values;
  }

  private markUnchanged(cell: Cell): void {
    cell.isUnchanged = true;
    cell.unchangedIn.push(this.block.index);
  }

  private derive(cell: Cell): void {
    const { source, operands, twin } = cell;
    if (source instanceof Float64Array) {
      this.compute(cell);
      return;
    }
    for (let place = 0; place < operands.length; place++) this.summarize(operands[place]);
    if (twin !== undefined && followsTwin(cell, twin)) {
      this.summarize(twin);
      cell.low = twin.low;
      cell.high = twin.high;
      cell.isTwoValued = twin.isTwoValued;
      this.markUnchanged(cell);
      return;
    }
    this.work += ESTIMATE_WORK;
    this.estimator.estimate(source, operands, cell);
    cell.store?.save(this.block.index, cell);
    if (twin !== undefined && cell.low === cell.high) {
      this.summarize(twin);
      if (twin.low === cell.low && twin.high === cell.low) this.markUnchanged(cell);
    }
  }

  private compute(cell: Cell): Float64Array {
    const { store, source, operands } = cell;
    const { index, rows, size } = this.block;
    const page = store && this.pool.take();
    const values = page ?? this.pool.scratch();
    this.work += size;
    if (source instanceof Float64Array) {
      for (let i = 0; i < size; i++) values[i] = source[rows[i]];
    } else {
      const a = this.valuesOf(operands[0]);
      const b = operands.length > 1 ? this.valuesOf(operands[1]) : a;
      const c = operands.length > 2 ? this.valuesOf(operands[2]) : a;
      source.kernel(values, size, a, b, c);
    }
    if (store !== undefined) {
      summarizeValues(values, size, cell);
      store.save(index, cell);
      store.pages[index] = page;
    }
    cell.values = values;
    return values;
  }
}
