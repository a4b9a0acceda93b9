export { generateTraffic, type TrafficOptions } from "./generate.js";
