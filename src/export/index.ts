export { type DotOptions, toDot } from "./dot.js";
export { type JavaScriptOptions, toJavaScript } from "./javascript.js";
export { type SigmaLogSource, type SigmaOptions, toSigma } from "./sigma.js";
export { type SigmaFields, type TypedField, zeekToEcs } from "./sigma-fields.js";
export { type SqlOptions, toSql } from "./sql.js";
export type { SqlDialect } from "./sql-dialects.js";
export { type TextOptions, toText } from "./text.js";
