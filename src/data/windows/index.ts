export {
  eveWindows,
  type FlowWindow,
  usualWindowsFor,
  type WindowDefinition,
  type WindowMeasure,
  zeekWindows,
} from "./definition.js";
export { type FlowFields, knownFlowFields } from "./fields.js";
export { addWindows, type WindowedTable } from "./table.js";
export { createWindowTracker, type WindowCounts, type WindowTracker } from "./tracker.js";
