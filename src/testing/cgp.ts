import fc from "fast-check";
import { createRandom } from "../evolution/random/random.js";
import {
  type CgpGenotype,
  type CgpShape,
  cgpShape,
  randomCgpGenotype,
} from "../methods/cgp/genotype.js";

/** Small grids, with any number of rows, levels back and outputs, and arities from 0 to 3. */
export function cgpShapeArbitrary(): fc.Arbitrary<CgpShape> {
  const upTo = (max: number) => fc.integer({ min: 1, max });
  const arities = fc.array(fc.nat(3), { minLength: 1, maxLength: 5 });
  const sizes = {
    inputs: upTo(5),
    rows: upTo(3),
    columns: upTo(12),
    levelsBack: upTo(12),
    outputs: upTo(3),
  };
  return fc.record({ ...sizes, arities }).map(cgpShape);
}

/** Valid genotypes of one shape or, by default, of any small one. */
export function cgpGenotypeArbitrary(shape?: CgpShape): fc.Arbitrary<CgpGenotype> {
  return fc
    .tuple(shape ? fc.constant(shape) : cgpShapeArbitrary(), fc.nat())
    .map(([grid, seed]) => randomCgpGenotype(grid, createRandom(seed)));
}
