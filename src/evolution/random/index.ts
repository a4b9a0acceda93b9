export { createRandom, type Random, type RandomState, restoreRandom, type Seed } from "./random.js";
export { permutation } from "./shuffle.js";
