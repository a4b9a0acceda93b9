export {
  eveWindows,
  type FlowWindow,
  type WindowDefinition,
  type WindowMeasure,
  zeekWindows,
} from "./definition.js";
export type { FlowFields } from "./fields.js";
export { addWindows, type WindowedTable } from "./table.js";
export { createWindowTracker, type WindowCounts, type WindowTracker } from "./tracker.js";
