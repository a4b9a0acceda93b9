import type { Random } from "../../evolution/random/random.js";
import type { Mutation } from "../../evolution/types.js";
import { checkOptions, checkRange, type NoOptions } from "../../internal/errors.js";
import { identified } from "../../internal/identity.js";
import {
  activeCgpGenes,
  activeCgpNodes,
  type CgpGenotype,
  type CgpShape,
  firstOutputGene,
  isValidCgpAllele,
  randomCgpAllele,
} from "./genotype.js";

/** How many genes have more than one valid value. */
function mutableGenes(shape: CgpShape): number {
  const { inputs, rows, columns, arity, arities, outputs } = shape;
  const functionGenes = arities.length > 1 ? rows * columns : 0;
  // With one input, the first column has nothing else to read.
  const connectionGenes = rows * (inputs > 1 ? columns : columns - 1) * arity;
  return functionGenes + connectionGenes + outputs;
}

/**
 * Changes exactly this share of the genes, rounded, and at least one.
 *
 * @example
 * cgpPointMutation(0.01); // 15 of the 1,502 genes of a 500-node rule
 */
export function cgpPointMutation(rate: number): Mutation<CgpGenotype> {
  checkRange("rate", rate, 0, 1);
  return identified<Mutation<CgpGenotype>>(`cgpPointMutation(${rate})`, (parent, random) => {
    const { shape } = parent;
    const genes = parent.genes.slice();
    let left = Math.min(Math.max(Math.round(rate * genes.length), 1), mutableGenes(shape));
    while (left > 0) {
      const gene = random.int(genes.length);
      const allele = parent.genes[gene];
      if (genes[gene] !== allele) continue;
      genes[gene] = randomCgpAllele(shape, gene, random, allele);
      if (genes[gene] !== allele) left--;
    }
    return { shape, genes };
  });
}

/** Changes each gene independently, with the given probability. */
export function cgpProbabilisticMutation(probability: number): Mutation<CgpGenotype> {
  checkRange("probability", probability, 0, 1);
  const id = `cgpProbabilisticMutation(${probability})`;
  return identified<Mutation<CgpGenotype>>(id, ({ shape, genes }, random) => ({
    shape,
    genes: genes.map((allele, gene) =>
      random.chance(probability) ? randomCgpAllele(shape, gene, random, allele) : allele,
    ),
  }));
}

/**
 * Changes genes at random until one of them is active (Goldman and Punch, 2013). It has no rate to
 * tune, and spends no evaluation on a child whose active genes are its parent's.
 */
export function cgpSingleActiveMutation(options: NoOptions = {}): Mutation<CgpGenotype> {
  checkOptions("cgpSingleActiveMutation", options, []);
  return identified<Mutation<CgpGenotype>>("cgpSingleActiveMutation()", (parent, random) => {
    const { shape } = parent;
    const genes = parent.genes.slice();
    const active = activeCgpGenes(parent);
    // This ends: an output gene is always active, and always has another value to take.
    for (;;) {
      const gene = random.int(genes.length);
      genes[gene] = randomCgpAllele(shape, gene, random, parent.genes[gene]);
      if (genes[gene] !== parent.genes[gene] && active.includes(gene)) return { shape, genes };
    }
  });
}

/** Sends one active connection through a node that was inactive, if one lies in between. */
function insertNode(genes: number[], parent: CgpGenotype, random: Random): boolean {
  const { shape } = parent;
  const width = shape.arity + 1;
  const gene = random.pick(activeConnections(parent));
  const active = activeCgpNodes(parent);
  const free: number[] = [];
  for (
    let node = Math.max(genes[gene] - shape.inputs + 1, 0);
    node < shape.rows * shape.columns;
    node++
  ) {
    if (!isValidCgpAllele(shape, gene, shape.inputs + node) || active.includes(node)) continue;
    if (isValidCgpAllele(shape, node * width + 1, genes[gene])) free.push(node);
  }
  if (free.length === 0) return false;
  const node = random.pick(free);
  const first = node * width;
  genes[first] = randomCgpAllele(shape, first, random);
  for (let at = 1; at < width; at++) genes[first + at] = randomCgpAllele(shape, first + at, random);
  genes[first + 1 + random.int(shape.arities[genes[first]])] = genes[gene];
  genes[gene] = shape.inputs + node;
  return true;
}

/** Sends one active connection past the node that it reads, to one of that node's operands. */
function bypassNode(genes: number[], parent: CgpGenotype, random: Random): boolean {
  const { shape } = parent;
  const toNodes = activeConnections(parent).filter((gene) => genes[gene] >= shape.inputs);
  if (toNodes.length === 0) return false;
  const gene = random.pick(toNodes);
  const first = (genes[gene] - shape.inputs) * (shape.arity + 1);
  const arity = shape.arities[genes[first]];
  const operand = genes[first + 1 + random.int(arity)];
  if (arity === 0 || !isValidCgpAllele(shape, gene, operand)) return false;
  genes[gene] = operand;
  return true;
}

/** The active genes that hold addresses. */
function activeConnections(genotype: CgpGenotype): number[] {
  const { shape } = genotype;
  const outputs = firstOutputGene(shape);
  return activeCgpGenes(genotype).filter((gene) => gene >= outputs || gene % (shape.arity + 1) > 0);
}

/**
 * Inserts a node into an active connection, or bypasses one, or else mutates as
 * {@link cgpSingleActiveMutation} does. Growing a rule by one step is rare under the other mutations,
 * above all where inputs outnumber nodes. `insert` and `bypass` are the chances of those two edits.
 */
export function cgpStructuralMutation(
  options: { readonly insert?: number; readonly bypass?: number } = {},
): Mutation<CgpGenotype> {
  checkOptions("cgpStructuralMutation", options, ["insert", "bypass"]);
  const { insert = 0.6, bypass = 0.05 } = options;
  checkRange("insert", insert, 0, 1);
  checkRange("bypass", bypass, 0, 1 - insert + Number.EPSILON);
  const otherwise = cgpSingleActiveMutation();
  const id = `cgpStructuralMutation(${insert}, ${bypass})`;
  return identified<Mutation<CgpGenotype>>(id, (parent, random) => {
    const draw = random.next();
    if (draw < insert + bypass && parent.shape.arity > 0) {
      const genes = parent.genes.slice();
      const edit = draw < insert ? insertNode : bypassNode;
      if (edit(genes, parent, random)) return { shape: parent.shape, genes };
    }
    return otherwise(parent, random);
  });
}
