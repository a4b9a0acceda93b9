export type { DecimalMark, ReadOptions, TextFormat } from "./parser.js";
export {
  createRecordReader,
  type RecordReader,
  type RecordReaderOptions,
  type StreamRecord,
} from "./record-reader.js";
export type { BadLine, ReadCounts } from "./row-reader.js";
export { createTableReader, parseTable, type TableReader } from "./table-reader.js";
