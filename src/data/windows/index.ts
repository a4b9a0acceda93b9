export { eveWindows, type FlowWindow, type WindowDefinition, zeekWindows } from "./definition.js";
export { addWindows, type WindowedTable } from "./table.js";
export { createWindowTracker, type WindowCounts, type WindowTracker } from "./tracker.js";
