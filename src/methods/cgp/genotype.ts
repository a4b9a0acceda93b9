// Cartesian genetic programming's genotype (Miller and Thomson, 2000). It knows how many operands
// each function takes, but not what any of them computes.

import type { Random } from "../../evolution/random/random.js";
import { checkInteger, checkOptions, InputError } from "../../internal/errors.js";
import { limits } from "../../internal/limits.js";

/** Options of {@link cgpShape}. */
export interface CgpShapeOptions {
  readonly inputs: number;
  /** How many operands each function of the set takes. */
  readonly arities: readonly number[];
  readonly columns: number;
  /** Nodes in each column. Default 1. */
  readonly rows?: number;
  /** How many columns back a node may read. Inputs are always in reach. Default: all columns. */
  readonly levelsBack?: number;
  /** Default 1. */
  readonly outputs?: number;
}

/** The grid that a genotype fills. */
export interface CgpShape extends Required<CgpShapeOptions> {
  /** Connection genes in each node: the largest of `arities`. */
  readonly arity: number;
}

/**
 * A program as whole numbers. Each node, column by column, has a function gene and then `arity`
 * connection genes; the output genes come last. Connections and outputs hold addresses: input i has
 * address i, and node n has address `inputs` + n.
 */
export interface CgpGenotype {
  readonly shape: CgpShape;
  readonly genes: readonly number[];
}

/** A node that an output depends on. */
export interface CgpNode {
  /** An index into the function set. */
  readonly function: number;
  /** The addresses that it reads, as many as its function takes. */
  readonly operands: readonly number[];
}

/** A genotype's phenotype: the active nodes alone. Node n has address `inputs` + n. */
export interface CgpProgram {
  readonly inputs: number;
  readonly nodes: readonly CgpNode[];
  readonly outputs: readonly number[];
}

/** Where the output genes start. */
export function firstOutputGene({ rows, columns, arity }: CgpShape): number {
  return rows * columns * (arity + 1);
}

/**
 * Checks a grid and fills in its defaults.
 *
 * @example
 * cgpShape({ inputs: 3, arities: [2, 2, 1], columns: 20 });
 */
export function cgpShape(options: CgpShapeOptions): CgpShape {
  checkOptions("cgpShape", options, [
    "inputs",
    "arities",
    "columns",
    "rows",
    "levelsBack",
    "outputs",
  ]);
  const { inputs, arities, columns, rows = 1, levelsBack = columns, outputs = 1 } = options;
  const sizes = { inputs, columns, rows, levelsBack, outputs };
  for (const [name, size] of Object.entries(sizes)) checkInteger(name, size, 1, 2 ** 30);
  checkInteger("The number of functions", arities.length, 1);
  for (const arity of arities) checkInteger("A function's arity", arity, 0);
  const shape = { ...sizes, arities: [...arities], arity: Math.max(...arities) };
  const genes = firstOutputGene(shape) + outputs;
  if (genes <= limits.genes) return shape;
  throw new InputError(`The grid needs ${genes} genes, more than the limit of ${limits.genes}`);
}

/**
 * The values that a gene may take are those below `end`, less the `gap` addresses after the inputs,
 * which are the nodes too far back.
 */
function allelesOf(shape: CgpShape, gene: number): { end: number; gap: number } {
  const { inputs, rows, columns, arity } = shape;
  const node = (gene / (arity + 1)) | 0;
  if (node >= rows * columns) return { end: inputs + rows * columns, gap: 0 };
  if (gene === node * (arity + 1)) return { end: shape.arities.length, gap: 0 };
  const column = (node / rows) | 0;
  return { end: inputs + column * rows, gap: Math.max(column - shape.levelsBack, 0) * rows };
}

/** A valid value for one gene, each as likely. It differs from `current`, if any other is valid. */
export function randomCgpAllele(
  shape: CgpShape,
  gene: number,
  random: Random,
  current?: number,
): number {
  const { end, gap } = allelesOf(shape, gene);
  const avoids = current !== undefined && end - gap > 1;
  let rank = random.int(end - gap - +avoids);
  if (avoids && rank >= (current < shape.inputs ? current : current - gap)) rank++;
  return rank < shape.inputs ? rank : rank + gap;
}

/** A genotype with every gene drawn at random. */
export function randomCgpGenotype(shape: CgpShape, random: Random): CgpGenotype {
  const genes: number[] = [];
  const length = firstOutputGene(shape) + shape.outputs;
  for (let gene = 0; gene < length; gene++) genes.push(randomCgpAllele(shape, gene, random));
  return { shape, genes };
}

/** Whether a gene may take this value. */
export function isValidCgpAllele(shape: CgpShape, gene: number, allele: number): boolean {
  const { end, gap } = allelesOf(shape, gene);
  const isTooFarBack = allele >= shape.inputs && allele < shape.inputs + gap;
  return Number.isInteger(allele) && allele >= 0 && allele < end && !isTooFarBack;
}

/** Whether a genotype has as many genes as its shape says, and each is in its range. */
export function isValidCgpGenotype({ shape, genes }: CgpGenotype): boolean {
  return (
    genes.length === firstOutputGene(shape) + shape.outputs &&
    genes.every((allele, gene) => isValidCgpAllele(shape, gene, allele))
  );
}

/** The nodes that the outputs depend on, counted from 0, in the order in which they are computed. */
export function activeCgpNodes({ shape, genes }: CgpGenotype): number[] {
  const { inputs, arity, arities } = shape;
  const isActive = new Uint8Array(shape.rows * shape.columns);
  for (let gene = firstOutputGene(shape); gene < genes.length; gene++) {
    if (genes[gene] >= inputs) isActive[genes[gene] - inputs] = 1;
  }
  const active: number[] = [];
  for (let node = isActive.length - 1; node >= 0; node--) {
    if (isActive[node] === 0) continue;
    active.push(node);
    const first = node * (arity + 1);
    for (let gene = first + arities[genes[first]]; gene > first; gene--) {
      if (genes[gene] >= inputs) isActive[genes[gene] - inputs] = 1;
    }
  }
  return active.reverse();
}

/** The genes that the phenotype depends on, in ascending order. */
export function activeCgpGenes(genotype: CgpGenotype): number[] {
  const { shape, genes } = genotype;
  const active: number[] = [];
  for (const node of activeCgpNodes(genotype)) {
    const first = node * (shape.arity + 1);
    for (let gene = first; gene <= first + shape.arities[genes[first]]; gene++) active.push(gene);
  }
  for (let gene = firstOutputGene(shape); gene < genes.length; gene++) active.push(gene);
  return active;
}

/** Drops the inactive nodes and unused connections, and numbers what is left afresh. */
export function decodeCgp(genotype: CgpGenotype): CgpProgram {
  const { shape, genes } = genotype;
  const { inputs, arity, arities } = shape;
  const active = activeCgpNodes(genotype);
  const moved = new Map(active.map((node, place) => [inputs + node, inputs + place]));
  const readdress = (address: number) => moved.get(address) ?? address;
  const nodes = active.map((node) => {
    const first = node * (arity + 1);
    const operands = genes.slice(first + 1, first + 1 + arities[genes[first]]);
    return { function: genes[first], operands: operands.map(readdress) };
  });
  return { inputs, nodes, outputs: genes.slice(firstOutputGene(shape)).map(readdress) };
}
