export { type ConnLogOptions, generateConnLog } from "./conn-log.js";
export { generateTraffic, type TrafficOptions } from "./generate.js";
