import {
  activeCgpGenes,
  activeCgpNodes,
  type CgpGenotype,
  cgpPointMutation,
  cgpProbabilisticMutation,
  cgpShape,
  cgpSingleActiveMutation,
  cgpStructuralMutation,
  createRandom,
  decodeCgp,
  isValidCgpGenotype,
  randomCgpAllele,
  randomCgpGenotype,
} from "evo-ids";
import { cgpGenotypeArbitrary, checkMutationLaws } from "evo-ids/testing";
import fc from "fast-check";
import { describe, expect, it } from "vitest";

const changedGenes = (a: CgpGenotype, b: CgpGenotype) =>
  [...a.genes.keys()].filter((gene) => a.genes[gene] !== b.genes[gene]);

describe("the example of the paper's section 3", () => {
  // Inputs 0 to 2 and nodes 3 to 8, over add, subtract, multiply, divide, sin and cos.
  const shape = cgpShape({ inputs: 3, arities: [2, 2, 2, 2, 1, 1], columns: 6 });
  const nodes = [
    [0, 0, 1],
    [2, 3, 2],
    [1, 3, 0],
    [4, 3, 5],
    [3, 4, 5],
    [5, 6, 7],
  ].flat();
  const active = (output: number) =>
    activeCgpNodes({ shape, genes: [...nodes, output] }).map((node) => node + 3);

  it("makes 6 and 8 active, and 4, 5 and 7 inactive, when the output moves from 7 to 8", () => {
    expect(active(7)).toEqual([3, 4, 5, 7]);
    expect(active(8)).toEqual([3, 6, 8]);
  });

  it("decodes to the active nodes, without the connections that sin and cos neglect", () => {
    expect(decodeCgp({ shape, genes: [...nodes, 8] })).toEqual({
      inputs: 3,
      nodes: [
        { function: 0, operands: [0, 1] },
        { function: 4, operands: [3] },
        { function: 5, operands: [4] },
      ],
      outputs: [5],
    });
  });
});

describe("the grid", () => {
  const shape = cgpShape({ inputs: 2, arities: [1], rows: 2, columns: 4, levelsBack: 1 });

  it("lets a node read the inputs and the columns within reach, and nothing else", () => {
    const random = createRandom(1);
    const drawn = (current?: number) =>
      new Set(Array.from({ length: 200 }, () => randomCgpAllele(shape, 15, random, current)));
    expect(drawn()).toEqual(new Set([0, 1, 6, 7]));
    expect(drawn(6)).toEqual(new Set([0, 1, 7]));
  });

  it.each([5, 8, -1, 0.5])("finds a connection to %d invalid", (allele) => {
    const genes = [...randomCgpGenotype(shape, createRandom(1)).genes];
    expect(isValidCgpGenotype({ shape, genes })).toBe(true);
    genes[15] = allele;
    expect(isValidCgpGenotype({ shape, genes })).toBe(false);
  });

  it("refuses sizes that make no sense, or are too large", () => {
    const grid = { inputs: 2, arities: [2], columns: 3 };
    expect(() => cgpShape({ ...grid, levelsBack: 0 })).toThrow(/levelsBack/);
    expect(() => cgpShape({ ...grid, columns: 1e9 })).toThrow(/limit/);
  });
});

describe("mutations", () => {
  it.each(
    Object.entries({
      point: cgpPointMutation(0.2),
      probabilistic: cgpProbabilisticMutation(0.2),
      singleActive: cgpSingleActiveMutation(),
      structural: cgpStructuralMutation(),
    }),
  )("%s keeps the laws", (_, mutate) => {
    checkMutationLaws(mutate, { genotypes: cgpGenotypeArbitrary(), isValid: isValidCgpGenotype });
  });

  it("change the share of genes that they are asked to", () => {
    const random = createRandom(1);
    const parent = randomCgpGenotype(
      cgpShape({ inputs: 30, arities: [2, 2], columns: 500, outputs: 2 }),
      random,
    );
    for (const mutate of [cgpPointMutation(0.01), cgpProbabilisticMutation(0.01)]) {
      const changes = Array.from({ length: 200 }, () =>
        changedGenes(parent, mutate(parent, random)),
      );
      expect(changes.flat().length / 200).toBeCloseTo(15, 0);
    }
  });

  it("single-active changes exactly one active gene", () => {
    fc.assert(
      fc.property(cgpGenotypeArbitrary(), fc.nat(), (parent, seed) => {
        const changed = changedGenes(parent, cgpSingleActiveMutation()(parent, createRandom(seed)));
        expect(changed.filter((gene) => activeCgpGenes(parent).includes(gene))).toHaveLength(1);
      }),
    );
  });

  it("structural inserts a node without losing one, and bypasses one", () => {
    const shape = cgpShape({ inputs: 1, arities: [1], columns: 3 });
    const parent = { shape, genes: [0, 0, 0, 0, 0, 0, 2] };
    for (let seed = 0; seed < 20; seed++) {
      const size = (insert: number) =>
        activeCgpNodes(
          cgpStructuralMutation({ insert, bypass: 1 - insert })(parent, createRandom(seed)),
        ).length;
      expect([size(1), size(0)]).toEqual([2, 0]);
    }
  });
});
