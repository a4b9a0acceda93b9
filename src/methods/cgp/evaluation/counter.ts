// Counts the errors of one genotype after another. What it remembers of the last parent changes how
// long that takes, and never the result: training rows' weights sum exactly in any order.
import { labelTotals } from "../../../fitting/totals.js";
import type { TrainingRows } from "../../../fitting/training-rows.js";
import type { CgpGenotype } from "../genotype.js";
import { type CgpVocabulary, checkRuleShape } from "../vocabulary.js";
import { Agenda } from "./agenda.js";
import { type Block, blockCapacity, sortIntoBlocks } from "./blocks.js";
import { Cell } from "./cell.js";
import { type Circuit, circuitBuilder, columnsOf, hasCircuit } from "./circuit.js";
import { PagePool } from "./pages.js";
import { BlockReader } from "./reader.js";

/** Sorting the rows afresh costs some tens of passes over them, so this many must come in between. */
const PASSES_BETWEEN_SORTS = 1000;

const CHILDREN_BETWEEN_REORDERS = 64;

/** What an {@link ErrorCounter} counts, and what it makes of the counts. */
export interface Judge {
  /** The scores above which a row alarms. Errors are counted at each. The first is 0. */
  readonly levels: readonly number[];
  /** `errors` holds the false alarms and the misses at each level in turn. Lower is better. */
  fitness(errors: Float64Array, activeNodes: number): number;
}

/** A circuit that has been counted on every block. */
interface Counted {
  readonly circuit: Circuit;
  /** The weight of the errors in each block at the first level, then at the second, and so on. */
  readonly tallies: Float64Array;
  readonly fitness: number;
}

function weightAbove(scores: Float64Array, level: number, { size, weights }: Block): number {
  let weight = 0;
  for (let i = 0; i < size; i++) weight += weights[i] * +(scores[i] > level);
  return weight;
}

/** Scores genotypes on training rows, fastest where each is a child of the last or of its parent. */
export class ErrorCounter {
  private readonly pool: PagePool;
  private readonly reader: BlockReader;
  private readonly columns: Cell[];
  private readonly wire: ReturnType<typeof circuitBuilder>;
  private readonly errors: Float64Array;
  private agenda!: Agenda;
  private tallies!: Float64Array;
  private parent: Counted | undefined;
  /** The last child to be counted in full, which is most often the next parent. */
  private latest: Counted | undefined;
  /** The fitness of the parent that the rows were last sorted for. */
  private sortedFor = NaN;
  private children = 0;

  constructor(
    private readonly rows: TrainingRows,
    private readonly vocabulary: CgpVocabulary,
    private readonly judge: Judge,
    cacheBytes: number,
  ) {
    this.pool = new PagePool(blockCapacity(rows.rowCount), cacheBytes);
    this.reader = new BlockReader(this.pool);
    this.columns = rows.columns.map((column) => new Cell(column, [], undefined));
    this.wire = circuitBuilder(vocabulary, this.columns);
    this.errors = new Float64Array(2 * judge.levels.length);
    this.sortRows(new Uint8Array(rows.rowCount), []);
  }

  /** A genotype's fitness, or some value above `bound` as soon as its errors so far exceed that. */
  fitnessOf(genotype: CgpGenotype, parentGenotype: CgpGenotype, bound: number): number {
    let parent = this.adopt(parentGenotype);
    if (hasCircuit(genotype, parent.circuit)) return parent.fitness;
    const hasEarnedSort = this.reader.work > PASSES_BETWEEN_SORTS * this.rows.rowCount;
    if (hasEarnedSort && parent.fitness !== this.sortedFor) parent = this.sortRowsFor(parent);
    if (this.children++ % CHILDREN_BETWEEN_REORDERS === 0) this.agenda.reorder(parent.tallies);
    return this.count(this.wire(genotype, parent.circuit), parent, bound);
  }

  /** A genotype's false alarms and misses at each level. The array is reused. */
  errorsOf(genotype: CgpGenotype): Float64Array {
    checkRuleShape(genotype.shape, this.vocabulary);
    this.count(this.wire(genotype), undefined, Infinity);
    return this.errors;
  }

  private count(circuit: Circuit, parent: Counted | undefined, bound: number): number {
    const { agenda, judge, errors, tallies } = this;
    const { blocks } = agenda;
    const { score, activeNodes } = circuit;
    const twinTallies = score.twin === parent?.circuit.score ? parent?.tallies : undefined;
    errors.fill(0);
    for (let place = 0; place < blocks.length; place++) {
      const block = blocks[place];
      const hasErrors = this.tally(score, block, twinTallies);
      if (parent) agenda.record(place, tallies[block.index] - parent.tallies[block.index]);
      if (hasErrors && bound < Infinity) {
        const atLeast = judge.fitness(errors, activeNodes);
        if (atLeast > bound) return atLeast;
      }
    }
    const fitness = judge.fitness(errors, activeNodes);
    this.tallies = this.latest?.tallies ?? new Float64Array(tallies.length);
    this.latest = { circuit, tallies, fitness };
    return fitness;
  }

  /** Adds one block's errors to the counts, and says whether there were any. */
  private tally(score: Cell, block: Block, twinTallies: Float64Array | undefined): boolean {
    const { reader, errors, tallies } = this;
    const { levels } = this.judge;
    const { label, weight } = block;
    reader.moveTo(block);
    reader.summarize(score);
    let hasErrors = false;
    for (let level = 0; level < levels.length; level++) {
      const at = level * this.agenda.blocks.length + block.index;
      if (score.low > levels[level]) tallies[at] = label ? 0 : weight;
      else if (score.high <= levels[level]) tallies[at] = label ? weight : 0;
      else if (twinTallies && reader.matchesTwin(score)) tallies[at] = twinTallies[at];
      else {
        const alarms = weightAbove(reader.valuesOf(score), levels[level], block);
        tallies[at] = label ? weight - alarms : alarms;
      }
      errors[2 * level + label] += tallies[at];
      hasErrors ||= tallies[at] > 0;
    }
    return hasErrors;
  }

  /** Makes a genotype the parent, whose cells keep their values. */
  private adopt(genotype: CgpGenotype): Counted {
    const { parent, latest } = this;
    if (parent && hasCircuit(genotype, parent.circuit)) return parent;
    if (!(latest && hasCircuit(genotype, latest.circuit))) {
      checkRuleShape(genotype.shape, this.vocabulary);
      this.count(this.wire(genotype, parent?.circuit), parent, Infinity);
    }
    const heir = this.latest as Counted;
    const { cells } = heir.circuit;
    for (const cell of cells.values()) if (!cell.store) cell.keep(this.agenda.blocks.length);
    for (const [address, cell] of parent?.circuit.cells ?? []) {
      if (cells.get(address) !== cell) cell.forget(this.pool);
    }
    this.parent = heir;
    this.latest = undefined;
    return heir;
  }

  private sortRows(isWrong: Uint8Array, keys: readonly Float64Array[]): void {
    const blocks = sortIntoBlocks(this.rows, isWrong, keys);
    for (const cell of this.parent?.circuit.cells.values() ?? []) cell.forget(this.pool);
    for (const cell of this.columns) {
      cell.forget(this.pool);
      cell.keep(blocks.length);
    }
    this.agenda = new Agenda(blocks, labelTotals(this.rows));
    this.tallies = new Float64Array(blocks.length * this.judge.levels.length);
    this.parent = this.latest = undefined;
    this.reader.work = this.children = 0;
  }

  /** Sorts the rows afresh, by whether the parent is right about them and by the columns it reads. */
  private sortRowsFor({ circuit, fitness }: Counted): Counted {
    const isWrong = new Uint8Array(this.rows.rowCount);
    for (const block of this.agenda.blocks) {
      this.reader.moveTo(block);
      const scores = this.reader.valuesOf(circuit.score);
      for (let i = 0; i < block.size; i++) isWrong[block.rows[i]] = +(scores[i] > 0) ^ block.label;
    }
    this.sortRows(isWrong, columnsOf(circuit));
    this.sortedFor = fitness;
    return this.adopt(circuit.genotype);
  }
}
