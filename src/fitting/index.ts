export { type Draw, drawRows, sampleRows } from "./sampling.js";
export type { WeightedRows } from "./training-rows.js";
export {
  alarmSavings,
  type ClassPrices,
  classTotals,
  type Tempering,
  temperedWeights,
} from "./weights.js";
