export { kddCategories, kddFeatures } from "./kdd.js";
export type { FieldType, Layout } from "./layout.js";
export { recognizeLayout } from "./layouts.js";
