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
export {
  blendCrossover,
  gaussianMutation,
  polynomialMutation,
  resetMutation,
  simulatedBinaryCrossover,
} from "./real-operators.js";
export {
  isRealChromosome,
  type RealBounds,
  type RealChromosome,
  type RealGenes,
  randomReals,
  realBounds,
} from "./reals.js";
export type { MutationRate } from "./sites.js";
