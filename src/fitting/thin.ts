export { thinRows } from "./sampling.js";
