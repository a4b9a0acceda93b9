import {
  type BitChromosome,
  bitFlipMutation,
  bitsFrom,
  countOnes,
  createRandom,
  gaussianMutation,
  hammingDistance,
  hasBit,
  indicesOfOnes,
  isBitChromosome,
  onePointBitCrossover,
  onePointCrossover,
  randomBits,
  realBounds,
  twoPointBitCrossover,
  twoPointCrossover,
  uniformBitCrossover,
} from "evo-ids";
import { bitsArbitrary, checkCrossoverLaws, checkMutationLaws } from "evo-ids/testing";
import fc from "fast-check";
import { describe, expect, it } from "vitest";

const unpack = (bits: BitChromosome) =>
  Array.from({ length: bits.length }, (_, at) => +hasBit(bits, at));
const zeros = (length: number) => bitsFrom(new Uint8Array(length));

it("packs, reads and counts bits as an array would", () => {
  fc.assert(
    fc.property(fc.array(fc.nat(1), { maxLength: 100, size: "max" }), (values) => {
      const bits = bitsFrom(values);
      const ones = [...values.keys()].filter((at) => values[at] === 1);
      expect([unpack(bits), indicesOfOnes(bits)]).toEqual([values, ones]);
      expect([countOnes(bits), hammingDistance(bits, zeros(bits.length))]).toEqual([
        ones.length,
        ones.length,
      ]);
    }),
  );
});

it("knows a malformed chromosome", () => {
  const malformed = [
    null,
    [1, 0],
    { length: 3, words: [8] },
    { length: 33, words: [0] },
    { length: 32, words: [2 ** 31] },
  ];
  expect(malformed.filter((value) => isBitChromosome(value))).toEqual([]);
  expect([isBitChromosome(zeros(3), 3), isBitChromosome(zeros(3), 4)]).toEqual([true, false]);
  expect(() => bitsFrom([0, 2])).toThrow(/Bit 1 must be/);
});

it.each([0, 0.1, 0.5, 1])("creates bits at a density of %d", (density) => {
  const bits = randomBits(20_001, { density })(createRandom(1));
  expect(isBitChromosome(bits, 20_001)).toBe(true);
  expect(Math.abs(countOnes(bits) / bits.length - density)).toBeLessThan(0.01);
});

describe.each([1, 32, 70])("on %i bits", (length) => {
  const genotypes = bitsArbitrary(length);
  const laws = {
    genotypes,
    isValid: (bits: BitChromosome) => isBitChromosome(bits, length),
    numRuns: 30,
  };

  it.each([{}, { perGene: 1 }, { perChromosome: 0.5 }])("flipping at %o keeps the laws", (rate) =>
    checkMutationLaws(bitFlipMutation(rate), laws),
  );

  it.each([onePointBitCrossover, twoPointBitCrossover, uniformBitCrossover])(
    "%o keeps the laws",
    (make) => checkCrossoverLaws(make(), laws),
  );

  it.each([
    ["one", onePointBitCrossover(), onePointCrossover<number[]>()],
    ["two", twoPointBitCrossover(), twoPointCrossover<number[]>()],
  ])("%s-point crossover gives the children that it gives for arrays", (_, packed, plain) => {
    fc.assert(
      fc.property(genotypes, genotypes, fc.nat(), (mother, father, seed) => {
        const expected = plain(unpack(mother), unpack(father), createRandom(seed));
        const children = packed(mother, father, createRandom(seed)).map(unpack);
        expect(children.sort()).toEqual([...expected].sort());
      }),
    );
  });
});

it("swaps about half of the bits in uniform crossover, and loses none", () => {
  const ones = bitsFrom(new Uint8Array(9999).fill(1));
  const [daughter, son] = uniformBitCrossover()(zeros(9999), ones, createRandom(1));
  expect(hammingDistance(daughter, son)).toBe(9999);
  expect(Math.abs(countOnes(daughter) - 5000)).toBeLessThan(150);
});

it("returns the parents themselves where a cut would only copy them", () => {
  const [mother, father] = [bitsFrom([0, 0, 0, 1]), zeros(4)];
  const [daughter, son] = onePointBitCrossover()(mother, father, createRandom(1));
  expect(daughter).toBe(mother);
  expect(son).toBe(father);
});

describe("a mutation rate", () => {
  function children(rate: Parameters<typeof bitFlipMutation>[0]) {
    const [mutate, random, parent] = [bitFlipMutation(rate), createRandom(1), zeros(40)];
    return Array.from({ length: 5000 }, () => indicesOfOnes(mutate(parent, random)));
  }

  it.each([
    [{ perGene: 0.2 }, 0.2],
    [{}, 1 / 40],
    [{ perChromosome: 0.8 }, 0.8 / 40],
  ])("of %o strikes every gene alike", (rate, chance) => {
    const flips = children(rate).flat();
    for (let gene = 0; gene < 40; gene++) {
      const count = flips.filter((flip) => flip === gene).length;
      expect(Math.abs(count - 5000 * chance)).toBeLessThan(4 * Math.sqrt(5000 * chance));
    }
  });

  it("changes one gene for each chromosome, none at 0, and all at 1 for each gene", () => {
    const sizes = (flips: number[][]) => [...new Set(flips.map(({ length }) => length))];
    const rates = [{ perChromosome: 1 }, { perGene: 0 }, { perGene: 1 }];
    expect(rates.map((rate) => sizes(children(rate)))).toEqual([[1], [0], [40]]);
  });

  it("must say which it is", () => {
    expect(() => bitFlipMutation(0.1 as never)).toThrow(/an object of options/);
    expect(() => bitFlipMutation({ rate: 0.1 } as never)).toThrow(/"rate"/);
    expect(() => bitFlipMutation({ perGene: 0.1, perChromosome: 0.1 } as never)).toThrow(/either/);
    expect(() => bitFlipMutation({ perGene: 2 })).toThrow(/perGene/);
  });
});

it("refuses chromosomes of the wrong sort or length", () => {
  const random = createRandom(1);
  // @ts-expect-error A bit operator does not take reals.
  expect(() => bitFlipMutation({ perGene: 1 })([0.5], random)).toThrow();
  // @ts-expect-error Nor does a real operator take bits.
  expect(() => gaussianMutation(realBounds(1, 0, 1))(zeros(1), random)).toThrow();
  expect(() => uniformBitCrossover()(zeros(3), zeros(4), random)).toThrow(/3 genes, but it has 4/);
});
