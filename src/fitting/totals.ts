export { attackShare, classTotals, labelTotals } from "./weights.js";
