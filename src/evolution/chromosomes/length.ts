import { InputError } from "../../internal/errors.js";

/** Throws unless a chromosome has as many genes as its mate or its bounds. */
export function checkLength(chromosome: { readonly length: number }, length: number): void {
  if (chromosome.length === length) return;
  throw new InputError(`Expected a chromosome of ${length} genes, but it has ${chromosome.length}`);
}
