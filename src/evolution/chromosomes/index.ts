export {
  type ArrayCrossoverOptions,
  type GeneArray,
  geneMutation,
  onePointCrossover,
  twoPointCrossover,
  uniformCrossover,
} from "./arrays.js";
export {
  bitFlipMutation,
  onePointBitCrossover,
  twoPointBitCrossover,
  uniformBitCrossover,
} from "./bit-operators.js";
export {
  type BitChromosome,
  bitsFrom,
  countOnes,
  hammingDistance,
  hasBit,
  indicesOfOnes,
  isBitChromosome,
  randomBits,
} from "./bits.js";
export type { MutationRate } from "./rate.js";
export { blendCrossover, simulatedBinaryCrossover } from "./real-crossover.js";
export { gaussianMutation, polynomialMutation, resetMutation } from "./real-mutation.js";
export {
  isRealChromosome,
  type RealBounds,
  type RealChromosome,
  type RealGenes,
  randomReals,
  realBounds,
} from "./reals.js";
