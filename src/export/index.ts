export { type DotOptions, toDot } from "./dot.js";
export { type JavaScriptOptions, toJavaScript } from "./javascript/module.js";
export { type SigmaFields, type TypedField, zeekToEcs } from "./sigma/fields.js";
export { type SigmaLogSource, type SigmaOptions, toSigma } from "./sigma/rules.js";
export type { SqlDialect } from "./sql/dialects.js";
export { type SqlOptions, toSql } from "./sql/query.js";
export { type TextOptions, toText } from "./text.js";
